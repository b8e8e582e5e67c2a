// Figures that an answer may work out from two that it was given.
import { parseNumber } from '../../core/text/numbers.ts';
import { memoize, type Passage, sentenceAt, textAfter, textBefore, tokensIn } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { isDirection } from './assertions.ts';
import { type Figure, figuresIn, isMonth, isYear, minutesIn, RATE, sharesIn } from './figures.ts';
import { rootsOf } from './findings.ts';
import { roundsFrom } from './rounding.ts';

export type Quantity = Span & Pick<Figure, 'value' | 'unit' | 'currency'> & { noun?: string };
/** A ratio shows its working in its wording, and a change does beside a word of change. The rest do not. */
export type Working = 'ratio' | 'change' | 'other';
type Result = Pick<Figure, 'value' | 'unit' | 'currency'> & {
  working: Working;
  from: Quantity[];
  periods?: number;
  /** Set when it counts only beside both of its figures. */
  needsShowing?: true;
};

/** Each figure is paired with this many before it, up to a limit, which keeps the time linear. */
const NEIGHBOURS = 6;
const MOST_RESULTS = 5000;
/** Figures in two sentences of a line are compared only within this many characters. */
const REACH = 200;
/** A rate may be taken this many times, if the answer says how many. */
const MOST_PERIODS = 14;
const [DAY, YEAR] = ['day', 'year'].map(minutesIn);

/** Far apart, "20 mph" and "40 seconds" make no share. */
function countAlike(...pair: Quantity[]): boolean {
  return new Set(pair.flatMap(({ noun }) => (noun && noun !== 'of' ? noun : []))).size < 2;
}

function resultsOf(first: Quantity, second: Quantity, within: 'sentence' | 'line' | 'text'): Result[] {
  const [low, high] = [Math.min(first.value, second.value), Math.max(first.value, second.value)];
  const result = (working: Working, unit: string | undefined, ...values: number[]): Result[] =>
    values.map((value) => ({
      working,
      unit,
      value,
      currency: first.currency ?? second.currency,
      from: [first, second],
    }));
  if (isYear(first) && isYear(second)) return result('other', 'minutes', (high - low) * YEAR);
  const [count, size] = first.unit ? [second, first] : [first, second];
  if (isYear(count) && size.unit === 'minutes') return result('other', undefined, count.value + size.value / YEAR);
  const [date, stay] = isMonth(first.unit) ? [first, second] : [second, first];
  // So many days or nights after a date.
  if (isMonth(date.unit) && (stay.unit ?? 'minutes') === 'minutes' && within === 'sentence')
    return result('other', date.unit, date.value + stay.value / (stay.unit ? DAY : 1));
  if ([first, second].some((each) => isYear(each) || isMonth(each.unit))) return [];
  const [time, wait] = first.unit === 'clock' ? [first, second] : [second, first];
  // So long before or after a time of day.
  if (time.unit === 'clock' && wait.unit === 'minutes' && wait.value < 720)
    return result('other', 'clock', (time.value + wait.value) % 720, (time.value - wait.value + 720) % 720);
  if (first.unit !== second.unit) {
    if (count.unit) return [];
    // A share of a group, so many at a price or of a length, or the cost of each.
    if (size.unit === 'percent') return result('other', undefined, (low * high) / 100);
    return size.unit === 'clock' ? [] : result('other', size.unit, low * high, size.value / count.value);
  }
  const { unit } = first;
  if (unit === 'clock') return result('change', 'minutes', (second.value - first.value + 720) % 720);
  const sum = unit === 'minutes' ? [] : result('other', unit, low + high);
  // There are few percentages, so too many results would let any of them through.
  if (within === 'text' && unit === 'percent')
    return result('change', unit, high - low).map((gap) => ({ ...gap, needsShowing: true }));
  if (within === 'text' && unit !== 'money')
    return [
      ...sum,
      ...result('other', unit, high - low),
      ...(countAlike(first, second) ? result('other', 'percent', (100 * low) / high, (100 * high) / low) : []),
    ];
  const [change, ratio]: Working[] = within === 'line' && unit !== 'money' ? ['other', 'other'] : ['change', 'ratio'];
  return [
    ...sum,
    ...result('change', unit, high - low),
    // Percentage points may be called just points.
    ...(unit === 'percent' ? result('change', undefined, high - low) : []),
    ...result(change, 'percent', (100 * (high - low)) / low, (100 * (high - low)) / high),
    ...result(high >= 1.8 * low ? ratio : 'other', 'percent', (100 * high) / low),
    ...result('other', 'percent', (100 * low) / high),
  ];
}

const resultsIn = memoize((known): Result[] => {
  const figures: Quantity[] = [...figuresIn(known), ...sharesIn(known)].sort((a, b) => a.start - b.start);
  const results: Result[] = [];
  for (const [index, figure] of figures.entries()) {
    if (results.length > MOST_RESULTS) break;
    // What is left of a percentage, or "1.7 times" as 70% more.
    if (figure.unit === 'percent') {
      const working = figure.value > 100 ? 'change' : 'other';
      results.push({ working, unit: 'percent', value: Math.abs(100 - figure.value), from: [figure] });
      // "Twice as many" one way round is "half as many" the other.
      if (figure.value >= 200) results.push({ ...figure, working: 'other', value: 1e4 / figure.value, from: [figure] });
    }
    const isRate = figure.unit === 'money' && RATE.test(textAfter(known, figure, 30));
    for (let value = 2; isRate && value <= MOST_PERIODS; value++)
      results.push({ ...figure, working: 'other', value: figure.value * value, from: [figure], periods: value });
    for (const other of figures.slice(Math.max(0, index - NEIGHBOURS), index)) {
      // The two ends of "5-7 days" are one figure.
      if (figure.start === other.end + 1 && known.text[other.end] === '-' && figure.unit !== 'clock') continue;
      const isOneSentence = sentenceAt(known, other.start) === sentenceAt(known, figure.start);
      const isOneLine = figure.start - other.end < REACH && !known.text.slice(other.end, figure.start).includes('\n');
      results.push(...resultsOf(other, figure, isOneSentence ? 'sentence' : isOneLine ? 'line' : 'text'));
    }
  }
  return results;
});

const CHANGE_BEFORE =
  /(?:\b(?:by|extra|additional|(?:difference|gap|advantage|edge) of|difference:|sav(?:e[ds]?|ings?)(?: \w+)?) (?:\w+ )?|\+)$/i;
const CHANGE_AFTER =
  /^(?:points?|pp|later|earlier|late|extra|cheaper|faster|slower|difference|gap|lift|savings?|delay)$/;

function isToldAsChange(answer: Passage, figure: Span): boolean {
  const before = textBefore(answer, figure, 30);
  const after: string[] =
    textAfter(answer, figure, 30)
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  // In "fell to 12%" the figure is where the change ended.
  if (/\b(?:to|from|within|in) $/i.test(before)) return false;
  const near = [...before.toLowerCase().split(' ').slice(-3), ...after.slice(0, 3)];
  return (
    CHANGE_BEFORE.test(before) || near.some(isDirection) || after.slice(0, 3).some((word) => CHANGE_AFTER.test(word))
  );
}

const topicsIn = memoize((passage) => {
  const topicOf = (sentence: Span): string[] =>
    rootsOf(tokensIn(passage, sentence).filter(({ word }) => !isDirection(word)));
  return new Map(passage.sentences.map((sentence) => [sentence, [...new Set(topicOf(sentence))]]));
});

const topicAt = (passage: Passage, { start }: Span): string[] =>
  topicsIn(passage).get(sentenceAt(passage, start)) ?? [];

/** How a figure follows from others, if it does. They must be in the answer too, or be about the same thing. */
export function workingsOf(answer: Passage, known: Passage, figure: Quantity, slack = 0): Working[] {
  const fits = roundsFrom(answer, figure, slack);
  const results = resultsIn(known).filter(
    ({ unit, value, currency }) =>
      unit === figure.unit && (unit !== 'money' || currency === figure.currency) && fits(value),
  );
  const topic = new Set(results.length > 0 ? topicAt(answer, figure) : []);
  const isShown = ({ value }: Quantity): boolean => valuesIn(answer).has(value);
  // A difference in money or time is seldom hit by chance.
  const isTelling = /money|minutes/.test(figure.unit ?? '') && isToldAsChange(answer, figure);
  const { start, end } = sentenceAt(answer, figure.start);
  const isBeside = ({ value }: Quantity): boolean =>
    figuresIn(answer).some((other) => other.value === value && other.start >= start && other.end <= end);
  return results
    .filter(({ periods }) => !periods || valuesIn(answer).has(periods))
    .filter(({ needsShowing, from }) => !needsShowing || from.every(isBeside))
    .slice(0, NEIGHBOURS)
    .filter(
      ({ from }) =>
        isTelling ||
        from.every(isShown) ||
        from.some(isBeside) ||
        from.some((source) => topicAt(known, source).some((root) => topic.has(root))),
    )
    .map(({ working }) => (working === 'change' && !isToldAsChange(answer, figure) ? 'other' : working));
}

const valuesIn = memoize(
  (passage) =>
    new Set(
      [...figuresIn(passage), ...sharesIn(passage)].flatMap(({ value, start, end }) => [
        value,
        parseNumber(passage.text.slice(start, end)),
      ]),
    ),
);
