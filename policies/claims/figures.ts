import { amountsIn } from '../../core/text/amounts.ts';
import { sameCurrency } from '../../core/text/currencies.ts';
import { MONTH } from '../../core/text/grammar.ts';
import { listsIn } from '../../core/text/lists.ts';
import { isAffirmed } from '../../core/text/negation.ts';
import { DIGITS, parseNumber, SCALE, SPELLED } from '../../core/text/numbers.ts';
import {
  coverage,
  findAll,
  type Match,
  memoize,
  type Passage,
  quote,
  sentenceAt,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { regex, wordSet } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { isDirection } from './assertions.ts';
import { citationsIn } from './citations.ts';
import { roundsFrom } from './rounding.ts';

/** `unit` is what must agree besides the value, so that "12 adults" does not support "12%". */
export type Figure = Span & { value: number; unit?: string; currency?: string; noun: string; isSpelled: boolean };

const NUMBER = regex('gi')`(?<!\d|\d[.,])(?:${DIGITS}${SCALE}?|${SPELLED})`;
const IDENTIFIER = regex(
  'g',
)`(?<=\b(?:[Ss]eat|[Gg]ate|[Rr]oom)(?: is|,|:)? )\d{1,3}[A-Z]\b|#[A-Za-z]{0,6}-?\d[\w-]{0,40}|\b[\w.+-]{1,40}@[\w-]{1,40}(?:\.\w{1,20}){1,3}|
  \b(?!\d+-?[a-z]{1,12}(?:-[a-z]+)*\b)(?=[\w-]{0,40}[A-Za-z])(?=[\w-]{0,40}\d[\w-]{0,40}\d[\w-]{0,40}\d|[A-Z]{4,20}\d)\w[\w-]{3,40}|\bhttps?:\/\/[^\s)\]>"]{1,300}[\w/]`;
const RANGE_END = '(?:(?: ?- ?| to | and | or )[\\d.,]{1,8})?';
const PERCENT = regex('i')`^${RANGE_END} ?(?:%|per ?cent|percentage points?|pp\b)`;
const DURATION = regex(
  'i',
)`^${RANGE_END}[ -](?:(?:business|working|calendar|more|full)[ -])?(minute|min|hour|hr|day|week|month|year)s?\b`;
const MULTIPLE = /^(?:x\b|×|[ -]?fold\b| times (?:as|more|less|\w+er)\b)/i;
const MONTH_AFTER = regex('i')`^(?:st|nd|rd|th)?(?:(?: ?- ?| to | and )\d\d?(?:st|nd|rd|th)?)?(?: of)? (${MONTH})\b`;
const MONTH_BEFORE = regex('i')`\b(${MONTH})\.? (?:the |\d\d? ?- ?)?$`;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const HOURS: Record<string, number> = { min: 1 / 60, hou: 1, hr: 1, day: 24, wee: 168, mon: 730, yea: 8760 };

const PROPORTIONS: [RegExp, number[]][] = [
  [/\b(?:halved?|halves|halving|(?<!(?:first|second|other|and a) )half(?![ -](?:an? |day|hour|term|time)))\b/gi, [50]],
  [/\b(?:doubl(?:ed|es|ing)|double(?![ -](?:check|blind|charg|bill))|twice (?:as|the))\b/gi, [100, 200]],
  [/\btripl(?:e[ds]?|ing)\b/gi, [200, 300]],
  [/\bquadrupl\w+/gi, [300, 400]],
  [/\b(?:a|one)[ -]third(?! (?:party|study|source|trial|time))\b/gi, [33]],
  [/\btwo[ -]thirds\b/gi, [66, 67]],
  [/\b(?:by a|one|a(?= quarter of))[ -]quarter\b/gi, [25]],
  [/\b(?:a|one)[ -]fifth\b/gi, [20]],
  [/\b(?:a|one)[ -]tenth\b/gi, [10]],
  [/\bthree[ -]quarters\b/gi, [75]],
];
/** An answer may count its own parts and its sources. */
const SELF_COUNTED = wordSet(
  'sources source studies reports papers things points caveats limitations findings steps questions details reasons options ways',
);

export function isMonth(unit = ''): boolean {
  return MONTHS.includes(unit);
}

function unitOf(passage: Passage, number: Match, value: number): Pick<Figure, 'value' | 'unit'> {
  const [before, after] = [textBefore(passage, number, 16), textAfter(passage, number, 36)];
  // In "35% in 2010 to 21%" the year starts no range.
  if (/^(?:19|20)\d\d$/.test(number.text) && /\b(?:in|since) $/i.test(before)) return { value };
  if (PERCENT.test(after)) return { value, unit: 'percent' };
  if (MULTIPLE.test(after)) return { value: value * 100, unit: 'percent' };
  const period = DURATION.exec(after)?.[1].toLowerCase().slice(0, 3);
  if (period) return { value: Math.round(value * HOURS[period] * 60), unit: 'minutes' };
  const month = value <= 31 ? (MONTH_AFTER.exec(after) ?? MONTH_BEFORE.exec(before))?.[1] : undefined;
  if (month && month !== 'may') return { value, unit: month.toLowerCase().slice(0, 3) };
  const isoMonth = /\d{4}-(\d\d)-$/.exec(before)?.[1];
  return { value, unit: isoMonth && MONTHS[Number(isoMonth) - 1] };
}

const identifiersIn = memoize((passage): Match[] => {
  const isMoney = coverage(passage, amountsIn(passage));
  return findAll(passage, IDENTIFIER).filter((match) => !isMoney(match));
});

const CLOCK = /(?<![\d:])(?<hour>[0-2]?\d):(?<minute>[0-5]\d)(?!\d)/g;

/** In minutes on a twelve-hour dial, since "14:10" is "2:10 PM". A whole hour is left to be read as a number. */
function clockTimes(passage: Passage): Figure[] {
  return findAll(passage, CLOCK).flatMap(({ start, end, groups: { hour, minute } }) =>
    minute === '00'
      ? []
      : { start, end, value: (Number(hour) % 12) * 60 + Number(minute), unit: 'clock', noun: '', isSpelled: false },
  );
}

export const figuresIn = memoize((passage): Figure[] => {
  const amounts = amountsIn(passage);
  const labels = citationsIn(passage).filter(({ form }) => form === 'label' || form === 'link');
  const isTaken = coverage(passage, [
    ...amounts,
    ...labels,
    ...clockTimes(passage),
    ...identifiersIn(passage),
    ...findAll(passage, /\b24\/7\b|^\W{0,3}\d{1,2}[.)] |\(\d\)|\b(?:step|option|point) \d\b|:00\b/gim),
  ]);
  const plain = findAll(passage, NUMBER).flatMap((number) => {
    const isInWord =
      /[A-Za-z]$|[A-Z]-$/.test(textBefore(passage, number, 2)) || /^(?:FA|D)\b/.test(textAfter(passage, number, 3));
    if (isTaken(number) || isInWord) return [];
    const noun = /^[ -]([a-z]+)/i.exec(textAfter(passage, number, 24))?.[1].toLowerCase() ?? '';
    const value = parseNumber(number.text);
    return { ...number, ...unitOf(passage, number, value), noun, isSpelled: !/^\d/.test(number.text) };
  });
  return [
    ...plain,
    ...clockTimes(passage),
    ...amounts.flatMap((amount) =>
      [amount.low ?? [], amount.value]
        .flat()
        .map((value) => ({ ...amount, value, unit: 'money', noun: '', isSpelled: false })),
    ),
  ];
});

/** "Do not promise 3 days" is no support for 3 days. */
function isForbidden(known: Passage, span: Span): boolean {
  return /\b(?:do not|don't|never|must not) (?:promise|say|claim|state|quote|offer|guarantee)\b[^,;:]*$/i.test(
    textBefore(known, span, 60),
  );
}

const SHARE = regex(
  'gi',
)`(?<part>${DIGITS}|${SPELLED})[ -](?:out of|of|in)[ -](?:the |every )?(?<whole>${DIGITS}|${SPELLED})`;

/** "18 of 60" and "one in eight", as percentages. */
export const sharesIn = memoize((passage): (Span & { unit: 'percent'; value: number })[] =>
  findAll(passage, SHARE).flatMap(({ start, end, groups: { part = '', whole = '' } }) => {
    const value = (100 * parseNumber(part)) / parseNumber(whole);
    return value <= 100 ? { start, end, unit: 'percent', value } : [];
  }),
);

/** Shares support percentages, "half" supports 50%, and 18% beside 6% supports "three times". */
function impliedPercents(known: Passage): number[] {
  const ratios = figuresIn(known).flatMap((figure, index, all) => {
    const other = all[index + 1];
    const isPair =
      figure.unit && figure.unit === other?.unit && sentenceAt(known, figure.start) === sentenceAt(known, other.start);
    return isPair ? (100 * Math.max(figure.value, other.value)) / Math.min(figure.value, other.value) : [];
  });
  return [
    ...sharesIn(known).flatMap(({ value }) => [value, Math.round(value)]),
    ...ratios.filter((ratio) => ratio >= 180),
    ...PROPORTIONS.flatMap(([pattern, percents]) => (findAll(known, pattern).length > 0 ? percents : [])),
  ];
}

const CHANGE = regex('giu')`\bfrom \p{Sc}?(?<from>${DIGITS})(?<percent>%?)(?: \w{1,10})? to \p{Sc}?(?<to>${DIGITS})`;

/** "From 40 to 30" supports a change by 10, and by 25%. */
function changesIn(known: Passage): Set<string> {
  return new Set(
    findAll(known, CHANGE).flatMap(({ groups: { from = '', to = '', percent } }) => {
      const change = Number(Math.abs(parseNumber(to) - parseNumber(from)).toFixed(6));
      return [`${change}`, `%${percent ? change : Math.round((100 * change) / parseNumber(from))}`];
    }),
  );
}

/** "Nearly an hour". Without the hedge, "an hour" is as likely a rate. */
function periodsIn(answer: Passage): (Span & { value: number })[] {
  const hedged =
    /(?<=\b(?:about|around|roughly|nearly|almost|more than|just over) )(?<half>half )?an? (?<period>hou|day|wee|mon|yea)\w+/gi;
  return findAll(answer, hedged).map(({ start, end, groups: { half, period = '' } }) => ({
    start,
    end,
    value: HOURS[period.toLowerCase()] * (half ? 30 : 60),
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

export function unsupportedFigures(answer: Passage, known: Passage): Span[] {
  const given = figuresIn(known).filter((figure) => !isForbidden(known, figure));
  const percents = new Set([
    ...impliedPercents(known),
    ...given.filter(({ unit }) => unit === 'percent').map(({ value }) => value),
  ]);
  const exact = new Map(given.map((figure) => [`${figure.unit} ${figure.value}`, figure]));
  const periods = new Set(
    findAll(known, /\ban? (?<period>hou|day|wee|mon|yea)/gi).map(
      ({ groups }) => HOURS[groups.period?.toLowerCase() ?? ''] * 60,
    ),
  );
  const changes = changesIn(known);
  const digits = [
    ...findAll(known, NUMBER)
      .filter((number) => !isForbidden(known, number))
      .flatMap(({ text }) => {
        // A table may give "96 million" as 96, with the scale in its heading.
        const [bare, scale] = text.split(/(?<=\d) (?=[a-z])/);
        return scale && answer.text.includes(scale) ? [parseNumber(text), parseNumber(bare)] : parseNumber(text);
      }),
  ];
  const [values, nouns] = [new Set(digits), new Set(given.map(({ noun }) => noun))];
  // A tool's result holds bare numbers, whose unit is in their name.
  const bare = new Set(findAll(known, /(?<=[a-z]: )\d[\d.]{0,20}$/gm).map(({ text }) => Number(text)));

  const isSupported = (figure: Figure): boolean => {
    const { unit, value, currency, noun, isSpelled } = figure;
    const written = unit === 'money' ? value : parseNumber(answer.text.slice(figure.start, figure.end));
    if (bare.has(written)) return true;
    if (
      changes.has(`${unit === 'percent' ? '%' : ''}${written}`) &&
      (/\b(?:by|of|an?) (?:\w+ )?$/i.test(textBefore(answer, figure, 16)) ||
        [...textBefore(answer, figure, 16).split(' ').slice(-2), ...textAfter(answer, figure, 30).split(' ', 4)].some(
          isDirection,
        ))
    )
      return true;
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
    if (value <= 12 && values.has(value + 12) && /^(?::00)? ?p\.?m\b/i.test(textAfter(answer, figure, 8))) return true;
    if (value > 12 && values.has(value - 12) && /^:\d\d/.test(answer.text.slice(figure.start + 2, figure.start + 5)))
      return true;
    if (values.has(value) || (value <= 10 && SELF_COUNTED.has(noun))) return true;
    if (/^ (?:out of|in) (?:every )?(?:\d|two|three|four|five|ten)/i.test(textAfter(answer, figure, 24))) return false;
    return isSpelled && (value === 1 || (value <= 10 && !(noun.endsWith('s') && nouns.has(noun))));
  };
  const isDisowned = (span: Span): boolean =>
    !isAffirmed(answer, span) &&
    /\b(?:promise|guarantee|confirm|verify|support|say|claim|evidence)\b/i.test(textBefore(answer, span, 60));
  const isFair = (span: Span, value: number): boolean => roundsFrom(answer, { ...span, value }, percents, 3);
  const proportions = PROPORTIONS.flatMap(([pattern, meanings]) =>
    findAll(answer, pattern).filter((match) => !meanings.some((value) => isFair(match, value))),
  );
  // "Seven in ten" is one figure. "18 of 60" claims both counts.
  const isFairShare = coverage(
    answer,
    sharesIn(answer).filter(
      (share) =>
        / (?:in|out of) (?:every )?(?:[a-z]+|\d|10|20|100)$/i.test(quote(answer, share).replaceAll('-', ' ')) &&
        isFair(share, share.value),
    ),
  );
  const listed = new Map(listsIn(answer).map(({ lead, items }) => [lead, items.length]));
  const countsList = ({ start, value, unit }: Figure): boolean =>
    !unit && listed.get(sentenceAt(answer, start)) === value;
  const sizes = new Map<string | undefined, Set<number>>([['percent', percents]]);
  for (const { unit, value, isSpelled } of given) {
    // A date, a time or a year is right or wrong, never near.
    const isDate = isMonth(unit) || unit === 'clock' || (!unit && value >= 1900 && value <= 2100);
    if (!isDate && !isSpelled) sizes.set(unit, (sizes.get(unit) ?? new Set<number>()).add(value));
  }
  const isRest = (figure: Figure): boolean =>
    figure.unit === 'percent' &&
    percents.has(100 - figure.value) &&
    /\b(?:other|remaining) $/i.test(textBefore(answer, figure, 12));
  const isRounded = (figure: Figure): boolean =>
    given.every(({ currency }) => sameCurrency(currency, figure.currency)) &&
    roundsFrom(answer, figure, sizes.get(figure.unit) ?? []);
  return [
    ...figuresIn(answer).filter(
      (figure) =>
        !(isSupported(figure) || isFairShare(figure) || countsList(figure) || isRest(figure) || isRounded(figure)),
    ),
    ...proportions,
    ...periodsIn(answer).filter(
      (period) =>
        !periods.has(period.value) && sizes.has('minutes') && !roundsFrom(answer, period, sizes.get('minutes') ?? []),
    ),
    ...unsupportedMagnitudes(answer, known),
  ].filter((span) => !isDisowned(span));
}

export function unsupportedIdentifiers(answer: Passage, known: Passage): Span[] {
  const plain = (text: string): string => text.toLowerCase().replace(/^https?:|[^a-z\d]/g, '');
  const spellings = [...identifiersIn(known), ...findAll(known, /[\w-]{1,60}/g), ...findAll(known, /\d{3,40}/g)];
  const given = new Set(spellings.map(({ text }) => plain(text)));
  return identifiersIn(answer).filter(
    ({ text }) => !given.has(plain(text.replace(/^(?:pre|post|mid|under|over)-(?=\d)/i, ''))),
  );
}
