// The grammar of days and periods, read from a transcript.
import {
  type CalendarUnit,
  type Days,
  dayOf,
  easterOf,
  existingDay,
  MONTHS,
  nthWeekday,
  oneDay,
  partsOf,
  shifted,
  UNITS,
  unitAround,
  WEEKDAYS,
  workingDaysFrom,
} from './calendar.ts';
import {
  type Dating,
  type DaysIn,
  derived,
  fromToday,
  ifInside,
  inside,
  joined,
  onOrAfter,
  onOrBefore,
  recurring,
  UNREADABLE,
  weekly,
  yearly,
} from './datings.ts';
import { rule, type Transcript } from './transcript.ts';

/** A weak date is one only in the right company: "May", "the 3rd" or "2025" may be something else. */
type DateMatch = { date: Dating; end: number; isWeak?: boolean };
type Groups = Record<string, string>;

const MONTH = `(?<month>${MONTHS.join('|')})`;
const WEEKDAY = `(?<weekday>${WEEKDAYS.join('|')})`;
const TH = '(?:st|nd|rd|th)';
/** A number that goes on as a time or a measure is no day of the month. */
export const ALONE = String.raw`(?![:.]\d| ?[ap]\.? ?m\b| o'?clock| (?:second|minute|hour|day|night|week|month|year)\b)`;
const DATE = String.raw`(?<date>[0-3]?\d)`;
const YEAR = String.raw`(?<year>(?:1[5-9]|2[01])\d\d)`;
const UNIT = '(?<unit>day|night|week|fortnight|month|quarter|year|decade)';
const LENGTH = String.raw`(?:(?<count>\d+(?:\.\d+)?) (?:of )?|an? )(?<working>(?:business|working|work) )?${UNIT}s?`;
const WHICH = '(?<which>this coming|this past|this|current|next|following|coming|upcoming|last|previous|prior|past)';
const NTH = String.raw`(?<nth>\d\d?(?=${TH})|last|final)${TH}?`;
const OF = ' (?:of|in) ';

const SHORT_PERIOD = 2;

const aheadOf = (which = ''): number => (/last|pre|prior|past/.test(which) ? -1 : /next|ing$/.test(which) ? 1 : 0);
const signOf = (way = ''): number => (/before|prior|ago|back|earlier/.test(way) ? -1 : 1);
const nthOf = ({ nth }: Groups): number => Number(nth) || -1;

function unitOf({ unit }: Groups): CalendarUnit {
  return unit === 'night' ? 'day' : unit === 'fortnight' ? 'week' : (unit as CalendarUnit);
}

function moved(day: number, groups: Groups, sign: number): number {
  const count = Number(groups.count ?? 1) * (groups.unit === 'fortnight' ? 2 : 1) * sign;
  return groups.working && groups.unit === 'day' ? workingDaysFrom(day, count) : shifted(day, count, unitOf(groups));
}

const calendarUnit = (unit: CalendarUnit, ahead: number): Dating =>
  fromToday(UNITS[unit], (today) => unitAround(today, unit, ahead));
export const daysAway = (count: number): Dating => calendarUnit('day', count);
const oneDayFrom = (pick: (today: number) => number): Dating => fromToday(1, (today) => oneDay(pick(today)));
const partOfYear = (unit: CalendarUnit, index: number): Dating =>
  yearly(UNITS[unit], (year) => unitAround(dayOf(year, 0, 1), unit, index));
const monthOf = ({ month }: Groups): Dating => partOfYear('month', MONTHS.indexOf(month));
const weekdayIn = ({ weekday }: Groups): Dating => weekly(WEEKDAYS.indexOf(weekday));
const WEEKEND = recurring(SHORT_PERIOD, 'week', ({ last }) => ({ first: last - 1, last }));
const workingWeek = (ahead: number): Dating =>
  derived(calendarUnit('week', ahead), UNITS.week, ({ first }) => ({ first, last: first + 4 }));

export function dayOfMonth(date: number): Dating {
  return recurring(1, 'month', ({ first }) => existingDay(partsOf(first)[0], partsOf(first)[1], date));
}

/** A year of two digits is at most twenty years ahead. */
export function yearOf(digits: string, unit: CalendarUnit = 'year'): Dating {
  return fromToday(UNITS[unit], (today) => {
    const latest = partsOf(today)[0] + (unit === 'year' ? 20 : 0);
    const year = digits.length > 2 ? Number(digits) : latest - ((latest - Number(digits)) % 100);
    return unitAround(dayOf(year, 0, 1), unit);
  });
}

const lengthAway = (groups: Groups): Dating => oneDayFrom((today) => moved(today, groups, signOf(groups.way)));
const numberedMonth = ({ index, year }: Groups): Dating => inside(partOfYear('month', Number(index) - 1), yearOf(year));
const monthDay = (groups: Groups): Dating => inside(dayOfMonth(Number(groups.date)), monthOf(groups));

/** "The last 7 days" and "the next 3 months" reach from today. Quarters are always whole. */
function rolling(groups: Groups): Dating {
  const sign = aheadOf(groups.which);
  return fromToday(SHORT_PERIOD, (today) => {
    const ends =
      groups.unit === 'quarter'
        ? [1, Number(groups.count ?? 1)].flatMap((n) => Object.values(unitAround(today, 'quarter', n * sign)))
        : [today, moved(today, groups, sign)];
    return { first: Math.min(...ends), last: Math.max(...ends) };
  });
}

function toDate({ unit, initial }: Groups): Dating {
  const own = unitOf({ unit: unit ?? { y: 'year', m: 'month', q: 'quarter' }[initial] });
  return fromToday(SHORT_PERIOD, (today) => ({ first: unitAround(today, own).first, last: today }));
}

const onDate = (month: number, date: number) => (year: number) => dayOf(year, month - 1, date);
const onWeekday = (month: number, weekday: number, nth: number) => (year: number) =>
  nthWeekday(unitAround(dayOf(year, month - 1, 1), 'month'), weekday, nth);

/** Only those that fall on the same day wherever they go by this name, or that have one usual meaning. */
const HOLIDAYS: Record<string, (year: number) => number> = {
  "new year'?s? eve": onDate(12, 31),
  "new year(?:'?s)?(?: day)?": onDate(1, 1),
  "valentine'?s(?: day)?": onDate(2, 14),
  "(?:st\\.? |saint )patrick'?s day": onDate(3, 17),
  'good friday': (year) => easterOf(year) - 2,
  'easter monday': (year) => easterOf(year) + 1,
  'easter(?: sunday| day)?': easterOf,
  'memorial day': onWeekday(5, 0, -1),
  'labor day': onWeekday(9, 0, 1),
  halloween: onDate(10, 31),
  'thanksgiving(?: day)?': onWeekday(11, 3, 4),
  'black friday': (year) => onWeekday(11, 3, 4)(year) + 1,
  '(?:christmas|xmas) eve': onDate(12, 24),
  '(?:christmas|xmas)(?: day)?': onDate(12, 25),
  'boxing day': onDate(12, 26),
};

/** ISO's rule: a week belongs to the month or year that holds its Thursday. */
const nthWeek = (days: Days, nth: number): Days | undefined =>
  ifInside(oneDay(nthWeekday(days, 3, nth)), days) && unitAround(nthWeekday(days, 3, nth), 'week');

const WEAK = true;
const SIMPLE_DATES: [string, (groups: Groups) => Dating, boolean?][] = [
  ['today|(?:the )?(?:end of(?: the)? day|current date)|eod', () => daysAway(0)],
  ['tomorrow', () => daysAway(1)],
  ['yesterday', () => daysAway(-1)],
  [WEEKDAY, weekdayIn],
  [`${WEEKDAY} week`, (groups) => derived(weekdayIn(groups), 1, ({ first }) => oneDay(first + 7))],
  [
    String.raw`${WEEKDAY} (?<date>1[3-9]|[23]\d)(?= ?(?:$|[,.?!](?!\d)|at ))`,
    (groups) => joined(weekdayIn(groups), dayOfMonth(Number(groups.date))) as Dating,
  ],
  ['(?<unit>month|quarter|year)[ -]end', (groups) => oneDayFrom((today) => unitAround(today, unitOf(groups)).last)],
  ['(?:the )?weekend', () => WEEKEND],
  [String.raw`${MONTH}(?:\.? ?|-| the )${DATE}(?:${TH}|${ALONE})`, monthDay],
  [`(?:the )?${DATE}${TH}?(?: day)?(?: of |-|\\.? ?)${MONTH}`, monthDay],
  [`(?:the )?${DATE}${TH}`, ({ date }) => dayOfMonth(Number(date)), WEAK],
  [MONTH, monthOf, WEAK],
  [`${MONTH}[-/.]?${YEAR}`, (groups) => inside(monthOf(groups), yearOf(groups.year))],
  [`(?<index>0?[1-9]|1[0-2])[-/]${YEAR}`, numberedMonth],
  [`${YEAR}[-/](?<index>0[1-9]|1[0-2])`, numberedMonth],
  [`${YEAR}${ALONE}`, ({ year }) => yearOf(year), WEAK],
  [`(?:the )?(?:calendar )?year (?:of )?${YEAR}`, ({ year }) => yearOf(year)],
  [String.raw`(?:the )?'?(?<year>(?:1[5-9]|20)?\d0)'?s`, ({ year }) => yearOf(year, 'decade'), WEAK],
  [`q(?<a>[1-4])|(?:the )?(?<b>[1-4])${TH} quarter`, ({ a, b }) => partOfYear('quarter', Number(a ?? b) - 1)],
  ['h(?<index>[12])', ({ index }) => partOfYear('half', Number(index) - 1), WEAK],
  [
    String.raw`(?:the )?week (?:number )?(?<nth>[0-5]?\d)${ALONE}`,
    (groups) => yearly(UNITS.week, (year) => nthWeek(unitAround(dayOf(year, 0, 1), 'year'), nthOf(groups))),
    WEAK,
  ],
  [
    `(?:the )?${WHICH} (?:calendar )?(?<unit>day|week|month|quarter|year|decade)`,
    (groups) => calendarUnit(unitOf(groups), aheadOf(groups.which)),
  ],
  [`(?:the )?${WHICH} work(?:ing)? ?week`, ({ which }) => workingWeek(aheadOf(which))],
  [
    `(?:the )?${WHICH} (?:business|working|work) day`,
    ({ which }) => oneDayFrom((today) => workingDaysFrom(today, aheadOf(which))),
  ],
  [
    `(?:the )?${UNIT} (?<way>after next|before last)`,
    (groups) => calendarUnit(unitOf(groups), aheadOf(groups.way) * 2),
  ],
  [`(?:the )?(?<which>next|following|coming|upcoming|last|previous|prior|past) ${LENGTH}`, rolling],
  [`(?:the |this )?(?<which>past) ${UNIT}`, rolling],
  [`(?<=(?:in|over|during|for) )the (?<which>next|coming|last) ${UNIT}`, rolling],
  [`(?:(?:this|the) )?${UNIT}[ -]to[ -]date|(?<initial>[ymq])td`, toDate],
  [`within ${LENGTH}`, (groups) => rolling({ ...groups, which: 'next' })],
  [`(?:in|after) ${LENGTH}(?:'?s?'? time| from (?:now|today))?`, lengthAway],
  [`${LENGTH} (?<way>from now|later|hence|ago|back|earlier)`, lengthAway],
  [
    String.raw`(?<count>\d) ${WEEKDAY}s (?<way>from now|ago)`,
    ({ count, weekday, way }) => {
      const [sign, index] = [signOf(way), WEEKDAYS.indexOf(weekday)];
      return oneDayFrom((today) => nthWeekday(oneDay(today + sign), index, sign) + 7 * sign * (Number(count) - 1));
    },
  ],
  ...Object.entries(HOLIDAYS).map(([name, dayIn]): [string, () => Dating] => [
    name,
    () => yearly(1, (year) => oneDay(dayIn(year))),
  ]),
];

/** "Next Friday" is next week's, and "last Friday" the latest. "This March" is this year's. */
function chosen({ which }: Groups, date: Dating): Dating | undefined {
  const { cycle, grain } = date;
  const ahead = aheadOf(which);
  if (!cycle) return undefined;
  if (ahead === 0 && cycle === 'week') return date;
  if (ahead === 0 || (cycle === 'week' && /next|following/.test(which)))
    return inside(date, calendarUnit(cycle, ahead));
  return fromToday(grain, (today) => {
    const lean = { today, near: today, isPast: ahead < 0 };
    const days = date.resolve(lean);
    const isOn = days && days.first <= today && days.last >= today;
    return isOn ? date.resolve({ ...lean, near: ahead < 0 ? days.first - 1 : days.last + 1 }) : days;
  });
}

/** Some days of a period that is longer than they are. */
const ofPeriod = (whole: Dating, grain: number, pick: DaysIn): Dating | undefined =>
  whole.grain > grain ? derived(whole, grain, pick) : undefined;
/** Some days that follow from one day. */
const ofDay = (day: Dating, grain: number, pick: DaysIn): Dating | undefined =>
  day.grain > 1 ? undefined : derived(day, grain, pick);
const lengthFrom = (groups: Groups, day: Dating): Dating | undefined =>
  ofDay(day, 1, ({ first }) => oneDay(moved(first, groups, signOf(groups.way))));

function nthWeekdayOf(groups: Groups, whole: Dating): Dating | undefined {
  if (whole.grain < UNITS.month) return undefined;
  const weekday = WEEKDAYS.indexOf(groups.weekday);
  return derived(whole, 1, (days) => ifInside(oneDay(nthWeekday(days, weekday, nthOf(groups))), days));
}

/** Words that make a date out of the date that follows them. */
const PREFIXES: [string, (groups: Groups, date: Dating) => Dating | undefined][] = [
  [`(?:the )?${WHICH} `, chosen],
  [
    `(?:the )?(?:month|year) of |(?:the )?(?:whole|entire|all)(?: of)? `,
    (_, date) => (date.grain > 1 ? date : undefined),
  ],
  [`(?:the )?(?:start|beginning)(?: of)? `, (_, date) => ofPeriod(date, 1, ({ first }) => oneDay(first))],
  [`(?:the )?end(?: of)? `, (_, date) => derived(date, 1, ({ last }) => oneDay(last))],
  [
    `(?:the )?(?:rest|remainder) of `,
    (_, date) => ofPeriod(date, SHORT_PERIOD, ({ last }, { today }) => ({ first: today, last })),
  ],
  [
    `(?:the )?${DATE}(?:${TH}(?: day)?(?: of| in)?| of| in)? `,
    ({ date }, whole) => (whole.grain === UNITS.month ? inside(dayOfMonth(Number(date)), whole) : undefined),
  ],
  [`(?:the )?${NTH} ${WEEKDAY}${OF}`, nthWeekdayOf],
  [
    `(?:the )?${NTH} (?:business|working) day${OF}`,
    (groups, date) =>
      ofPeriod(date, 1, (days) =>
        ifInside(oneDay(workingDaysFrom(nthOf(groups) < 0 ? days.last + 1 : days.first - 1, nthOf(groups))), days),
      ),
  ],
  [
    `(?:the )?${NTH} weekend${OF}`,
    (groups, date) =>
      ofPeriod(date, SHORT_PERIOD, (days) => {
        const first = nthWeekday(days, 5, nthOf(groups));
        return ifInside({ first, last: first + 1 }, days);
      }),
  ],
  [
    `(?:the )?${NTH} (?<unit>day|week|month|quarter|half)${OF}`,
    (groups, date) => {
      const [unit, nth] = [unitOf(groups), nthOf(groups)];
      return ofPeriod(date, UNITS[unit], (days) =>
        unit === 'week'
          ? nthWeek(days, nth)
          : ifInside(nth < 0 ? unitAround(days.last, unit) : unitAround(days.first, unit, nth - 1), days),
      );
    },
  ],
  [
    `(?:the )?(?<nth>1(?=${TH})|last|final)${TH}? ${LENGTH}${OF}`,
    (groups, date) =>
      ofPeriod(date, SHORT_PERIOD, ({ first, last }) =>
        nthOf(groups) < 0 ? { first: moved(last + 1, groups, -1), last } : { first, last: moved(first, groups, 1) - 1 },
      ),
  ],
  [
    '(?:the )?week (?:of|commencing|beginning|starting|ending)(?: on)? |w/c ',
    (_, date) => ofDay(date, UNITS.week, ({ first }) => unitAround(first, 'week')),
  ],
  [
    '(?:the )?weekend of ',
    (_, date) => ofDay(date, SHORT_PERIOD, ({ first }, lean) => onOrAfter(WEEKEND, first, lean)),
  ],
  [
    `(?:the )?${WEEKDAY} (?<way>after|before) `,
    (groups, date) =>
      derived(date, 1, ({ first, last }, lean) =>
        groups.way === 'after'
          ? onOrAfter(weekdayIn(groups), last + 1, lean)
          : onOrBefore(weekdayIn(groups), first - 1, lean),
      ),
  ],
  [
    `(?:the )?${UNIT} (?<way>after|before) `,
    (groups, date) => {
      const [unit, sign] = [unitOf(groups), signOf(groups.way)];
      return derived(date, UNITS[unit], ({ first, last }) => unitAround(sign > 0 ? last : first, unit, sign));
    },
  ],
  // "For 3 days from Friday" is a stay, and "$39 a month from Friday" a rate.
  [
    `(?<!(?:for|more|less|#|\\d|\\bx) )(?:in )?${LENGTH} (?<way>from|after|before|prior to|ago) `,
    (groups, date) => (groups.unit === 'night' ? undefined : lengthFrom(groups, date)),
  ],
  // "A week on Friday", but "3 weeks on Friday" may be the length of a stay.
  [
    '(?<!for )(?:in )?(?<count>[12]) (?<unit>week|fortnight) (?:on )?',
    (groups, date) => (date.cycle === 'year' || date.cycle === 'month' ? undefined : lengthFrom(groups, date)),
  ],
  // "Early March" and "mid 2025" have no fixed ends.
  [
    '(?:the )?(?:early|earlier|mid|middle|late|later)(?: in| of)?[ -]',
    (_, date) => (date.grain > 1 ? UNREADABLE : undefined),
  ],
  [
    `(?<way>earlier|later|so far) (?=this)`,
    ({ way }, date) =>
      ofPeriod(date, SHORT_PERIOD, ({ first, last }, { today }) =>
        way === 'later' ? { first: today, last } : { first, last: today },
      ),
  ],
];

const SIMPLE_RULES = SIMPLE_DATES.map(([source, read, isWeak]) => ({ pattern: rule(source), read, isWeak }));
const PREFIX_RULES = PREFIXES.map(([source, read]) => ({ pattern: new RegExp(source, 'y'), read }));
/** The "month" of "the end of the month". */
const CURRENT = rule('(?<= of |(?:end|start) )(?:the )?(?<unit>week|month|quarter|year)(?! of)');
const SIDE_BY_SIDE = /(?:'s| of| in| on|\.? ?,| ?-(?= ?(?:q\d|h\d|\d{4}|\w+day))|\.)? ?/y;
const SHORT_YEAR = rule(String.raw`(?:,? ?'| of |(?<=\d ${MONTH}) (?=[2-9]\d(?:$|[,.?!])))(?<year>\d\d)${ALONE}`);
const MAX_NESTING = 4;

/** The longest date or period that starts at a place. */
export function dateAt(transcript: Transcript, at: number, nesting = 0): DateMatch | undefined {
  if (nesting > MAX_NESTING) return undefined;
  let best: DateMatch | undefined;
  function offer(date: Dating | undefined, end: number, isWeak?: boolean): void {
    if (date && end >= (best?.end ?? 0)) best = { date, end, isWeak };
  }
  const current = nesting > 0 && transcript.match(CURRENT, at);
  if (current) offer(calendarUnit(unitOf(current.groups as Groups), 0), at + current[0].length);
  for (const { pattern, read, isWeak } of SIMPLE_RULES) {
    const match = transcript.match(pattern, at);
    if (match) offer(read(match.groups ?? {}), at + match[0].length, isWeak);
  }
  for (const { pattern, read } of PREFIX_RULES) {
    const match = transcript.match(pattern, at);
    const inner = match && dateAt(transcript, at + match[0].length, nesting + 1);
    if (inner) offer(read(match.groups ?? {}, inner.date), inner.end);
  }
  return best && withNeighbour(transcript, best, nesting);
}

/** "Tuesday of next week", "Q3 2025", "tomorrow, 12 March". */
function withNeighbour(transcript: Transcript, match: DateMatch, nesting: number): DateMatch {
  const { date, end } = match;
  const year = date.cycle === 'year' && transcript.match(SHORT_YEAR, end);
  if (year) return { date: inside(date, yearOf((year.groups as Groups).year)), end: end + year[0].length };
  const gap = transcript.match(SIDE_BY_SIDE, end)?.[0];
  const next = gap ? dateAt(transcript, end + gap.length, nesting + 1) : undefined;
  // A number such as 1500 is a year only to what comes once a year.
  const isStray = next?.isWeak && next.date.grain >= UNITS.year && date.cycle !== 'year';
  const both = next && !isStray && joined(date, next.date);
  return both ? { date: both, end: next.end } : match;
}
