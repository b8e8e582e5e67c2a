import type { Scoring } from '../../../core/memory/index.ts';
import { tokenize } from '../../../core/text/search-words.ts';
import { FUNCTION_WORDS } from '../lexicon.ts';
import type { Entry } from '../store/database.ts';

/** Gives recall's lexical points for an entry, or 0 if it holds too few of the query's terms to match. */
export function lexicalScorer(queryText: string, strictness: Scoring['strictness']): (entry: Entry) => number {
  const query = queryText.toLowerCase();
  const tokens = tokenize(query);
  const kept = new Set(tokens.filter((token) => [...token].length >= 2 && !FUNCTION_WORDS.has(token)));
  const terms = kept.size > 0 ? [...kept] : [query];
  const needed = { precision: terms.length, balanced: Math.ceil(terms.length / 2), recall: 1 }[strictness];
  const isPhrase = /\s/.test(query);
  // Tokens have straight apostrophes.
  const fold = (text: string): string => text.toLowerCase().replaceAll('’', "'");
  const whole = fold(query);

  return (entry) => {
    const summary = fold(entry.summary);
    const content = fold(entry.content);
    let points = 0;
    let found = 0;
    for (const term of terms) {
      const earned =
        (summary.includes(term) ? 3 : 0) + (entry.session.includes(term) ? 2 : 0) + (content.includes(term) ? 1 : 0);
      points += earned;
      if (earned > 0) found++;
    }
    if (found < needed) return 0;
    return isPhrase ? points + (summary.includes(whole) ? 8 : 0) + (content.includes(whole) ? 4 : 0) : points;
  };
}
