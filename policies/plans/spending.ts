import { equals, exceeds } from '../../core/text/amounts.ts';
import { isListItem, type List, listsIn } from '../../core/text/lists.ts';
import { memoize, type Passage, type Sentence } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { isDayRow } from './days.ts';
import { LODGING, OPTIONAL } from './extras.ts';
import type { Entry } from './ledger.ts';
import { leadingRates, type Party, timesPaid } from './rates.ts';

export const DAY_HEADING = /^[^\p{L}]*(?:day \w+|\w{3,6}day)\b/iu;

/** What one item adds to the bill, and what else the words allow it to add. */
type Line = { entry: Entry; cost: number; others: number[] };

const sum = (lines: Line[]): number => lines.reduce((total, { cost }) => total + cost, 0);

export function costOf({ value, per, quantity, heads }: Entry, everyone: Party): number {
  if (!per) return value;
  const party = { ...everyone, people: heads ?? everyone.people };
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
  if (unit.per && exceeds((unit.low ?? unit.value) * (unit.quantity ?? 0), whole.value) && times > 1) return false;
  if (unit.column && /total|amount/i.test(whole.column)) return true;
  if (!unit.per || whole.per?.join() === unit.per.join()) return false;
  const gap = leadingRates((unit.start < whole.start ? whole : unit).before).rest;
  const ownWords = gap.replace(
    /\b(?:each|per \w+|pp|apiece|so|that's|that is|or|for|both|in|total|totall?ing|making|makes|means|head|person|would|be|about|pair|comes? to|which|is|at|two|three|four|five|six|of|you|the|family|group|everyone|adults?|people|tickets?|nights?|days?|a|way|return|x\d*)\b/gi,
    '',
  );
  return !/\p{L}/u.test(ownWords);
}

/** A header that names no thing, so that its column prices the whole row. */
export const PRICES_ROW = regex(
  'iu',
)`^(?:[^\p{L}]|\b(?:(?:sub)?total|cost|price|amount|spend|est\w*|approx\w*|daily|day|low|high|min|max|unit|rate|line|
  per|person|pp|each|serving|night|for|of|both|you|two|three|four|people|adults|group|family|couple|trip|in|[a-z]{3}(?=\)))s?\b)+$`;

/** The amounts that an item may stand for, besides its likeliest cost. */
function otherCosts(entry: Entry, party: Party): number[] {
  const { value, low, per, quantity, sentence } = entry;
  const cost = costOf(entry, party);
  return [
    ...(OPTIONAL.test(sentence.text) || /\bwould\b.{0,60}, (?:so|but|wh\w+)\b/i.test(sentence.text) ? [0] : []),
    ...(low === undefined ? [] : [low, (low + value) / 2].map((price) => (cost * price) / value)),
    // "Two museums, €10 each" and "€10 each" for two people are written alike.
    ...(per ? [value * (quantity ?? 1) * timesPaid(per, party)] : [value * party.people, value * (quantity ?? 1)]),
  ];
}

/** A row costs what its own column of costs says, unless its other cells come to more. */
function rowOf(lines: Line[]): Line[] {
  const [whole] = lines
    .filter(({ entry }) => PRICES_ROW.test(entry.column))
    .sort((a, b) => b.entry.value - a.entry.value);
  if (!whole) return lines;
  const parts = lines.filter(({ entry }) => entry.column === whole.entry.column || !PRICES_ROW.test(entry.column));
  const [own, rest] = [true, false].map((isOwn) =>
    parts.filter(({ entry }) => isOwn === (entry.column === whole.entry.column)),
  );
  if (!exceeds(sum(rest), sum(own))) return own;
  // Notes beside a price may quote any figure, but a day's parts and a calculation must fit in it.
  return isDayRow(whole.entry.sentence) || rest.some(({ entry }) => entry.quantity)
    ? rest
    : [{ ...whole, cost: sum(rest), others: [sum(own)] }];
}

/** The costs in one sentence, without the amounts that only restate others in it. */
function linesOf(entries: Entry[], party: Party): Line[] {
  const lines: Line[] = [];
  for (const [index, entry] of entries.entries()) {
    const neighbours = [entries[index - 1], entries[index + 1]].filter(Boolean);
    if (neighbours.some((other) => isMultiple(entry, other))) continue;
    const line = { entry, cost: costOf(entry, party), others: otherCosts(entry, party) };
    const previous = lines.at(-1);
    if (previous && /\bor\b/i.test(entry.before)) {
      previous.others.push(Math.min(previous.cost, line.cost));
      previous.cost = Math.max(previous.cost, line.cost);
    } else lines.push(line);
  }
  if (entries.some(({ column }) => column)) return rowOf(lines);
  if (lines.length < 3) return lines;
  const [first, last] = [lines[0], lines[lines.length - 1]];
  const opensBreakdown = /^(?: total)? ?[(:—-]|^,? (?:including|made up of|covering)/.test(first.entry.after);
  if (opensBreakdown && equals(first.cost * 2, sum(lines))) return lines.slice(1);
  const closesSum = /[=→] ?$|\bso $/.test(last.entry.before);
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
    if (exceeds(line.cost, sinceSubtotal)) kept.push({ ...line, cost: line.cost - sinceSubtotal, others: [] });
    sinceSubtotal = 0;
  }
  return kept;
}

const RECAP =
  /^\W{0,5}(?:(?:cost|budget|price|expense|grocery|shopping|estimated)s? ?){0,2}(?:breakdown|summary|recap|list|check|costs|budget|expenses|groceries)\b ?(?::|$)/i;

/** The lists and tables that are not one day's. */
export function breakdownsIn(answer: Passage): List[] {
  const daily = new Set(
    listsIn(answer).filter(({ lead }) => lead && DAY_HEADING.test(lead.text) && !lead.text.endsWith('.')),
  );
  // When no earlier day has a list, the one after the last day is not that day's.
  const firstDay = answer.sentences.find(({ text }) => DAY_HEADING.test(text));
  if (daily.size === 1 && [...daily][0].lead !== firstDay) daily.clear();
  return listsIn(answer).filter((list) => !daily.has(list));
}

/** A breakdown with no bullets: the paragraph of labelled prices that follows the last day. */
export const closingLines = memoize((answer): Sentence[] => {
  const { sentences, text } = answer;
  const lastDay = sentences.findLastIndex((each) => DAY_HEADING.test(each.text) && !/total/i.test(each.text));
  const opens = ({ start }: Sentence): boolean => text.startsWith('\n\n', start - 2);
  const first = sentences.findIndex((each, index) => index > lastDay && opens(each));
  const isBareHeading = first === lastDay + 1 && !DAY_HEADING.test(sentences[lastDay - 1]?.text ?? '');
  if (lastDay < 0 || first < 0 || isBareHeading) return [];
  const rest = sentences.slice(first);
  const end = rest.findIndex((each, index) => !each.startsLine || isListItem(each) || (index > 0 && opens(each)));
  const lines = end < 0 ? rest : rest.slice(0, end);
  return lines.length > 2 ? lines : [];
});

/** A plan often gives its prices as it goes and again in a closing breakdown. The two must not be added together. */
function withoutRecap(answer: Passage, lines: Line[], stated: Entry, party: Party): Line[] {
  const total = costOf(stated, party);
  let head = 0;
  const breakdowns = new Map(breakdownsIn(answer).flatMap((list) => list.sentences.map((each) => [each, list])));
  const startsRecap = (sentence: Sentence, previous: Sentence): boolean => {
    const above = answer.tokens[sentence.first - 1]?.sentence;
    return (
      (breakdowns.has(sentence) && breakdowns.get(sentence) !== breakdowns.get(previous)) ||
      closingLines(answer)[0] === sentence ||
      (above?.columns !== undefined && isListItem(sentence) && !sentence.columns) ||
      (sentence === stated.sentence && lines.at(-2)?.entry.sentence === sentence && equals(all - head, total)) ||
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
      if (repeats || startsRecap(line.entry.sentence, lines[index - 1].entry.sentence))
        return head > tail ? lines.slice(0, index) : lines.slice(index);
    }
    head += line.cost;
  }
  return lines;
}

/** More readings than this would match any total, and would not take linear time. */
const MAX_READINGS = 512;
const ROUGH = /(?:\b(?:about|around|roughly|approx\w*\.?) |[~≈] ?)$/i;

/** Whether a line says again the cost beside it, or the sum of a table's column above it. */
function repeats(lines: Line[], index: number): boolean {
  const { entry, cost } = lines[index];
  const isMultipliedOut = [lines[index - 1], lines[index + 1]].some(
    (other) => other?.entry.sentence === entry.sentence && other.entry.per && equals(other.cost, cost),
  );
  const above = entry.column ? [] : lines.slice(Math.max(0, index - 40), index).filter((line) => line.entry.column);
  const columns = new Set(above.map((line) => line.entry.column));
  return (
    isMultipliedOut ||
    [...columns].some((column) => {
      const cells = above.filter((line) => line.entry.column === column);
      return cells.length > 1 && equals(sum(cells), cost);
    })
  );
}

/** Whether the lines come to a total on some reading. One that sums up its neighbours may be left out. */
function explains(lines: Line[], total: Entry, party: Party): boolean {
  const stated = costOf(total, party);
  const leeway = ROUGH.test(total.before) ? stated * 0.02 : 0;
  let sums = [0];
  for (const [index, { entry, cost, others }] of lines.entries()) {
    // One day may cost as much as the next two by chance.
    const sumsOthers = (step: 1 | -1): boolean =>
      (!entry.isWholeDay || lines[index + step]?.entry.sentence === entry.sentence) && sumsUp(lines, index, step, 2);
    const restates = sumsOthers(1) || sumsOthers(-1) || repeats(lines, index);
    const costs = [cost, ...others, ...(restates || entry.seemsIdle ? [0] : [])];
    const cents = new Set(sums.flatMap((sum) => costs.map((each) => sum + Math.round(each * 100))));
    sums = [...cents].filter((sum) => !exceeds(sum / 100, stated + leeway)).slice(0, MAX_READINGS);
  }
  return sums.some((sum) => !exceeds(stated - leeway, sum / 100));
}

export function addsUpTo(answer: Passage, entries: Entry[], total: Entry, party: Party): boolean {
  return explains(withoutRecap(answer, withoutSubtotals(linesIn(entries, party)), total, party), total, party);
}

const SHARED = regex('i')`\b(?:${LODGING}|shared?|split)\b`;
const DEAREST = /\b(?:most expensive|highest|priciest|dearest|costliest|max(?:imum)?|largest)\b/i;
const UNSURE =
  /\b(?:about|around|approx\w*|roughly|optional|if|or|up to|from|per|each|extra|separate\w*|exclud\w+)\b|[~≈]/i;

/** Whether prices stand above their total so plainly that a lower total is a mistake, and not another reading. */
function isPlainBill(lines: Line[], total: Entry): boolean {
  const entries = [...lines.map(({ entry }) => entry), total];
  return (
    lines.length > 1 &&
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

/** Whether plain prices come to a little more than the total for one person. They are then one person's too. */
function outrunsShare(lines: Line[], share: Entry, party: Party): boolean {
  const mayBeShared = ({ entry }: Line): boolean =>
    Boolean(entry.per ?? entry.quantity) || SHARED.test(entry.sentence.text);
  const isNear = sum(lines) > share.value && sum(lines) < share.value * 1.4;
  return isNear && lines.length > 2 && !lines.some(mayBeShared) && !explains(lines, share, { ...party, people: 1 });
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
    // After the total, a rate is an average ("that is $8 a day"), and the dearest ticket has been counted.
    const isRemark =
      total !== undefined && entry.start > total.start && (entry.per !== undefined || DEAREST.test(entry.before));
    return entry.role !== 'aside' && entry.role !== 'extra' && !isTotal && !isRemark;
  });
  const listed = withoutSubtotals(linesIn(spent, party));
  // A stray price after the total must not hide a recap that ends there.
  const stray = listed.filter(({ entry }) => total && entry.start > total.sentence.end);
  const [whole, upToTotal] = [listed, listed.slice(0, listed.length - stray.length)].map((some) =>
    total ? withoutRecap(answer, some, total, party) : some,
  );
  const lines = whole === listed ? [...upToTotal, ...stray] : whole;
  const share = ledger.findLast(({ role, per }) => role === 'total' && per?.join() === 'person');
  if (share && outrunsShare(lines, share, party)) return { sum: sum(lines) * party.people, isCertain: false };
  if (total && explains(lines, total, party)) return { sum: costOf(total, party), isCertain: true };
  return {
    sum: Math.round(sum(lines) * 100) / 100,
    isCertain: total !== undefined && (isPlainBill(lines, total) || ignoresRates(lines, total)),
  };
}
