import { type Passage, textBefore } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';

/** How far the true figure may lie from a stated one, as multiples of it. */
const HEDGES: [RegExp, number, number][] = [
  [/(?:\b(?:about|around|roughly|approximately|approx\.?|some|close to|circa) |[~≈] ?)$/i, 0.87, 1.15],
  [/\b(?:nearly|almost|just under|just short of) $/i, 0.88, 1],
  [/(?:\b(?:more than|over|above|at least|upwards of) |> ?)$/i, 1, 1.25],
  [/(?:\b(?:less than|fewer than|under|below) |< ?)$/i, 0.8, 1],
];

/** Whether a figure is a fair way to put one of `given`: "about 40" for 41, "12" for 12.5. `slack` needs no hedge. */
export function roundsFrom(
  answer: Passage,
  figure: Span & { value: number; unit?: string },
  given: Iterable<number>,
  slack = 0,
): boolean {
  const { value } = figure;
  const before = textBefore(answer, figure, 24);
  const [, low, high] = HEDGES.find(([hedge]) => hedge.test(before)) ?? [undefined, 1, 1];
  return [...given].some((source) => {
    // $64.99 is not $65 on a receipt.
    const isRounded =
      figure.unit !== 'money' && Number.isInteger(value) && Math.abs(source - value) <= Math.min(0.5, source / 20);
    return isRounded || Math.abs(source - value) <= slack || (source >= value * low && source <= value * high);
  });
}
