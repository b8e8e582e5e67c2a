import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import { regex } from '../../core/text/patterns.ts';

/** What a price is for one of. */
export type Rate = 'person' | 'day' | 'night' | 'way' | 'unit';
export type Party = { people: number; days: number; nights: number };

const PER = String.raw`(?:per|a|each|\/|for each)[ -]?`;
const NOUNS: [Rate, string][] = [
  ['day', String.raw`${PER}day\b|daily\b(?! cap)|(?:per|each|every) (?:morning|evening)\b`],
  ['night', String.raw`${PER}night\b|nightly\b`],
  ['way', String.raw`(?:each|per) (?:way|direction)\b`],
  ['unit', String.raw`(?:per|an?|\/) ?(?:ticket|ride|trip|meal|item|room|hour|kg|lb|can|pack|box|entry)\b`],
  ['person', String.raw`${PER}(?:person|adult|head|travell?er|child|guest|serving|portion)\b|each\b|pp\b|apiece`],
];
const FOLLOWING = NOUNS.map(
  ([rate, words]) => [rate, regex('i')`^(?: (?:return|round.trip|entry|admission))? ?(?:${words})`] as const,
);
const LABELS: [Rate, RegExp][] = [
  [
    'person',
    /(?:\b|(?=\/))(?:(?:per[ -]|\/ ?)(?:person|adult|head|serving|portion|travell?er)|pp|each(?! (?:day|night|way|breakfast|lunch|dinner)))\b/i,
  ],
  [
    'day',
    /\b(?:per day|daily (?:costs?|average|spend\w*|expenses)|(?:each|every) (?:day|breakfast|lunch|dinner) (?:costs?|is|comes|runs|averages|works))\b/i,
  ],
  ['night', /\b(?:per night|nightly)\b/i],
  ['way', /\beach way\b/i],
  ['unit', /\bunit\b|\bper (?:ticket|meal)/i],
];

/** The rates that a text opens with, as in " per person per night", and what is left of it. */
export function leadingRates(text: string): { rates: Rate[]; rest: string } {
  const found = FOLLOWING.find(([, pattern]) => pattern.test(text));
  if (!found) return { rates: [], rest: text };
  const { rates, rest } = leadingRates(text.replace(found[1], ''));
  return { rates: [found[0], ...rates], rest };
}

/** The rates that a label, a heading or a column names. */
export function namedRates(label: string): Rate[] {
  return LABELS.filter(([, pattern]) => pattern.test(label)).map(([rate]) => rate);
}

/** How many a text has of a noun: "three twin rooms", but not "tram 28". Of several counts, only the least is sure. */
export function countOf(noun: string, text: string): number | undefined {
  const pattern = regex(
    'gi',
  )`(${COUNT})(?<!\b(?:day|line|bus|tram|route|zone|at) \w{1,12}|[\d][.,:]\d{1,3}|[$€£¥]\d{1,3})
    (?: (?!(?:per|an?|the|for|of|and|in|at|to|with|[a-z]+s) )[a-z-]{1,20}){0,3} ${noun.replace(/(?:ies|e?s|[ey])$/, '')}(?:ie|e|y)?s\b`;
  return [...text.matchAll(pattern)].map(([, count]) => parseNumber(count)).sort((a, b) => a - b)[0];
}

export function timesPaid(rates: Rate[], { people, days, nights }: Party): number {
  const counts = { person: people, day: days, night: nights, way: 2, unit: 1 };
  return [...new Set(rates)].reduce((times, rate) => times * counts[rate], 1);
}
