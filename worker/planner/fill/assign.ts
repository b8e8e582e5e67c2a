import { overlaps, type Span } from '../language/utterance.ts';
import { bestBy, evidence, type Features, scoreOf, type Weights } from '../scoring.ts';
import type { Offer } from './gather.ts';
import type { Candidate } from './scene.ts';

/** One candidate or none for each offer, in order. */
export type Assignment = { picks: (Candidate | undefined)[]; score: number };

const BEAM = 48;

export function meritOf(candidate: Candidate, weights: Weights): number {
  return (candidate.merit ?? 0) + scoreOf(candidate.features, weights);
}

const spansOf = (candidate: Candidate): Span[] => candidate.items ?? [candidate.span];

/** What speaks against two values together. `a` fills an earlier slot than `b`. */
export function frictionBetween(a: Candidate, b: Candidate): Features {
  const isAlike = typeof a.value === typeof b.value && a.from === b.from;
  if (!spansOf(a).some((span) => spansOf(b).some((other) => overlaps(span, other)))) {
    if (a.limit && b.limit && a.limit.side !== b.limit.side) {
      return evidence('pair', { endsBeforeStart: (a.limit.time - b.limit.time) * a.limit.side > 0 });
    }
    const isMoment = a.merit || a.features['text.isWantedMoment'];
    const kind = typeof a.value === 'number' ? 'reversesNumbers' : isMoment ? 'reversesMoments' : 'reversesWords';
    return isAlike && a.span.start > b.span.start ? evidence('pair', { [kind]: 1 }) : {};
  }
  // A date and a time come from one phrase, and so do an amount and its unit.
  const isOneMoment =
    a.merit && b.merit && a.from === 'request' && isAlike && String(a.value).length !== String(b.value).length;
  const [amount, unit] = typeof a.value === 'number' ? [a, b] : [b, a];
  if (
    isOneMoment ||
    (typeof amount.value === 'number' && unit.span.start > amount.span.start && unit.span.end === amount.span.end)
  )
    return {};
  if (isAlike && a.isShared && b.isShared && a.value === b.value) return evidence('pair', { sharesAsSaid: 1 });
  if (typeof a.value === 'number' && isAlike) return evidence('pair', { sharesNumber: 1 });
  return evidence('pair', { [a.from === b.from ? 'sharesWords' : 'sharesOption']: 1 });
}

/** The best ways to fill all the slots at once, best first. Sharing words is a cost, not a ban. */
export function assign(offers: Offer[], weights: Weights, mustFill: boolean[] = []): Assignment[] {
  let beam: Assignment[] = [{ picks: [], score: 0 }];
  for (const [slot, { candidates }] of offers.entries()) {
    const merits = candidates.map((candidate) => meritOf(candidate, weights));
    const frictions = candidates.map(() => new Map<Candidate, number>());
    function friction(earlier: Candidate | undefined, index: number): number {
      if (!earlier) return 0;
      const cost = frictions[index].get(earlier) ?? scoreOf(frictionBetween(earlier, candidates[index]), weights);
      frictions[index].set(earlier, cost);
      return cost;
    }
    const extended = beam.flatMap(({ picks, score }) => [
      ...(mustFill[slot] ? [] : [{ picks: [...picks, undefined], score }]),
      ...candidates.map((candidate, i) => ({
        picks: [...picks, candidate],
        score: picks.reduce((sum, earlier) => sum + friction(earlier, i), score + merits[i]),
      })),
    ]);
    beam = bestBy(extended, BEAM, ({ score }) => score);
  }
  return beam;
}
