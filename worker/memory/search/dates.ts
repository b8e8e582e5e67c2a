import { casual } from 'chrono-node/en';

const DAY_MS = 86_400_000;
/** People also tell of an event in the days after it. */
const AFTERMATH_MS = 7 * DAY_MS;
const AFTERMATH_FIT = 0.6;
/** A month named without its year may be any of these many years back. */
const YEARS_BACK = 10;
const READ_LENGTH = 500;

type Period = { start: number; end: number };

function periodsIn(query: string, now: Date): Period[] {
  return casual.parse(query.slice(0, READ_LENGTH), now).flatMap(({ start: date }) => {
    // A weekday, a time of day or "now" says little about when a note was written.
    if (!date.isCertain('month') || date.isCertain('second')) return [];
    const month = (date.get('month') ?? 1) - 1;
    const day = date.isCertain('day') ? date.get('day') : null;
    const years = date.isCertain('year')
      ? [date.get('year') ?? 0]
      : Array.from({ length: YEARS_BACK }, (_, back) => now.getFullYear() - back);
    // A day has half a day's slack on each side, since timestamps are in UTC and people are not.
    return years.map((year) =>
      day === null
        ? { start: Date.UTC(year, month), end: Date.UTC(year, month + 1) }
        : { start: Date.UTC(year, month, day, -12), end: Date.UTC(year, month, day, 36) },
    );
  });
}

/** From 0 to 1, how well a time fits the days or months that a query names. Undefined if it names none. */
export function dateFit(query: string, now = new Date()): ((time: number) => number) | undefined {
  const periods = periodsIn(query, now);
  if (periods.length === 0) return undefined;
  return (time) => {
    let fit = 0;
    for (const { start, end } of periods) {
      if (time >= start && time < end) return 1;
      if (time >= end && time < end + AFTERMATH_MS) fit = AFTERMATH_FIT;
    }
    return fit;
  };
}
