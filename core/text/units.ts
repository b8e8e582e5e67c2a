// Units of measure: their spellings, and how they convert.
import { tidy } from './number-words.ts';

/** A value `x` in this unit is `(x + offset) * size` in its dimension's base unit. */
export type Unit = { dimension: string; size: number; offset?: number };

/** Spellings are patterns, and take a plural "s". */
const SIZES: Record<string, Record<string, number>> = {
  time: {
    'ms|millisecond': 0.001,
    's|sec|second': 1,
    'min|minute': 60,
    'h|hr|hour': 3600,
    'night|day': 86_400,
    'wk|week': 604_800,
    fortnight: 1_209_600,
    month: 2_628_000,
    'yr|year': 31_536_000,
    decade: 315_360_000,
  },
  length: {
    'mm|millimet(?:er|re)': 0.001,
    'cm|centimet(?:er|re)': 0.01,
    'm|met(?:er|re)': 1,
    'km|kilomet(?:er|re)': 1000,
    'inch|inches|in(?=$|[,.])': 0.0254,
    "'(?= ?\\d)|ft|foot|feet": 0.3048,
    'yd|yard': 0.9144,
    'mi|mile': 1609.344,
  },
  mass: {
    'mcg|µg|microgram': 1e-6,
    'mg|milligram': 0.001,
    'g|gram': 1,
    'kg|kilo|kilogram': 1000,
    tonne: 1e6,
    'oz|ounce': 28.349523125,
    'lb|pound': 453.59237,
  },
  power: { watt: 1, 'kw|kilowatt': 1e3, megawatt: 1e6 },
  frequency: { 'hz|hertz': 1, 'khz|kilohertz': 1e3, 'mhz|megahertz': 1e6, 'ghz|gigahertz': 1e9 },
  volume: {
    'ul|µl|microlit(?:er|re)': 1e-6,
    'ml|millilit(?:er|re)': 0.001,
    'l|lit(?:er|re)': 1,
    'gal|gallon': 3.785411784,
  },
  data: {
    byte: 1,
    'kb|kilobyte': 1e3,
    'mb|megabyte': 1e6,
    'gb|gigabyte': 1e9,
    'tb|terabyte': 1e12,
    kib: 2 ** 10,
    mib: 2 ** 20,
    gib: 2 ** 30,
  },
  money: { 'cent|pence': 0.01, '[$€£¥]|dollar|buck|euro|usd|eur|gbp|quid': 1 },
  share: { '%|per ?cent|percentage|pct': 0.01 },
};

const UNITS: { spelling: string; unit: Unit }[] = [
  ...Object.entries(SIZES).flatMap(([dimension, sizes]) =>
    Object.entries(sizes).map(([spelling, size]) => ({ spelling, unit: { dimension, size } })),
  ),
  { spelling: '(?:° ?|degrees? )c|(?:degrees? )?celsius', unit: { dimension: 'heat', size: 1, offset: 273.15 } },
  { spelling: '(?:° ?|degrees? )f|(?:degrees? )?fahrenheit', unit: { dimension: 'heat', size: 5 / 9, offset: 459.67 } },
  { spelling: 'kelvin|k(?![\\w-])', unit: { dimension: 'heat', size: 1 } },
];
// A rate ("m/s", "miles per hour") or a power ("m^2") is not the unit that it starts with.
const MATCHERS = UNITS.map(({ spelling, unit }) => ({
  unit,
  pattern: new RegExp(`^[ -]*(?:${spelling})s?(?![\\p{L}/^²³']| per (?:hour|second|minute))`, 'iu'),
}));

/** The unit that a text starts with. */
export function unitAt(text: string): { unit: Unit; length: number } | undefined {
  for (const { unit, pattern } of MATCHERS) {
    const length = pattern.exec(text)?.[0].length;
    if (length) return { unit, length };
  }
  return undefined;
}

export function convert(value: number, from: Unit, to: Unit): number {
  if (from === to) return value;
  const converted = ((value + (from.offset ?? 0)) * from.size) / to.size - (to.offset ?? 0);
  // By the calendar a month is 30 days or 4 weeks, although a year is 12 months.
  const isMonthsToShorter = from.size === SIZES.time.month && to.size < from.size;
  return isMonthsToShorter ? value * Math.floor(from.size / to.size) : tidy(Number(converted.toFixed(10)));
}

/** "90 minute" for "an hour and a half". Nothing for a quantity that is no length of time. */
export function lengthOfTime(value: number, unit: Unit, words: string): string | undefined {
  const [spellings] = Object.entries(SIZES.time).find(([, size]) => size === unit.size) ?? [];
  if (unit.dimension !== 'time' || !spellings) return undefined;
  return `${value} ${/\bnights?$/i.test(words) ? 'night' : spellings.split('|').at(-1)}`;
}
