// From phrases as said to the stretch of time that they mean.

import { preferring } from '../../best-by.ts';
import type { Clock } from './calendar.ts';
import { DAY_MS, type Days, oneDay, wallClock } from './calendar.ts';
import { readZone } from './chrono.ts';
import { cycleOf, type Dating, type Lean } from './datings.ts';
import type { Moment } from './moments.ts';
import { type DayPart, HALF_DAY, HOUR, inPart, type Timing } from './times.ts';

export type Said = Pick<Moment, 'date' | 'time' | 'part'>;
/** A wall-clock reading. `offset` is in minutes east of UTC, when the words give a zone. */
export type Stamp = { wall: number; offset?: number };
/** With no time, `wall` is the start of its day. `day` is the one that was named, which "Friday at midnight" ends. */
export type Edge = Stamp & { day: number; hasDate: boolean; hasTime: boolean };
/** One moment has the same edge twice. */
export type Stretch = { start: Edge; end: Edge };

const DAY = 2 * HALF_DAY;
/** Where bare hours could be either, a range is taken to lie within these. */
const [WAKING, SLEEPING] = [6 * HOUR, 23 * HOUR];

const isWeekday = ({ cycle, grain }: Dating): boolean => cycle === 'week' && grain === 1;

/** The seconds since midnight that a time may mean, earliest first. */
function readingsOf(time: Timing, part: DayPart | undefined, isInRange = false): number[] {
  if (part) return [inPart(time, part)];
  const { seconds, lacksMeridiem } = time;
  // Few mean the small hours by "2:30", but "9:30" is how the 24-hour clock writes the morning.
  const isAsWritten = lacksMeridiem === 'written' && seconds >= WAKING;
  if (!lacksMeridiem || (!isInRange && (isAsWritten || seconds >= HALF_DAY))) return [seconds];
  return [seconds % HALF_DAY, (seconds % HALF_DAY) + HALF_DAY];
}

/** The times of a range's ends. Each takes the half of the day that makes the range shortest. */
function rangeReadings(from: Said & { time: Timing }, to: Said & { time: Timing }): [number, number][] {
  const pairs = readingsOf(from.time, from.part, true).flatMap((start) =>
    readingsOf(to.time, to.part, true).map((end): [number, number] => [start, end > start ? end : end + DAY]),
  );
  const shortest = Math.min(...pairs.map(([start, end]) => end - start));
  const short = pairs.filter(([start, end]) => end - start === shortest);
  const likely = preferring(short, ([start, end]) => start >= WAKING && end <= SLEEPING);
  return [from, to].some(({ time }) => time.lacksMeridiem === 'written') ? likely.slice(0, 1) : likely;
}

export class Resolver {
  readonly #clock: Clock;
  readonly #now: number;
  readonly #lean: Lean;

  constructor(clock: Clock, isPast: boolean) {
    this.#clock = clock;
    this.#now = wallClock(clock.now.getTime(), clock.timeZone);
    const today = Math.floor(this.#now / DAY_MS);
    this.#lean = { today, near: today, isPast };
  }

  get today(): number {
    return this.#lean.today;
  }

  /** What one phrase may mean: two things for "at seven", and none for "30 February". */
  one(said: Said): Stretch[] {
    const { date, time, part } = said;
    if (time?.isRelative) {
      const [then, now] = [this.#fromNow(time.seconds), this.#fromNow(0)];
      if (!then || !now || date) return [];
      if (!time.reachesNow) return [{ start: then, end: then }];
      return [time.seconds < 0 ? { start: then, end: now } : { start: now, end: then }];
    }
    const days = this.#daysOf(said, this.#lean);
    if (!days || !(date || time)) return [];
    if (!time) return [{ start: this.#edge(days.first, said), end: this.#edge(days.last, said) }];
    const stretches = readingsOf(time, part).map((seconds) => {
      const first = days.first + this.#daysToWait(said, days.first, seconds);
      return {
        start: this.#edge(first, said, seconds),
        end: this.#edge(first + days.last - days.first, said, seconds),
      };
    });
    // "Today at 4" is not an hour that has gone.
    const isLaterToday = date && days.last === this.today && !this.#lean.isPast;
    return isLaterToday ? preferring(stretches, ({ start }) => start.wall >= this.#now) : stretches;
  }

  /** What "from this to that" may mean. Each end borrows from the other what it leaves unsaid. */
  range(from: Said, to: Said, leansOnEnd = false): Stretch[] {
    const [opening, closing] = this.#daysOfRange(from, to, leansOnEnd);
    if (!opening || !closing) return [];
    const own = { ...from, date: from.date ?? to.date };
    const other = { ...to, date: to.date ?? from.date };
    const isOneDay = !from.date || !to.date;
    if (isOneDay && from.time && to.time && !from.time.isRelative && !to.time.isRelative) {
      const zone = from.time.zone ?? to.time.zone;
      const start = { ...own, time: { ...from.time, zone } };
      const end = { ...other, time: { ...to.time, zone } };
      return rangeReadings(start, end).map(([first, last]) => {
        const wait = this.#daysToWait(own, opening.first, last);
        return {
          start: this.#edge(opening.first + wait, start, first),
          end: this.#edge(closing.last + wait, end, last),
        };
      });
    }
    const edgesOf = (said: Said, day: number): Edge[] => {
      if (said.time?.isRelative) return [this.#fromNow(said.time.seconds) ?? []].flat();
      const readings = said.time ? readingsOf(said.time, said.part) : [undefined];
      return readings.map((seconds) => this.#edge(day, said, seconds));
    };
    return edgesOf(own, opening.first)
      .flatMap((start) => edgesOf(other, closing.last).map((end) => ({ start, end })))
      .filter(({ start, end }) => (end.hasTime ? start.wall <= end.wall : start.day <= end.day));
  }

  /** The edge that lies so many seconds from now. */
  #fromNow(seconds: number): Edge | undefined {
    if (Math.abs(seconds) >= 1e10) return undefined;
    const wall = wallClock(this.#clock.now.getTime() + seconds * 1000, this.#clock.timeZone);
    return { wall, day: Math.floor(wall / DAY_MS), hasDate: true, hasTime: true };
  }

  #daysOf({ date, time }: Said, lean: Lean): Days | undefined {
    if (time?.isRelative) return oneDay(this.#fromNow(time.seconds)?.day ?? lean.today);
    if (!date) return oneDay(lean.near);
    // On a Wednesday, a Wednesday in the past is not today.
    const isBeforeToday = lean === this.#lean && lean.isPast && isWeekday(date);
    const days = date.resolve(isBeforeToday ? { ...lean, near: lean.near - 1 } : lean);
    return days && Math.abs(days.last) < 2_900_000 && days.first > -700_000 ? days : undefined;
  }

  /** The end that is said more exactly fixes the other. */
  #daysOfRange(from: Said, to: Said, leansOnEnd: boolean): (Days | undefined)[] {
    const [opening, closing] = [from, to].map(({ date, time }) =>
      time?.isRelative ? Infinity : date ? cycleOf(date) : 0,
    );
    // "Monday to 10 April" starts on the coming Monday.
    const startsFreely = from.date?.cycle === 'week' && closing > opening && closing < Infinity;
    if (!startsFreely && (closing > opening || (closing === opening && leansOnEnd))) {
      const last = this.#daysOf(to, this.#lean);
      return [last && this.#daysOf(from, { ...this.#lean, near: last.first, isPast: true }), last];
    }
    const first = this.#daysOf(from, this.#lean);
    // "Friday to Friday" is a week.
    const gap = Number(from.date?.cycle === 'week' && to.date?.cycle === 'week' && !to.time);
    return [first, first && this.#daysOf(to, { ...this.#lean, near: first.last + gap, isPast: false })];
  }

  /** A time with no day is the next such time, as is one on today's weekday. */
  #daysToWait({ date }: Said, day: number, seconds: number): number {
    const hasGone = day * DAY_MS + seconds * 1000 < this.#now - 60_000;
    if (this.#lean.isPast) return date || hasGone ? 0 : -1;
    return !hasGone ? 0 : !date ? 1 : isWeekday(date) ? 7 : 0;
  }

  #edge(day: number, { date, time }: Said, seconds?: number): Edge {
    const wall = day * DAY_MS + (seconds ?? 0) * 1000;
    const offset = time?.zone ? readZone(time.zone, new Date(wall)) : time?.offset;
    return { wall, day, offset, hasDate: Boolean(date), hasTime: seconds !== undefined };
  }
}
