// What a message means only because of the step before it: "no, Friday", "other way round", "show me those".
import { sameJson } from '../../../core/json.ts';
import { validate } from '../../../core/schema/index.ts';
import type { Call } from '../../../core/types.ts';
import { CallBuilder, itemsAt, sourceOf } from '../call-builder.ts';
import { clausesOf, type Heard } from '../read.ts';
import { guestNamed, type Session, toolNamed } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { ANAPHOR, REVERSAL } from '../things/lexicon.ts';
import { isMissing, type Step } from '../types.ts';

/** `steps` are what the words came to so far. `isProposed` says that `last` still waits for a decision. */
export function followingOn(session: Session, heard: Heard, steps: Step[], last: Step, isProposed = false): Step[] {
  if (clausesOf(heard).clauses.length > 0 && steps.length > 1) return steps;
  const [{ kind }] = heard.windows;
  const [first] = steps;
  const isSameTool = first?.call.tool === last.call.tool;
  const replaces = last.receipt ?? last.replaces;

  // The reader knows that the words turn something round, but not which way it faces now.
  const addsNothing = (name: string): boolean =>
    slotsOf(session, last.call.tool, name).some(hasTwoValues) ||
    sameJson(first.call.arguments[name], last.call.arguments[name]);
  const mayTurn = first
    ? isSameTool && saidIn(first.call).every(addsNothing)
    : kind === 'correction' || kind === 'follow_up';
  const turned = mayTurn && REVERSAL.test(heard.utterance.text) ? turnedRound(session, last.call) : undefined;
  if (turned) return [{ call: turned, words: last.words, replaces: kind === 'follow_up' ? undefined : replaces }];

  const carried = steps.length < 2 || first.sharesWords ? withFilterOf(session, heard, first, last) : undefined;
  if (carried) return [carried];
  if (!isSameTool) return steps;

  const isContinued = first.words.message !== heard.utterance.message;
  if (kind === 'correction' || (isContinued && (kind === 'answer' || kind === 'no'))) {
    const whole = isContinued ? steps : steps.map((step) => ({ ...step, call: over(session, last.call, step.call) }));
    return [{ ...whole[0], replaces }, ...whole.slice(1)];
  }
  return isProposed && isContinued ? withProposed(session, steps, last) : steps;
}

/** A tool's slots that are whole parameters, or the one of them that has this `name`. */
function slotsOf(session: Session, tool: string, name?: string): Slot[] {
  const slots = guestNamed(session, tool)?.form.fields ?? [];
  return slots.filter(({ path }) => path.length === 1 && (name === undefined || path[0] === name));
}

/** The parameters whose values came from words, and not from a default. */
function saidIn(call: Call): string[] {
  return Object.keys(call.arguments).filter((name) => !['default', 'page'].includes(sourceOf(call, name)?.from ?? ''));
}

/** The call that was built, if it passes its schema. */
function ifValid(session: Session, builder: CallBuilder): Call | undefined {
  const tool = toolNamed(session, builder.call.tool);
  return tool && validate(tool.parameters, builder.call.arguments).length === 0 ? builder.build() : undefined;
}

/** A correction that was read as a whole request keeps the values that it does not speak of. */
function over(session: Session, base: Call, call: Call): Step['call'] {
  const builder = new CallBuilder(base.tool, base);
  for (const name of saidIn(call)) builder.copy(call, name);
  const lacking = isMissing(call) ? call.parameters.flatMap((name) => slotsOf(session, call.tool, name)) : [];
  if (sameJson(builder.call.arguments, base.arguments) || lacking.some(({ kind }) => kind !== 'text')) return call;
  return ifValid(session, builder) ?? call;
}

const hasTwoValues = ({ kind, options, isList }: Slot): boolean =>
  !isList && (kind === 'boolean' || (kind === 'enum' && options.length === 2));

/** Swaps the only two values of a kind, or else flips the only value that has two sides. */
function turnedRound(session: Session, call: Call): Call | undefined {
  const slots = slotsOf(session, call.tool);
  const builder = new CallBuilder(call.tool, call);
  const filled = slots.filter(({ path }) => Object.hasOwn(call.arguments, path[0]));
  const isAlike = (a: Slot, b: Slot): boolean =>
    a.kind === b.kind && a.isList === b.isList && a.kind !== 'boolean' && sameJson(a.shape.enum, b.shape.enum);
  const pairs = filled.flatMap((a, i) =>
    filled.slice(i + 1).flatMap((b) => (isAlike(a, b) ? [[a.path[0], b.path[0]]] : [])),
  );
  const sided = slots.filter(hasTwoValues);
  const [slot, rival] = sided.length > 1 ? sided.filter((one) => filled.includes(one)) : sided;
  if (pairs.length === 1) {
    const [[a, b]] = pairs;
    builder.copy(call, b, a);
    builder.copy(call, a, b);
  } else if (slot && !rival) {
    const sides = slot.kind === 'boolean' ? [false, true] : slot.options.map(({ value }) => value);
    const now = call.arguments[slot.path[0]] ?? sides[0];
    builder.set(slot.path, sameJson(now, sides[0]) ? sides[1] : sides[0], { from: 'choice' });
  } else return undefined;
  return ifValid(session, builder);
}

/** After "how many are overdue?", "show me those" is another read with the same arguments. */
function withFilterOf(
  session: Session,
  { readings = [], utterance, windows }: Heard,
  step: Step | undefined,
  last: Step,
): Step | undefined {
  const isRead = (tool: string): boolean => toolNamed(session, tool)?.effect === 'read_only';
  const names = saidIn(last.call);
  const looksBack = utterance.words.some(({ lower }) => ANAPHOR.test(lower));
  if (!looksBack || names.length === 0 || !isRead(last.call.tool) || (step && !isRead(step.call.tool)))
    return undefined;
  const takesAll = (tool: string): boolean => names.every((name) => slotsOf(session, tool, name).length > 0);
  const isOwnWords = step?.words.message === utterance.message;
  // "Those" fits a filter better than it does a tool that takes one thing.
  const takesOne = step && slotsOf(session, step.call.tool).every(({ kind, isList }) => kind === 'thing' && !isList);
  const saysNothing = !step || takesOne || saidIn(step.call).length === 0;
  const hasOwnUse = step && !takesAll(step.call.tool) && !takesOne && !isMissing(step.call);
  if (hasOwnUse || (step && !isOwnWords) || !['request', 'follow_up'].includes(windows[0].kind)) return undefined;
  const likely = readings
    .filter(({ scene, chance }) => !scene.form.isContinued && chance > 0.01)
    .map(({ scene }) => scene.tool.name);
  const tool =
    step && takesAll(step.call.tool)
      ? step.call.tool
      : saysNothing && likely.find((name) => name !== last.call.tool && isRead(name) && takesAll(name));
  if (!tool) return undefined;
  const builder = new CallBuilder(tool, step?.call.tool === tool ? step.call : undefined);
  const own = saidIn(builder.call);
  for (const name of names) if (!own.includes(name)) builder.copy(last.call, name);
  const call = ifValid(session, builder);
  return call && { call, words: { message: utterance.message, ...utterance.span } };
}

/** "And the second one too", before the first is decided, adds to the proposal instead of dropping it. */
function withProposed(session: Session, steps: Step[], last: Step): Step[] {
  const [{ call }] = steps;
  const changed = Object.keys(call.arguments).filter(
    (name) => !sameJson(call.arguments[name], last.call.arguments[name]),
  );
  if (isMissing(call) || changed.every((name) => !saidIn(last.call).includes(name)))
    return [{ ...steps[0], replaces: last.replaces }, ...steps.slice(1)];
  const [before, added] = [last.call.arguments[changed[0]], call.arguments[changed[0]]];
  if (changed.length > 1 || !Array.isArray(before) || !Array.isArray(added)) return [last, ...steps];
  const builder = new CallBuilder(call.tool, last.call);
  let { length } = before;
  for (const { value, source, label } of itemsAt(call, changed))
    if (!before.some((other) => sameJson(other, value))) builder.set([changed[0], length++], value, source, label);
  builder.gatherLabels(changed[0]);
  const longer = ifValid(session, builder);
  return longer ? [{ ...last, call: longer }] : [last, ...steps];
}
