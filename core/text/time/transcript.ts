import type { Quantity } from '../quantities.ts';
import type { Span } from '../spans.ts';
import { lengthOfTime } from '../units.ts';
import { MONTHS, WEEKDAYS } from './calendar.ts';

const SHORT_FORMS: Record<string, string> = {
  today: '2day tdy',
  tomorrow: 'tmrw tmr tmw tmrow tomoz tomo tomorow tommorow tommorrow 2moro 2morrow',
  yesterday: 'yday yest',
  tonight: 'tonite 2nite',
  next: 'nxt',
  week: 'wk weeks wks',
  weekend: 'wknd',
  month: 'mth months',
  quarter: 'qtr quarters',
  year: 'yr years',
  until: 'till til untill',
  through: 'thru',
  noon: 'midday',
  wednesday: 'weds',
};
const SPELLINGS = new Map([
  ...Object.entries(SHORT_FORMS).flatMap(([word, forms]) => forms.split(' ').map((form) => [form, word] as const)),
  ...[...MONTHS, ...WEEKDAYS].flatMap((name) => [3, 4, 5].map((length) => [name.slice(0, length), name] as const)),
]);
const TOKEN = /2(?:day|nite|morr?ow?)\b|\p{L}+|\d+|[^\S\n]+|[\s\S]/giu;

/**
 * An utterance as the rules for dates and times read it: in lower case, with single spaces, short forms spelt out,
 * numbers in digits, a length of time as "90 minute", and any other measure as "#".
 */
export class Transcript {
  readonly text: string;
  /** Where each word or number starts. */
  readonly starts: number[] = [];
  readonly #typed: string;
  /** For each character, the words that it came from. */
  readonly #origins: Span[] = [];

  constructor({ text: typed, span }: { text: string; span: Span }, quantities: Quantity[]) {
    const amounts = new Map(quantities.map((quantity) => [quantity.start, quantity]));
    let text = '';
    for (let start = span.start; start < typed.length; ) {
      TOKEN.lastIndex = start;
      const [token] = TOKEN.exec(typed) as RegExpExecArray;
      const lower = token.toLowerCase().replace(/ +/, ' ').replace(/[–—]/, '-');
      const amount = SPELLINGS.has(lower) ? undefined : amounts.get(start);
      const [word, end] = (amount && spelt(amount, typed)) ?? [SPELLINGS.get(lower) ?? lower, start + token.length];
      if (/^[\p{L}\d]/u.test(word) && !/[\p{L}\d]$/u.test(text.slice(-1))) this.starts.push(text.length);
      for (let i = 0; i < word.length; i++) this.#origins.push({ start, end });
      text += word;
      start = end;
    }
    this.text = text;
    this.#typed = typed;
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  /** The place in the message of a part of this text. */
  origin({ start, end }: Span): Span {
    return { start: this.#origins[start].start, end: this.#origins[end - 1].end };
  }

  /** The part of this text that came from a place in the message. */
  locate(span: Span): Span {
    return {
      start: this.#origins.findIndex(({ end }) => end > span.start),
      end: this.#origins.findLastIndex(({ start }) => start < span.end) + 1,
    };
  }

  typed(span: Span): string {
    const { start, end } = this.origin(span);
    return this.#typed.slice(start, end);
  }

  before(at: number): string {
    return this.text.slice(Math.max(0, at - 40), at);
  }
}

function spelt(quantity: Quantity, typed: string): [word: string, end: number] | undefined {
  const { start, end, value, unit, mention } = quantity;
  const [before, words] = [typed.slice(Math.max(0, start - 7), start), typed.slice(start, end)];
  const isClock = /^(?:\d\d?h\d\d|\d{4} ?h\w*)$/i.test(words) && !/\b(?:in|for) $/i.test(before);
  const isDecade = /^(?:\d\d)?\d0s$/.test(words) && !/\b(?:in|for|after) $/i.test(before);
  if (isClock || isDecade || value < 0 || /^(?:next|last|past)\b/i.test(words)) return undefined;
  if (unit && !mention?.isOrdinal && !mention?.isEmbedded) return [lengthOfTime(value, unit, words) ?? '#', end];
  if (!mention || !Number.isInteger(mention.value) || !/^\p{L}/u.test(words)) return undefined;
  return [`${mention.value}${mention.isOrdinal ? 'th' : ''}`, mention.end];
}

/** A sticky pattern that ends with a word. */
export function rule(source: string): RegExp {
  return new RegExp(`(?:${source})(?![a-z\\d])`, 'y');
}
