import type { Case } from '../../cli/eval/cases.ts';
import { judge } from '../../cli/eval/judge.ts';
import { formatReport, reportOn } from '../../cli/eval/report.ts';
import type { Result } from '../../cli/eval/run.ts';
import type { Plan } from '../../core/types.ts';
import { isMissing, type Planner } from '../../worker/planner/types.ts';
import { contextOf } from './fit.ts';

async function planOf(planner: Planner, one: Case): Promise<Plan> {
  const plan: Plan = { calls: [] };
  for (const { call } of await planner.plan({ ...contextOf(one), message: one.request, tool: one.tool })) {
    if (isMissing(call)) return { ...plan, missing: call };
    plan.calls.push(call);
  }
  return plan;
}

/** The table of `sayso eval`, for a planner that no host would make. */
export async function scoresOn(planner: Planner, cases: Case[]): Promise<string> {
  const results: Result[] = [];
  for (const one of cases) {
    const plan = await planOf(planner, one);
    results.push({ case: one, plan, fault: judge(one, plan) });
  }
  return formatReport({ ...reportOn(results), failures: [], confusions: [] });
}
