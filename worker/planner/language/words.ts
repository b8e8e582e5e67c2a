import { stemmer } from 'stemmer';
import { Memo } from '../memo.ts';
import { isFunctionWord } from './english.ts';

export function stemOf(word: string): string {
  return stemmer(word.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '').normalize('NFC'));
}

/** `getWeather_v2` gives "get weather v 2". */
export function spellOut(identifier: string): string {
  return identifier
    .replace(/(\p{Ll})(\p{Lu})|(\p{L})(\p{N})|(\p{Lu})(?=\p{Lu}\p{Ll})/gu, '$1$3$5 $2$4')
    .replace(/[\s_./-]+/g, ' ')
    .trim()
    .toLowerCase();
}

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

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

/** Every tool's words are needed for every request, and segmenting is slow. */
const stemmed = new Memo<ReadonlySet<string>>(20_000);

/** The stems of the words that carry meaning. */
export function stemsOf(text: string): ReadonlySet<string> {
  return stemmed.obtain(
    text,
    () => new Set(lowerWordsOf(text).flatMap((word) => (isFunctionWord(word) ? [] : [stemOf(word)]))),
  );
}
