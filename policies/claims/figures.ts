import { amountsIn } from '../../core/text/amounts.ts';
import { MONTH } from '../../core/text/grammar.ts';
import { DIGITS, parseNumber, SCALE, SPELLED } from '../../core/text/numbers.ts';
import {
  coverage,
  findAll,
  type Match,
  memoize,
  type Passage,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { MONTHS } from '../../core/text/time/calendar.ts';
import { unitAt } from '../../core/text/units.ts';
import { citationsIn } from './citations.ts';

/** `unit` is what must agree besides the value, so that "12 adults" does not support "12%". */
export type Figure = Span & { value: number; unit?: string; currency?: string; noun: string; isSpelled: boolean };

export const NUMBER = regex('gi')`(?<!\d|\d[.,])(?:${DIGITS}${SCALE}?|${SPELLED})`;
const IDENTIFIER = regex(
  'g',
)`(?<=\b(?:[Ss]eat|[Gg]ate|[Rr]oom)(?: is|,|:)? )\d{1,3}[A-Z]\b|#[A-Za-z]{0,6}-?\d[\w-]{0,40}|\b[\w.+-]{1,40}@[\w-]{1,40}(?:\.\w{1,20}){1,3}|
  \b(?!\d+-?[a-z]{1,12}(?:-[a-z]+)*\b)(?=[\w-]{0,40}[A-Za-z])(?=[\w-]{0,40}\d[\w-]{0,40}\d[\w-]{0,40}\d|[A-Z]{4,20}\d)\w[\w-]{3,40}|\bhttps?:\/\/[^\s)\]>"]{1,300}[\w/]`;
export const PERIOD = 'hour|day|week|month|year';
const RANGE_END = '(?:(?: ?- ?|-? (?:to|and|or) )[\\d.,]{1,8})?';
const PERCENT = regex('i')`^${RANGE_END} ?(?:%|per ?cent|percentage points?|pp\b)`;
const DURATION = regex(
  'i',
)`^${RANGE_END}[ -](?:(?:business|working|calendar|more|extra|additional|full)[ -])?(minute|min|hour|hr|day|week|month|year)s?\b`;
const FROM_DURATION = /\d (minute|hour|day|week|month)s to $/i;
const AGE_BEFORE = /\bage[ds]? (?:\w+ )?(?:\d+(?: ?- ?| to | and ))?$/i;
const AGE_AFTER = regex('i')`^${RANGE_END}[ -]years?[ -](?:old|of age|(?:or|and) (?:older|over|younger|under))`;
const SCALED_END = regex('i')`^(?: ?- ?| to )([\d.]{1,8})(${SCALE})`;
export const RATE =
  /^(?: (?!for\b|over\b|\w+ly\b)[a-z]+){0,2}?(?: (?:an?|per|each|every) | ?\/ ?)(night|day|week|month|year)\b/i;
const MULTIPLE = /^(?:(?:x\b|×)(?! ?(?:\/|a |per ))|[ -]?fold\b| times (?:as|that|those|more|less|\w+er)\b)/i;
const MONTH_AFTER = regex('i')`^(?:st|nd|rd|th)?(?:(?: ?- ?| to | and )\d\d?(?:st|nd|rd|th)?)?(?: of)? (${MONTH})\b`;
const MONTH_BEFORE = regex('i')`\b(${MONTH})\.? (?:the |\d\d? ?- ?)?$`;
const SHORT_MONTHS = MONTHS.map((month) => month.slice(0, 3));

/** The minutes in an "hour" or in "weeks". */
export const minutesIn = (period: string): number => (unitAt(period)?.unit.size ?? Number.NaN) / 60;

export function isMonth(unit = ''): boolean {
  return SHORT_MONTHS.includes(unit);
}

/** "2,050" is a count, since a year has no separator. */
export function isYear({ start, end, value, unit }: Span & Pick<Figure, 'value' | 'unit'>): boolean {
  return !unit && end - start === 4 && value >= 1900 && value <= 2100;
}

function unitOf(passage: Passage, number: Match, value: number): Pick<Figure, 'value' | 'unit'> {
  const [before, after] = [textBefore(passage, number, 16), textAfter(passage, number, 36)];
  // In "35% in 2010 to 21%" the year starts no range.
  if (/^(?:19|20)\d\d$/.test(number.text) && /\b(?:in|since) $/i.test(before)) return { value };
  if (PERCENT.test(after)) return { value, unit: 'percent' };
  if (MULTIPLE.test(after)) return { value: value * 100, unit: 'percent' };
  if (AGE_BEFORE.test(before) || AGE_AFTER.test(after)) return { value };
  // In "from 10 minutes to 5" the unit is said once.
  const period = (DURATION.exec(after) ?? (/^(?:$|[.,;])/.test(after) ? FROM_DURATION.exec(before) : null))?.[1];
  if (period) return { value: Math.round(value * minutesIn(period)), unit: 'minutes' };
  const month = value <= 31 ? (MONTH_AFTER.exec(after) ?? MONTH_BEFORE.exec(before))?.[1] : undefined;
  if (month && month !== 'may') return { value, unit: month.toLowerCase().slice(0, 3) };
  // In "from 120 to 96 million" the scale is said once.
  const [, last, scale] = SCALED_END.exec(after) ?? [];
  if (scale && value < 10 * Number(last)) return { value: parseNumber(`${number.text}${scale}`) };
  const isoMonth = /\d{4}-(\d\d)-$/.exec(before)?.[1];
  return { value, unit: isoMonth && SHORT_MONTHS[Number(isoMonth) - 1] };
}

const identifiersIn = memoize((passage): Match[] => {
  const isMoney = coverage(passage, amountsIn(passage));
  return findAll(passage, IDENTIFIER).filter((match) => !isMoney(match));
});

const CLOCK = regex('gi')`(?<![\d:.,])(?<hour>[0-2]?\d)
  (?::(?<minute>[0-5]\d)(?!\d)|(?:\.(?<dotted>[0-5]\d))?(?=(?:(?: ?- ?| to | and )\d\d?(?:[:.]\d\d)?)? ?[ap]\.?m\b))|
  \b(?:12 )?(?:noon|midday|midnight)\b`;
const LONG_PERIOD = regex(
  'gi',
)`\b(?<hours>\d\d?) ?(?:h|hrs?|hours?)(?:,| and)? ?(?<minutes>\d\d?) ?(?:m|mins?|minutes)\b|
  (?:\bhalf(?: an?)?|(?<whole>\b\d\d?|${SPELLED})[ -]and[ -]a[ -]half)[ -](?<period>${PERIOD})s?\b|
  \ban? (?<one>${PERIOD}) and a half\b|\b(?<fortnight>fortnight)\b|\b(?<quarter>quarter) of an hour\b`;

/** Times of day, in minutes on a twelve-hour dial since "14:10" is "2:10 PM", and periods that are not one number. */
function timesIn(passage: Passage): Figure[] {
  const clocks = findAll(passage, CLOCK).map(({ start, end, groups: { hour = 12, dotted = 0, minute = dotted } }) => {
    return { start, end, value: (Number(hour) % 12) * 60 + Number(minute), unit: 'clock', noun: '', isSpelled: false };
  });
  const periods = findAll(passage, LONG_PERIOD).map(({ start, end, groups }) => {
    const {
      quarter,
      hours = quarter && '0',
      minutes = '15',
      fortnight,
      one,
      whole = one ? '1' : '0',
      period = one ?? '',
    } = groups;
    const halves = fortnight ? minutesIn(fortnight) : (parseNumber(whole) + 0.5) * minutesIn(period);
    const value = hours ? Number(hours) * 60 + Number(minutes) : halves;
    return { start, end, value, unit: 'minutes', noun: '', isSpelled: !groups.hours };
  });
  return [...clocks, ...periods];
}

/** "18/11" in each order that makes a date. It may as well be a score, so its numbers are figures too. */
export function numericDatesIn(passage: Passage): Figure[] {
  return findAll(
    passage,
    /(?<![\d/.])(?<one>\d\d?)(?:\/|\.(?=\d\d?\.\d{4}))(?<other>\d\d?)(?:[/.]\d{2,4})?\b/g,
  ).flatMap(({ start, end, groups: { one, other } }) =>
    [
      [one, other],
      [other, one],
    ]
      .map(([day, month]) => ({
        start,
        end,
        value: Number(day),
        unit: SHORT_MONTHS[Number(month) - 1],
        noun: '',
        isSpelled: false,
      }))
      .filter(({ unit }) => unit),
  );
}

export const figuresIn = memoize((passage): Figure[] => {
  const amounts = amountsIn(passage);
  const times = timesIn(passage);
  const labels = citationsIn(passage).filter(({ form }) => form === 'label' || form === 'link');
  const isTaken = coverage(passage, [
    ...amounts,
    ...labels,
    ...times,
    ...identifiersIn(passage),
    ...findAll(
      passage,
      /\b24\/7\b|(?<=\b(?:per|every) )(?:100|1,?000)\b(?![,.]\d)|^\W{0,3}\d{1,2}[.)] |\(\d\)|\b(?:step|option|point|finding)s? \d(?:(?:, | and |-)\d){0,5}\b|(?<=\b(?:19|20)\d\d-)\d\d\b/gim,
    ),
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
    ...times,
    ...amounts.flatMap((amount) =>
      [amount.low ?? [], amount.value]
        .flat()
        .map((value) => ({ ...amount, value, unit: 'money', noun: '', isSpelled: false })),
    ),
  ];
});

const SHARE = regex(
  'gi',
)`(?<part>${DIGITS}|${SPELLED})(?:(?<=one) [a-z]+(?= in ))?[ -](?:out of|of|in)[ -](?:the |every )?(?<whole>${DIGITS}|${SPELLED})`;
const OF_GROUP =
  /(?<=\b(?:of|with|among) (?<whole>\d{1,3}) [a-z][\w -]{2,40}[,:] )(?<part>\d{1,3})(?= (?:said|\w+ed)\b)/gi;
/** "Seven in ten" is one figure. "18 of 60" claims both counts. */
const ODDS = /[ -](?:in|out[ -]of)[ -](?:every )?(?:[a-z]+|\d|10|20|100)$|^one\b.* in \d+$/i;

/** "18 of 60", "one in eight" and "of 60 adults, 18 said", as percentages. */
export const sharesIn = memoize((passage): (Span & { unit: 'percent'; value: number; isOdds: boolean })[] =>
  [...findAll(passage, SHARE), ...findAll(passage, OF_GROUP)].flatMap(({ start, end, text, groups }) => {
    const value = (100 * parseNumber(groups.part ?? '')) / parseNumber(groups.whole ?? '');
    return value <= 100 ? { start, end, unit: 'percent', value, isOdds: ODDS.test(text) } : [];
  }),
);

export function unsupportedIdentifiers(answer: Passage, known: Passage): Span[] {
  const plain = (text: string): string => text.toLowerCase().replace(/^https?:|[^a-z\d]/g, '');
  const spellings = [...identifiersIn(known), ...findAll(known, /[\w-]{1,60}/g), ...findAll(known, /\d{3,40}/g)];
  const given = new Set(spellings.map(({ text }) => plain(text)));
  return identifiersIn(answer).filter(
    ({ text }) => !given.has(plain(text.replace(/^(?:pre|post|mid|under|over)-(?=\d)/i, ''))),
  );
}
