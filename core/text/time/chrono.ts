// What chrono-node reads for us: dates in figures, time stamps, time zones, and languages other than English.
import * as chrono from 'chrono-node';
import { Memo } from '../../memo.ts';
import type { Span } from '../spans.ts';
import type { Clock } from './calendar.ts';
import { existingDay, wallClock } from './calendar.ts';
import { type Dating, fromToday, UNREADABLE, weekly, yearly } from './datings.ts';
import type { Timing } from './times.ts';

type Parsed = { date?: Dating; time?: Timing };

const dayFirstLocales = new Memo<boolean>(8);

const certain = (parts: chrono.ParsedComponents, part: chrono.Component): number | undefined =>
  parts.isCertain(part) ? (parts.get(part) ?? 0) : undefined;

function parsedOf(parts: chrono.ParsedComponents, hasZone: boolean): Parsed {
  const [year, month, day, weekday, hour, minute, second] = (
    ['year', 'month', 'day', 'weekday', 'hour', 'minute', 'second'] as const
  ).map((part) => certain(parts, part));
  const inYear = (own: number) => existingDay(own, (month ?? 1) - 1, day ?? 1);
  const byDay = year === undefined ? yearly(1, inYear) : fromToday(1, () => inYear(year));
  const seconds = (hour ?? 0) * 3600 + (minute ?? 0) * 60 + (second ?? 0);
  const offset = hasZone ? certain(parts, 'timezoneOffset') : undefined;
  return {
    date: day ? byDay : weekday === undefined ? undefined : weekly((weekday + 6) % 7),
    time: hour === undefined ? undefined : { seconds, offset },
  };
}

/** "4/5", "23-sep-2020" or "2026-03-11T10:00Z", in the locale's order of day and month. */
export function readFigures(figures: string, locale: string): Parsed {
  const isDayFirst = dayFirstLocales.obtain(locale, () => {
    const order = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
    return order.indexOf('day') < order.indexOf('month');
  });
  const short = figures.replace(/[a-z]{4,}/, (month) => month.slice(0, 3));
  const [result] = (isDayFirst ? chrono.en.GB : chrono.en.casual).parse(short.toUpperCase());
  return result?.text.length === short.length ? parsedOf(result.start, true) : { date: UNREADABLE };
}

/** The offset that "EST" or "UTC+2" stands for, in minutes east of UTC. Some, as "ET", depend on the day. */
export function readZone(zone: string, on: Date): number | undefined {
  const [result] = chrono.en.strict.parse(`${on.toISOString().slice(0, 10)} 12:00 ${zone.toUpperCase()}`);
  return result && certain(result.start, 'timezoneOffset');
}

/** The dates and times that are said in the locale's own language, if that is not English. */
export function readLocal(text: string, { locale, now, timeZone }: Clock): (Span & Parsed)[] {
  const [language] = locale.split('-');
  const parser = (chrono as unknown as Record<string, { casual?: chrono.Chrono } | undefined>)[language]?.casual;
  if (!parser || language === 'en') return [];
  const instant = new Date(wallClock(now.getTime(), timeZone));
  return parser.parse(text, { instant, timezone: 0 }, { forwardDate: true }).flatMap((result) => {
    const span = { start: result.index, end: result.index + result.text.trimEnd().length };
    // Chrono has weighed a word such as "nächsten", so the weekday that it found is a fixed day.
    const { start } = result;
    const day = existingDay(start.get('year') ?? 0, (start.get('month') ?? 1) - 1, start.get('day') ?? 1);
    const { date, time } = parsedOf(start, false);
    return date || time ? { ...span, time, date: date?.cycle === 'week' ? fromToday(1, () => day) : date } : [];
  });
}
