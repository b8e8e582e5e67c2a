import type { Case } from '../../cli/eval/cases.ts';
import type { ModelSource } from '../../worker/models/types.ts';
import { sessionsOn } from '../../worker/planner/index.ts';
import type { Weights } from '../../worker/planner/scoring.ts';
import type { Session } from '../../worker/planner/session.ts';
import type { PlanContext } from '../../worker/planner/types.ts';
import { choiceOf, decisionOn, fillingOf, repeatsOf, votesOf } from './decisions.ts';
import { PRIOR } from './prior.ts';
import { type Decision, fitSoftmax, isDecidedRight } from './softmax.ts';

const CAUTION = { fill: 0.35, tool: 0.6, vote: 0.6, repeat: 0.4 };
/** Each round adds the assignments that the last one's weights wrongly prefer. */
const FILL_ROUNDS = 3;

export function contextOf({ tools, instructions, now }: Case): PlanContext {
  return {
    tools,
    instructions,
    clock: { now: new Date(now ?? '2025-01-01T09:00:00Z'), timeZone: 'UTC', locale: 'en-US' },
  };
}

/** Filling comes first, because how well a tool's arguments fill is evidence for choosing it. */
export async function fitWeights(models: ModelSource, cases: Case[], log: (line: string) => void): Promise<Weights> {
  let weights = PRIOR;
  const open = cases.filter(({ tool }) => tool === undefined);
  async function each<T>(some: Case[], work: (session: Session, one: Case) => Promise<T>): Promise<T[]> {
    const withSession = sessionsOn(models, weights);
    const results = [];
    for (const one of some) results.push(await withSession(contextOf(one), (session) => work(session, one)));
    return results;
  }
  function learn(kind: keyof typeof CAUTION, decisions: Decision[]): void {
    const own = new Set(decisions.flat().flatMap(({ features }) => Object.keys(features)));
    const fitted = fitSoftmax(decisions, PRIOR, CAUTION[kind]);
    weights = { ...weights, ...Object.fromEntries(Object.entries(fitted).filter(([name]) => own.has(name))) };
    const right = decisions.filter((decision) => isDecidedRight(decision, weights));
    log(`${kind}: ${right.length} of ${decisions.length} decisions come out right`);
  }

  const fillings = (await each(cases, fillingOf)).filter((filling) => filling !== undefined);
  const decisions: Decision[] = fillings.map(() => []);
  for (let round = 0; round < FILL_ROUNDS; round++) {
    for (const [i, filling] of fillings.entries()) {
      const options = [...decisions[i], ...decisionOn(filling, weights)];
      decisions[i] = [...new Map(options.map((option) => [JSON.stringify(option), option])).values()];
    }
    learn('fill', decisions);
  }
  learn('tool', await each(open, choiceOf));
  learn('vote', (await each(open, votesOf)).flat());
  learn('repeat', (await each(open, repeatsOf)).flat());
  return Object.fromEntries(Object.entries(weights).sort(([a], [b]) => a.localeCompare(b)));
}
