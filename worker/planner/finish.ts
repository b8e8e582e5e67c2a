// Adds what the page, the schema and the writer supply to a draft. The result is whole, or says what it lacks.
import { fromPointer, isRecord, ownEntry, toPointer } from '../../core/json.ts';
import { validate } from '../../core/schema/index.ts';
import { alternativesOf, propertiesOf } from '../../core/schema/shapes.ts';
import { overlaps } from '../../core/text/spans.ts';
import { stemsOf } from '../../core/text/words.ts';
import type { Call, Json, Missing, Source } from '../../core/types.ts';
import { CallBuilder, sourceOf } from './call-builder.ts';
import type { Draft, Placed } from './draft.ts';
import type { Scene, Session } from './scene.ts';
import type { Slot } from './slots.ts';
import { selectedFor, supplied } from './things/references.ts';
import { asOptions, isMissing, optionsInSchema } from './types.ts';

interface FinishOptions {
  /** A call whose values stand wherever the draft has none. */
  base?: Call;
  /** Replaces the source of the draft's values, when its words were not the person's. */
  from?: 'tool_result' | 'memory';
  /** The call is only to be shown as a possibility, so the writer is left alone. */
  isSketch?: boolean;
}

export async function finishCall(
  session: Session,
  scene: Scene,
  drafted: Draft,
  { base, from, isSketch }: FinishOptions = {},
): Promise<Call | Missing> {
  const { tool, form } = scene;
  const draft = { ...drafted, placed: drafted.placed.filter((one) => from || !isTopic(scene, one)) };
  const builder = new CallBuilder(tool.name, base);
  session.trace?.placed.push(
    ...draft.placed.map(({ slot, value, span }) => ({ tool: tool.name, parameter: slot.path[0], value, span })),
  );
  const doubted = [...new Set([...draft.doubts.map(({ slot }) => slot.path[0]), ...stillOpen(scene, draft, base)])];
  // A list that is said replaces the base's, and is not written over its first items.
  for (const { slot } of draft.placed)
    if (slot.isList && slot.path.length === (slot.recordDepth ?? 0) + 1) builder.remove(slot.path[0]);
  for (const placed of draft.placed)
    builder.set(placed.path, placed.value, from ? { from } : originOf(scene, placed), placed.label);
  for (const name of doubted) builder.remove(name);
  for (const slot of form.fields) {
    if (!builder.has(slot.pointer) && !doubted.includes(slot.path[0])) await supplyDefault(scene, builder, slot);
  }
  supplyTags(scene, builder);
  for (const { kind, path } of form.fields) if (kind === 'thing') builder.gatherLabels(path[0]);

  // The agent checks every call, and tells the person why it refuses a number.
  const problems = validate(tool.parameters, builder.call.arguments);
  const isSaidNumber = ({ path }: { path: string }): boolean =>
    draft.placed.some((one) => toPointer(one.path) === path && one.slot.kind === 'number');
  if (doubted.length === 0 && problems.length > 0 && problems.every(isSaidNumber)) return builder.build();

  const mayWrite = !from && !isSketch && !session.trace && doubted.length === 0;
  if (mayWrite && lacking(scene, builder).every((name) => tool.compose?.includes(name)))
    await write(session, scene, draft, builder, base !== undefined);
  const parameters = [...new Set([...doubted, ...lacking(scene, builder)])];
  if (parameters.length === 0) return builder.build();
  const things = scene.things.get(parameters[0]);
  const options =
    draft.doubts[0]?.options ?? (things ? asOptions(things) : optionsInSchema(tool.parameters, parameters[0]));
  return { ...builder.build(), parameters, ...(options.length > 0 && { options }) };
}

/** What was in doubt stays so while another parameter is asked about, though the call could do without it. */
function stillOpen({ tool, form }: Scene, { placed }: Draft, base?: Call): string[] {
  if (!base || !isMissing(base)) return [];
  // An answer may pass over an optional parameter that it was asked for, and give another in its place.
  const passed = form.fields.filter(({ standing, isRequired }) => standing === 'asked' && !isRequired);
  const settled = [...Object.keys(base.arguments), ...[...placed, ...passed].map(({ path }) => path[0])];
  return base.parameters.filter((name) => !settled.includes(name) && !tool.compose?.includes(name));
}

function originOf({ utterance }: Scene, { span, label, source }: Placed): Source {
  return (
    source ?? (label === undefined ? { from: 'request', message: utterance.message, ...span } : { from: 'choice' })
  );
}

/** The page's `defaults`, or else what is selected if the call cannot do without, or else the schema's default. */
async function supplyDefault(scene: Scene, builder: CallBuilder, slot: Slot): Promise<void> {
  const isValid = (value: Json): boolean => validate({ anyOf: slot.shapes }, value, scene.tool.parameters).length === 0;
  const given = await supplied(scene, slot);
  const things = given.length > 0 || !slot.isRequired ? given : selectedFor(scene, slot);
  const values = things.map(({ value }) => value);
  const isList = slot.isList && things.length > 0 && isValid(values);
  if (isList || (things.length === 1 && isValid(values[0]))) {
    for (const [i, { value, label }] of things.entries())
      builder.set(isList ? [...slot.path, i] : slot.path, value, { from: 'page' }, label);
    builder.call.sources[slot.pointer] = { from: 'page' };
    return;
  }
  const isConstant =
    slot.isRequired && slot.kind === 'enum' && slot.shapes.length === 1 && slot.shapes[0].enum?.length === 1;
  const value = isConstant ? slot.shape.enum?.[0] : slot.shapes[0].default;
  // A default alone is no reason to make the object around it.
  const hasParent = !slot.recordDepth && (slot.isRequired || builder.has(toPointer(slot.path.slice(0, -1))));
  if (value !== undefined && value !== null && hasParent && isValid(value))
    builder.set(slot.path, value, { from: 'default' });
}

/** A union's tag follows from the properties that were given, when only one shape has them. */
function supplyTags({ tool }: Scene, builder: CallBuilder): void {
  const root = tool.parameters;
  for (const [name, schema] of alternativesOf(root, root).flatMap(propertiesOf)) {
    const given = ownEntry(builder.call.arguments, name);
    if (!isRecord(given) || validate(schema, given, root).length === 0) continue;
    const fitting = alternativesOf(schema, root).flatMap((shape) => {
      const tags = propertiesOf(shape).flatMap(([key, own]) => {
        const values = alternativesOf(own, root).flatMap((one) => one.enum ?? [undefined, undefined]);
        return values.length === 1 && !Object.hasOwn(given, key) ? [[key, values[0] as Json] as const] : [];
      });
      return validate(shape, { ...given, ...Object.fromEntries(tags) }, root).length === 0 ? [tags] : [];
    });
    for (const [key, value] of fitting.length === 1 ? fitting[0] : [])
      builder.set([name, key], value, { from: 'choice' });
  }
}

/** What the words are about is no text to send: the "thanking her" of a `compose` parameter is for the writer. */
function isTopic({ tool, utterance }: Scene, { slot, span, label }: Placed): boolean {
  if (slot.kind !== 'text' || slot.standing || label !== undefined || !tool.compose?.includes(slot.path[0]))
    return false;
  const isAnnounced = /(?:\b(?:that|say(?:s|ing)?)|[:"'`«–—-]) *$/i.test(utterance.text.slice(0, span.start));
  return !isAnnounced && !utterance.within(span).some(({ lower }) => /^(?:i|me|my|we|our|your?)(?:'|$)/.test(lower));
}

/** Whether the words hold anything but the request itself and its values. "Send Li a message" has nothing to write about. */
function givesTopic({ utterance, form }: Scene, { placed }: Draft): boolean {
  const own = new Set(stemsOf(`${form.name} ${form.description}`));
  return utterance.words.some(
    (word) => word.isContent && !own.has(word.stem) && !placed.some(({ span }) => overlaps(span, word)),
  );
}

/** The writer supplies other forms of what was said, and the `compose` parameters that were not dictated. */
async function write(
  session: Session,
  scene: Scene,
  draft: Draft,
  builder: CallBuilder,
  isRevision: boolean,
): Promise<void> {
  const { writer, signal, instructions } = session;
  const { tool, utterance } = scene;
  const request = utterance.copy(utterance.span);
  for (const { slot, path, value, label } of draft.placed) {
    if (typeof value !== 'string' || label !== undefined || slot.kind !== 'text') continue;
    const [name, description] = [slot.path[slot.path.length - 1], slot.description];
    const fuller = await writer.complete({ tool, name, description, value, request, signal });
    if (fuller && validate(slot.shape, fuller, tool.parameters).length === 0)
      builder.set(path, fuller, { from: 'model' });
  }
  for (const parameter of tool.compose ?? []) {
    const source = sourceOf(builder.call, parameter);
    const isOpen = !builder.has(toPointer([parameter])) || (source?.from === 'default' && !isRevision);
    if (!isOpen || (draft.placed.length > 0 && !givesTopic(scene, draft))) continue;
    const { [parameter]: _, ...known } = builder.call.arguments;
    const written = await writer.compose({ tool, parameter, arguments: known, request, instructions, signal });
    if (written !== undefined) builder.set([parameter], written, { from: 'model' });
  }
}

/** The parameters to ask about. A value that the schema refuses in company is dropped and asked for. */
function lacking({ tool, form }: Scene, builder: CallBuilder): string[] {
  const { call } = builder;
  let problems = validate(tool.parameters, call.arguments);
  if (problems.some(({ path }) => builder.has(path))) {
    for (const [pointer, { from }] of Object.entries(call.sources)) {
      const [name, ...inner] = fromPointer(pointer);
      if (from === 'default' && inner.length === 0 && !tool.parameters.required?.includes(name)) builder.remove(name);
    }
    problems = validate(tool.parameters, call.arguments);
  }
  const names = form.fields.map(({ path }) => path[0]);
  const asked = problems.map(({ path }) => {
    const [name = names.find((other) => !Object.hasOwn(call.arguments, other)) ?? names[0] ?? ''] = fromPointer(path);
    if (path && builder.has(path)) builder.remove(name);
    return name;
  });
  return [...new Set(asked)].sort((a, b) => names.indexOf(a) - names.indexOf(b));
}
