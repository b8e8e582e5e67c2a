// Joins runs of words that the reader took for several values, where punctuation or length shows that they are one.
import { around, contains, overlaps } from '../../../core/text/spans.ts';
import { type Candidate, inOrderSaid, type Scene } from '../scene.ts';
import { toText } from './text.ts';

/** A text of this many words is dictated, rather than a name. */
export const PROSE_WORDS = 5;

export function withTextsWhole(scene: Scene, picks: Candidate[]): Candidate[] {
  const inOrder = withProseWhole(scene, picks).toSorted(inOrderSaid);
  return [...new Set(inOrder.map(({ slot }) => slot))].flatMap((slot) => {
    const own = inOrder.filter((pick) => pick.slot === slot);
    return slot.isList && slot.kind === 'text' ? withItemsWhole(scene, own) : own;
  });
}

/** Where semicolons part a list, other marks are inside the items: "Lee, Ann; Roy, Raj". */
function withItemsWhole(scene: Scene, items: Candidate[]): Candidate[] {
  const gaps = items.map(({ span }, i) =>
    scene.utterance.copy({ start: items[i - 1]?.span.end ?? span.start, end: span.start }),
  );
  if (!gaps.some((gap) => /^\W*;/.test(gap))) return items;
  const joined: Candidate[] = [];
  for (const [i, item] of items.entries()) {
    const last = /^ ?[,|=:] ?$/.test(gaps[i]) ? joined.at(-1) : undefined;
    const [whole] = last ? toText(scene, item.slot, { start: last.span.start, end: item.span.end }) : [];
    if (whole) joined.pop();
    joined.push({ ...item, ...whole });
  }
  return joined;
}

/** "Note that the key is in the shed and the dog is fed" is one note, where "the weather in Rome and Cairo" is two calls. */
function withProseWhole(scene: Scene, picks: Candidate[]): Candidate[] {
  const singles = picks.filter(({ slot }) => !slot.isList);
  const repeated = singles.filter((pick) => singles.some((other) => other !== pick && other.slot === pick.slot));
  const isProse = ({ slot, span }: Candidate): boolean =>
    slot === repeated[0].slot &&
    slot.kind === 'text' &&
    scene.utterance.within(span).length >= PROSE_WORDS &&
    !scene.utterance.quotations.some((quotation) => contains(quotation, span));
  if (repeated.length === 0 || !repeated.every(isProse)) return picks;
  const others = picks.filter((pick) => !repeated.includes(pick));
  const span = around(...repeated.map(({ span }) => span));
  const [whole] = others.some((pick) => overlaps(pick.span, span)) ? [] : toText(scene, repeated[0].slot, span);
  return whole ? [...others, { ...repeated[0], ...whole }] : picks;
}
