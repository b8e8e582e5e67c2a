import type { ModelSource } from '../models/types.ts';
import { loadPart } from '../parts.ts';
import type { Writer } from '../writer/types.ts';
import type { Planner } from './types.ts';

/** An agent that only takes calls from outside never needs the planner. */
export function lazyPlanner(models: ModelSource, writer: Writer): Planner {
  let loading: Promise<Planner> | undefined;
  function planner(): Promise<Planner> {
    loading ??= loadPart(import('./index.ts')).then(({ createPlanner }) => createPlanner(models, writer));
    return loading;
  }
  return {
    plan: async (request) => (await planner()).plan(request),
    refill: async (step, context) => (await planner()).refill(step, context),
    prepare: async (context) => (await planner()).prepare(context),
    anticipate: async (request) => (await planner()).anticipate(request),
  };
}
