import type { ModelSource } from './model/types.ts';
import type { Planner } from './planner/types.ts';

/** The planner is the largest part, and an agent that only takes calls from outside never needs it. */
export function lazyPlanner(models: ModelSource): Planner {
  let loading: Promise<Planner> | undefined;
  function planner(): Promise<Planner> {
    loading ??= import('./planner/index.ts').then(({ createPlanner }) => createPlanner(models));
    return loading;
  }
  return {
    plan: async (request) => (await planner()).plan(request),
    refill: async (step, context) => (await planner()).refill(step, context),
    prepare: async (context) => (await planner()).prepare(context),
    anticipate: async (request) => (await planner()).anticipate(request),
  };
}
