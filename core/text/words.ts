import { stemmer } from 'stemmer';
import { Memo } from '../memo.ts';

/** In lower case, and without accents. */
export function fold(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/\p{Mn}/gu, '');
}

const stems = /* @__PURE__ */ new Memo<string>(25_000);

/** Of a word that is in lower case already. */
export function stemOfLower(word: string): string {
  return stems.obtain(word, () => stemmer(word));
}

export function stemOf(word: string): string {
  return stemOfLower(/[^a-z]/.test(word) ? fold(word) : word);
}

/** `getWeather_v2` gives "get weather v 2". */
export function spellOut(identifier: string): string {
  return identifier
    .replace(/(\p{Ll})(\p{Lu})|(\p{L})(\p{N})|(\p{Lu})(?=\p{Lu}\p{Ll})/gu, '$1$3$5 $2$4')
    .replace(/[\s_./-]+/g, ' ')
    .trim()
    .toLowerCase();
}

export const segmenter = /* @__PURE__ */ new Intl.Segmenter('en', { granularity: 'word' });

/** Words with their offsets, in any script. A possessive's "'s" is a word of its own. */
export function segment(text: string): { text: string; start: number }[] {
  const words = [];
  for (const { segment: word, index, isWordLike } of segmenter.segment(text)) {
    if (!isWordLike && !/\p{Extended_Pictographic}/u.test(word)) continue;
    const owner = /^(.+)'s$/is.exec(word)?.[1];
    words.push({ text: owner ?? word, start: index });
    if (owner) words.push({ text: word.slice(-2), start: index + owner.length });
  }
  return words;
}

export function lowerWordsOf(text: string): string[] {
  return segment(text.toLowerCase().replaceAll('_', ' ')).map((word) => word.text);
}

export function stemsOf(text: string): string[] {
  return lowerWordsOf(text).map(stemOf);
}

/** A numeral, a run of letters, or any other character. Finer than words, so that "5" can be taken from "5cm". */
export const TERM = /\p{N}+(?:[.,:]\p{N}+)*|\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}])+|'[sS]\b|\S/gu;

/** Whether one letter added, dropped, changed or swapped with its neighbour turns one word into the other. */
export function isOneSlip(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (long.length - short.length > 1 || a === b) return false;
  let at = 0;
  while (at < short.length && short[at] === long[at]) at++;
  if (short.length < long.length) return short.slice(at) === long.slice(at + 1);
  const isSwap = short[at] === long[at + 1] && short[at + 1] === long[at];
  return short.slice(at + (isSwap ? 2 : 1)) === long.slice(at + (isSwap ? 2 : 1));
}

/** On one line, and cut between words. */
export function shorten(text: string, length: number): string {
  const flat = text.replace(/\s+/g, ' ').trim();
  return flat.length <= length ? flat : flat.slice(0, length).replace(/ \S*$/, '');
}
