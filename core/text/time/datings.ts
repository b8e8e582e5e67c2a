// What words for a day or a period mean before it is known which way they look, and how such meanings combine.
import { type CalendarUnit, type Days, nthWeekday, oneDay, partsOf, UNITS, unitAround } from './calendar.ts';

/** "Friday" is the first Friday from `near` on, or back if `isPast`. "Tomorrow" counts from `today` regardless. */
export type Lean = { today: number; near: number; isPast: boolean };

export interface Dating {
  /** Roughly how many days it lasts. */
  grain: number;
  /** How often it comes round: a week for "Friday", a year for "3 May", and never for "tomorrow". */
  cycle?: CalendarUnit;
  /** Nothing means that there is no such day. */
  resolve(lean: Lean): Days | undefined;
}

/** Finds some days from those of another date. */
export type DaysIn = (days: Days, lean: Lean) => Days | undefined;

export const UNREADABLE: Dating = { grain: 1, resolve: () => undefined };

export const cycleOf = ({ cycle }: Dating): number => (cycle ? UNITS[cycle] : Infinity);

export function fromToday(grain: number, daysFrom: (today: number) => Days | undefined): Dating {
  return { grain, resolve: ({ today }) => daysFrom(today) };
}

export const onOrAfter = (date: Dating, near: number, { today }: Lean): Days | undefined =>
  date.resolve({ today, near, isPast: false });
export const onOrBefore = (date: Dating, near: number, { today }: Lean): Days | undefined =>
  date.resolve({ today, near, isPast: true });

const isAsLeant = ({ first, last }: Days, { near, isPast }: Lean): boolean => (isPast ? first <= near : last >= near);

/** Some days that `pick` finds in each week, month or year. */
export function recurring(grain: number, cycle: CalendarUnit, pick: (round: Days) => Days | undefined): Dating {
  const resolve = (lean: Lean): Days | undefined =>
    [0, 1, 2]
      .map((ahead) => pick(unitAround(lean.near, cycle, lean.isPast ? -ahead : ahead)))
      .find((days) => days && isAsLeant(days, lean));
  return { grain, cycle, resolve };
}

export function yearly(grain: number, pick: (year: number) => Days | undefined): Dating {
  return recurring(grain, 'year', ({ first }) => pick(partsOf(first)[0]));
}

export function weekly(weekday: number): Dating {
  return recurring(1, 'week', (week) => oneDay(nthWeekday(week, weekday, 1)));
}

/** Days that follow from those of `whole`. If they have passed although it has not, its next round is meant. */
export function derived(whole: Dating, grain: number, pick: DaysIn): Dating {
  function resolve(lean: Lean): Days | undefined {
    const days = whole.resolve(lean);
    const picked = days && pick(days, lean);
    if (!picked || !whole.cycle || whole.grain === 1 || isAsLeant(picked, lean)) return picked;
    const other = whole.resolve({ ...lean, near: lean.isPast ? days.first - 1 : days.last + 1 });
    return other && pick(other, lean);
  }
  return { grain, cycle: whole.cycle, resolve };
}

export const ifInside = (part: Days | undefined, { first, last }: Days): Days | undefined =>
  part && part.first >= first && part.first <= last ? part : undefined;

/** "Friday" in "next week", or "3 May" in "2027". */
export function inside(part: Dating, whole: Dating): Dating {
  return derived(whole, part.grain, (days, lean) => ifInside(onOrAfter(part, days.first, lean), days));
}

/** Two ways to name one day, as in "Friday the 13th". They must agree, if need be by looking the other way. */
function agreed(exact: Dating, loose: Dating): Dating {
  const resolve = (lean: Lean): Days | undefined =>
    [lean.isPast, !lean.isPast]
      .map((isPast) => exact.resolve({ ...lean, isPast }))
      .find((days) => days && onOrAfter(loose, days.first, lean)?.first === days.first);
  return { ...exact, resolve };
}

/** What two datings mean side by side, if they are one date. */
export function joined(a: Dating, b: Dating): Dating | undefined {
  if (a.grain === 1 && b.grain === 1) {
    const [loose, exact] = cycleOf(a) < cycleOf(b) ? [a, b] : [b, a];
    // "Friday, 20 March" is one day, and "Monday, Tuesday" two.
    return a.cycle === b.cycle ? undefined : agreed(exact, loose);
  }
  const [part, whole] = a.grain < b.grain ? [a, b] : [b, a];
  if (!part.cycle || part.grain === whole.grain) return undefined;
  // "A Friday in March" is no one day.
  return cycleOf(part) >= whole.grain ? inside(part, whole) : UNREADABLE;
}
