// Checks values that claim to come from the request against the words that they quote, with none of the planner's code.
import { atPointer } from '../../core/json.ts';
import type { Call, Json } from '../../core/types.ts';

export type Finding = { pointer: string; value: Json; words: string; verdict: 'copied' | 'converted' | 'unsupported' };

const NUMBER_WORDS =
  /zero|one|two|three|four|fi[fv]|six|seven|eigh|nin[et]|ten|eleven|twel|twent|thir|fort|hundred|thousand|illion|dozen|half|quarter|first|second|once|twice|single|couple|pair/i;
const UNITS =
  /\d ?(?:k|m|h|s|g|l|bn|min|hr|[kcm]m|[km]g|ml|lb|oz|ft|mi|[kmgt]b)s?\b|[%°/^$€£]|\de|per ?cent|second|minute|hour|day|night|week|month|year|decade|met(?:er|re)|mile|f(?:oo|ee)t|inch|gram|kilo|pound|ounce|lit(?:er|re)|gallon|byte|cent|fahrenheit|celsius|kelvin/i;
const CALENDAR =
  /\d|today|tonight|tomorrow|yesterday|noon|midnight|now|minute|hour|day|week|month|year|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec/i;

const plain = (text: string): string =>
  text
    .replace(/[‘’‚ʼ“”„'"]/g, "'")
    .replace(/\\n|[\s\u200b]+/g, ' ')
    .trim();

function namesCode(code: string, words: string): boolean {
  if (/^[$€£¥₹]$/.test(words) || words.toUpperCase() === code) return true;
  const types = code.length === 3 ? (['currency'] as const) : (['language', 'region'] as const);
  const names = types.map((type) => new Intl.DisplayNames('en', { type }).of(code)?.toLowerCase() ?? '');
  return names.some((name) => name.split(' ').some((part) => words.toLowerCase().includes(part.slice(0, 4))));
}

function verdictOn(value: Json, words: string): Finding['verdict'] {
  if (typeof value === 'number') {
    const stated = (words.replaceAll(',', '').match(/\d*\.?\d+/g) ?? []).map(Number);
    if (stated.includes(Math.abs(value))) return 'copied';
    const isMonth = Number.isInteger(value) && value <= 12 && /^[a-z]+$/i.test(words) && CALENDAR.test(words);
    return NUMBER_WORDS.test(words) || UNITS.test(words) || isMonth ? 'converted' : 'unsupported';
  }
  if (typeof value !== 'string') {
    const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
    return letters(JSON.stringify(value)) === letters(words) ? 'copied' : 'unsupported';
  }
  if (plain(value) === plain(words)) return 'copied';
  const isMoment = /^\d[\d:./TZ +-]+(?:[AP]M)?$/.test(value) && (CALENDAR.test(words) || NUMBER_WORDS.test(words));
  return isMoment || (/^[a-z]{2,3}$/i.test(value) && namesCode(value, words)) ? 'converted' : 'unsupported';
}

/** A `converted` value passes when its words are of a kind that converts. The arithmetic has tests of its own. */
export function checkQuotes(call: Pick<Call, 'arguments' | 'sources'>, request?: string): Finding[] {
  return Object.entries(call.sources).flatMap(([pointer, source]) => {
    if (source.from !== 'request') return [];
    const value = atPointer(call.arguments, pointer) ?? null;
    const words = source.message.slice(source.start, source.end);
    const isOwn = request === undefined || source.message === request;
    return { pointer, value, words, verdict: isOwn ? verdictOn(value, words) : 'unsupported' };
  });
}
