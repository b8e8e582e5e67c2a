import { equals, exceeds } from '../../core/text/amounts.ts';
import { type List, listsIn } from '../../core/text/lists.ts';
import type { Passage, Sentence } from '../../core/text/passage.ts';
import type { Entry } from './ledger.ts';
import { type Party, timesPaid } from './rates.ts';

export const DAY_HEADING = /^[^\p{L}]*(?:day \w+|\w{3,6}day)\b/iu;

/** What one item adds to the bill. */
type Line = { entry: Entry; cost: number };

const sum = (lines: Line[]): number => lines.reduce((total, { cost }) => total + cost, 0);

export function costOf({ value, per, quantity }: Entry, party: Party): number {
  if (!per) return value;
  // With two rates, a count in the words is only one of them.
  return (
    value * (per.length > 1 ? Math.max(quantity ?? 1, timesPaid(per, party)) : (quantity ?? timesPaid(per, party)))
  );
}

/** Whether `whole` restates the unit price `unit` for several: "£14 each, so £28", "$28 ($14 each)". */
export function isMultiple(unit: Entry, whole: Entry): boolean {
  const times = whole.value / unit.value;
  if (unit.sentence !== whole.sentence || !equals(unit.value * Math.round(times), whole.value) || times > 31)
    return false;
  if (unit.column && /total|amount/i.test(whole.column)) return true;
  if (!unit.per || whole.per?.join() === unit.per.join()) return false;
  const gap = (unit.start < whole.start ? whole : unit).before;
  const ownWords = gap.replace(
    /\b(?:each|per \w+|pp|apiece|so|that's|that is|or|for|both|in|total|totall?ing|making|makes|means|head|person|would|be|about|pair|comes? to|which|is|at|two|three|four|five|six|of|you|adults?|people|tickets?|nights?|days?|a|way|return|x\d*)\b/gi,
    '',
  );
  return !/\p{L}/u.test(ownWords);
}

/** The costs in one sentence, without the amounts that only restate others in it. */
function linesOf(entries: Entry[], party: Party): Line[] {
  const lines: Line[] = [];
  for (const [index, entry] of entries.entries()) {
    const neighbours = [entries[index - 1], entries[index + 1]].filter(Boolean);
    if (neighbours.some((other) => isMultiple(entry, other))) continue;
    const line = { entry, cost: costOf(entry, party) };
    const previous = lines.at(-1);
    if (previous && /\bor\b/i.test(entry.before)) previous.cost = Math.max(previous.cost, line.cost);
    else lines.push(line);
  }
  if (lines.length < 3) return lines;
  const [first, last] = [lines[0], lines[lines.length - 1]];
  const opensBreakdown = /^(?: total)? ?[(:—-]|^,? (?:including|made up of|covering)/.test(first.entry.after);
  if (opensBreakdown && equals(first.cost * 2, sum(lines))) return lines.slice(1);
  const closesSum = /= ?$|\bso $/.test(last.entry.before) || /total|cost/i.test(last.entry.column);
  return closesSum && equals(last.cost * 2, sum(lines)) ? lines.slice(0, -1) : lines;
}

const SECTION_HEADING = /^\W{0,5}(?:day \w+|\w{3,6}day|morning|afternoon|evening)\b|^#|:$/i;

/** What some entries come to, with nothing that a sentence says twice. */
export function costOfAll(entries: Entry[], party: Party): number {
  return sum(linesIn(entries, party));
}

function linesIn(entries: Entry[], party: Party): Line[] {
  const sentences = new Map<Sentence, Entry[]>();
  for (const entry of entries) sentences.set(entry.sentence, [...(sentences.get(entry.sentence) ?? []), entry]);
  return [...sentences.values()].flatMap((each) => linesOf(each, party));
}

/** Whether the lines next to `index`, going one way, add up to it. */
function sumsUp(lines: Line[], index: number, step: 1 | -1, atLeast: number): boolean {
  let total = 0;
  for (let count = 1; count <= 40 && lines[index + count * step]; count++) {
    total += lines[index + count * step].cost;
    if (!exceeds(lines[index].cost, total)) return count >= atLeast && equals(total, lines[index].cost);
  }
  return false;
}

/** A subtotal stands for the items above it, or a heading's for those below. Either way the money counts once. */
function withoutSubtotals(lines: Line[]): Line[] {
  const kept: Line[] = [];
  let sinceSubtotal = 0;
  for (const [index, line] of lines.entries()) {
    const { role, sentence } = line.entry;
    const next = lines[index + 1]?.entry.sentence;
    const isHeading = SECTION_HEADING.test(sentence.text) && next !== undefined && !SECTION_HEADING.test(next.text);
    if ((isHeading || role.endsWith('total')) && sumsUp(lines, index, 1, 2) && !sumsUp(lines, index, -1, 1)) continue;
    if (!role.endsWith('total') || (role === 'total' && !sumsUp(lines, index, -1, 1))) {
      kept.push(line);
      sinceSubtotal += line.cost;
      continue;
    }
    if (exceeds(line.cost, sinceSubtotal)) kept.push({ ...line, cost: line.cost - sinceSubtotal });
    sinceSubtotal = 0;
  }
  return kept;
}

const RECAP =
  /^\W{0,5}(?:(?:cost|budget|price|expense|grocery|shopping|estimated)s? ?){0,2}(?:breakdown|summary|recap|list|check|costs|budget|expenses|groceries)\b ?(?::|$)/i;

/** The lists and tables that are not one day's. */
export function breakdownsIn(answer: Passage): List[] {
  return listsIn(answer).filter(({ lead }) => !lead || !DAY_HEADING.test(lead.text) || lead.text.endsWith('.'));
}

/** A plan often gives its prices as it goes and again in a closing breakdown. The two must not be added together. */
function withoutRecap(answer: Passage, lines: Line[], total: number): Line[] {
  let head = 0;
  const breakdowns = new Set(breakdownsIn(answer).map(({ items }) => items[0]));
  const startsRecap = (sentence: Sentence): boolean => {
    const above = answer.tokens[sentence.first - 1]?.sentence;
    return (
      breakdowns.has(sentence) ||
      RECAP.test(sentence.text) ||
      RECAP.test(above?.text ?? '') ||
      /^\W*total/i.test(sentence.text)
    );
  };
  const all = sum(lines);
  for (const [index, line] of lines.entries()) {
    const tail = all - head;
    if (index > 0 && line.entry.sentence !== lines[index - 1].entry.sentence && equals(Math.max(head, tail), total)) {
      const repeats =
        equals(head, tail) &&
        Math.min(index, lines.length - index) > 1 &&
        !SECTION_HEADING.test(line.entry.sentence.text);
      if (repeats || startsRecap(line.entry.sentence)) return head > tail ? lines.slice(0, index) : lines.slice(index);
    }
    head += line.cost;
  }
  return lines;
}

const UNSURE =
  /\b(?:about|around|approx\w*|roughly|optional|if|or|up to|from|per|each|extra|separate\w*|exclud\w+)\b|[~≈]/i;

/** Whether prices stand above their total so plainly that a lower total is a mistake, and not another reading. */
function isPlainBill(lines: Line[], total: Entry): boolean {
  const entries = [...lines.map(({ entry }) => entry), total];
  const all = sum(lines);
  // The sum of a run of items may be their subtotal, if the total is right without it.
  const restates = ({ cost }: Line, index: number): boolean =>
    equals(all - cost, total.value) && (sumsUp(lines, index, 1, 2) || sumsUp(lines, index, -1, 2));
  return (
    lines.length > 1 &&
    !lines.some(restates) &&
    entries.every(
      ({ sentence, per, role, low }, index) =>
        !per &&
        low === undefined &&
        !UNSURE.test(sentence.text) &&
        (index === lines.length || role === 'item') &&
        (index === 0 || entries[index - 1].sentence.last + 1 === sentence.first),
    )
  );
}

/** Whether a total counts once a price that is paid each way, day or night. */
function ignoresRates(lines: Line[], total: Entry): boolean {
  const once = lines.reduce((all, { entry }) => all + entry.value, 0);
  return (
    lines.length > 1 &&
    !total.per &&
    equals(once, total.value) &&
    lines.every(({ entry }) => !entry.per?.includes('person') && entry.low === undefined)
  );
}

/** Adds up an answer's items, counting each cost once however often it is shown. */
export function addItems(
  answer: Passage,
  ledger: Entry[],
  total: Entry | undefined,
  party: Party,
): { sum: number; isCertain: boolean } {
  const spent = ledger.filter((entry) => {
    const isTotal =
      entry.role === 'total' &&
      total !== undefined &&
      (entry.sentence === total.sentence || equals(entry.value, total.value) || entry.per !== undefined);
    // After the total, a rate is an average: "that is $8 a day".
    const isAverage = total !== undefined && entry.start > total.start && entry.per !== undefined;
    return entry.role !== 'aside' && !isTotal && !isAverage;
  });
  const listed = withoutSubtotals(linesIn(spent, party));
  const lines = total ? withoutRecap(answer, listed, costOf(total, party)) : listed;
  return {
    sum: Math.round(sum(lines) * 100) / 100,
    isCertain: total !== undefined && (isPlainBill(lines, total) || ignoresRates(lines, total)),
  };
}
