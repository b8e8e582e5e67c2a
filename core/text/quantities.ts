import type { NumberMention } from './number-mentions.ts';
import { tidy } from './number-words.ts';
import { type Span, spanOfMatch } from './spans.ts';
import { convert, type Unit, unitAt } from './units.ts';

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
export function findQuantities(text: string, numbers: NumberMention[]): Quantity[] {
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
