// Whether a sentence that the model wrote stays within what it was given.

import { negator } from '../../core/text/negators.ts';
import { SCALES, SMALL } from '../../core/text/number-words.ts';
import { MONTHS } from '../../core/text/time/calendar.ts';
import { stemOf } from '../../core/text/words.ts';
import type { Json } from '../../core/types.ts';
import { humanise } from './strings.ts';

const FIGURE = /(?:(?<![\p{L}\p{N}])[-−])?\p{N}+(?:,\d{3}(?!\d))*(?:\.\d+)?/gu;
const WORD = /[\p{L}\p{M}]+/gu;
const UNSPACED_WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}])+/gu;
const ADDRESS = /[\w+-]+(?:[.@][\w-]+)*[.@][a-z][\w-]+(?:\/[^\s"]*[\w/])?/gi;
const ISO_DATE = /\b\d{4}-(\d\d)-\d\d/g;
const NEGATION = new RegExp(`\\b${negator('nothing', 'unable')}\\b`, 'gi');
/** A comparison is a claim of its own, even between true figures. */
const JUDGEMENT =
  /\b(?:yes|than|most|least|best|worst|only|(?:cheap|high|low|earli|lat|near|clos|fast|long|short|larg|small|bigg)est)\b/gi;
const CURRENCIES: Record<string, string> = { $: 'usd dollar', '€': 'eur euro', '£': 'gbp pound', '¥': 'jpy cny yen' };

/** Either name stands for the other. */
const TEMPERATURES = [
  ['c', 'celsius'],
  ['f', 'fahrenheit'],
  ['k', 'kelvin'],
];

/** A capital at the start of a sentence does not make these a name. */
const COMMON_WORDS = new Set(
  `a about according after all also an and any are as at based be before both but by can could currently did do does
  each expect for from had has have he her here his how however i if in is it its me my no none not nothing now of on one
  only or our right s she so some sorry that the their there these they this those to today was we were what when where
  which who whose will with would yes you your`.split(/\s+/),
);

/** The stems of the words that carry meaning. */
export function topicsOf(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => !COMMON_WORDS.has(word.toLowerCase())).map(stemOf);
}

function figuresOf(text: string): string[] {
  return (text.match(FIGURE) ?? []).map((figure) => {
    const plain = figure.replace('−', '-').replaceAll(',', '');
    // Compared as text, since a long identifier does not survive as a number.
    return plain.replace(/^(-?)0+(?=\d)/, '$1').replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');
  });
}

/** Every value in `data` as text. With `structure`, also its keys and the lengths of its lists. */
export function textsOf(data: Json, structure: boolean): string[] {
  if (typeof data !== 'object' || data === null) return [String(data)];
  const own = Array.isArray(data) ? [String(data.length)] : Object.keys(data).map(humanise);
  return [...(structure ? own : []), ...Object.values(data).flatMap((member) => textsOf(member, structure))];
}

/** The figures, names, currencies and addresses in `sentence` that `data` lacks. */
export function inventions(sentence: string, data: Json): string[] {
  const known = textsOf(data, true).join('\n');
  const months = [...known.matchAll(ISO_DATE)].map(([, month]) => MONTHS[Number(month) - 1] ?? '');
  const stems = new Set([...(known.match(UNSPACED_WORD) ?? []), ...months].map(stemOf));
  const figures = new Set(figuresOf(known));
  for (const [word, number] of SMALL) if (stems.has(stemOf(word))) figures.add(String(number));

  const words = (sentence.match(UNSPACED_WORD) ?? []).filter((word) => {
    const lower = word.toLowerCase();
    if (stems.has(stemOf(word))) return false;
    if (SMALL.has(lower)) return !figures.has(String(SMALL.get(lower)));
    if (SCALES.has(lower)) return true;
    if (TEMPERATURES.some((names) => names.includes(lower) && names.some((name) => stems.has(stemOf(name)))))
      return false;
    // In a script without capitals, any word might be a name.
    return /[\p{Lu}\p{Lo}]/u.test(word) && !COMMON_WORDS.has(lower);
  });
  const currencies = Object.entries(CURRENCIES).filter(
    ([sign, names]) =>
      sentence.includes(sign) && !known.includes(sign) && !topicsOf(names).some((name) => stems.has(name)),
  );
  return [
    ...figuresOf(sentence).filter((figure) => !figures.has(figure)),
    ...words,
    ...currencies.map(([sign]) => sign),
    ...(sentence.match(ADDRESS) ?? []).filter((address) => !known.toLowerCase().includes(address.toLowerCase())),
  ];
}

/** Whether `sentence` has the negations of `source`, no more and no fewer, and no judgement that `source` lacks. */
export function keepsSense(sentence: string, source: string): boolean {
  const find = (text: string, pattern: RegExp): string[] =>
    text.toLowerCase().replaceAll('_', ' ').match(pattern) ?? [];
  const judgements = find(source, JUDGEMENT);
  return (
    find(sentence, NEGATION).length === find(source, NEGATION).length &&
    find(sentence, JUDGEMENT).every((word) => judgements.includes(word))
  );
}

/** Each value with the nearest key above it. An empty text, list or object counts as null. */
export function valuesOf(data: Json, key = ''): { key: string; value: string | number | boolean | null }[] {
  if (typeof data !== 'object' || data === null) return [{ key, value: data === '' ? null : data }];
  const entries = Object.entries(data);
  if (entries.length === 0) return [{ key, value: null }];
  return entries.flatMap(([name, member]) => valuesOf(member, Array.isArray(data) ? key : name));
}

/** Words and figures, each between spaces, so that a value is found whole or not at all. */
function spaced(text: string): string {
  const terms = text.normalize('NFC').match(new RegExp(`${FIGURE.source}|${UNSPACED_WORD.source}`, 'gu')) ?? [];
  return ` ${terms.map((term) => figuresOf(term)[0] ?? term.toLowerCase()).join(' ')} `;
}

/**
 * Whether `sentence` says every value of `result`, its figures in order and its words in order. A sentence that may
 * choose or swap values can give a true figure the wrong meaning. Values `given` to the tool may stand anywhere.
 */
export function restates(sentence: string, result: Json, given: Json): boolean {
  const repeated = new Set(textsOf(given, false).map(spaced));
  const values = valuesOf(result);
  const said = spaced(sentence.replace(/n['’]t\b/gi, ' not'));
  const positions = { figures: 0, words: 0 };
  for (const { key, value } of values) {
    const wanted = spaced(
      typeof value === 'boolean' ? `${value ? '' : 'not '}${humanise(key).replace(/^(?:is|has) /, '')}` : String(value),
    );
    if (typeof value === 'string' && repeated.has(wanted)) continue;
    const kind = /\p{N}/u.test(wanted) ? 'figures' : 'words';
    const index = wanted.trim() === '' ? -1 : said.indexOf(wanted, positions[kind]);
    if (index < 0 || (typeof value === 'boolean' && key === '')) return false;
    positions[kind] = index + wanted.length - 1;
  }
  const source = values.map(({ key, value }) => `${humanise(key)} ${value === false ? 'not' : value}`);
  const unsaid = textsOf(given, false).filter((text) => !values.some(({ value }) => value === text));
  return keepsSense(sentence, [...source, ...unsaid].join('\n'));
}

/** Whether `sentence` passes on any value of `data`, other than those `given` to begin with. */
export function drawsOn(sentence: string, data: Json, given: Json): boolean {
  const termsOf = (text: string): string[] => [...topicsOf(text), ...figuresOf(text)];
  const old = new Set(termsOf(textsOf(given, false).join('\n')));
  const fresh = new Set(termsOf(textsOf(data, false).join('\n')));
  return termsOf(sentence).some((term) => fresh.has(term) && !old.has(term));
}
