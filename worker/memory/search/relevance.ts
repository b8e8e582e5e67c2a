import { searchStemOf } from '../../../core/text/search-words.ts';
import { clamp } from '../fields.ts';

/** Words that frame a question without saying what it is about: two people are both "called" something. */
const FRAMING = new Set(
  `call name tell know remember remind recall say mention please forget favourite favorite like kind type get go
  need want thing number time day date long old`
    .split(/\s+/)
    .map(searchStemOf),
);

/**
 * From 0 to 1, how closely one memory matches a query. Cosine alone rates "my brother is called Tom" highly for
 * "what is my sister called?", so it is moved up or down by the share of the query's subject words that are there.
 */
export function relevanceOf(queryStems: string[], held: ReadonlySet<string>, cosine?: number): number {
  const weightOf = (stems: string[]): number => stems.reduce((sum, stem) => sum + (FRAMING.has(stem) ? 0.1 : 1), 0);
  const coverage = weightOf(queryStems.filter((stem) => held.has(stem))) / (weightOf(queryStems) || 1);
  if (cosine === undefined) return 0.8 * coverage;
  // A close paraphrase passes without sharing a word.
  return clamp(Math.max(0.7 * cosine + 0.3 * coverage, cosine - 0.1), 0, 1);
}
