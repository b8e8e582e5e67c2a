import { linksBetween } from './links.ts';
import type { ItemRow, TermRow } from './rows.ts';

export const PAIR_FEATURES = 16;
/** The first features compare a term with an item: by meaning, and then as a `Link` does. */
export const LIKENESSES = 5;
const [SAME_FIELD, SAME_MENTION, BOTH_TERMS, TO_ITEM, TO_TERM, NEIGHBOURS, EARLIER, NEARNESS] = [
  5, 6, 7, 8, 9, 10, 14, 15,
];

/**
 * Writes over the zeros of `pairs` what each row is to each other, as [from][to][feature]. `meetings_of` in
 * train/batches.py makes the same.
 */
export function pairsOf(terms: TermRow[], items: ItemRow[], cosines: Float32Array, pairs: Float32Array): Float32Array {
  const groups = [...terms, ...items].map(({ group }) => group);
  const size = groups.length;
  for (let from = 0; from < size; from++) {
    for (let to = 0; to < size; to++) {
      const at = (from * size + to) * PAIR_FEATURES;
      const isTogether = groups[from] > 0 && groups[from] === groups[to];
      pairs[at] = 2 * cosines[from * size + to];
      if (from >= terms.length)
        pairs[at + (to < terms.length ? TO_TERM : SAME_FIELD)] = Number(to < terms.length || isTogether);
      else if (to >= terms.length) pairs[at + TO_ITEM] = 1;
      else {
        const step = to - from;
        pairs[at + SAME_MENTION] = Number(isTogether);
        pairs[at + BOTH_TERMS] = 1;
        if (step !== 0 && Math.abs(step) <= 2) pairs[at + NEIGHBOURS + step + (step < 0 ? 2 : 1)] = 1;
        pairs[at + EARLIER] = Number(step < 0);
        pairs[at + NEARNESS] = 1 / (1 + Math.abs(step) / 3);
      }
    }
  }
  for (const [term, item, ...likenesses] of linksBetween(terms, items)) {
    pairs.set(likenesses, (term * size + terms.length + item) * PAIR_FEATURES + 1);
    pairs.set(likenesses, ((terms.length + item) * size + term) * PAIR_FEATURES + 1);
  }
  return pairs;
}
