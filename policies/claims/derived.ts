// Figures that an answer may work out for itself. Whether it uses them rightly is for the examiner to say.
import { memoize, type Passage, sentenceAt } from '../../core/text/passage.ts';
import { overlaps, type Span } from '../../core/text/spans.ts';
import { figuresIn } from './figures.ts';

/** Each figure is paired with this many before it in its sentence, which keeps the time linear. */
const NEIGHBOURS = 4;

const keyOf = (value: number, isPercent: boolean): string => (isPercent ? `${Math.round(value)}%` : value.toFixed(2));

/** What is left of a percentage, a ratio as a rise, and the difference, share and change of two figures. */
const derivedFrom = memoize((known): Set<string> => {
  const figures = figuresIn(known);
  const derived = figures.flatMap(({ value, unit, start }, index) => {
    const fellows = figures
      .slice(Math.max(0, index - NEIGHBOURS), index)
      .filter((other) => other.unit === unit && sentenceAt(known, other.start) === sentenceAt(known, start));
    const percents = [
      unit === 'percent' ? 100 - value : 100 * (value - 1),
      ...fellows.flatMap((other) => [
        (100 * Math.min(value, other.value)) / Math.max(value, other.value),
        (100 * Math.abs(value - other.value)) / other.value,
      ]),
    ];
    const differences = fellows.map((other) => keyOf(Math.abs(value - other.value), false));
    return [...percents.map((percent) => keyOf(percent, true)), ...differences];
  });
  return new Set(derived);
});

/** Whether words that the rules found could be right: they hold no digit, or a figure that follows from what is known. */
export function mayFollow(answer: Passage, known: Passage, span: Span): boolean {
  if (!/\d/.test(answer.text.slice(span.start, span.end))) return true;
  const figure = figuresIn(answer).find((each) => overlaps(each, span));
  return figure !== undefined && derivedFrom(known).has(keyOf(figure.value, figure.unit === 'percent'));
}
