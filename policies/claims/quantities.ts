// Figures that neither the request nor the evidence gives.
import { sameCurrency } from '../../core/text/currencies.ts';
import { listsIn } from '../../core/text/lists.ts';
import { isAffirmed } from '../../core/text/negation.ts';
import { parseNumber } from '../../core/text/numbers.ts';
import {
  coverage,
  findAll,
  type Passage,
  quote,
  sentenceAt,
  textAfter,
  textBefore,
  touching,
} from '../../core/text/passage.ts';
import { regex, wordSet } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { type Quantity, workingsOf } from './derived.ts';
import {
  type Figure,
  figuresIn,
  isMonth,
  isYear,
  minutesIn,
  NUMBER,
  numericDatesIn,
  PERIOD,
  sharesIn,
} from './figures.ts';
import type { Objection } from './findings.ts';
import { roundsFrom } from './rounding.ts';

/** A figure that no source states, with what it may mean. */
type Unstated = { span: Span; readings: Quantity[]; slack: number; isExact: boolean };

const PROPORTIONS: [RegExp, number[]][] = [
  [
    /\b(?:halved?|halves|halving|(?<!(?:first|second|other|and a|only|just) )half(?![ -](?:an? |day|hour|term|time|past|right|wrong)))\b/gi,
    [50],
  ],
  [
    /\b(?:doubl(?:e[ds]?|ing)(?![ -](?:up|down|as|check|blind|charg|bill|book|pay|count|edged|digit))|twice (?:as|the))\b/gi,
    [100, 200],
  ],
  [/\btripl(?:e[ds]?|ing)\b/gi, [200, 300]],
  [/\bquadrupl\w+/gi, [300, 400]],
  [/\b(?:a|one)[ -]third(?! (?:party|study|source|trial|time))\b/gi, [33]],
  [/\btwo[ -]thirds\b/gi, [66, 67]],
  [/\b(?:by a|one|a(?= quarter of))[ -]quarter\b(?! of an hour)/gi, [25]],
  [/\b(?:a|one)[ -]fifth\b/gi, [20]],
  [/\b(?:a|one)[ -]tenth\b/gi, [10]],
  [/\bthree[ -]quarters\b/gi, [75]],
];
/** A proportion in words is fair within this many points, or a quarter of itself if that is less. */
const SLACK = 3;
/** No more figures than this are worked out for one answer, which keeps the time linear. */
const MOST_WORKED = 200;
/** An answer may count its own parts and its sources. */
const SELF_COUNTED = wordSet(
  'sources source studies reports papers things points caveats limitations findings steps questions details reasons options ways',
);

/** "Do not promise 3 days" is no support for 3 days. */
function isForbidden(known: Passage, span: Span): boolean {
  return /\b(?:do not|don't|never|must not) (?:promise|say|claim|state|quote|offer|guarantee)\b[^,;:]*$/i.test(
    textBefore(known, span, 60),
  );
}

/** "Nearly an hour". Without the hedge, "an hour" is as likely a rate. */
function periodsIn(answer: Passage): (Span & { value: number })[] {
  const hedged = regex(
    'gi',
  )`(?<=\b(?:about|around|roughly|nearly|almost|more than|just over) )an? (?<period>${PERIOD})\b`;
  return findAll(answer, hedged).map(({ start, end, groups: { period = '' } }) => ({
    start,
    end,
    value: minutesIn(period),
  }));
}

const MAGNITUDES: Record<string, number> = { hundreds: 200, thousands: 2e3, millions: 2e6, billions: 2e9 };

/** "Thousands of" needs the same word, or a count of that size. */
function unsupportedMagnitudes(answer: Passage, known: Passage): Span[] {
  const counts = figuresIn(known).filter(
    ({ value, unit, noun }) => unit !== 'minutes' && (value < 1900 || value > 2100 || noun.endsWith('s')),
  );
  const unsupported = Object.entries(MAGNITUDES).filter(
    ([word, least]) =>
      !known.text.toLowerCase().includes(word) && !counts.some(({ value }) => value >= least && value < least * 500),
  );
  return unsupported.flatMap(([word]) => findAll(answer, regex('gi')`\b${word} of\b`));
}

export function unsupportedFigures(answer: Passage, known: Passage): Objection[] {
  const given = figuresIn(known).filter((figure) => !isForbidden(known, figure));
  const percents = new Set([
    ...sharesIn(known).map(({ value }) => value),
    ...PROPORTIONS.flatMap(([pattern, meanings]) => (findAll(known, pattern).length > 0 ? meanings : [])),
    ...given.filter(({ unit }) => unit === 'percent').map(({ value }) => value),
  ]);
  const exact = new Map(
    [...given, ...numericDatesIn(known)].map((figure) => [`${figure.unit} ${figure.value}`, figure]),
  );
  const periods = new Set(
    findAll(known, regex('gi')`\ban? (?<period>${PERIOD})`).map(({ groups }) => minutesIn(groups.period ?? '')),
  );
  const digits = [
    ...findAll(known, NUMBER)
      .filter((number) => !isForbidden(known, number))
      .flatMap(({ text }) => {
        // A table may give "96 million" as 96, with the scale in its heading.
        const [bare, scale] = text.split(/(?<=\d) (?=[a-z])/);
        return scale && answer.text.includes(scale) ? [parseNumber(text), parseNumber(bare)] : parseNumber(text);
      }),
  ];
  // A long number may be given in groups.
  const grouped = findAll(known, /\d{3,6}(?:[ -]\d{2,6}){1,3}/g).map(({ text }) => Number(text.replace(/\D/g, '')));
  const years = findAll(known, /(?<=\b(?<century>19|20)\d\d[-/])\d\d\b/g).map(({ text, groups }) =>
    Number(groups.century + text),
  );
  const [values, nouns] = [new Set([...digits, ...grouped, ...years]), new Set(given.map(({ noun }) => noun))];
  // A tool's result holds bare numbers, whose unit is in their name.
  const bare = new Set(findAll(known, /(?<=[a-z]: )\d[\d.]{0,20}$/gm).map(({ text }) => Number(text)));

  const isSupported = (figure: Figure): boolean => {
    const { unit, value, currency, noun, isSpelled } = figure;
    const written = unit === 'money' ? value : parseNumber(answer.text.slice(figure.start, figure.end));
    if (bare.has(written)) return true;
    // In "between 8 and 10" the hours are bare numbers.
    if (unit === 'clock' && exact.has(`undefined ${value / 60 || 12}`)) return true;
    if (unit === 'percent') return percents.has(value);
    if (unit === 'minutes' && periods.has(value)) return true;
    if (unit === 'money')
      return exact.has(`money ${value}`)
        ? sameCurrency(exact.get(`money ${value}`)?.currency, currency)
        : exact.has(`undefined ${value}`) && value % 1 !== 0;
    if (unit)
      return (
        exact.has(`${unit} ${value}`) ||
        (isSpelled &&
          /^one\b/i.test(answer.text.slice(figure.start, figure.end + 1)) &&
          !/\b(?:within|in) $/i.test(textBefore(answer, figure, 8)))
      );
    if (values.has(written) || exact.has(`undefined ${value}`) || (value <= 10 && SELF_COUNTED.has(noun))) return true;
    if (/^ (?:out of|in) (?:every )?(?:\d|two|three|four|five|ten)/i.test(textAfter(answer, figure, 24))) return false;
    return isSpelled && (value === 1 || (value <= 10 && !(noun.endsWith('s') && nouns.has(noun))));
  };
  const isDisowned = (span: Span): boolean =>
    !isAffirmed(answer, span) &&
    /\b(?:promise|guarantee|confirm|verify|support|say|claim|evidence)\b/i.test(textBefore(answer, span, 60));
  const isFair = (span: Span, value: number): boolean =>
    [...percents].some(roundsFrom(answer, { ...span, value }, Math.min(SLACK, value / 4)));
  const isFairShare = coverage(
    answer,
    sharesIn(answer).filter((share) => share.isOdds && isFair(share, share.value)),
  );
  const isGivenDate = coverage(
    answer,
    numericDatesIn(answer).filter(({ unit, value }) => exact.has(`${unit} ${value}`)),
  );
  const listed = new Map(listsIn(answer).map(({ lead, items }) => [lead, items.length]));
  const countsList = ({ start, value, unit }: Figure): boolean =>
    !unit && listed.get(sentenceAt(answer, start)) === value;
  const sizes = new Map<string | undefined, Set<number>>([['percent', percents]]);
  for (const figure of given) {
    const { unit, value, isSpelled } = figure;
    // A date, a time or a year is right or wrong, never near.
    const isDate = isMonth(unit) || unit === 'clock' || isYear(figure);
    if (!isDate && !isSpelled) sizes.set(unit, (sizes.get(unit) ?? new Set<number>()).add(value));
  }
  const mayBeRest = ({ unit, value }: Figure): boolean => unit === 'percent' && percents.has(100 - value);
  const isRest = (figure: Figure): boolean =>
    mayBeRest(figure) && /\b(?:other|remaining) $/i.test(textBefore(answer, figure, 12));
  const isRounded = (figure: Figure): boolean =>
    given.every(({ currency }) => sameCurrency(currency, figure.currency)) &&
    [...(sizes.get(figure.unit) ?? [])].some(roundsFrom(answer, figure));
  const excuses = [isSupported, isFairShare, isGivenDate, countsList, isRest, isRounded];
  const figures: Unstated[] = figuresIn(answer)
    .filter((figure) => !excuses.some((excuse) => excuse(figure)))
    .map((figure) => {
      // A source may name the unit apart from its figure: "cut sick days by 3.9".
      const count =
        figure.unit === 'minutes' ? [{ ...figure, unit: undefined, value: parseNumber(quote(answer, figure)) }] : [];
      const isGiven = mayBeRest(figure) || count.some(({ value }) => exact.has(`undefined ${value}`));
      return {
        span: figure,
        readings: [figure, ...count],
        slack: 0,
        isExact: (!figure.isSpelled || figure.unit === 'percent') && !isGiven,
      };
    });
  const proportions: Unstated[] = PROPORTIONS.flatMap(([pattern, meanings]) =>
    findAll(answer, pattern)
      .filter((span) => !meanings.some((value) => isFair(span, value)))
      .map((span) => ({
        span,
        readings: meanings.map((value) => ({ ...span, value, unit: 'percent' })),
        slack: SLACK,
        isExact: true,
      })),
  );
  return [
    ...[...figures, ...proportions].flatMap(({ span, readings, slack, isExact }, index): Objection | [] => {
      const workings = index < MOST_WORKED ? readings.flatMap((each) => workingsOf(answer, known, each, slack)) : [];
      if (workings.some((working) => working !== 'other')) return [];
      return { ...span, force: workings.length > 0 ? 'weak' : isExact ? 'firm' : undefined };
    }),
    ...periodsIn(answer).filter(
      (period) =>
        !periods.has(period.value) &&
        sizes.has('minutes') &&
        ![...(sizes.get('minutes') ?? [])].some(roundsFrom(answer, period)),
    ),
    ...unsupportedMagnitudes(answer, known),
  ].filter((span) => !isDisowned(span));
}

/** The hour of an afternoon time as it is written: 18 in "18:40", and 6 in "6:40 pm" or "6-8 pm". */
function afternoonHour(passage: Passage, figure: Figure): number | undefined {
  const hour = figure.unit === 'clock' ? Number.parseInt(quote(passage, figure), 10) : 0;
  const end = /^(?:(?: ?- ?| to | and )(\d\d?)(?:[:.]\d\d)?)? ?p\.?m\b/i.exec(textAfter(passage, figure, 20));
  return hour > 12 || (hour > 0 && end && hour <= Number(end[1] ?? hour) % 12) ? hour : undefined;
}

/** Figures that no source has, but that a rounding, a sum or the other clock gives. The examiner does no arithmetic. */
export function workedOutFigures(answer: Passage, known: Passage): Span[] {
  const given = new Set(figuresIn(known).map(({ unit, value }) => `${unit === 'percent'} ${value}`));
  const hours = new Set(figuresIn(known).map((figure) => `${figure.value} ${afternoonHour(known, figure)}`));
  const isConverted = (figure: Figure): boolean =>
    hours.has(`${figure.value} ${((afternoonHour(answer, figure) ?? Number.NaN) + 12) % 24}`);
  const isUnsupported = touching(answer, unsupportedFigures(answer, known));
  const withHalfOfDay = (figure: Figure): Span => ({
    start: figure.start,
    end: figure.end + (/^ ?[ap]\.?m\b/i.exec(textAfter(answer, figure, 6))?.[0].length ?? 0),
  });
  return figuresIn(answer)
    .filter(
      (figure) =>
        !figure.isSpelled &&
        (!given.has(`${figure.unit === 'percent'} ${figure.value}`) || isConverted(figure)) &&
        !isUnsupported(figure),
    )
    .map(withHalfOfDay);
}
