import { bestBy } from '../../core/best-by.ts';
import { sameJson } from '../../core/json.ts';
import { contains, overlaps } from '../../core/text/spans.ts';
import { candidatesFor } from './convert/index.ts';
import type { Candidate, Scene } from './scene.ts';
import type { Slot } from './slots.ts';

const [BEAM, MOST_CANDIDATES] = [24, 6];
/** In log-odds. Sharing words is a cost rather than a ban: "a 5 by 5 square" may say one number for two slots. */
const SHARING_COST = { sameKind: 5, otherKind: 3 };
/** A second value for one parameter means a second call, which is seldom meant. */
const SECOND_CALL = 1;

/** What speaks against two values together. */
function frictionBetween(a: Candidate, b: Candidate): number {
  if (!overlaps(a.span, b.span)) return 0;
  const kinds = [a.slot.kind, b.slot.kind];
  const has = (kind: Slot['kind']): boolean => kinds.includes(kind);
  // One phrase gives both ends of a period, a date and a time, or a start and a length.
  if (has('moment') && (kinds[0] === kinds[1] || has('number')))
    return has('number') && contains(a.span, b.span) && contains(b.span, a.span) ? SHARING_COST.otherKind : 0;
  // "Newest first" gives a column and a direction, and "5 kg" an amount and its unit.
  if (!has('text') && (has('enum') || has('boolean')))
    return kinds[0] === kinds[1] && kinds[0] === 'enum' && sameJson(a.value ?? 0, b.value ?? 1)
      ? SHARING_COST.sameKind
      : 0;
  if (has('number') && has('text') && a.span.start !== b.span.start && a.span.end === b.span.end) return 0;
  return kinds[0] === kinds[1] ? SHARING_COST.sameKind : SHARING_COST.otherKind;
}

/** The best way to fill all the slots at once, and then any further values for them, in the order said. */
export function assign(scene: Scene, slots: Slot[], lead: (slot: Slot) => number = () => 0): Candidate[] {
  const offers = slots.map((slot) => {
    const floor = -7 - Math.max(0, lead(slot));
    const all = scene.meetings.flatMap((meeting) => candidatesFor(scene, slot, meeting, floor));
    return all.sort((a, b) => b.merit - a.merit);
  });
  const worth = (candidate: Candidate, picks: Candidate[]): number =>
    picks.reduce((sum, pick) => sum - frictionBetween(pick, candidate), candidate.merit);

  let beam = [{ picks: [] as Candidate[], score: 0 }];
  for (const [i, candidates] of offers.entries()) {
    const extended = beam.flatMap(({ picks, score }) =>
      candidates
        .slice(0, MOST_CANDIDATES)
        .map((one) => ({ picks: [...picks, one], score: score + worth(one, picks) + lead(slots[i]) })),
    );
    beam = bestBy([...beam, ...extended], BEAM, ({ score }) => score);
  }

  const { picks } = beam[0];
  const filled = new Set(picks.map(({ slot }) => slot));
  for (const one of offers.flat().sort((a, b) => b.merit - a.merit)) {
    const { slot, span, value } = one;
    if (!filled.has(slot) || (!slot.isList && scene.meetings.length > 1)) continue;
    const own = picks.filter((pick) => pick.slot === slot);
    // The items of a literal, or of "1,2,3", share their words.
    const isSibling = (pick: Candidate): boolean => slot.isList && pick.merit === one.merit && pick !== one;
    if (own.some((pick) => overlaps(pick.span, span) && !isSibling(pick))) continue;
    const isRepeat =
      value !== undefined && one.label !== undefined && own.some((pick) => sameJson(pick.value ?? null, value));
    const others = picks.filter((pick) => pick.slot !== slot);
    if (!isRepeat && worth(one, others) > (slot.isList ? 0 : SECOND_CALL)) picks.push(one);
  }
  return picks.sort((a, b) => a.span.start - b.span.start);
}
