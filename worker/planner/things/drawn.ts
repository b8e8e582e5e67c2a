// What a phrase says of things that have a place and a size: "the one at 10, 20", "the 40x40 box", "the left one".

import { pairsIn } from '../../../core/text/number-pairs.ts';
import type { Choice } from '../../../core/types.ts';
import type { Condition, Ranking } from './amounts.ts';
import { columnsOf } from './catalog.ts';
import { EXTREMES, PAIR_NOUN } from './lexicon.ts';
import type { Phrase } from './phrase.ts';

const FIELDS = { point: ['x', 'y'], size: ['width', 'height'] };
/** People round what is drawn. */
const NEAR = 0.5;

const haveNumbers = (things: Choice[], names: string[]): boolean =>
  names.every((wanted) => columnsOf(things).some(({ name, kind }) => name === wanted && kind === 'number'));
const numberIn = ({ fields }: Choice, name: string): number => Number(fields?.[name] ?? Number.NaN);

export function pairConditions(phrase: Phrase, things: Choice[]): Condition[] {
  return pairsIn(phrase.values.utterance).flatMap((pair): Condition[] => {
    const names = FIELDS[pair.kind];
    if (!pair.halves.every(({ span }) => phrase.isLeft(span)) || !haveNumbers(things, names)) return [];
    phrase.takeWord(PAIR_NOUN, pair);
    const isNegated = phrase.takeWithNegation(pair);
    const fits = (thing: Choice): boolean =>
      pair.halves.every(({ value }, i) => Math.abs(numberIn(thing, names[i]) - value) <= NEAR);
    return [[(thing) => fits(thing) !== isNegated]];
  });
}

/** As `rankings`, for the words that single out one drawn thing without being superlatives. */
export function drawnRankings(phrase: Phrase, things: Choice[]): Ranking[] {
  if (!haveNumbers(things, FIELDS.point)) return [];
  return phrase.left.flatMap((word) => {
    const [, name, sign = 0] = EXTREMES.find(([pattern]) => pattern.test(word.lower)) ?? [];
    // "Left of the box" is about another thing.
    const [next] = phrase.values.utterance.after(word, 1);
    if (!name || !haveNumbers(things, [name]) || next?.lower === 'of' || next?.lower === 'than') return [];
    phrase.take(word);
    return (thing: Choice) => sign * numberIn(thing, name);
  });
}
