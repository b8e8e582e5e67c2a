/**
 * JSON that remembers how its numbers were written. JavaScript turns `1.0` into `1` and rounds long integers,
 * which would alter a notebook's metadata and break hashes that Python computed.
 */
import { messageOf } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { refuse } from './refuse.ts';

export interface Layout {
  indent?: string;
  compareKeys?(a: string, b: string): number;
  /** `spelling` is there when the source wrote the number differently from JavaScript. */
  writeNumber?(value: number, spelling?: string): string;
}

type Container = Record<string, unknown>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|-?Infinity|NaN/g;
const NOT_FINITE = /^(-?Infinity|NaN)$/;
const spellings = new WeakMap<object, Map<string, string>>();

export function spell(container: object, key: string, spelling: string): void {
  spellings.set(container, (spellings.get(container) ?? new Map()).set(key, spelling));
}

/** Python writes `NaN` and `Infinity`, which JSON does not have. */
export function parseExact(source: string, subject: string, { allowsNaN = false } = {}): unknown {
  const text = source.replace(/^\uFEFF/, '');
  let plain: unknown;
  try {
    plain = JSON.parse(allowsNaN ? text.replace(STRING_OR_NUMBER, (token) => token.replace(NOT_FINITE, '0')) : text);
  } catch (error) {
    refuse(`${subject} is not valid JSON: ${messageOf(error)}.`, error);
  }
  const mark = `number ${Math.random()} `;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || (String(Number(token)) === token && !NOT_FINITE.test(token)) ? token : `"${mark}${token}"`,
  );
  if (marked.length === text.length) return plain;
  return JSON.parse(marked, function (this: object, key: string, value: unknown): unknown {
    if (typeof value !== 'string' || !value.startsWith(mark)) return value;
    spell(this, key, value.slice(mark.length));
    return Number(value.slice(mark.length));
  });
}

/** Gives a copy the spellings of its original, wherever the two have the same members. */
export function carrySpellings<T>(original: unknown, copy: T): T {
  if (original === copy || typeof original !== 'object' || typeof copy !== 'object' || !original || !copy) return copy;
  for (const [key, spelling] of spellings.get(original) ?? []) spell(copy, key, spelling);
  for (const [key, member] of Object.entries(original)) carrySpellings(member, (copy as Container)[key]);
  return copy;
}

export function stringifyExact(root: unknown, layout: Layout = {}): string {
  const { indent = '', compareKeys, writeNumber = (value, spelling) => spelling ?? JSON.stringify(value) } = layout;

  function write(parent: object, key: string, margin: string): string {
    const value = (parent as Container)[key];
    if (typeof value === 'number') {
      const spelling = spellings.get(parent)?.get(key);
      return writeNumber(value, Object.is(Number(spelling), value) ? spelling : undefined);
    }
    const inner = margin + indent;
    const enclose = (open: string, parts: string[], close: string): string =>
      indent && parts.length > 0
        ? `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${margin}${close}`
        : `${open}${parts.join(',')}${close}`;
    if (Array.isArray(value)) {
      const items = value.map((_, index) => write(value, String(index), inner));
      return enclose('[', items, ']');
    }
    if (!isRecord(value)) return JSON.stringify(value) ?? 'null';
    const names = Object.keys(value).filter((name) => value[name] !== undefined);
    if (compareKeys) names.sort(compareKeys);
    const pairs = names.map((name) => `${JSON.stringify(name)}:${indent ? ' ' : ''}${write(value, name, inner)}`);
    return enclose('{', pairs, '}');
  }

  return write({ root }, 'root', '');
}
