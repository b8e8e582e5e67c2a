import { validate } from '../../../core/schema/index.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Json } from '../../../core/types.ts';
import { continueJson } from '../../writer/generate/index.ts';
import { spellOut } from '../language/words.ts';
import { asWritten, type Draft, type Placed, unexplained } from './draft.ts';
import type { CallBuilder } from './finish.ts';
import type { Cursor } from './gather.ts';
import type { Scene } from './scene.ts';
import type { Slot } from './slots.ts';

const MAX_COMPOSED_TOKENS = 160;
const MAX_COMPLETED_TOKENS = 24;
/** A description that asks for a value of two parts, as in "such as 'Austin, TX'" or "the city and state". */
const TWO_PARTS = /(?:['"`]|e\.g\.,? |like |as )\p{Lu}[\p{L} ]+, \p{Lu}|\bcity and (?:state|country)/u;
const DEMANDS_FORM = /\bformat\b|\bform of\b/i;
/** A parameter that takes a well-known abbreviation, which only the model can supply for a name. */
const ABBREVIATION = /\bticker\b|\b(?:stock|trading) symbol|\bIATA\b|\bairport code/i;

async function write(scene: Scene, cursor: Cursor, json: string, schema: JsonSchema, maxTokens: number): Promise<Json> {
  const { engine, tokenizer, signal, tool } = scene;
  const lead = tokenizer.encode(cursor.written + json);
  return (await continueJson(engine, { state: cursor.state, lead, schema, root: tool.parameters, maxTokens, signal }))
    .value;
}

/** "Send Li a message" gives the model nothing to write about, so the person is asked. */
function namesOnlyRecipient(scene: Scene, draft: Draft): boolean {
  const isRecipient = ({ path }: Placed): boolean =>
    /^(?:to|recipients?|contact|receiver)\b/.test(spellOut(`${path[0]}`));
  return draft.placed.length > 0 && draft.placed.every(isRecipient) && unexplained(scene, draft).length === 0;
}

/** Lets the model write the parameters that the tool says it may, unless the person dictated them. */
export async function compose(scene: Scene, cursor: Cursor, draft: Draft, builder: CallBuilder): Promise<void> {
  for (const { slot } of draft.offers) {
    const [name] = slot.path;
    if (slot.path.length > 1 || !scene.tool.compose?.includes(name)) continue;
    const placed = draft.placed.find(({ path }) => path[0] === name);
    const isDictated =
      placed &&
      (typeof placed.value !== 'string' || ['isQuoted', 'isAnnounced'].some((name) => placed.features[`text.${name}`]));
    const isSettled = !placed && builder.has(slot.pointer) && builder.call.sources[slot.pointer]?.from !== 'default';
    if (isDictated || isSettled || (!placed && namesOnlyRecipient(scene, draft))) continue;
    builder.remove(name);
    const others = asWritten(builder.call.arguments).slice(1, -1);
    const json = `{${others}${others && ', '}"${slot.lead}`;
    const schema = slot.shapes[0]?.type === 'string' ? { minLength: 1, ...slot.schema } : slot.schema;
    builder.set(slot.path, await write(scene, cursor, json, schema, MAX_COMPOSED_TOKENS), { from: 'model' });
  }
}

/** The pattern of a fuller or shorter form of `value`, when the slot asks for one. */
function formAskedBy({ name, description }: Slot, value: string): string | undefined {
  if (ABBREVIATION.test(`${name} ${description}`)) return /^[A-Z.]{1,5}$/.test(value) ? undefined : '^[A-Z]{1,5}$';
  if (value.includes(',') || !TWO_PARTS.test(description)) return undefined;
  const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return `^${literal}(, [A-Z][A-Za-z ]{1,24})${DEMANDS_FORM.test(description) ? '' : '?'}$`;
}

/** Where the schema asks for another form of what was said, the model supplies it, and it is marked as the model's. */
export async function completeValues(scene: Scene, cursor: Cursor, draft: Draft, builder: CallBuilder): Promise<void> {
  for (const { path, value, from } of draft.placed) {
    const slot = draft.offers.find((offer) => offer.slot.path === path)?.slot;
    const pattern = slot && from === 'request' && typeof value === 'string' && formAskedBy(slot, value);
    if (!pattern) continue;
    const completed = await write(scene, cursor, `{"${slot.lead}`, { type: 'string', pattern }, MAX_COMPLETED_TOKENS);
    const isValid = validate(slot.schema, completed, scene.tool.parameters).length === 0;
    if (isValid && String(completed).toLowerCase() !== value.toLowerCase())
      builder.set(path, completed, { from: 'model' });
  }
}
