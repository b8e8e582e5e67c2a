// Calendar arithmetic. A day is a count of days since 1970, and a wall-clock reading is held as if it were in UTC.
import { Memo } from '../../memo.ts';

export type Clock = { now: Date; timeZone: string; locale: string };

export const DAY_MS = 86_400_000;
/** Each unit's rough length in days, by which units are compared. */
export const UNITS = { day: 1, week: 7, month: 30, quarter: 91, half: 182, year: 365, decade: 3650 };
export type CalendarUnit = keyof typeof UNITS;
/** Both ends are included. */
export type Days = { first: number; last: number };

export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
export const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

/** Months count from 0, and overflow into years as days do into months. */
export const dayOf = (year: number, month: number, date: number): number => Date.UTC(year, month, date) / DAY_MS;
export const oneDay = (day: number): Days => ({ first: day, last: day });
/** Monday is 0. */
const weekdayOf = (day: number): number => (((day + 3) % 7) + 7) % 7;

export function partsOf(day: number): [year: number, month: number, date: number] {
  const date = new Date(day * DAY_MS);
  return [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
}

/** Nothing for 30 February. */
export function existingDay(year: number, month: number, date: number): Days | undefined {
  const day = dayOf(year, month, date);
  return partsOf(day)[2] === date ? oneDay(day) : undefined;
}

const monthsIn = (unit: CalendarUnit): number => Math.round((UNITS[unit] * 12) / UNITS.year);

/** A month after 31 January is the last day of February. */
export function shifted(day: number, count: number, unit: CalendarUnit): number {
  const months = count * monthsIn(unit);
  if (months === 0 || !Number.isInteger(months)) return day + Math.round(count * UNITS[unit]);
  const [year, month, date] = partsOf(day);
  return Math.min(dayOf(year, month + months, date), dayOf(year, month + months + 1, 0));
}

/** The calendar's week, month or so on that holds the day, or the one `ahead` of that. Weeks start on Monday. */
export function unitAround(day: number, unit: CalendarUnit, ahead = 0): Days {
  if (unit === 'day') return oneDay(day + ahead);
  if (unit === 'week') {
    const first = day - weekdayOf(day) + 7 * ahead;
    return { first, last: first + 6 };
  }
  const [[year, month], length] = [partsOf(day), monthsIn(unit)];
  const opening = (Math.floor((year * 12 + month) / length) + ahead) * length - year * 12;
  return { first: dayOf(year, opening, 1), last: dayOf(year, opening + length, 0) };
}

/** The `nth` such weekday among the days, or the last for -1. It may fall outside them. */
export function nthWeekday({ first, last }: Days, weekday: number, nth: number): number {
  if (nth < 0) return last - ((weekdayOf(last) - weekday + 7) % 7);
  return first + ((weekday - weekdayOf(first) + 7) % 7) + 7 * (nth - 1);
}

export function workingDaysFrom(day: number, count: number): number {
  let reached = day;
  for (let left = Math.min(Math.abs(count), UNITS.decade); left > 0; left -= Number(weekdayOf(reached) < 5))
    reached += Math.sign(count);
  return reached;
}

/** Western Easter, by Gauss's rule in Lichtenberg's form. */
export function easterOf(year: number): number {
  const century = Math.floor(year / 100);
  const leaps = Math.floor((3 * century + 3) / 4);
  const seed = (19 * (year % 19) + 15 + leaps - Math.floor((8 * century + 13) / 25)) % 30;
  const fullMoon = dayOf(year, 2, 21 + seed - Math.floor((seed + Math.floor((year % 19) / 11)) / 29));
  return nthWeekday(oneDay(fullMoon + 1), 6, 1);
}

/** Making an Intl formatter takes longer than all the rules together. */
const clocks = new Memo<Intl.DateTimeFormat>(8);

export function wallClock(instant: number, timeZone: string): number {
  const style = { timeZone, dateStyle: 'short', timeStyle: 'medium' } as const;
  const reading = clocks.obtain(timeZone, () => new Intl.DateTimeFormat('sv-SE', style)).format(instant);
  return Date.parse(`${reading.replace(' ', 'T')}Z`);
}

/** In minutes east of UTC. */
export function offsetAt(wall: number, timeZone: string): number {
  const offsetOf = (instant: number): number => wallClock(instant, timeZone) - instant;
  // The second look corrects the first near a change of daylight saving time.
  return Math.round(offsetOf(wall - offsetOf(wall)) / 60_000);
}
