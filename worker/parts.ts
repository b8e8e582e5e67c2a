// The larger parts of the worker, whose code is fetched when first needed.
import { messageOf } from '../core/errors.ts';
import type { ModelSource } from './models/types.ts';
import type { Planner } from './planner/types.ts';
import type { Writer } from './writer/types.ts';

/**
 * A browser never retries an import that failed, so a failure here ends the worker. The page then fails the calls
 * in hand, and its next call starts a worker that can try again.
 */
export function loadPart<T>(importing: Promise<T>): Promise<T> {
  return importing.catch(
    (cause) =>
      new Promise<never>(() => {
        setTimeout(() => {
          const fix = 'Check the network, and that the whole runtime folder is served.';
          throw new Error(`Part of its code did not load (${messageOf(cause)}). ${fix}`, { cause });
        });
      }),
  );
}

/** An agent that only takes calls from outside never needs the planner. */
export function lazyPlanner(models: ModelSource, writer: Writer): Planner {
  let loading: Promise<Planner> | undefined;
  function planner(): Promise<Planner> {
    loading ??= loadPart(import('./planner/index.ts')).then(({ createPlanner }) => createPlanner(models, writer));
    return loading;
  }
  return {
    plan: async (request) => (await planner()).plan(request),
    refill: async (step, context) => (await planner()).refill(step, context),
    prepare: async (context) => (await planner()).prepare(context),
    anticipate: async (request) => (await planner()).anticipate(request),
  };
}
