import type { NumberMention } from '../../../core/text/number-mentions.ts';
import { tidy } from '../../../core/text/number-words.ts';
import { type Span, spanOfMatch } from '../../../core/text/spans.ts';
import type { Utterance } from '../utterance.ts';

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

function unitAt(text: string): { unit: Unit; length: number } | undefined {
  for (const { unit, pattern } of MATCHERS) {
    const length = pattern.exec(text)?.[0].length;
    if (length) return { unit, length };
  }
  return undefined;
}

export const MINUTE: Unit | undefined = unitAt('min')?.unit;

export function convert(value: number, from: Unit, to: Unit): number {
  if (from === to) return value;
  const converted = ((value + (from.offset ?? 0)) * from.size) / to.size - (to.offset ?? 0);
  // By the calendar a month is 30 days or 4 weeks, although a year is 12 months.
  const isMonthsToShorter = from.size === SIZES.time.month && to.size < from.size;
  return isMonthsToShorter ? value * Math.floor(from.size / to.size) : tidy(Number(converted.toFixed(10)));
}

/** "second number" and "birth year" measure nothing. */
const NO_MEASURE = /^(?:second|year|month|day|week|hour|minute|min)\b/i;

/** The unit that a parameter is measured in, from its spelt-out name or else its description. */
export function unitOfParameter(name: string, description: string): Unit | undefined {
  // "min" is a unit only after a word for a length of time, and "m", "s" and "g" only as the last of several words.
  if (/\b(?:duration|delay|length|interval|time|timeout|wait|after|estimate) min$/.test(name)) return MINUTE;
  const words = name.split(' per ')[0].split(' ');
  const named = words.filter((word, i) => word.length > 1 || (i > 0 && i === words.length - 1 && /[msg]/.test(word)));
  const described = [...description.matchAll(/(?:\bin |\bnumber of |\bhow many |\bas an? |\(|^)(?=(\S{2}.{0,24}))/gi)];
  const texts = [
    ...named.reverse().filter((word) => NO_MEASURE.exec(word)?.[0] !== word),
    ...described.map((match) => match[1]).filter((rest) => !NO_MEASURE.test(rest)),
  ];
  return texts.map(unitAt).find(Boolean)?.unit;
}

/** "90 minute" for "an hour and a half". Nothing for a quantity that is no length of time. */
export function lengthOfTime({ value, unit }: Quantity, words: string): string | undefined {
  const [spellings] = Object.entries(SIZES.time).find(([, size]) => size === unit?.size) ?? [];
  if (unit?.dimension !== 'time' || !spellings) return undefined;
  return `${value} ${/\bnights?$/i.test(words) ? 'night' : spellings.split('|').at(-1)}`;
}

export interface Quantity extends Span {
  value: number;
  unit?: Unit;
  /** Absent for "an hour", and for sums such as "1 hour 30 minutes". */
  mention?: NumberMention;
  /** One term of such a sum. */
  isTerm?: boolean;
}

const WORDED_AMOUNTS: [RegExp, number][] = [
  [/\b(?:an? )?quarter(?: of)?(?: an?)?(?=[ -])/gi, 0.25],
  [/\b(?:an? )?half(?: an?)?(?=[ -])/gi, 0.5],
  [/\b(?:an?|another|next|last|past)(?= \w{3})/gi, 1],
];

/** Numbers with their units. Adjacent terms are also offered as their sum. */
export function findQuantities({ text }: Utterance, numbers: NumberMention[]): Quantity[] {
  function measure(amount: Quantity): Quantity {
    const isMoney = /[$€£¥]/.test(text[amount.start - 1] ?? '');
    // The "an" of "1/2 an hour" leads to the unit, but that of "$50 an hour" makes a rate.
    const filler = amount.value < 1 && !isMoney ? /^(?: of)?(?: an?)?(?= )/i : /^ (?:of|more|extra|full|whole)(?= )/i;
    const skipped = filler.exec(text.slice(amount.end, amount.end + 8))?.[0].length ?? 0;
    const found = unitAt(text.slice(amount.end + skipped, amount.end + 40));
    if (!found) return { ...amount, unit: isMoney ? unitAt('$')?.unit : undefined };
    const end = amount.end + skipped + found.length;
    const part = numbers.find(
      ({ start, value }) => start === end + 5 && value < 1 && /^ and \D/i.test(text.slice(end, end + 6)),
    );
    const isOwn = part && !unitAt(text.slice(part.end, part.end + 40).replace(/^(?: of)? an?\b/i, ''));
    return { ...amount, unit: found.unit, end: isOwn ? part.end : end, value: amount.value + (isOwn ? part.value : 0) };
  }

  const stated = numbers.map((mention) => measure({ ...mention, mention }));
  const worded = WORDED_AMOUNTS.flatMap(([pattern, value]) =>
    [...text.matchAll(pattern)].map((match) => measure({ ...spanOfMatch(match), value })),
  ).filter((quantity) => quantity.unit);
  const all = [...stated, ...worded].sort((a, b) => a.start - b.start || b.end - a.end);
  const terms = all.filter((inner, i) => !all.slice(0, i).some((outer) => outer.unit && outer.end > inner.start));
  return [...terms, ...sumsOf(terms, text)];
}

const LESSER_UNITS: [string, string, number][] = [
  ['hour', 'min', 60],
  ['min', 'sec', 60],
  ['ft', 'inch', 12],
];
const ENDS_AMOUNT = /^(?:$|[,.?!;"](?!\d)| (?:and|tall|long|for|please|on|at|if|because|so|to)\b)/i;

function sumsOf(terms: Quantity[], text: string): Quantity[] {
  const sums: Quantity[] = [];
  for (const [i, term] of terms.entries()) {
    const previous = terms[i - 1];
    const gap = text.slice(previous?.end, term.start);
    if (!previous?.unit || !/^,? ?(?:and )?$/i.test(gap)) continue;
    // In "1h 30m", "an hour and ten" and "5ft 10" the second term is in the next unit down.
    const [, lesser, limit] = LESSER_UNITS.find(([greater]) => unitAt(greater)?.unit === previous.unit) ?? [];
    const isBare =
      !term.unit &&
      !term.mention?.isOrdinal &&
      !gap.includes(',') &&
      ENDS_AMOUNT.test(text.slice(term.end, term.end + 8));
    const isShortMinutes = previous.unit.dimension === 'time' && term.unit === unitAt('m')?.unit;
    if (lesser && limit && ((isBare && term.value < limit) || isShortMinutes)) term.unit = unitAt(lesser)?.unit;
    if (term.unit?.dimension !== previous.unit.dimension || term.unit.size >= previous.unit.size) continue;
    const head = previous.isTerm ? (sums.pop() as Quantity) : previous;
    previous.isTerm = term.isTerm = true;
    const value = tidy(convert(head.value, previous.unit, term.unit) + term.value);
    sums.push({ start: head.start, end: term.end, unit: term.unit, value });
  }
  return sums;
}
