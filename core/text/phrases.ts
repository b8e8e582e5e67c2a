import { type Passage, readPassage } from './passage.ts';
import type { Span } from './spans.ts';

/** Phrases with their plurals, each standing for a value. Keys are lower-case words joined by spaces. */
export interface Phrases<T> {
  entries: Map<string, T>;
  /** For each first word, the most words that a phrase starting with it has. */
  longest: Map<string, number>;
}

/** `first` and `last` index the passage's tokens. */
export type Hit<T> = Span & { first: number; last: number; value: T };

/** Inflecting the term, rather than stemming the text, keeps "care" from matching "car". */
function inflections(phrase: string): string[] {
  const plurals = [
    /([sxz]|[cs]h)$/.test(phrase) ? `${phrase}es` : `${phrase}s`,
    phrase.replace(/o$/, 'oes'),
    phrase.replace(/([^aeiou])y$/, '$1ies'),
    phrase.replace(/(l|oa|ea)f$/, '$1ves'),
  ];
  if (!/\w\w[^su]s$/.test(phrase)) return plurals;
  return [phrase.slice(0, -1), phrase.replace(/ies$/, 'y'), phrase.replace(/([xo]|[cs]h|ss)es$/, '$1')];
}

export function phraseKey(phrase: string): string {
  if (/^[a-z]+( [a-z]+)*$/.test(phrase)) return phrase;
  return readPassage(phrase)
    .tokens.map(({ word }) => word.replace(/'s$/, ''))
    .join(' ');
}

export function compilePhrases<T>(phrases: Iterable<[string, T]>, { inflect = true } = {}): Phrases<T> {
  const exact = Array.from(phrases, ([phrase, value]): [string, T] => [phraseKey(phrase), value]);
  const inflected = exact.flatMap(([key, value]) =>
    inflect ? inflections(key).map((form): [string, T] => [form, value]) : [],
  );
  const entries = new Map([...inflected, ...exact]);
  const longest = new Map<string, number>();
  for (const key of entries.keys()) {
    const words = key.split(' ');
    longest.set(words[0], Math.max(words.length, longest.get(words[0]) ?? 0));
  }
  return { entries, longest };
}

export function compileTerms(terms: string[]): Phrases<string> {
  return compilePhrases(terms.map((term) => [term, term]));
}

/** The longest phrase that starts at a token. */
export function phraseAt<T>({ tokens }: Passage, first: number, phrases: Phrases<T>): Hit<T> | undefined {
  const { word, start, sentence } = tokens[first];
  const most = phrases.longest.get(word.replace(/'s$/, '')) ?? 0;
  for (let last = Math.min(first + most - 1, sentence.last); last >= first; last--) {
    const words = tokens.slice(first, last + 1).map((token) => token.word.replace(/'s$/, ''));
    const value = phrases.entries.get(words.join(' '));
    if (value !== undefined) return { first, last, start, end: tokens[last].end, value };
  }
  return undefined;
}

/** Whole words, longest phrase first, so that "butter beans" hides "butter". */
export function findPhrases<T>(passage: Passage, phrases: Phrases<T>): Hit<T>[] {
  const hits: Hit<T>[] = [];
  for (let index = 0; index < passage.tokens.length; index++) {
    const hit = phraseAt(passage, index, phrases);
    if (!hit) continue;
    hits.push(hit);
    index = hit.last;
  }
  return hits;
}
