import { currencyCodes } from './currencies.ts';
import { BELOW_TWENTY, FIGURE_SCALES, readNumberWords, TENS, tidy } from './number-words.ts';

const BELOW_HUNDRED = `(?:(?:${TENS.join('|')})(?:[ -](?:${BELOW_TWENTY.slice(1, 10).join('|')}))?|${BELOW_TWENTY.toReversed().join('|')})\\b`;
const MAGNITUDE = '(?:hundred|thousand|million|billion)\\b';

/** Patterns for `regex`, to be used without regard to case. */
export const SPELLED = `\\b(?:${BELOW_HUNDRED}|a(?= ${MAGNITUDE}))(?: ${MAGNITUDE}(?:(?: and)? ${BELOW_HUNDRED})?){0,4}`;
export const DIGITS = `(?:\\d{1,3}(?:[ ']\\d{3}(?!\\d)){1,4}(?:[.,]\\d{1,2}(?!\\d))?|\\d{1,15}(?:[.,]\\d{1,6}){0,5})`;
export const SCALE = '(?:(?:k|m|bn)\\b| (?:thousand|lakh|million|crore|billion|trillion)s?\\b)';
export const COUNT = `(?:\\b\\d{1,3}|\\b${BELOW_HUNDRED})`;

/** Prices have no third decimal, so "1.200 €" is 1200. Fuel in dollars or pounds has one, and then it is not a 0. */
function dotGroups(digits: string, currency: string | undefined): boolean {
  if (currency === undefined) return false;
  return digits.endsWith('0') || !currencyCodes(currency).some((code) => code === 'USD' || code === 'GBP');
}

/** A last separator before exactly three digits groups thousands, unless it is a lone dot. Any other is a decimal mark. */
function parseDigits(digits: string, currency?: string): number {
  const groups = digits.replace(/[ ']/g, '').split(/[.,]/);
  const marks = digits.replace(/[^.,]/g, '');
  const last = groups.at(-1) ?? '';
  const isDecimal =
    last.length !== 3 ||
    groups[0] === '0' ||
    new Set(marks).size > 1 ||
    (marks === '.' && !dotGroups(digits, currency));
  return Number(groups.length > 1 && isDecimal ? `${groups.slice(0, -1).join('')}.${last}` : groups.join(''));
}

function parseSpelled(text: string): number {
  const words = text
    .replace(/^a /, '')
    .split(/[ -]/)
    .map((lower) => ({ lower, gap: ' ', isContent: true }));
  return readNumberWords(words, 0).value;
}

/** Reads what `SPELLED`, `COUNT`, or `DIGITS` with an optional `SCALE` matched. For a price, pass its currency, or ''. */
export function parseNumber(text: string, currency?: string): number {
  const lower = text.toLowerCase().trim();
  const digits = /^\d(?:[\d.,' ]*\d)?/.exec(lower)?.[0];
  if (!digits) return parseSpelled(lower);
  const scale = FIGURE_SCALES.get(lower.slice(digits.length).trim().replace(/s$/, ''));
  return tidy(parseDigits(digits, scale ? undefined : currency) * (scale ?? 1));
}
