import { SaysoError } from '../../../core/errors.ts';
import { type Heard, hear, readFor } from '../read.ts';
import { guestNamed, type Session } from '../scene.ts';
import { choose, fill, planSteps } from '../steps.ts';
import { NEGATOR } from '../things/lexicon.ts';
import { isMissing, type Planned, type PlanRequest, type Step } from '../types.ts';
import { Utterance } from '../utterance.ts';
import { alternativesTo } from './alternatives.ts';
import { followingOn } from './follow.ts';
import { continuing, revised, takenAsSaid } from './revise.ts';

/** Messages that drop an open question, rather than answer it. */
const DROPS = ['no', 'dont', 'thanks', 'undo', 'help', 'greeting'];

/** "Yes" may approve a proposal, so the reader must be this sure of it, and it must be this short. */
const [SURE_OF_KIND, MOST_PLAIN_WORDS] = [0.9, 6];

export async function planMessage(session: Session, request: PlanRequest): Promise<Planned> {
  const heard = await hear(session, new Utterance(request.message));
  const steps = await stepsFor(session, heard, request);
  const [{ kind, kindChance }] = heard.windows;
  const { words, text } = heard.utterance;
  const isQualified =
    /[\d?]/.test(text) || heard.moments.length > 0 || words.some(({ lower }) => NEGATOR.test(lower) || lower === 'but');
  const isPlain = kindChance > SURE_OF_KIND && words.length <= MOST_PLAIN_WORDS && !(kind === 'yes' && isQualified);
  const isTorn = steps.length === 0 && (heard.readings ?? []).filter(({ odds }) => odds > 0).length > 1;
  return { steps, kind, isPlain, isTorn, alternatives: await alternativesTo(session, heard, steps) };
}

/** Decides whether a message is an answer, a follow-up or a new request, and plans it as that. */
async function stepsFor(session: Session, heard: Heard, request: PlanRequest): Promise<Step[]> {
  const { tool, pending } = request;
  if (pending?.length && (tool === undefined || tool === pending[0].call.tool)) {
    const steps = await planWhileAsking(session, heard, pending, tool === undefined);
    if (steps) return steps;
  }
  if (tool === undefined) {
    const previous = pending?.length ? undefined : request.previous;
    const steps = await planSteps(session, heard, previous);
    return previous ? followingOn(session, heard, steps, previous, request.isProposed) : steps;
  }

  const guest = guestNamed(session, tool);
  if (!guest) throw new SaysoError('invalid_argument', `No tool is registered as "${tool}".`);
  const scene = await readFor(session, heard, guest);
  return (await fill(session, scene)).slice(0, 1).map(({ call, words }) => ({ call, words }));
}

/** Undefined means that the message is a request of its own. */
async function planWhileAsking(
  session: Session,
  heard: Heard,
  pending: Step[],
  mayChoose: boolean,
): Promise<Step[] | undefined> {
  const [asking, ...later] = pending;
  const [{ kind }] = heard.windows;
  const earlier = [...(session.earlier ?? []), asking];
  const chosen = mayChoose ? await choose(session, heard, earlier, asking) : undefined;
  if (chosen && chosen.scene.tool.name !== asking.call.tool) return undefined;
  const guest = continuing(session, asking);
  if (!guest) return undefined;
  const isAnswer = chosen?.scene.form.isContinued;
  const scene = isAnswer ? chosen.scene : await readFor(session, heard, guest, earlier);

  const isBare = kind === 'yes' || DROPS.includes(kind);
  const isOffTopic =
    mayChoose && !chosen && (kind === 'howto' || /\?\s*$/.test(heard.utterance.text)) && kind !== 'answer';
  if (isOffTopic) return [];
  let steps = isBare && !chosen ? [] : await revised(session, scene, asking);
  if (!isBare) steps = (await beyondOptions(session, heard, asking, steps)) ?? steps;
  if (steps.length === 0 && (!chosen || isAnswer)) steps = await takenAsSaid(session, scene, asking, kind);
  if (steps.length > 0) return [...steps, ...later];
  // An answer that does not fit is asked about again.
  return DROPS.includes(kind) ? [] : mayChoose ? pending : undefined;
}

/** An answer that is none of the options may name another of the page's things. */
async function beyondOptions(session: Session, heard: Heard, asking: Step, steps: Step[]): Promise<Step[] | undefined> {
  const { call } = asking;
  const lacks = (step: Step, name: string): boolean => isMissing(step.call) && step.call.parameters.includes(name);
  if (!isMissing(call) || !call.options || !steps.every((step) => lacks(step, call.parameters[0]))) return undefined;
  const open = { ...asking, call: { ...call, options: undefined } };
  const guest = continuing(session, open);
  if (!guest?.tool.choices?.[call.parameters[0]]) return undefined;
  const wider = await revised(session, await readFor(session, heard, guest), open);
  return wider.some((step) => !lacks(step, call.parameters[0])) ? wider : undefined;
}
