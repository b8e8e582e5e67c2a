import { sameJson, toPointer } from '../../../core/json.ts';
import { carryOver } from '../conversation/revise.ts';
import { Utterance } from '../language/utterance.ts';
import type { Session } from '../session.ts';
import { isMissing, type Step } from '../types.ts';
import { chooseAndFill, eligibleFor, type Verdict } from './choose.ts';
import { type Clause, clausesOf } from './wording.ts';

const MAX_CLAUSES = 12;
/** A clause this far from every tool is background to its neighbour. */
const UNRELATED = 0.22;
/** Without an "and" or a "then", a clause must be this sure of its tool to count as a request. */
const SURE = 1.5;

/** Splits an utterance into the steps that it asks for. Nothing but the person's words is consulted. */
export async function planSteps(session: Session, whole: Utterance): Promise<Verdict> {
  const clauses = await separateRequests(session, whole);
  if (clauses.length > 1) {
    const verdicts: Verdict[] = [];
    for (const clause of clauses) verdicts.push(await chooseAndFill(session, new Utterance(whole.message, clause)));
    const isJoined = clauses.some((clause) => clause.isJoined);
    const asked = verdicts.filter(
      ({ steps, score }) =>
        steps.length > 0 && (isJoined || (score > SURE && steps.every(({ call }) => !isMissing(call)))),
    );
    const steps = asked.flatMap((verdict) => verdict.steps);
    if (asked.length > 1 && standApart(steps)) {
      for (const [i, step] of steps.entries()) steps[i] = carryOver(session, step, steps.slice(0, i));
      return { steps, score: Math.min(...asked.map(({ score }) => score)) };
    }
  }
  return chooseAndFill(session, whole);
}

/** The clauses worth planning one by one. The embedder decides, so that most requests cost the model one look. */
async function separateRequests(session: Session, whole: Utterance): Promise<Clause[]> {
  const clauses = clausesOf(whole, session.tools);
  if (clauses.length < 2 || clauses.length > MAX_CLAUSES) return [];
  const groups: (Clause & { tool?: string })[] = [];
  for (const clause of clauses) {
    const [nearest] = await eligibleFor(session, new Utterance(whole.message, clause));
    const tool = nearest && nearest.overall > UNRELATED ? nearest.tool.name : undefined;
    const last = groups.at(-1);
    const isApart = last?.tool && tool && (clause.isJoined || tool !== last.tool);
    if (!last || isApart) groups.push({ ...clause, tool });
    else Object.assign(last, { end: clause.end, tool: last.tool ?? tool });
  }
  return groups;
}

/** False when the steps are one request said in pieces, as in "check my diary and see if I'm free on Friday". */
function standApart(steps: Step[]): boolean {
  if (steps.length === 2 && steps.every(({ call }) => isMissing(call))) return false;
  return steps.every(({ call }, i) =>
    steps.slice(i + 1).every(({ call: later }) => {
      if (isMissing(call) && call.parameters.some((name) => Object.hasOwn(later.arguments, name))) return false;
      if (later.tool !== call.tool) return true;
      const isSaidTwice = (name: string): boolean =>
        [call, later].every(
          ({ arguments: args, sources }) => name in args && sources[toPointer([name])]?.from !== 'default',
        );
      return Object.keys(later.arguments).some(
        (name) => isSaidTwice(name) && !sameJson(call.arguments[name], later.arguments[name]),
      );
    }),
  );
}
