import type { Examination } from '../../core/gate/types.ts';
import { type Amount, amountsIn, equals } from '../../core/text/amounts.ts';
import { sameCurrency } from '../../core/text/currencies.ts';
import { listsIn } from '../../core/text/lists.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import {
  cellsOf,
  columnAt,
  coverage,
  originalSpan,
  type Passage,
  type Sentence,
  sentenceAt,
  textAfter,
  textBefore,
  touching,
} from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import { dayLabels, daysHeading, isDayRow, ONE_DAY } from './days.ts';
import { isAffirmed } from './denials.ts';
import { leadingRates, namedRates, type Rate } from './rates.ts';

/**
 * An amount in an answer, with the part it plays there. Restated caps, leftovers and savings are `aside`. A `section`
 * is what a heading's amount leaves unexplained by the items under it. An `extra` is spent on top of the total.
 */
export interface Entry extends Amount {
  role: 'item' | 'section' | 'subtotal' | 'total' | 'extra' | 'aside';
  /** Set when the amount is no price at all, as a leftover or a restated cap is not. */
  isIdle?: boolean;
  /** Set when the examiner says so. It is believed only where the figures bear it out. */
  seemsIdle?: boolean;
  sentence: Sentence;
  /** The words on either side, up to the next amount or the edge of the sentence. */
  before: string;
  after: string;
  column: string;
  /** Set in the one row that a table gives to a day. */
  isWholeDay: boolean;
  /** Set when the price is for one of something. */
  per?: Rate[];
  /** How many the words around it count: "2 × $14", "$28 for two". */
  quantity?: number;
  /** How many pay it, where that is only the adults or the children. */
  heads?: number;
}

const ABOUT =
  '(?:(?:about|around|roughly|approximately|approx\\.?|just|only|exactly|nearly|an estimated|of|is|at) |[~≈] ?){0,3}';
const LINK = `[ :=|(—-]{0,5}${ABOUT}$`;
const WHOLE =
  anyOf(`that, this, it, which, everything, all, day, trip, plan, weekend, week, outing, itinerary, groceries,
  shop, shopping, list, basket, bill, ingredients, costs?, spend, spending, lot, these, they`);

const TOTAL_BEFORE = regex('i')`
  \b(?:total(?:s|l?ing|l?ed)?|altogether|in all|overall|all[ -]in|all told|all together|(?<!dim )sum|combined(?! (?:\w+ )?(?:ticket|entry|pass|admission)))\b[^;]{0,50}$|
  \b${WHOLE} (?:\w+ ){0,2}?(?:(?:comes?|came|adds? up|amounts?|works? out|sums?) (?:in |out )?(?:to|at)) ${ABOUT}$|
  \b(?:everything|(?:whole|entire|full) \w+|(?:the|this(?= trip| plan| itinerary)) (?:day|trip|plan|itinerary|weekend|week|shop|outing)|groceries|shopping|ingredients)
  (?: \w+){0,4}? (?:costs?|runs?|is|are|be|for)(?: you)? ${ABOUT}$|
  (?:^|[|.;-] ?)(?:(?:the|your|estimated|expected|final|full|weekly|grocery|shopping|trip|food|approximate|planned|day|est\.) ){0,3}
  (?:cost|spend|spending|bill|groceries|shop|shopping|estimate|budget used|spent)(?: for [\w ]{1,25})?${LINK}|
  (?:^|\bso )(?:the |your |all )?(?:${COUNT}|both) days (?:\w+ )?(?:costs?|comes? to)(?: you)? ${ABOUT}$|
  \b(?:you(?:'ll| will| would|'d)?|expect to) (?:spend|pay) ${ABOUT}$|\b(?:bring(?:s|ing)? (?:\w+ ){1,3}to|add(?:s|ing)? up to) ${ABOUT}$`;
const TOTAL_AFTER = regex(
  'i',
)`^\)? ?(?:(?:per person|each) )?(?:in total:|(?:in )?total\b(?! ?[:=]| (?:is|of|cost))|altogether|in all\b|all[ -]in\b|overall|all told|
  (?:for|covers) (?:everything|the (?:whole|entire|lot|week\b|trip|weekend|groceries)|all (?:the )?groceries)|(?:in|of|for|on) groceries)`;
const FOR_ALL = regex(
  'i',
)`^ (?:for|over|across) (?:(?:the|all|both|you|${COUNT}|pair|of|days|family|group)\b ?)+(?:$|[.,;!(—])`;
const SUM_ROW = /^[| ]+(?:(?:\w+ )?(?:sub-?)?total|day(?:'s)? (?:cost|spend))\b/i;
const THAT_IS = regex('i')`^(?:that|this|it)(?:'s| is| makes) ${ABOUT}$`;
const SUBTOTAL = regex('i')`\bsub[ -]?total|\brunning total|\bso far\b|
  \b(?:day \w{1,5}|daily|\w{3,6}day|morning|afternoon|evening|transport|transit|tickets?|lunch)(?:'s)? total|
  \bday (?:\d+|${COUNT}) (?:cost|spend\w*)${LINK}|
  ^\W*(?:day \w{1,5}|\w{3,6}day) (?:comes to|adds up to|=) ${ABOUT}$|
  \btotal (?:for|on) (?:day \w|\w{3,6}day|transport|transit|tickets|lunch)`;

const LEFTOVER_BEFORE = regex('i')`\b(?:
  leav(?:es|ing)(?: you)?(?: with)?|left(?: ?over)?|remain(?:ing|der|s)|spare|unspent|buffer|margin|balance|surplus|headroom|cushion|
  sav(?:es?|ings?|ed)(?: you)?|discount|(?:under|below|over) (?:\w+ ){0,2}by|under budget|
  (?:down|reduced) from|worth|valued at|compared (?:to|with)|versus|vs\.?
  )(?: budget| funds| money| amount| balance| (?:from|of|in) (?:the |your )?budget)?(?: an?| the)?${LINK}`;
const LEFTOVER_AFTER = regex('i')`^\)? (?:(?:is|will be|still|of (?:the|your) budget) )?
  (?:left|leftover|remain(?:s|ing)|(?:to )?spare|unspent|unused|in (?:reserve|hand|change|savings)|(?:as a |of )?(?:buffer|cushion|headroom|margin)|
  (?:under|below|over|short of)(?= (?:the|your|budget|cap|limit)\b| ?$|[.,)])|change|saved|savings?|off\b|cheaper|less\b|discount)`;
const CEILING_BEFORE = regex('i')`(?:\b(?:budget|cap|limit|max|maximum|allowance|ceiling|target)(?: \w+){0,2}${LINK}|
  (?:\b(?:under|below|within|inside|than|exceeds?|exceeding|above|over|beyond|up to|at most|out of|against|meets?|fits?|of the|(?:of|on) your)|[/<≤]|^ of)
  (?: the| your| a| our)?(?: \w+)? ?$)`;
const CEILING_AFTER =
  /^\)?[ -](?:[\w-]+ ){0,2}?(?:budget|cap|limit|maximum|allowance|ceiling|or less|allowed|available)\b/i;
/** "We left out the castle, as its £26 ticket is over your limit." */
const TOO_DEAR =
  /^[^;]{0,60}\b(?:over|above|exceeds?|breaks?|beyond) (?:your|the) (?:\S+ ){0,2}?(?:limit|cap|budget|max|$)/i;
const PUT_ASIDE =
  /\b(?:le(?:ft|ave) (?:it )?out|skip\w*|drop\w*|instead|omit\w*|exclud\w+|avoid\w*|not (?:included|in)|pass on|would (?:cost|be))\b/i;
/** "The palace is €35, so admire it from the street." */
const SO_NOT =
  /^[^;.]{0,30}\bso (?:[\w']+ ){0,2}(?:(?:skip\w*|le(?:ft|ave)) (?:it|that|this)\b|(?:admire|view|see|enjoy) (?:\w+ ){1,2}from)/i;
const PASSED_OVER = regex(
  'i',
)`\b(?:rather than|instead of|skip(?:ped|ping)?(?! the (?:line|queue))) (?:(?! (?:and|to|for) )[^,;]){1,40}, which \w+ ${ABOUT}$`;
/** A usual price is not paid where the sentence has a better one. */
const USUAL = regex('i')`\b(?:normally|usually|regularly)${LINK}`;
const ASKED = /\b(?:exactly|matches|matching|equal|right|at|on|within|under|your|the)\b/i;

const TIMES_BEFORE = regex('i')`(${COUNT}) ?[x×@] ?$|(${COUNT}) (?:[\w'-]+ ){1,4}?(?:at|@|[x×]) $`;
const TIMES_AFTER = regex('i')`^(?: each| per \w+|\/\w+)?\)? ?[x×] ?(\d{1,3}\b|${COUNT})`;
const COUNTED = regex('i')`
  (?<!\b(?:day|at|line|bus|tram|route|zone|by) |:)(${COUNT})(?: ?[x×])? (?:[\w'-]+ ){0,3}?(?:tickets|admissions|entries|passes|fares|adults|people|nights|seats|rides|days)\b|
  \bfor (?:all )?(${COUNT})\b(?![ -](?:hour|min))|(?:\b[x]|×) ?(\d{1,2})\b|\(()(?=\d\))|
  \b(?:for|per|covers) (?:you |the |a )?(both|couple|pair)\b|\b(both|pair)(?= of| tickets| adults| ¤|\W+¤)`;

const FOR_SEVERAL = regex('i')`(?:\bfor |\()(${COUNT}|both)(?: (?:people|adults|persons|pax|travell?ers))?\b(?![ -]\w)`;
const FOR_GROUP = /\bfor (?:two|three|four|both|all|every\w+|the (?:\w+ of|family)|\d)|\b(?:group|shared|together)\b/i;
const LINE_RATE = regex(
  'i',
)`^[^:\d]{0,30}\b(?:per \w+|daily \w+):|^each (?:person|adult|of you)\b|^(?:each|per) day,|\b(?:both|all) per person\.?$`;
const FAMILY = regex('i')`(${COUNT}) adults?(?:,| and| [+&]) (${COUNT}) (?:kid|child)`;
const ALL_PER_PERSON =
  /\b(?:prices|costs|figures|amounts)(?: (?:are|below|shown|listed|given|here|all)){1,3} per (?:person|head)\b/i;

function isStruckOut(passage: Passage, amount: Amount): boolean {
  const { start } = originalSpan(passage, amount);
  const line =
    passage.original
      .slice(Math.max(0, start - 120), start)
      .split('\n')
      .at(-1) ?? '';
  return (
    /(?<!\S)~~(?![ ~])(?:(?!~~).)*$/.test(line) && /^[^\n]{0,120}?\S~~/.test(passage.original.slice(start, start + 124))
  );
}

function isIdle(passage: Passage, entry: Entry, stated: Set<number>): boolean {
  const { before, after, column } = entry;
  if (isStruckOut(passage, entry)) return true;
  const isLeftover = LEFTOVER_BEFORE.test(before) || (LEFTOVER_AFTER.test(after) && !/\btotal\W*$/i.test(before));
  if (isLeftover || /\b(?:remaining|left|running|cumulative)\b/i.test(column)) return true;
  const rest = textBefore(passage, entry) + textAfter(passage, entry);
  if (USUAL.test(before) && /\p{Sc}|\b(?:free|but|covered|included)\b/iu.test(rest)) return true;
  if (!stated.has(entry.value)) return false;
  const ceiling = CEILING_AFTER.exec(after);
  if (CEILING_BEFORE.test(before) || (ceiling && !ASKED.test(ceiling[0])) || /^(?:budget|cap|limit)$/i.test(column))
    return true;
  // A title such as "Rome for €80" repeats the request.
  const [first] = passage.sentences;
  const isTitle =
    entry.sentence === first &&
    amountsIn(passage)
      .slice(0, 8)
      .every(({ start, value }) => start >= first.end || stated.has(value));
  return isTitle && passage.sentences.length > 2 && !/\btotal\W*$|\($|^\W*day \w+ ?[:-]/i.test(before);
}

function isPutAside(passage: Passage, entry: Entry): boolean {
  const { before, after, sentence } = entry;
  if (/\b(?:but|anyway|worth)\b/i.test(sentence.text)) return false;
  // In "see the fort (€40) and skip the zoo, which is over your limit", only the zoo is put aside.
  const reason = TOO_DEAR.exec(textAfter(passage, entry))?.[0];
  const isTooDear = reason !== undefined && !PUT_ASIDE.test(reason) && PUT_ASIDE.test(sentence.text);
  return isTooDear || SO_NOT.test(after) || PASSED_OVER.test(before);
}

function roleOf(passage: Passage, entry: Entry, isOutdone: boolean): Entry['role'] {
  const { before, after } = entry;
  // In "£80 in total: £11 on fares", the words are the first amount's.
  const clause = before.split(/^ in total:|[;,](?! ?(?:including|with|for)\b)(?=.{12})/).at(-1) ?? '';
  if (entry.isIdle) return 'aside';
  const isSumRow = entry.sentence.columns !== undefined && SUM_ROW.test(entry.sentence.text);
  if (SUBTOTAL.test(isSumRow ? entry.sentence.text : before)) return 'subtotal';
  if (THAT_IS.test(before) && leadingRates(after).rates.includes('person')) return 'total';
  if (
    isSumRow ||
    TOTAL_BEFORE.test(clause) ||
    /\b(?:altogether|in total|in all|all told|all in(?: all)?|overall), [^,;]*$/i.test(before)
  )
    return 'total';
  // "Fares are $20 for the trip" is only the fares' total, as a dearer price shows.
  if (TOTAL_AFTER.test(after) && !(isOutdone && /\p{L}{3}/u.test(before) && !/\b(?:each|per)\b/i.test(after)))
    return 'total';
  if (!isOutdone && entry.start - entry.sentence.start < 2 && FOR_ALL.test(after)) return 'total';
  return isAffirmed(passage, entry) && !isPutAside(passage, entry) ? 'item' : 'aside';
}

/** "Meals $150 (including a $60 dinner)". */
function isPartOf({ value, before, sentence }: Entry, whole: Entry | undefined): boolean {
  return (
    whole?.role === 'item' &&
    whole.sentence === sentence &&
    whole.value > value &&
    /^ ?[(,] ?(?:including|incl\.|of which)\b[^;)]*$/i.test(before)
  );
}

function ratesOf(entry: Entry, heading: string, isAllPerPerson: boolean): Entry['per'] {
  const { before, after, column, sentence, start, end } = entry;
  // A rate straight after the previous amount is that amount's.
  const own = (/^(?:[ /]|pp\b)/.test(before) ? leadingRates(before).rest : before).replace(
    /\d (?:each|per \w+)[),]/,
    '',
  );
  const rates = [
    ...leadingRates(after.replace(/^\)| total/, '')).rates,
    ...namedRates(`${own.split(/[,;](?![^(]*\))/).at(-1)} ${column}`),
  ];
  // "Per day: $40 food, $15 sights" speaks for the whole line.
  if (rates.length === 0 && !/=|\btotal/i.test(before) && !(/\($/.test(before) && FOR_GROUP.test(after)))
    rates.push(...namedRates(LINE_RATE.exec(sentence.text)?.[0].replace(/each day/i, 'per day') ?? ''));
  if (!FOR_GROUP.test(`${own} ${after} ${column}`)) {
    // "Costs per person" speaks for a whole list, but "each" in a heading may be about anything.
    const isAlone = sentence.text.length <= before.length + (end - start) + after.length;
    if (isAlone && /\bper\b/i.test(heading)) rates.push(...namedRates(heading));
    if (isAllPerPerson) rates.push('person');
  }
  return rates.length > 0 ? [...new Set(rates)] : undefined;
}

function countItems(entry: Entry, heading: string): void {
  const times = TIMES_BEFORE.exec(entry.before) ?? TIMES_AFTER.exec(entry.after);
  const near = `${entry.before.split(/[,;](?=.*\p{L})|\bthen\b/u).at(-1)} ¤ ${entry.after.split(/[,;.]|\b(?:and|then)\b/)[0]}`;
  const family = times ? null : FAMILY.exec(entry.before + entry.after);
  if (family && !entry.per) {
    entry.quantity = parseNumber(family[1]) + parseNumber(family[2]);
    return;
  }
  const found = times ?? COUNTED.exec(near) ?? (entry.per ? null : FOR_SEVERAL.exec(`${entry.column} ${heading}`));
  const count = found?.slice(1).find(Boolean);
  if (!count || (times && /^(?:day|at) /i.test(entry.before.slice(Math.max(0, times.index - 4)).trimStart()))) return;
  // "$150 a head for the two days" is paid once by each.
  if (!times && /days|nights/i.test(found?.[0] ?? '') && entry.per?.join() === 'person' && !/^ each/.test(entry.after))
    return;
  entry.quantity = /both|couple|pair/i.test(count) ? 2 : parseNumber(count);
  if (times) entry.per ??= ['unit'];
}

/** "€42 (about $46)" is one amount said twice. The version in the cap's currency is kept. */
function settleConversion(previous: Entry, entry: Entry, currency: string | undefined): void {
  const restates =
    previous.sentence === entry.sentence &&
    regex('i')`^,? ?(?:\(|\/|=|or |[~≈]|about|roughly) ?${ABOUT}$`.test(entry.before);
  if (!restates || sameCurrency(previous.currency, entry.currency)) return;
  entry.role = 'aside';
  if (sameCurrency(entry.currency, currency)) Object.assign(previous, { value: entry.value, currency: entry.currency });
}

/** A day may have a row for each stop, with its name repeated or left blank. */
function isWholeDay({ tokens }: Passage, row: Sentence): boolean {
  if (!row.columns || !isDayRow(row)) return false;
  const [above, own, below] = [row.first - 1, row.first, row.last + 1].map(
    (index) => tokens[index]?.sentence.text ?? '',
  );
  const isContinued = /^\| ?\|/.test(below) && !/total/i.test(below);
  return !isContinued && ![above, below].some((other) => cellsOf(other)[0] === cellsOf(own)[0]);
}

/** `stated` holds the cap and the request's other figures. An answer may repeat them without spending them. */
export function readLedger(
  answer: Passage,
  stated: number[],
  currency: string | undefined,
  examination?: Examination,
): Entry[] {
  const limits = new Set(stated);
  // The examiner does no sums, so it is believed only of an amount that no other exceeds.
  const largest = amountsIn(answer).reduce((most, { value }) => (limits.has(value) ? most : Math.max(most, value)), 0);
  const [isMarked, isUnspent] = [touching(answer, examination?.totals), touching(answer, examination?.unspent)];
  const isWhole = (entry: Entry): boolean =>
    entry.value >= largest && isMarked(entry) && !leadingRates(entry.after).rates.includes('night');
  const entries: Entry[] = [];
  let dearest = 0;
  const isAllPerPerson = ALL_PER_PERSON.test(answer.text);
  const headings = new Map(
    listsIn(answer).flatMap(({ lead, sentences }) =>
      lead && !/\d/.test(lead.text.replace(FOR_SEVERAL, ''))
        ? sentences.map((sentence) => [sentence, lead.text] as const)
        : [],
    ),
  );
  for (const [index, amount] of amountsIn(answer).entries()) {
    const [previous, next] = [entries.at(-1), amountsIn(answer).at(index + 1)];
    const sentence = sentenceAt(answer, amount.start);
    const entry: Entry = {
      ...amount,
      role: 'item',
      sentence,
      isWholeDay: isWholeDay(answer, sentence),
      seemsIdle: isUnspent(amount),
      before: textBefore(answer, amount, Math.min(120, amount.start - (previous?.end ?? 0))),
      after: textAfter(answer, amount, Math.min(60, (next?.start ?? Infinity) - amount.end)),
      column: columnAt(answer, amount),
    };
    // A label on a line of its own belongs to the amount below it.
    const above = answer.tokens[entry.sentence.first - 1]?.sentence;
    if (
      entry.start - entry.sentence.start < 3 &&
      above &&
      /total[\w ]{0,20}:?$/i.test(above.text) &&
      entry.after.length < 3
    )
      entry.before = above.text.slice(-60);
    entry.isIdle = !isWhole(entry) && isIdle(answer, entry, limits);
    entry.role = isWhole(entry) ? 'total' : roleOf(answer, entry, entry.value < dearest);
    if (entry.role === 'item' && isPartOf(entry, previous)) entry.role = 'aside';
    const heading = headings.get(entry.sentence) ?? '';
    entry.per = ratesOf(entry, heading, isAllPerPerson);
    countItems(entry, heading);
    if (entry.per?.join() === 'day') entry.quantity ??= daysHeading(entry.sentence.text);
    if (previous) settleConversion(previous, entry, currency);
    // "Total: $10 + $15 = $25" has its total at the end.
    if (previous?.sentence === entry.sentence && /= ?$/.test(entry.before)) settleEquation(entries, entry);
    if (entry.role === 'item') dearest = Math.max(dearest, entry.value);
    entries.push(entry);
  }
  settleRunningTotal(entries);
  settleDayColumns(entries);
  settleDailyTotals(answer, entries);
  settleDailyRates(entries);
  return entries;
}

/** A count that is kept as the plan goes ends on the total. */
function settleRunningTotal(entries: Entry[]): void {
  const counts = entries.filter(
    ({ column, before }) =>
      /\b(?:running|cumulative)\b/i.test(column) || /\b(?:running total|so far)\W*$/i.test(before),
  );
  const last = counts.pop();
  for (const count of counts) Object.assign(count, { role: 'aside', isIdle: true });
  if (last && entries.every(({ role }) => role !== 'total')) Object.assign(last, { role: 'total', isIdle: false });
}

/** The totals at the foot of each day's column are one total. */
function settleDayColumns(entries: Entry[]): void {
  const cells = entries.filter(({ column }) => ONE_DAY.test(column));
  const feet = cells.findLast(({ role }) => role.endsWith('total'))?.sentence;
  const row = cells.filter(({ role, sentence }) => role !== 'aside' && sentence === feet);
  for (const foot of row.slice(1)) {
    row[0].value += foot.value;
    Object.assign(foot, { role: 'aside', isIdle: true });
  }
}

/** When every day closes with the same "Total:", none of them is the whole. */
function settleDailyTotals(answer: Passage, entries: Entry[]): void {
  const totals = entries.filter(({ role }) => role === 'total');
  const startsDay = coverage(answer, dayLabels(answer));
  const closesDay = ({ start, before }: Entry, index: number): boolean => {
    const tokens = answer.tokens.slice(answer.tokenIndex[totals[index - 1]?.end ?? 0], answer.tokenIndex[start]);
    return before === totals[0].before && tokens.some(startsDay);
  };
  if (totals.length > 1 && totals.every(closesDay)) for (const total of totals) total.role = 'subtotal';
}

/** A "daily cost" that is given for each day in turn, or that adds up the days' rows, is paid once. */
function settleDailyRates(entries: Entry[]): void {
  const labelOf = ({ column, before }: Entry): string => column || before.split(/[.;(]/).at(-1) || '';
  const daily = entries.filter((entry) => entry.per?.includes('day') && namedRates(labelOf(entry)).includes('day'));
  const counts = new Map<string, number>();
  for (const label of daily.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const rows = entries.filter(({ isWholeDay, after }) => isWholeDay && /^[ |]*$/.test(after));
  const allDays = rows.length > 1 ? rows.reduce((sum, { value }) => sum + value, 0) : 0;
  for (const entry of daily) {
    const isOneDay = entry.column ? isDayRow(entry.sentence) : counts.get(labelOf(entry)) !== 1;
    if (!isOneDay && !equals(entry.value, allDays)) continue;
    const others = entry.per?.filter((rate) => rate !== 'day');
    entry.per = others?.length ? others : undefined;
    if (!entry.column) entry.role = 'subtotal';
  }
}

function settleEquation(entries: Entry[], result: Entry): void {
  const terms = entries.slice(-40).filter(({ sentence }) => sentence === result.sentence);
  const labelled = terms.find(({ role }) => role === 'total');
  if (
    /-/.test(terms.at(-1)?.before ?? '') &&
    terms.length === 2 &&
    equals(terms[0].value - terms[1].value, result.value)
  ) {
    for (const entry of [...terms, result]) entry.role = 'aside';
  } else if (labelled && labelled.value < result.value) [labelled.role, result.role] = ['item', 'total'];
}
