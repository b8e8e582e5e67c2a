// A message that answers a step's question, or changes a finished step.

import { around } from '../../../core/text/spans.ts';
import type { Missing } from '../../../core/types.ts';
import type { MessageKind } from '../../reader/types.ts';
import { assign } from '../assign.ts';
import { draftsOf } from '../draft.ts';
import { finishCall } from '../finish.ts';
import { type Candidate, type Guest, guestNamed, type Scene, type Session } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { Phrase } from '../things/phrase.ts';
import { placingIn } from '../things/positions.ts';
import { isMissing, type Step } from '../types.ts';

/** A few words give the reader little to go on, so what was asked for gets this head start, in log-odds. */
const ASKED_LEAD = 3;

const askedIn = ({ form }: Scene): Slot | undefined => form.fields.find(({ standing }) => standing === 'asked');

/** The step's tool, with what it has and what it asks for marked. */
export function continuing(session: Session, { call }: Step): Guest | undefined {
  const guest = guestNamed(session, call.tool);
  if (!guest) return undefined;
  const fields = guest.form.fields.map((slot): Slot => {
    const [name] = slot.path;
    if (isMissing(call) && call.parameters[0] === name && !call.sources[slot.pointer])
      return { ...slot, standing: 'asked', ...(slot.kind === 'thing' && { options: call.options ?? [] }) };
    const isFilled = Object.hasOwn(call.arguments, name) && call.sources[slot.pointer]?.from !== 'default';
    return isFilled ? { ...slot, standing: 'filled' } : slot;
  });
  return { ...guest, form: { ...guest.form, fields, isContinued: true } };
}

/** The step with the message's values in place of its own. None means that the message gives it nothing. */
export async function revised(session: Session, answer: Scene, step: Step): Promise<Step[]> {
  const { call } = step;
  const scene = { ...answer, revising: step };
  const lead = ({ standing }: Slot): number => (standing === 'asked' ? ASKED_LEAD : standing ? 1 : 0);
  const option = isMissing(call) ? pickedOption(scene, call) : undefined;
  const picks = option ? [option] : assign(scene, scene.form.fields, lead);
  return withPicks(session, scene, step, picks);
}

async function withPicks(session: Session, scene: Scene, step: Step, picks: Candidate[]): Promise<Step[]> {
  const steps: Step[] = [];
  const drafts = picks.length > 0 ? await draftsOf(session, scene, picks) : [];
  for (const draft of drafts) {
    const call = await finishCall(session, scene, draft, { base: step.call });
    // An answer finishes the same step. Anything else is a new one, which has not run.
    const kept = isMissing(step.call) ? step : { words: step.words, when: step.when };
    steps.push({ ...kept, call, ...(drafts.length > 1 && { sharesWords: true }) });
  }
  return steps;
}

/** "The second one", "pm", "yes": an answer that selects among a question's options without naming one. */
function pickedOption(scene: Scene, { options }: Missing): Candidate | undefined {
  const slot = askedIn(scene);
  if (!options || !slot) return undefined;
  const { span, words } = scene.utterance;
  const said = scene.utterance.copy(span).toLowerCase();
  const halves = [/\ba\.?m\b|morning/, /\bp\.?m\b|afternoon|evening|night/];
  const half = slot.kind === 'moment' && !/\d/.test(said) ? halves.findIndex((own) => own.test(said)) : -1;
  const isNamed = options.some(({ label }) =>
    words.some((word) => word.isContent && label.toLowerCase().includes(word.lower)),
  );
  const mayCount =
    words.length < 5 && !isNamed && !(slot.kind === 'moment' && scene.numbers.some(({ isOrdinal }) => !isOrdinal));
  const [option, other] =
    half >= 0 ? [options[half]] : mayCount ? (placingIn(new Phrase(scene, span))?.(options) ?? []) : [];
  return option && !other
    ? { slot, span, value: option.value, label: slot.kind === 'thing' ? option.label : '', merit: 0 }
    : undefined;
}

/** "Yes" or "no" to a question that takes it, or the whole message where any words will do. */
export function takenAsSaid(session: Session, scene: Scene, step: Step, kind: MessageKind): Promise<Step[]> {
  const slot = askedIn(scene);
  const { span, words } = scene.utterance;
  const options = isMissing(step.call) ? (step.call.options ?? []) : [];
  const picks: Candidate[] = [];
  if (slot?.kind === 'boolean' && (kind === 'yes' || kind === 'no'))
    picks.push({ slot, span, value: kind === 'yes', label: '', merit: 0 });
  else if (slot && kind === 'yes' && options.length === 1) picks.push({ slot, span, ...options[0], merit: 0 });
  else if (slot?.kind === 'text' && ['request', 'answer', 'remark'].includes(kind) && words.length > 0) {
    const whole = around(words[0], words[words.length - 1]);
    picks.push({ slot, span: whole, value: scene.utterance.message.slice(whole.start, whole.end), merit: 0 });
  }
  return withPicks(session, scene, step, picks);
}
