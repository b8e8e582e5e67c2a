// What a message means only because of the step before it: "no, Friday", "other way round", "show me those".
import { sameJson, toPointer } from '../../../core/json.ts';
import { validate } from '../../../core/schema/index.ts';
import type { Call, Json } from '../../../core/types.ts';
import { CallBuilder } from '../call-builder.ts';
import { clausesOf, type Heard } from '../read.ts';
import type { Session } from '../scene.ts';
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
  const addsNothing =
    !first ||
    (isSameTool &&
      Object.keys(saidIn(first.call)).every(
        (name) =>
          isTurnable(session, last.call, name) || sameJson(first.call.arguments[name], last.call.arguments[name]),
      ));
  const mayTurn = first ? addsNothing : kind === 'correction' || kind === 'follow_up';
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

function slotsOf({ tools, forms }: Session, { tool }: Call): Slot[] {
  return forms[tools.findIndex(({ name }) => name === tool)]?.fields.filter(({ path }) => path.length === 1) ?? [];
}

/** The arguments that came from words, and not from a default. */
function saidIn({ arguments: args, sources }: Call): Record<string, Json> {
  const isSaid = ([name]: [string, Json]): boolean => !['default', 'page'].includes(sources[toPointer([name])]?.from);
  return Object.fromEntries(Object.entries(args).filter(isSaid));
}

/** Copies an argument, with the sources and labels of all that is in it. */
function copy(builder: CallBuilder, to: string, giver: Call, from: string): void {
  const [source, target] = [toPointer([from]), toPointer([to])];
  builder.set([to], giver.arguments[from], { from: 'model' });
  delete builder.call.sources[target];
  for (const part of ['sources', 'labels'] as const) {
    for (const [pointer, entry] of Object.entries(giver[part]))
      if (`${pointer}/`.startsWith(`${source}/`)) builder.call[part][target + pointer.slice(source.length)] = entry;
  }
}

function passes({ tools }: Session, call: Call): boolean {
  const tool = tools.find(({ name }) => name === call.tool);
  return tool !== undefined && validate(tool.parameters, call.arguments).length === 0;
}

/** A correction that was read as a whole request keeps the values that it does not speak of. */
function over(session: Session, base: Call, call: Call): Step['call'] {
  const builder = new CallBuilder(base.tool, base);
  for (const name of Object.keys(saidIn(call))) copy(builder, name, call, name);
  const isUnchanged = sameJson(builder.call.arguments, base.arguments);
  return !isUnchanged &&
    passes(session, builder.call) &&
    !(
      isMissing(call) &&
      call.parameters.some((name) =>
        slotsOf(session, call).some(({ path, kind }) => path[0] === name && kind !== 'text'),
      )
    )
    ? builder.build()
    : call;
}

const hasTwoValues = ({ kind, options, isList }: Slot): boolean =>
  !isList && (kind === 'boolean' || (kind === 'enum' && options.length === 2));

function isTurnable(session: Session, call: Call, name: string): boolean {
  return slotsOf(session, call).some((slot) => slot.path[0] === name && hasTwoValues(slot));
}

/** Swaps the only two values of a kind, or else flips the only value that has two sides. */
function turnedRound(session: Session, call: Call): Call | undefined {
  const slots = slotsOf(session, call);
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
    copy(builder, a, call, b);
    copy(builder, b, call, a);
  } else if (slot && !rival) {
    const sides = slot.kind === 'boolean' ? [false, true] : slot.options.map(({ value }) => value);
    const now = call.arguments[slot.path[0]] ?? sides[0];
    builder.set(slot.path, sameJson(now, sides[0]) ? sides[1] : sides[0], { from: 'choice' });
  } else return undefined;
  return passes(session, builder.call) ? builder.build() : undefined;
}

/** After "how many are overdue?", "show me those" is another read with the same arguments. */
function withFilterOf(
  session: Session,
  { readings = [], utterance, windows }: Heard,
  step: Step | undefined,
  last: Step,
): Step | undefined {
  const isRead = (tool: string): boolean => session.tools.find(({ name }) => name === tool)?.effect === 'read_only';
  const names = Object.keys(saidIn(last.call));
  const looksBack = utterance.words.some(({ lower }) => ANAPHOR.test(lower));
  if (!looksBack || names.length === 0 || !isRead(last.call.tool) || (step && !isRead(step.call.tool)))
    return undefined;
  const takesAll = (tool: string): boolean =>
    names.every((name) => slotsOf(session, { ...last.call, tool }).some(({ path }) => path[0] === name));
  const isOwnWords = step?.words.message === utterance.message;
  // "Those" fits a filter better than it does a tool that takes one thing.
  const takesOne = step && slotsOf(session, step.call).every(({ kind, isList }) => kind === 'thing' && !isList);
  const saysNothing = !step || takesOne || Object.keys(saidIn(step.call)).length === 0;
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
  for (const name of names) if (!Object.hasOwn(own, name)) copy(builder, name, last.call, name);
  return passes(session, builder.call)
    ? { call: builder.build(), words: { message: utterance.message, ...utterance.span } }
    : undefined;
}

/** "And the second one too", before the first is decided, adds to the proposal instead of dropping it. */
function withProposed(session: Session, steps: Step[], last: Step): Step[] {
  const [{ call }] = steps;
  const changed = Object.keys(call.arguments).filter(
    (name) => !sameJson(call.arguments[name], last.call.arguments[name]),
  );
  if (isMissing(call) || changed.every((name) => !Object.hasOwn(saidIn(last.call), name)))
    return [{ ...steps[0], replaces: last.replaces }, ...steps.slice(1)];
  const [before, added] = [last.call.arguments[changed[0]], call.arguments[changed[0]]];
  if (changed.length > 1 || !Array.isArray(before) || !Array.isArray(added)) return [last, ...steps];
  const builder = new CallBuilder(call.tool, last.call);
  const pointer = toPointer(changed);
  let { length } = before;
  for (const [i, value] of added.entries()) {
    const source = call.sources[`${pointer}/${i}`] ?? call.sources[pointer];
    if (!before.some((other) => sameJson(other, value)))
      builder.set([changed[0], length++], value, source, call.labels[`${pointer}/${i}`]);
  }
  builder.gatherLabels(changed[0]);
  return passes(session, builder.call) ? [{ ...last, call: builder.build() }] : [last, ...steps];
}
