// From words to the steps that they ask for. Nothing but the person's words chooses a tool.
import { fromPointer, ownEntry, sameJson } from '../../core/json.ts';
import { validate } from '../../core/schema/index.ts';
import { overlaps } from '../../core/text/spans.ts';
import { fold } from '../../core/text/words.ts';
import type { Json } from '../../core/types.ts';
import { assign } from './assign.ts';
import { CallBuilder, sourceOf } from './call-builder.ts';
import { continuing, revised } from './conversation/revise.ts';
import { PROSE_WORDS } from './convert/whole.ts';
import { draftsOf } from './draft.ts';
import { finishCall } from './finish.ts';
import { withQuotationsLiteral } from './quoted.ts';
import { clausesOf, type Heard, hear, likeliestTools, type Reading, read } from './read.ts';
import { type Scene, type Session, toolNamed } from './scene.ts';
import { withFieldOfValue, withMissedConditions } from './things/fields.ts';
import { withLongestNames, withNamedThings, withoutSubject, withPlaceParted } from './things/named.ts';
import { isMissing, type Step } from './types.ts';
import { Utterance } from './utterance.ts';

const MAX_CLAUSES = 12;
/** A tool with a lower chance than this is not called. Set on apps that were held back from training. */
const SURE_ENOUGH = 0.55;
/** A message of these kinds seldom asks for anything, so its tool needs these log-odds. */
const ASIDES = ['dont', 'howto', 'remark'];
const SURE_DESPITE_KIND = 1;
/** What the page's things show to be wrong with the reader's marks. */
const MENDS = [
  withLongestNames,
  withoutSubject,
  withPlaceParted,
  withNamedThings,
  withFieldOfValue,
  withMissedConditions,
];

/** The steps for one tool: usually one. */
export async function fill(session: Session, scene: Scene): Promise<Step[]> {
  const picks = MENDS.reduce((sofar, mend) => mend(scene, sofar), assign(scene, scene.form.fields));
  const drafts = await draftsOf(session, scene, picks);
  const { message, span } = scene.utterance;
  const later = scene.roles.find((run) => run.role === 'when' && !picks.some((pick) => overlaps(pick.span, run)));
  const isPutOff = later && scene.tool.effect !== 'read_only' && scene.utterance.within(later).length > 1;
  const steps: Step[] = [];
  for (const draft of drafts) {
    steps.push({
      call: await finishCall(session, scene, draft),
      words: { message, ...span },
      ...(drafts.length > 1 && { sharesWords: true }),
      ...(isPutOff && { when: scene.utterance.copy(later) }),
    });
  }
  return steps;
}

/** The reading to act on, if any. `last` is a step that the words may go on with. */
export async function choose(
  session: Session,
  heard: Heard,
  earlier: Step[],
  last?: Step,
): Promise<Reading | undefined> {
  const [{ kind, kindChance }] = heard.windows;
  if (heard.utterance.words.length === 0 || (kind === 'dont' && kindChance > 0.8 && heard.windows.length === 1))
    return undefined;
  const [guests, continued] = [await likeliestTools(session, heard), last && continuing(session, last)];
  heard.readings = withQuotationsLiteral(
    await read(session, heard, continued ? [...guests, continued] : guests, earlier),
  );
  // Whether words start afresh or go on, they may agree on the tool.
  const chances = new Map<string, number>();
  for (const { scene, chance } of heard.readings)
    chances.set(scene.tool.name, chance + (chances.get(scene.tool.name) ?? 0));
  const scores = session.trace?.scores;
  for (const [tool, chance] of chances) scores?.set(tool, Math.max(chance, scores.get(tool) ?? 0));
  const [best] = heard.readings;
  if (!best || (ASIDES.includes(kind) && best.odds < SURE_DESPITE_KIND)) return undefined;
  return (chances.get(best.scene.tool.name) ?? 0) > SURE_ENOUGH ? best : undefined;
}

async function stepsOf(session: Session, heard: Heard, earlier: Step[], last?: Step): Promise<Step[]> {
  const chosen = await choose(session, heard, earlier, last);
  if (!chosen) return [];
  if (!last || !chosen.scene.form.isContinued) return fill(session, chosen.scene);
  const steps = await revised(session, chosen.scene, last);
  return steps.length > 0 ? steps : stepsOf(session, heard, earlier);
}

/** `previous` is the last step of the conversation. */
export async function planSteps(session: Session, heard: Heard, previous?: Step): Promise<Step[]> {
  const { earlier = [] } = session;
  const { clauses, isSure } = clausesOf(heard);
  if (clauses.length === 0 || clauses.length > MAX_CLAUSES) return stepsOf(session, heard, earlier, previous);

  const steps: Step[] = [];
  let isSeveral = true;
  for (const [i, clause] of clauses.entries()) {
    const part = await hear(session, new Utterance(heard.utterance.message, clause));
    const own = await stepsOf(session, part, [...earlier, ...steps], i === 0 ? previous : steps.at(-1));
    // Words that ask for nothing alone may be part of a value: "remind me to wash the car and feed the cat".
    if (own.length === 0 && part.windows[0].kind !== 'dont') isSeveral = false;
    const words = { message: heard.utterance.message, ...clause };
    steps.push(...own.map((step) => carriedOver(session, { ...step, words }, steps)));
  }
  const isApart = steps.every((step, i) => i === 0 || bearingOn(steps[i - 1], step) === 'apart');
  const isWhole = (step: Step, i: number): boolean => !isMissing(step.call) || awaits(session, step, steps.slice(0, i));
  const isClear = isSure || (steps.length > 1 && steps.every(isWhole));
  if (isSeveral && isApart && isClear) return steps;
  const whole = await stepsOf(session, heard, earlier, previous);
  return isSure && (whole.length === 0 || (steps.length > 1 && isApart)) ? withoutIncluded(steps) : whole;
}

/** "Add a box called Pay and link Cart to Pay": whether a step lacks only a thing that an earlier one is to make. */
function awaits(session: Session, { call, words }: Step, earlier: Step[]): boolean {
  const { choices } = toolNamed(session, call.tool) ?? {};
  const said = fold(words.message.slice(words.start, words.end));
  const isMade = (value: Json): boolean => typeof value === 'string' && said.includes(fold(value));
  const makes = ({ call: made }: Step): boolean =>
    Object.entries(made.arguments).some(([name, value]) => sourceOf(made, name)?.from === 'request' && isMade(value));
  return isMissing(call) && call.parameters.every((name) => ownEntry(choices, name)) && earlier.some(makes);
}

export function withoutIncluded(steps: Step[]): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    const last = kept.at(-1);
    if (!last || bearingOn(last, step) !== 'includes') kept.push(step);
    else kept[kept.length - 1] = { ...step, words: { ...step.words, start: last.words.start } };
  }
  return kept;
}

/**
 * Whether two steps are pieces of one request. In "make a player called Ace and set the level to 5" the second `adds`
 * to the first. In "sort by date, newest first" it `includes` all that the first said, and more.
 */
function bearingOn({ call }: Step, { call: next, words }: Step): 'apart' | 'adds' | 'includes' {
  const isSaid = (one: Step['call'], name: string): boolean =>
    Object.hasOwn(one.arguments, name) && sourceOf(one, name)?.from !== 'default';
  // A clause that is nothing but a joint and a long text goes on with the dictation.
  const isMoreProse = (name: string): boolean => {
    const source = sourceOf(next, name);
    if (source?.from !== 'request' || typeof next.arguments[name] !== 'string') return false;
    const [all, own] = [words, source].map((span) => new Utterance(words.message, span).words.length);
    return own >= PROSE_WORDS && all - own <= 1;
  };
  const lost = Object.keys(call.arguments).filter(
    (name) => isSaid(call, name) && !sameJson(call.arguments[name], next.arguments[name]),
  );
  if (call.tool !== next.tool || lost.some((name) => isSaid(next, name) && !isMoreProse(name))) return 'apart';
  return lost.length > 0 || sameJson(call.arguments, next.arguments) ? 'adds' : 'includes';
}

/** "Find a hotel in Paris and check the weather": a later step borrows what an earlier one was told. */
function carriedOver(session: Session, step: Step, earlier: Step[]): Step {
  const { call } = step;
  const tool = toolNamed(session, call.tool);
  if (!tool || !isMissing(call) || (call.options && tool.choices)) return step;
  const builder = new CallBuilder(tool.name, call);
  const parameters = call.parameters.filter((name) => {
    const giver = earlier.findLast((other) => ['request', 'choice'].includes(sourceOf(other.call, name)?.from ?? ''));
    if (giver) builder.copy(giver.call, name);
    return !giver;
  });
  const isUnfit = validate(tool.parameters, builder.call.arguments).some(
    ({ path }) => !parameters.includes(fromPointer(path)[0]),
  );
  if (isUnfit || parameters.length === call.parameters.length) return step;
  return { ...step, call: parameters.length > 0 ? { ...builder.build(), parameters } : builder.build() };
}
