import { CURRENCY_SIGN, CURRENCY_WORD, sameCurrency } from './currencies.ts';
import { DIGITS, parseNumber, SCALE, SPELLED } from './numbers.ts';
import {
  columnAt,
  findAll,
  type Match,
  memoize,
  originalSpan,
  type Passage,
  readPassage,
  textAfter,
  textBefore,
} from './passage.ts';
import { regex } from './patterns.ts';
import { contains, type Span } from './spans.ts';

export interface Amount extends Span {
  /** The top of a range. */
  value: number;
  /** The bottom of a range. */
  low?: number;
  /** As written: a sign, a code or a word. */
  currency?: string;
}

const NUMBER = regex('gi')`(?<![\d.,]\d|\d)(?:${DIGITS}${SCALE}?|${SPELLED})`;
const SIGN_BEFORE = regex('u')`(?<!\p{L})(?:(?<sign>${CURRENCY_SIGN})\.? ?(?<also>\p{Sc})?|(?<rand>R) ?)$`;
const SIGN_AFTER = regex('u')`^(?:,-|\.-)? ?(?<sign>${CURRENCY_SIGN})(?!\p{L})(?<cents>\d\d\b)?`;
const WORD_AFTER = regex('iu')`^[ -]?(?<word>${CURRENCY_WORD})(?!\p{L}|'t)`;
const MINOR_AFTER = /^(?:(?<pence>p| pence)\b| cents?\b| ?¢)(?!\.m)/;
const CODE_AFTER = regex('u')`^ (?=[A-Z]{3}\b(?! ?\d))(?<sign>${CURRENCY_SIGN})`;
const SIGN_IN_HEADER = regex('u')`(?<!\p{L})${CURRENCY_SIGN}(?!\p{L})`;
const WORD_IN_HEADER = regex('iu')`\b${CURRENCY_WORD}\b`;
const COST_HEADER = /\b(?:cost|price|amount|total|fare|spend|subtotal)s?\b/i;
const NOT_A_PRICE =
  /^(?::\d| ?(?:[ap]\.?m\b|%|x\b|×)|[ -](?:min|hour|hr|day|night|people|person|km|mile|kcal|cal|g\b|meal|serving|item|stop))/i;
/** "Two pounds of rice" and "2 pounds chicken" are weights. */
const WEIGHED =
  /^ (?!(?:in|for|total|budget|max|or|and|each|per|a|to|at|with|on|all|altogether|overall|left|spare|under|limit|grocery|only|sterling)\b)[a-z]/i;

function markedAmount(passage: Passage, number: Match): Amount | undefined {
  const [before, after] = [textBefore(passage, number, 8), textAfter(passage, number, 30)];
  const valueIn = (currency = ''): number => parseNumber(number.text, currency);
  const through = ([mark]: RegExpExecArray, value: number, currency?: string): Amount => ({
    start: number.start,
    end: number.end + mark.length,
    value,
    currency,
  });
  const isSpelled = !/^\d/.test(number.text);
  const lead = isSpelled ? null : SIGN_BEFORE.exec(before);
  const trail = isSpelled ? null : SIGN_AFTER.exec(after);
  // In "12 € 30 minutes later" the sign belongs to the 12.
  const leadIsTaken = lead !== null && /\d ?$/.test(before.slice(0, lead.index)) && /\p{Sc} $/u.test(lead[0]);
  if (lead?.groups && !leadIsTaken && !(lead.groups.rand && valueIn() < 10)) {
    const code = CODE_AFTER.exec(after);
    const currency = code?.groups?.sign ?? lead.groups.sign ?? 'R';
    return {
      start: number.start - lead[0].length,
      end: number.end + (code?.[0].length ?? 0),
      value: valueIn(currency),
      currency,
    };
  }
  // In "Day 2 €30" and "at 10:30 EUR 15" the sign belongs to the next number.
  const signsNext = trail !== null && /^ (?:\S{1,4}?\d|[A-Z]{3} \d)/.test(after);
  if (trail?.groups && !signsNext) {
    const cents = Number(trail.groups.cents ?? 0) / 100;
    return through(trail, valueIn(trail.groups.sign) + cents, trail.groups.sign);
  }
  const word = WORD_AFTER.exec(after);
  if (word?.groups && !(/pound/i.test(word[0]) && WEIGHED.test(after.slice(word[0].length)))) {
    return through(word, valueIn(word.groups.word), word.groups.word);
  }
  const minor = MINOR_AFTER.exec(after);
  return minor ? through(minor, parseNumber(number.text) / 100, minor.groups?.pence && '£') : undefined;
}

/** A number with no currency is money in a column of costs, and straight after "Total:" or "budget of". */
function bareAmount(passage: Passage, number: Match): Amount | undefined {
  const [before, after] = [textBefore(passage, number, 30), textAfter(passage, number, 12)];
  const amount = { start: number.start, end: number.end, value: parseNumber(number.text, '') };
  if (!/^\d/.test(number.text)) return undefined;
  const header = columnAt(passage, number);
  const currency = (SIGN_IN_HEADER.exec(header) ?? WORD_IN_HEADER.exec(header))?.[0];
  const fillsCell = /\| ?~?(?:[\d.,]+ ?- ?)?$/.test(before) && /^ ?(?:\||$|each)/.test(after);
  if (fillsCell && (currency || COST_HEADER.test(header))) return { ...amount, currency };
  const isLabelled = /\b(?:total(?: cost)?|budget)(?: is| of)? ?[:=]? (?:about |~)?$/i.test(before);
  return isLabelled && /^(?:$|[.,;)](?!\d)| (?:for|and|with|total)\b)/.test(after) ? amount : undefined;
}

function isRange(passage: Passage, low: Amount, next: Span): boolean {
  const gap = passage.text.slice(low.end, Math.min(next.start, low.end + 6));
  return /^(?: ?- ?| to )$/.test(gap) || (gap === ' and ' && /\bbetween $/i.test(textBefore(passage, low, 10)));
}

/** Every sum of money, in order. A range such as "$10-15" is one amount. */
export const amountsIn = memoize((passage): Amount[] => {
  const amounts: Amount[] = [];
  for (const number of findAll(passage, NUMBER)) {
    const previous = amounts.at(-1);
    if (previous && number.start < previous.end) continue;
    const amount = markedAmount(passage, number) ?? bareAmount(passage, number);
    const top: Amount = amount ?? { ...number, value: parseNumber(number.text, previous?.currency) };
    const extendsRange =
      previous !== undefined &&
      top.value > previous.value &&
      isRange(passage, previous, top) &&
      sameCurrency(previous.currency, top.currency) &&
      (amount !== undefined || !NOT_A_PRICE.test(textAfter(passage, number, 12)));
    if (extendsRange) Object.assign(previous, { end: top.end, value: top.value, low: previous.value });
    else if (amount) amounts.push(amount);
  }
  return amounts;
});

/** Compares to the cent, since sums of decimals are not exact. */
export function exceeds(value: number, limit: number): boolean {
  return value - limit > 0.004;
}

export function equals(a: number, b: number): boolean {
  return !exceeds(a, b) && !exceeds(b, a);
}

const DOTTED = regex('gi')`(?<![\d.,])\d{1,3}(?:\.\d{3})+(?:,\d\d?)?(?!\d|${SCALE})`;

/** Swaps the marks of a price such as "1.200,50 €", so that a reader of English numerals finds the same value in place. */
export function withCommaGroups(text: string): string {
  if (text.search(DOTTED) < 0) return text;
  const passage = readPassage(text);
  const prices = amountsIn(passage).flatMap((amount) => (amount.value >= 1000 ? originalSpan(passage, amount) : []));
  return text.replace(DOTTED, (digits, start: number) =>
    prices.some((price) => contains(price, { start, end: start + digits.length }))
      ? digits.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'))
      : digits,
  );
}
