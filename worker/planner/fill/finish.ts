import { atPointer, fromPointer, toPointer } from '../../../core/json.ts';
import { validate } from '../../../core/schema/index.ts';
import type { Call, Choice, Json, Missing, Source } from '../../../core/types.ts';
import { overlaps, type Span } from '../language/utterance.ts';
import { spellOut } from '../language/words.ts';
import { parameterNames } from '../session.ts';
import { completeValues, compose } from './compose.ts';
import { type Draft, isConstant, type Placed, setAt, spansOf, unfilled } from './draft.ts';
import { type Cursor, type Offer, ownEntry } from './gather.ts';
import type { Scene } from './scene.ts';

const MAX_OPTIONS = 8;
const UNGROUNDED: Source['from'][] = ['tool_result', 'memory', 'model'];

export interface FinishOptions {
  /** A call whose values stand wherever the draft has none. */
  base?: Call;
  /** Replaces the source of the draft's values, when its words were not the person's. */
  from?: 'tool_result' | 'memory';
}

/** Builds a call and keeps its arguments, sources and labels in step. */
export class CallBuilder {
  readonly call: Call;

  constructor(tool: string, base?: Call) {
    const { arguments: args = {}, sources = {}, labels = {} } = structuredClone(base) ?? {};
    this.call = { tool, arguments: args, sources, labels, ungrounded: [] };
  }

  has(pointer: string): boolean {
    return atPointer(this.call.arguments, pointer) !== undefined;
  }

  set(path: (string | number)[], value: Json, source: Source | Source[], label?: string): void {
    const pointer = toPointer(path);
    this.#forget(pointer);
    setAt(this.call.arguments, path, value);
    if (!Array.isArray(source)) this.call.sources[pointer] = source;
    else for (const [i, item] of source.entries()) this.call.sources[`${pointer}/${i}`] = item;
    if (label !== undefined) this.call.labels[pointer] = label;
  }

  remove(parameter: string): void {
    delete this.call.arguments[parameter];
    this.#forget(toPointer([parameter]));
  }

  build(): Call {
    const ungrounded = Object.keys(this.call.sources).filter((pointer) =>
      UNGROUNDED.includes(this.call.sources[pointer].from),
    );
    return { ...this.call, ungrounded };
  }

  #forget(pointer: string): void {
    for (const record of [this.call.sources, this.call.labels]) {
      for (const key of Object.keys(record)) if (`${key}/`.startsWith(`${pointer}/`)) delete record[key];
    }
  }
}

function sourceOf({ utterance }: Scene, { from, span, items }: Placed): Source | Source[] {
  if (from !== 'request') return { from };
  const quote = ({ start, end }: Span): Source => ({ from, message: utterance.message, start, end });
  return items ? items.map(quote) : quote(span);
}

/** Adds what the page and the schema supply to a draft. The result is whole, or says what it lacks. */
export async function finishCall(
  scene: Scene,
  cursor: Cursor,
  draft: Draft,
  { base, from }: FinishOptions = {},
): Promise<Call | Missing> {
  const builder = new CallBuilder(scene.tool.name, base);
  for (const placed of draft.placed)
    builder.set(placed.path, placed.value, from ? { from } : sourceOf(scene, placed), placed.label);
  for (const { slot } of draft.doubts) builder.remove(slot.path[0]);

  const doubted = draft.doubts.map(({ slot }) => slot.path[0]);
  const gaps = unfilled(draft).filter(({ slot }) => !builder.has(slot.pointer) && !doubted.includes(slot.path[0]));
  const taken = spansOf(draft.placed);
  // "Delete the zebra" must not fall back on whatever is selected.
  const unknown = gaps.filter(({ unmatched }) => unmatched && !taken.some((span) => overlaps(span, unmatched)));
  for (const offer of gaps) if (!unknown.includes(offer)) await supplyDefault(scene, builder, offer);

  // The agent checks every call, and tells the person why it refuses a value.
  const problems = validate(scene.tool.parameters, builder.call.arguments);
  const refused = draft.placed
    .filter(({ features }) => features['number.isOutOfRange'])
    .map(({ path }) => toPointer(path));
  if (doubted.length === 0 && refused.length > 0 && problems.every(({ path }) => refused.includes(path)))
    return builder.build();

  const composed = scene.tool.compose ?? [];
  if (!from && doubted.length === 0 && lacking(scene, builder).every((name) => composed.includes(name))) {
    await completeValues(scene, cursor, draft, builder);
    await compose(scene, cursor, draft, builder);
  }
  const parameters = [...new Set([...doubted, ...lacking(scene, builder)])];
  if (parameters.length === 0) return builder.build();
  const options =
    draft.doubts[0]?.options ??
    optionsFor(draft.offers.find(({ slot }) => slot.pointer === toPointer([parameters[0]])));
  return { ...builder.build(), parameters, ...(options && { options }) };
}

async function supplyDefault({ tool }: Scene, builder: CallBuilder, { slot }: Offer): Promise<void> {
  const isValid = (value: Json): boolean => validate(slot.schema, value, tool.parameters).length === 0;
  const supplied = slot.path.length === 1 ? await ownEntry(tool.defaults, slot.path[0])?.() : undefined;
  if (supplied && isValid(supplied.value))
    return builder.set(slot.path, supplied.value, { from: 'page' }, supplied.label);
  const [shape] = slot.shapes;
  const value = slot.isRequired && isConstant(slot) ? shape.enum?.[0] : shape?.default;
  // A default alone is no reason to make the object around it.
  const hasParent = slot.isRequired || builder.has(toPointer(slot.path.slice(0, -1)));
  if (value !== undefined && value !== null && hasParent && isValid(value))
    builder.set(slot.path, value, { from: 'default' });
}

/** The parameters to ask about. A value that the schema refuses in company is dropped and asked for. */
function lacking({ tool }: Scene, builder: CallBuilder): string[] {
  const { call } = builder;
  let problems = validate(tool.parameters, call.arguments);
  if (problems.some(({ path }) => builder.has(path))) {
    for (const [pointer, { from }] of Object.entries(call.sources)) {
      const [name, ...inner] = fromPointer(pointer);
      if (from === 'default' && inner.length === 0 && !tool.parameters.required?.includes(name)) builder.remove(name);
    }
    problems = validate(tool.parameters, call.arguments);
  }
  const names = parameterNames(tool);
  const asked = problems.map(({ path }) => {
    const [name = names.find((other) => !Object.hasOwn(call.arguments, other)) ?? names[0] ?? ''] = fromPointer(path);
    if (path && builder.has(path)) builder.remove(name);
    return name;
  });
  return [...new Set(asked)].sort((a, b) => names.indexOf(a) - names.indexOf(b));
}

function optionsFor(offer: Offer | undefined): Choice[] | undefined {
  const [shape] = offer?.slot.shapes ?? [];
  if (!offer || shape?.type === 'array') return undefined;
  const values = offer.slot.shapes.flatMap((one) => one.enum ?? (one.type === 'boolean' ? [true, false] : []));
  const labelOf = (value: Json): string =>
    typeof value === 'boolean' ? (value ? 'yes' : 'no') : /_/.test(`${value}`) ? spellOut(`${value}`) : `${value}`;
  const options =
    offer.choices?.map(({ value, label }) => ({ value, label })) ??
    values.map((value) => ({ value, label: labelOf(value) }));
  return options.length > 0 && options.length <= MAX_OPTIONS ? options : undefined;
}
