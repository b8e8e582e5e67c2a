import { SaysoError } from '../../../core/errors.ts';
import { stepsOf } from '../choose/choose.ts';
import { planSteps } from '../choose/steps.ts';
import { intentOf, opensRequest } from '../choose/wording.ts';
import { firstRound } from '../fill/repeat.ts';
import { readValues } from '../fill/scene.ts';
import { DISMISSAL, FOLLOW_UP, QUESTION_WORDS } from '../language/english.ts';
import { Utterance } from '../language/utterance.ts';
import { type Session, withOpenCall } from '../session.ts';
import { isMissing, type PlanRequest, type Step } from '../types.ts';
import { revise, takeVerbatim } from './revise.ts';

/** While a question is open, a message must be this sure of a tool to change the subject. */
const NEW_SUBJECT = 1;

/** Decides whether a message is an answer, a follow-up or a new request, and plans it as that. */
export async function planMessage(
  session: Session,
  { message, tool, pending, previous }: PlanRequest,
): Promise<Step[]> {
  const utterance = new Utterance(message);
  if (pending?.length && (tool === undefined || tool === pending[0].call.tool)) {
    const steps = await planWhileAsking(session, utterance, pending, tool === undefined);
    if (steps) return steps;
  }
  if (tool !== undefined) return fillNamedTool(session, tool, utterance);
  if (
    previous &&
    FOLLOW_UP.test(utterance.text) &&
    intentOf(utterance).request &&
    !opensWithOwnVerb(session, utterance)
  ) {
    const revised = await revise(session, previous, utterance);
    if (revised) return [revised];
  }
  return (await planSteps(session, utterance)).steps;
}

/** "And set a timer" is a new request, but "and make it 20" and "what about Paris" are not. */
function opensWithOwnVerb({ tools }: Session, { text }: Utterance): boolean {
  const rest = text.replace(/^\W*(?:(?:and|also|no|actually|sorry|wait)\W+)*/i, '');
  return !/^(?:(?:what|how) about|(?:make|change|set) (?:it|that))\b/i.test(rest) && opensRequest(rest, tools);
}

async function planWhileAsking(
  session: Session,
  utterance: Utterance,
  pending: Step[],
  mayChoose: boolean,
): Promise<Step[] | undefined> {
  const [asking, ...later] = pending;
  const isYesOrNo =
    isMissing(asking.call) &&
    asking.call.options?.some(({ value }) => value === false) &&
    /^\W*no(?:pe)?\b/i.test(utterance.text);
  if ((DISMISSAL.test(utterance.text) && !isYesOrNo) || !intentOf(utterance).request) return [];
  const isRequest = opensRequest(utterance.text.trim(), session.tools) || utterance.words.length > 3;
  const fresh = mayChoose && isRequest ? await planSteps(session, utterance) : undefined;
  const [first] = fresh?.steps ?? [];
  if (fresh && first && fresh.score > NEW_SUBJECT && first.call.tool !== asking.call.tool) return fresh.steps;

  const isQuestion = QUESTION_WORDS.has(utterance.words[0]?.lower ?? '');
  const answered = isQuestion && !first ? undefined : await revise(session, asking, utterance);
  const step = answered ?? (first || isQuestion ? undefined : takeVerbatim(session, asking, utterance));
  if (step) return [step, ...later];
  // A short answer that does not fit is asked about again, rather than taken for a new request.
  return fresh?.steps ?? (mayChoose ? pending : undefined);
}

function fillNamedTool(session: Session, name: string, utterance: Utterance): Promise<Step[]> {
  const tool = session.tools.find((other) => other.name === name);
  if (!tool) throw new SaysoError('invalid_argument', `No tool is registered as "${name}".`);
  return withOpenCall(session, tool, readValues(utterance, session.clock), undefined, async ({ scene, cursor }) =>
    stepsOf(scene, [await firstRound(scene, cursor)]),
  );
}
