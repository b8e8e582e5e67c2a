import type { Passage, Sentence } from '../text/passage.ts';
import { equals, exceeds } from './amounts.ts';
import type { Entry } from './ledger.ts';

/** What one item adds to the bill. */
type Line = { entry: Entry; cost: number };

export interface Party {
  people: number;
  days: number;
}

const sum = (lines: Line[]): number => lines.reduce((total, { cost }) => total + cost, 0);

export function costOf(entry: Entry, { people, days }: Party): number {
  if (!entry.per) return entry.value;
  return entry.value * (entry.quantity ?? { person: people, day: days, unit: 1 }[entry.per]);
}

/** Whether `whole` restates the unit price `unit` for several: "£14 each, so £28", "$28 ($14 each)". */
export function isMultiple(unit: Entry, whole: Entry): boolean {
  const times = whole.value / unit.value;
  if (unit.sentence !== whole.sentence || !equals(unit.value * Math.round(times), whole.value) || times > 31)
    return false;
  if (unit.column && /total|amount/i.test(whole.column)) return true;
  if (!unit.per || whole.per === unit.per) return false;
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
    if ((isHeading || role !== 'item') && sumsUp(lines, index, 1, 2) && !sumsUp(lines, index, -1, 1)) continue;
    if (role === 'item' || (role === 'total' && !sumsUp(lines, index, -1, 1))) {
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

/** A plan often gives its prices as it goes and again in a closing breakdown. The two must not be added together. */
function withoutRecap(answer: Passage, lines: Line[], total: number): Line[] {
  let head = 0;
  const startsRecap = (sentence: Sentence): boolean => {
    const above = answer.tokens[sentence.first - 1]?.sentence;
    const opensTable = sentence.columns !== undefined && /^[|: -]+$/.test(above?.text ?? '');
    return opensTable || RECAP.test(sentence.text) || RECAP.test(above?.text ?? '') || /^\W*total/i.test(sentence.text);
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

/** Adds up an answer's items, counting each cost once however often it is shown. */
export function addItems(
  answer: Passage,
  ledger: Entry[],
  total: Entry | undefined,
  party: Party,
): { sum: number; count: number } {
  const sentences = new Map<Sentence, Entry[]>();
  for (const entry of ledger) {
    const isTotal =
      entry.role === 'total' &&
      total !== undefined &&
      (entry.sentence === total.sentence || equals(entry.value, total.value) || entry.per !== undefined);
    // After the total, a rate is an average: "that is $8 a day".
    const isAverage = total !== undefined && entry.start > total.start && entry.per !== undefined;
    if (entry.role === 'aside' || isTotal || isAverage) continue;
    sentences.set(entry.sentence, [...(sentences.get(entry.sentence) ?? []), entry]);
  }
  const listed = withoutSubtotals([...sentences.values()].flatMap((entries) => linesOf(entries, party)));
  const lines = total ? withoutRecap(answer, listed, total.value) : listed;
  return { sum: Math.round(sum(lines) * 100) / 100, count: lines.length };
}
