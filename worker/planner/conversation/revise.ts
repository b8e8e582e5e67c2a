import { fromPointer, toPointer } from '../../../core/json.ts';
import { validate } from '../../../core/schema/index.ts';
import type { Call, Missing } from '../../../core/types.ts';
import { assign } from '../fill/assign.ts';
import { matchByWords } from '../fill/candidates/choice.ts';
import { asWritten, type Draft, draftFrom, draftObject, unexplained } from '../fill/draft.ts';
import { CallBuilder, finishCall } from '../fill/finish.ts';
import { readValues, type Scene } from '../fill/scene.ts';
import { alternativesOf } from '../fill/shapes.ts';
import type { Slot } from '../fill/slots.ts';
import { FOLLOW_UP_WORDS } from '../language/english.ts';
import { isRejected } from '../language/matching.ts';
import { Utterance } from '../language/utterance.ts';
import { spellOut, stemOf } from '../language/words.ts';
import { shorten } from '../prompt/describe.ts';
import { type Session, withOpenCall } from '../session.ts';
import { isMissing, type PlannerTool, type Step } from '../types.ts';
import { momentFormsOf } from '../values/moment-forms.ts';

const MAX_EARLIER = 600;
/** A message revises a call only when the new values account for at least this share of what it says. */
const MOSTLY = 0.5;

export function toolOf({ tools }: Pick<Session, 'tools'>, { call }: Step): PlannerTool | undefined {
  return tools.find((tool) => tool.name === call.tool);
}

export function wordsOf({ words: { message, start, end } }: Step): Utterance {
  return new Utterance(message, { start, end });
}

/**
 * Reads a message as an answer to a step's question, or as a change to a finished step ("make it 20").
 * Values come from the new words only. Undefined means that the message is neither.
 */
export async function revise(session: Session, step: Step, utterance: Utterance): Promise<Step | undefined> {
  const tool = toolOf(session, step);
  if (!tool) return undefined;
  const { call } = step;
  const asked = isMissing(call) ? call.parameters : [];
  const reply = isMissing(call)
    ? `What is the ${spellOut(asked[0])}?`
    : shorten(asWritten(call.arguments), MAX_EARLIER);
  const earlier = { request: shorten(wordsOf(step).shown, MAX_EARLIER), reply };
  const isWanted = (slot: Slot): boolean =>
    isMissing(call) ? slot.path[0] === asked[0] : !['default', undefined].includes(call.sources[slot.pointer]?.from);

  return withOpenCall(
    session,
    tool,
    readValues(utterance, session.clock),
    earlier,
    async ({ scene: plain, cursor }) => {
      const scene = { ...plain, toolStems: new Set([...plain.toolStems, ...[...FOLLOW_UP_WORDS].map(stemOf)]) };
      const drafted = await draftObject(scene, cursor, alternativesOf(tool.parameters, tool.parameters), {
        isTopLevel: true,
        adjust: (slots) => slots.map((slot) => ({ ...slot, isRequired: isWanted(slot) })),
        allows: ({ span, value }) => typeof value === 'boolean' || !isRejected(utterance, span),
      });
      const draft = (isMissing(call) && pickOption(scene, drafted, call)) || insist(scene, drafted, isWanted);
      const content = utterance.words.filter((word) => word.isContent && !isRejected(utterance, word));
      const left = draft.doubts.length > 0 ? [] : unexplained(scene, draft).filter((word) => content.includes(word));
      if (draft.placed.length + draft.doubts.length === 0 || left.length > content.length * MOSTLY) return undefined;
      // A finished call keeps what it had, so only an open question has anything to be supplied or written.
      const offers = draft.offers.map((offer) => ({
        ...offer,
        slot: { ...offer.slot, isRequired: asked.includes(offer.slot.path[0]) },
      }));
      return { call: await finishCall(scene, cursor, { ...draft, offers }, { base: call }), words: step.words };
    },
  );
}

/** A short answer gives the model little to go on, so the best candidate for a wanted slot is taken as it is. */
function insist(scene: Scene, draft: Draft, isWanted: (slot: Slot) => boolean): Draft {
  if (draft.placed.length + draft.doubts.length > 0) return draft;
  const offers = draft.offers.map((offer) => (isWanted(offer.slot) ? offer : { ...offer, candidates: [] }));
  const assignment = assign(offers, scene.weights).find(({ picks }) => picks.some(Boolean));
  return assignment ? draftFrom(scene, offers, assignment) : draft;
}

/** "The second one", "the oat one", "pm": an answer that selects among the options of a question. */
function pickOption(scene: Scene, draft: Draft, { options, parameters }: Missing): Draft | undefined {
  if (!options) return undefined;
  const { utterance, numbers } = scene;
  const said = utterance.shown.toLowerCase();
  const [best, runnerUp] = matchByWords(scene, options).sort((a, b) => b.strength - a.strength);
  const isClockTime = options.length === 2 && options.every(({ value }) => /\d:\d\d/.test(String(value)));
  const half =
    isClockTime && !/\d/.test(said)
      ? [/\ba\.?m\b|morning/, /\bp\.?m\b|afternoon|evening|night/].findIndex((words) => words.test(said))
      : -1;
  const position = /\b(?:last|latter)\b/.test(said)
    ? options.length
    : numbers.find(({ isOrdinal }) => isOrdinal)?.value;
  const byWords = best && best.strength > (runnerUp?.strength ?? 0) ? best.choice : undefined;
  const option = options[half] ?? byWords ?? options[(position ?? 0) - 1];
  if (!option) return undefined;
  const span = option === byWords ? best.span : utterance.span;
  const picked = {
    path: [parameters[0]],
    value: option.value,
    label: option.label,
    from: 'choice' as const,
    span,
    features: {},
  };
  return { ...draft, doubts: [], placed: [picked] };
}

/** The whole message as the value, for an answer in which the model sees nothing to point at. */
export function takeVerbatim(session: Session, step: Step, utterance: Utterance): Step | undefined {
  const { call } = step;
  const tool = toolOf(session, step);
  const [first, last] = [utterance.words[0], utterance.words.at(-1)];
  if (!tool || !isMissing(call) || !last || call.options || tool.choices?.[call.parameters[0]]) return undefined;
  const [shape = {}] = alternativesOf(tool.parameters.properties?.[call.parameters[0]] ?? {}, tool.parameters);
  if (momentFormsOf(shape, spellOut(call.parameters[0])).length > 0) return undefined;
  const span = { start: first.start, end: last.end };
  const builder = new CallBuilder(tool.name, call);
  builder.set([call.parameters[0]], utterance.copy(span), { from: 'request', message: utterance.message, ...span });
  const filled = withRemaining(tool, builder.build(), call.parameters.slice(1));
  return filled && { call: filled, words: step.words };
}

/** "Find a hotel in Paris and check the weather there": a later step borrows what an earlier one was told. */
export function carryOver(session: Session, step: Step, earlier: Step[]): Step {
  const { call } = step;
  const tool = toolOf(session, step);
  if (!tool || !isMissing(call) || (call.options && tool.choices)) return step;
  const builder = new CallBuilder(tool.name, call);
  const remaining = call.parameters.filter((name) => {
    const pointer = toPointer([name]);
    const giver = earlier.findLast((other) => ['request', 'choice'].includes(other.call.sources[pointer]?.from))?.call;
    if (giver) builder.set([name], giver.arguments[name], giver.sources[pointer], giver.labels[pointer]);
    return !giver;
  });
  return {
    ...step,
    call: (remaining.length < call.parameters.length && withRemaining(tool, builder.build(), remaining)) || call,
  };
}

/** Undefined when the schema refuses something other than the absence of `remaining`. */
function withRemaining(tool: PlannerTool, call: Call, remaining: string[]): Call | Missing | undefined {
  const problems = validate(tool.parameters, call.arguments);
  if (problems.some(({ path }) => !remaining.includes(fromPointer(path)[0]))) return undefined;
  return remaining.length > 0 ? { ...call, parameters: remaining } : call;
}
