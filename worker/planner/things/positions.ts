import { overlaps } from '../../../core/text/spans.ts';
import type { Choice } from '../../../core/types.ts';
import { FOLLOWING, FROM_END, FROM_START, PRECEDING } from './lexicon.ts';
import type { Phrase } from './phrase.ts';

/** Picks from things in their order. `anchor` is the thing that "the next one" counts from. */
export type Placing = (ordered: Choice[], anchor?: Choice) => Choice[];

/**
 * "The second", "the last three", "number 4", "2 to 4", "the first and third", "the one after". Among things that
 * are `isRanked`, a bare number is a count, as in "the two oldest".
 */
export function placingIn(phrase: Phrase, isRanked = false): Placing | undefined {
  const { numbers, utterance } = phrase.values;
  const isButOne = /\bbut one\b/i.test(utterance.copy(phrase.span));
  const said = numbers.filter(
    (number) =>
      overlaps(number, phrase.span) &&
      phrase.isLeft(number) &&
      !number.isEmbedded &&
      Number.isInteger(number.value) &&
      // The "one" of "the last one" counts nothing.
      (number.value !== 1 || number.isOrdinal || /(?:\d|number one)$/i.test(utterance.text.slice(0, number.end))),
  );
  const [isFromEnd, isFromStart] = [phrase.takeWord(FROM_END), phrase.takeWord(FROM_START)].map(Boolean);
  phrase.take(...said);
  if (said.length === 0 && !isFromEnd && !isFromStart) {
    const step = phrase.takeWord(FOLLOWING) ? 1 : phrase.takeWord(PRECEDING) ? -1 : 0;
    if (step === 0) return undefined;
    return (ordered, anchor) =>
      anchor && ordered.includes(anchor) ? at(ordered, [ordered.indexOf(anchor) + 1 + step]) : [];
  }
  phrase.takeWord(/^(?:number|no|nr)$/);

  const counts = said.filter(({ isOrdinal }) => !isOrdinal);
  const places = said.map(({ value }) => value);
  const between = said.length === 2 ? utterance.text.slice(said[0].end, said[1].start) : '';
  const upTo = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);
  return (ordered) => {
    if (places.some((place) => place > ordered.length)) return [];
    if (/^\s*(?:[-–]|to|through|thru)\s*(?:the\s*)?$/i.test(between)) return at(ordered, upTo(places[0], places[1]));
    if (counts.length === 1 && (isFromEnd || isFromStart || isRanked))
      return isFromEnd ? ordered.slice(-counts[0].value) : ordered.slice(0, counts[0].value);
    if (!isFromEnd) return at(ordered, places.length > 0 ? places : [1]);
    // "The first and the last" are two things, and "the second to last" is one.
    if (phrase.has(/^and$/)) return at(ordered, [...(places.length > 0 ? places : [1]), ordered.length]);
    return at(ordered.toReversed(), [places[0] ?? (isButOne ? 2 : 1)]);
  };
}

/** All the places, counted from 1, or none. */
function at(ordered: Choice[], places: number[]): Choice[] {
  const found = places.map((place) => ordered[place - 1]);
  return found.every(Boolean) ? found : [];
}
