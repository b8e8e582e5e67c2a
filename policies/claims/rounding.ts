import { type Passage, textBefore } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';

/** How far the true figure may lie from a stated one, as multiples of it. */
const HEDGES: [RegExp, number, number][] = [
  [/(?:\b(?:about|around|roughly|approximately|approx\.?|some|close to|circa) |[~≈] ?)$/i, 0.87, 1.15],
  [/\b(?:nearly|almost|just under|just short of) $/i, 0.88, 1],
  [/(?:\b(?:more than|over|above|at least|upwards of) |> ?)$/i, 1, 1.25],
  [/(?:\b(?:less than|fewer than|under|below) |< ?)$/i, 0.8, 1],
];

/** Tests whether a figure is a fair way to put a value: "about 40" for 41, "12" for 12.5. `slack` needs no hedge. */
export function roundsFrom(
  answer: Passage,
  figure: Span & { value: number; unit?: string },
  slack = 0,
): (source: number) => boolean {
  const { value } = figure;
  const before = textBefore(answer, figure, 24);
  const [, low, high] = HEDGES.find(([hedge]) => hedge.test(before)) ?? [undefined, 1, 1];
  // $64.99 is not $65 on a receipt.
  const step = figure.unit === 'money' ? 0.001 : Number.isInteger(value) ? 0.5 : 0.05;
  return (source) =>
    Math.abs(source - value) <= Math.max(slack, Math.min(step, source / 20)) ||
    // "Under 1%" is fair for anything less.
    (value === 1 && high === 1 && low <= 0.8 && source < 1) ||
    (low < 1 && high > 1 && Math.round(source) === value) ||
    (source >= value * low && source <= value * high);
}
