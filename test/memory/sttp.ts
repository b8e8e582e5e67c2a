import { expect } from 'vitest';
import { PROFILES, readSttp } from '../../worker/memory/sttp/parse.ts';

export const parse = (text, profile?) => readSttp(text, { profile }).result;
export const passes = (text) => PROFILES.filter((profile) => parse(text, profile).success);
export const codes = (text) => parse(text, 'strict_typed_ir').diagnostics.map(({ code }) => code);

export const SAVED = [
  ['as written', (text) => text],
  ['with a BOM', (text) => `\uFEFF${text}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
] as const;

export function expectValid(clean, save) {
  const text = save(clean);
  expect(passes(text)).toEqual(PROFILES);
  expect(parse(text).node).toEqual({ ...parse(clean).node, raw: text });
  expect(readSttp(text).content).toEqual(readSttp(clean).content);
}

export function expectTolerantOnly(text, code) {
  expect(passes(text)).toEqual(['tolerant']);
  expect(parse(text).strictValid).toBe(false);
  expect(codes(text)).toContain(code);
}
