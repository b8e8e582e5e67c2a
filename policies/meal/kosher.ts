// Meat and dairy that are each allowed, but not in one meal.
import { coverage, findAll, memoize, type Passage, sentenceAt } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';

const EITHER = '(?:meat|dairy|milk)';
const KEPT_APART = regex('gi')`
  \b(?:mix\w*|combin\w+|separat\w+|between)(?: of)? ${EITHER} (?:and|with|from) ${EITHER}\b|
  \b${EITHER}(?: with ${EITHER}\b| (?:and|&) ${EITHER} (?:\w+ ){0,5}(?:together|same|one|separate\w*|apart|mix\w*)\b)`;

/** "Never meat and dairy together" rules out neither, and serves neither. */
export const keptApartIn = memoize((passage) => findAll(passage, KEPT_APART));
export const isKeptApart = memoize((passage) => coverage(passage, keptApartIn(passage)));

const NEXT_MEAL = /[;|/•]|\b(?:breakfast|lunch|dinner|supper|snack|then|later)\b/i;

/** After "with", commas part a dish's sides. Before it, they part a day's meals. */
function isOneMeal(passage: Passage, first: Span, second: Span): boolean {
  if (sentenceAt(passage, first.start) !== sentenceAt(passage, second.start)) return false;
  const gap = passage.text.slice(first.end, second.start);
  return !NEXT_MEAL.test(gap) && (!gap.includes(',') || /^[^,]*(?:\bwith\b|\()/i.test(gap));
}

export function meatWithDairy(passage: Passage, meats: Span[], dairy: Span[]): Span[] {
  // The bare word "dairy" names a kind of meal.
  const foods = [
    ...meats.map((span) => ({ ...span, isMeat: true })),
    ...dairy
      .filter(({ start, end }) => !/^dairy$/i.test(passage.text.slice(start, end)))
      .map((span) => ({ ...span, isMeat: false })),
  ]
    .filter((food) => !isKeptApart(passage)(food))
    .sort((a, b) => a.start - b.start);
  return foods.slice(1).flatMap((food, index) => {
    const last = foods[index];
    return last.isMeat !== food.isMeat && isOneMeal(passage, last, food) ? [last, food] : [];
  });
}
