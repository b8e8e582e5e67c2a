import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Json } from '../../../core/types.ts';
import { continueJson } from '../../generate/index.ts';
import { asWritten, type Draft } from './draft.ts';
import type { CallBuilder } from './finish.ts';
import type { Cursor } from './gather.ts';
import type { Scene } from './scene.ts';

const MAX_COMPOSED_TOKENS = 160;
const MAX_COMPLETED_TOKENS = 14;
/** A description that shows a value of two parts, as in "such as 'Austin, TX'" or "the city and state". */
const SHOWS_TWO_PARTS = /(?:['"`]|e\.g\.,? |like |as )\p{Lu}[\p{L} ]+, \p{Lu}|\bcity and (?:state|country)/u;

async function write(scene: Scene, cursor: Cursor, json: string, schema: JsonSchema, maxTokens: number): Promise<Json> {
  const { engine, tokenizer, signal, tool } = scene;
  const lead = tokenizer.encode(cursor.written + json);
  return (await continueJson(engine, { state: cursor.state, lead, schema, root: tool.parameters, maxTokens, signal }))
    .value;
}

/** Lets the model write the parameters that the tool says it may, unless the person dictated them. */
export async function compose(scene: Scene, cursor: Cursor, draft: Draft, builder: CallBuilder): Promise<void> {
  for (const { slot } of draft.offers) {
    const [name] = slot.path;
    if (slot.path.length > 1 || !scene.tool.compose?.includes(name)) continue;
    const placed = draft.placed.find(({ path }) => path[0] === name);
    const isDictated =
      placed &&
      (typeof placed.value !== 'string' || placed.features['text.isQuoted'] || placed.features['text.isAnnounced']);
    const isSettled = !placed && builder.has(slot.pointer) && builder.call.sources[slot.pointer]?.from !== 'default';
    if (isDictated || isSettled) continue;
    builder.remove(name);
    const others = asWritten(builder.call.arguments).slice(1, -1);
    const json = `{${others}${others && ', '}"${slot.lead}`;
    const schema = slot.shapes[0]?.type === 'string' ? { minLength: 1, ...slot.schema } : slot.schema;
    builder.set(slot.path, await write(scene, cursor, json, schema, MAX_COMPOSED_TOKENS), { from: 'model' });
  }
}

/** Where the schema asks for more than was said, the model may add to the person's words, but not replace them. */
export async function completeValues(scene: Scene, cursor: Cursor, draft: Draft, builder: CallBuilder): Promise<void> {
  for (const { path, value, from } of draft.placed) {
    const slot = draft.offers.find((offer) => offer.slot.path === path)?.slot;
    if (!slot || from !== 'request' || typeof value !== 'string' || value.includes(',')) continue;
    if (!SHOWS_TWO_PARTS.test(slot.description)) continue;
    const completed = await write(scene, cursor, `{"${slot.lead}`, slot.schema, MAX_COMPLETED_TOKENS);
    const [, head] = /^(.+), [\p{L} .]+$/u.exec(String(completed)) ?? [];
    if (head?.toLowerCase() === value.toLowerCase()) builder.set(path, completed, { from: 'model' });
  }
}
