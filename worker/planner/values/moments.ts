import * as chrono from 'chrono-node';
import { Memo } from '../../../core/memo.ts';
import { overlaps, type Span } from '../../../core/text/spans.ts';
import type { Clock } from '../types.ts';
import type { Utterance } from '../utterance.ts';
import type { NumberMention } from './numbers.ts';

/** A date or a time that the words state. */
export interface Moment extends Span {
  /** The wall-clock reading in the person's time zone, held in the UTC fields. */
  wall: Date;
  hasDate: boolean;
  hasTime: boolean;
  /** "At seven" may be morning or evening. `wall` holds the morning. */
  lacksMeridiem: boolean;
  /** Only the date of words that also give a time. */
  isPart?: boolean;
  /** In minutes east of UTC, when the words give a zone. */
  offset?: number;
}

/** Making an Intl formatter takes longer than all the rules together. */
const clocks = new Memo<Intl.DateTimeFormat>(8);
const parsers = new Memo<chrono.Chrono>(8);

export function wallClock(instant: Date, timeZone: string): Date {
  const style = { timeZone, dateStyle: 'short', timeStyle: 'medium' } as const;
  const reading = clocks.obtain(timeZone, () => new Intl.DateTimeFormat('sv-SE', style)).format(instant);
  return new Date(`${reading.replace(' ', 'T')}Z`);
}

const DAY_PART = '(?<part>morning|afternoon|evening|night|tonight)';
const CLOCK = String.raw`(?<![\d:/.-])(?<hour>1[0-2]|0?[1-9])(?::(?<minute>[0-5]\d))?(?: *o['" ]?clock)?`;

type Groups = Record<string, string | undefined>;

function withMeridiem({ hour, minute = '00', part = '' }: Groups): string {
  const isSmallHours = /night/i.test(part) && (Number(hour) < 5 || hour === '12');
  return `${hour}:${minute}${/morning/i.test(part) || isSmallHours ? 'am' : 'pm'}`;
}

/** Ways to tell the time that chrono does not read, as ones that it does. Number words are digits by now. */
const IDIOMS: [RegExp, (groups: Groups) => string][] = [
  [/\bhalf +past +(?<hour>\d\d?)/gi, ({ hour }) => `${hour}:30`],
  [
    /\b(?:a +)?(?<minutes>quarter|[12]?[05](?= +(?:min|past)))(?: +minutes)? +(?<way>past|after|to|before) +(?<hour>\d\d?)\b/gi,
    ({ minutes, way = '', hour }) => {
      const total = Number(hour) * 60 + (Number(minutes) || 15) * (/past|after/i.test(way) ? 1 : -1);
      return `${Math.floor(total / 60) || 12}:${String(total % 60).padStart(2, '0')}`;
    },
  ],
  [
    /(?<![\d:/.-])(?<hour>1[0-2]|[1-9])(?: +|\.)(?<minute>[0-5]\d)(?= *(?:[ap]\.?m\b|in the|tonight))/gi,
    ({ hour, minute }) => `${hour}:${minute}`,
  ],
  [/(?<=\bat +)(?<hour>1[0-2]|[1-9]) {2,}(?<minute>[1-5]\d)\b/gi, ({ hour, minute }) => `${hour}:${minute}`],
  [new RegExp(`${CLOCK} +(?:in the +|at +|this +)?${DAY_PART}\\b`, 'gi'), withMeridiem],
  [
    new RegExp(`\\b(?:this +)?${DAY_PART} +(?:at +)?${CLOCK}(?![\\d:]| *[ap]\\.?m\\b| +\\p{L}+s\\b)`, 'giu'),
    withMeridiem,
  ],
  [/(?<hour>\d\d?) *o['" ]?clock(?! *[ap]\.?m)/gi, ({ hour }) => `at ${hour}`],
  [/\b(?:the +)?day after tomorrow\b/gi, () => 'in 2 days'],
  [/\b(?:the +)?day before yesterday\b/gi, () => '2 days ago'],
];

/** "A second" and "one third" are amounts. */
const DAY_OF_MONTH =
  /(?<!\b(?:an?|per|1) +)\b(?<day>[12]?\d|3[01])(?:st|nd|rd|th)\b(?: +(?:of +)?(?:the +)?(?<month>this|next|last) month|(?= *(?:$|[,.?!;]|(?:at|in|for|to|and|from|please|with|until|so|if)\b)))/gi;

/** They say when, but fix no day or hour. So they serve only a parameter that takes the person's own words. */
const OCCASIONS =
  /\b(?:(?:this|next|last) +(?:spring|summer|autumn|fall|winter|quarter)|(?<=\b(?:for|at|on|in|during|around) +(?:the +)?)(?:spring|summer|autumn|winter|breakfast|brunch|lunch|dinner|supper|sunrise|sunset|dawn|dusk|christmas|easter|halloween|thanksgiving|new year's)(?: +(?:eve|day|time))?)\b/gi;

/** Every date and time in the words, resolved against the person's clock. */
export function findMoments(utterance: Utterance, numbers: NumberMention[], clock: Clock, isPast = false): Moment[] {
  const today = wallClock(clock.now, clock.timeZone);
  const forwardDate = !isPast;
  const rewritten: Span[] = [];
  let text = utterance.text;

  // A rewrite is padded to the length of what it replaces, so that offsets hold.
  function rewrite(span: Span, replacement: string): void {
    if (replacement.length > span.end - span.start) return;
    text = text.slice(0, span.start) + replacement.padEnd(span.end - span.start) + text.slice(span.end);
    rewritten.push(span);
  }
  for (const mention of numbers) {
    const isWorded = /^\p{L}/u.test(text[mention.start]) && Number.isInteger(mention.value);
    if (isWorded) rewrite(mention, `${mention.value}${mention.isOrdinal ? 'th' : ''}`);
  }
  for (const [pattern, say] of IDIOMS) {
    for (const match of [...text.matchAll(pattern)]) {
      rewrite({ start: match.index, end: match.index + match[0].length }, say(match.groups ?? {}));
    }
  }

  const found = parse(text, today, forwardDate, clock.locale).filter((moment) => isMeant(moment, text));
  for (const day of daysOfMonth(text, today, forwardDate)) {
    const rival = found.findIndex((moment) => overlaps(moment, day));
    if (rival < 0) found.push(day);
    else if (/^(?:this|next|last) month$/i.test(utterance.copy(found[rival]))) found[rival] = day;
  }
  for (const { 0: words, index: start } of text.matchAll(OCCASIONS)) {
    const span = { start, end: start + words.length };
    if (found.some((moment) => overlaps(moment, span))) continue;
    found.push({ ...span, wall: today, hasDate: false, hasTime: false, lacksMeridiem: false });
  }
  const moments = joinDatesAndTimes(
    found.sort((a, b) => a.start - b.start),
    text,
  );
  return [...moments, ...found.flatMap((moment) => partsOf(moment, text))].map((moment) => {
    const touched = rewritten.filter((span) => overlaps(span, moment));
    const end = Math.max(moment.end, ...touched.map((span) => span.end));
    return { ...moment, end: utterance.within({ start: moment.start, end }).at(-1)?.end ?? end };
  });
}

/** False for what only looks like a date: a length of time, "Sun City", and the "today" of "today, 3 May". */
function isMeant({ start, end }: Span, text: string): boolean {
  const [before, words, after] = [
    text.slice(Math.max(0, start - 8), start),
    text.slice(start, end),
    text.slice(end, end + 16),
  ];
  if (/^(?:[\d.]+|an?|half an?)? *(?:sec|second|min|minute|h|hr|hour|day|week|month|year)s? *$/i.test(words))
    return false;
  if (/^(?:sun|sat|wed|mon)$/i.test(words))
    return /\b(?:on|for|by|until|from|to) $/i.test(before) && !/^ \p{Lu}/u.test(after);
  return !(/^today$/i.test(words) && /^, (?:\p{L}{3,9} \d|\d\d?\w* (?:of )?\p{Lu})/u.test(after));
}

function parserFor(locale: string): chrono.Chrono {
  const { language } = new Intl.Locale(locale);
  const local = (chrono as unknown as Record<string, { casual?: chrono.Chrono } | undefined>)[language]?.casual;
  if (local && language !== 'en') return local;
  const [first] = new Intl.DateTimeFormat(locale).formatToParts(0);
  return first.type === 'day' ? chrono.en.GB : chrono.en.casual;
}

function parse(padded: string, today: Date, forwardDate: boolean, locale: string): Moment[] {
  const offsets = [...padded.matchAll(/ +|[^ ]/g)].map((match) => match.index);
  const text = padded.replace(/ +/g, ' ');
  const results = parsers
    .obtain(locale, () => parserFor(locale))
    .parse(text, { instant: today, timezone: 0 }, { forwardDate });
  return results.flatMap((result) => {
    const start = result.index + (/^(?:on|at|from|for) /i.exec(result.text)?.[0].length ?? 0);
    const end = result.index + result.text.trimEnd().length;
    const joint = result.end ? / (?:to|until|till|through|and|-) |[-–]/i.exec(text.slice(start, end)) : null;
    const spans = joint
      ? [
          [start, start + joint.index],
          [start + joint.index + joint[0].length, end],
        ]
      : [[start, end]];
    return spans.map(([from, to], i) => {
      const parts = i === 0 ? result.start : (result.end as chrono.ParsedComponents);
      const [year, month, day, hour, minute] = (['year', 'month', 'day', 'hour', 'minute'] as const).map(
        (part) => parts.get(part) ?? 0,
      );
      // For "today at 10", chrono would take the seconds from the clock.
      const second = parts.isCertain('second') ? (parts.get('second') ?? 0) : 0;
      const words = text.slice(from, to);
      const isRelative = /\b(?:in|ago|from now|later|now)\b/i.test(words) && parts.isCertain('timezoneOffset');
      const hasTime = parts.isCertain('hour') || /noon\b|midday|midnight/i.test(words.replace(/afternoon/i, ''));
      const isBareHour =
        hasTime && !isRelative && !parts.isCertain('meridiem') && /(?:^|at )(?:[1-9]|1[01])\b(?![:.]\d)/i.test(words);
      return {
        start: offsets[from],
        end: offsets[to - 1] + 1,
        wall: new Date(Date.UTC(year, month - 1, day, hour, minute, second)),
        hasDate: parts.isCertain('day') || parts.isCertain('weekday'),
        hasTime,
        lacksMeridiem: isBareHour && hour < 12 && !/morning/i.test(text),
        offset:
          parts.isCertain('timezoneOffset') && !isRelative && /\d.*(?:Z|[A-Z]{3}|[+-]\d\d:?\d\d)$/.test(words)
            ? (parts.get('timezoneOffset') ?? 0)
            : undefined,
      };
    });
  });
}

/** "The 13th", and "the 2nd of next month". */
function daysOfMonth(text: string, today: Date, forwardDate: boolean): Moment[] {
  return [...text.matchAll(DAY_OF_MONTH)].flatMap((match) => {
    const day = Number(match.groups?.day);
    const ahead = Math.sign(today.getUTCDate() - day);
    const nearest = forwardDate ? Math.max(ahead, 0) : Math.min(ahead, 0);
    const shift = { this: 0, next: 1, last: -1 }[match.groups?.month?.toLowerCase() ?? ''] ?? nearest;
    const wall = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + shift, day));
    const span = { start: match.index, end: match.index + match[0].length };
    return wall.getUTCDate() === day ? [{ ...span, wall, hasDate: true, hasTime: false, lacksMeridiem: false }] : [];
  });
}

/** A lone time belongs to the lone date, wherever that was said. */
function joinDatesAndTimes(moments: Moment[], text: string): Moment[] {
  const dates = moments.filter((moment) => moment.hasDate);
  const [date] = dates;
  if (dates.length !== 1 || date.hasTime) return moments;
  return moments.flatMap((moment) => {
    if (moment.hasDate || !moment.hasTime) return [moment];
    const wall = new Date(date.wall);
    wall.setUTCHours(moment.wall.getUTCHours(), moment.wall.getUTCMinutes(), moment.wall.getUTCSeconds());
    const isAdjacent = date.end < moment.start && /^[ ,]*(?:at )?$/i.test(text.slice(date.end, moment.start));
    return isAdjacent
      ? [
          { ...moment, wall },
          { ...moment, wall, start: date.start, hasDate: true },
        ]
      : [{ ...moment, wall }];
  });
}

const TIME_OF_DAY = String.raw`(?:\d\d?(?::\d\d){1,2}(?: *[ap]\.?m\.?)?|\d\d? *[ap]\.?m\.?|(?<=at +)\d\d?|noon|midday|midnight)`;
const DATE_THEN_TIME = new RegExp(`^(?<date>.+?)[ ,]+(?:at +|from +)?(?<time>${TIME_OF_DAY}) *$`, 'di');
const TIME_THEN_DATE = new RegExp(`^(?<time>${TIME_OF_DAY})[ ,]+(?:on +)?(?<date>.+)$`, 'di');

/** The date and the time of "Friday at 9", for tools that take each in a parameter of its own. */
function partsOf(moment: Moment, text: string): Moment[] {
  const words = text.slice(moment.start, moment.end);
  const parts = (DATE_THEN_TIME.exec(words) ?? TIME_THEN_DATE.exec(words))?.indices?.groups;
  if (!moment.hasDate || !moment.hasTime || !parts) return [];
  const at = ([start, end]: number[] = []): Span => ({ start: moment.start + start, end: moment.start + end });
  return [
    { ...moment, ...at(parts.date), hasTime: false, lacksMeridiem: false, isPart: true },
    { ...moment, ...at(parts.time), hasDate: false },
  ];
}
