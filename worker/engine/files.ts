import { messageOf, SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { decodeText } from '../../core/text/decode.ts';

export type Bytes = Uint8Array<ArrayBuffer>;
/** A model's small files, by their names in its folder. */
export type ModelFiles = ReadonlyMap<string, Bytes>;

export function requireFile(files: ModelFiles, name: string): Bytes {
  const bytes = files.get(name);
  if (!bytes) throw new SaysoError('unsupported_model', `The model has no ${name}.`);
  return bytes;
}

/** Python writes `NaN` and `Infinity` into JSON, as in the configs of Mamba models. They read as null. */
function parsePythonJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(text.replace(/("(?:[^"\\]|\\.)*")|NaN|-?Infinity/g, (_, quoted = 'null') => quoted));
  }
}

export function parseObject(bytes: Uint8Array, name: string): Record<string, unknown> {
  const text = decodeText(bytes, name, 'unsupported_model');
  let value: unknown;
  try {
    value = parsePythonJson(text);
  } catch (cause) {
    throw new SaysoError('unsupported_model', `${name} is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  if (!isRecord(value)) throw new SaysoError('unsupported_model', `${name} should hold a JSON object.`);
  return value;
}

/** An absent file reads as an empty object. */
export function optionalObject(files: ModelFiles, name: string): Record<string, unknown> {
  const bytes = files.get(name);
  return bytes ? parseObject(bytes, name) : {};
}

export function encodeJson(value: unknown): Bytes {
  return new TextEncoder().encode(JSON.stringify(value));
}

export function concat(chunks: Uint8Array[]): Bytes {
  const whole = new Uint8Array(sumOf(chunks, (chunk) => chunk.length));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export function sumOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}
