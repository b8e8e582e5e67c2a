import { type Amount, amountsIn, equals } from '../../core/text/amounts.ts';
import { sameCurrency } from '../../core/text/currencies.ts';
import { listsIn } from '../../core/text/lists.ts';
import { isAffirmed } from '../../core/text/negation.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import {
  columnAt,
  coverage,
  type Passage,
  type Sentence,
  sentenceAt,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import { dayLabels, daysHeading } from './days.ts';
import { leadingRates, namedRates, type Rate } from './rates.ts';

/**
 * An amount in an answer, with the part it plays there. Restated caps, leftovers and savings are `aside`. A `section`
 * is what a heading's amount leaves unexplained by the items under it.
 */
export interface Entry extends Amount {
  role: 'item' | 'section' | 'subtotal' | 'total' | 'aside';
  sentence: Sentence;
  /** The words on either side, up to the next amount or the edge of the sentence. */
  before: string;
  after: string;
  column: string;
  /** Set when the price is for one of something. */
  per?: Rate[];
  /** How many the words around it count: "2 × $14", "$28 for two". */
  quantity?: number;
}

const ABOUT =
  '(?:(?:about|around|roughly|approximately|approx\\.?|just|only|exactly|nearly|an estimated|of|is|at) |[~≈] ?){0,3}';
const LINK = `[ :=|(—-]{0,5}${ABOUT}$`;
const WHOLE =
  anyOf(`that, this, it, which, everything, all, day, trip, plan, weekend, week, outing, itinerary, groceries,
  shop, shopping, list, basket, bill, ingredients, costs?, spend, spending, lot, these, they`);

const TOTAL_BEFORE = regex('i')`
  \b(?:total(?:s|l?ing|l?ed)?|altogether|in all|overall|all[ -]in|all told|all together|sum|combined)\b[^;]{0,50}$|
  \b${WHOLE} (?:\w+ ){0,2}?(?:(?:comes?|came|adds? up|amounts?|works? out|sums?) (?:in |out )?(?:to|at)) ${ABOUT}$|
  \b(?:everything|(?:whole|entire|full) \w+|the (?:day|trip|plan|weekend|week|shop|outing)|groceries|shopping|ingredients)
  (?: \w+){0,4}? (?:costs?|runs?|is|are|be|for)(?: you)? ${ABOUT}$|
  (?:^|[|.;-] ?)(?:(?:the|your|estimated|expected|final|full|weekly|grocery|shopping|trip|food|approximate|planned|est\.) ){0,3}
  (?:cost|spend|spending|bill|groceries|shop|shopping|estimate|budget used|spent)(?: for [\w ]{1,25})?${LINK}|
  \b(?:you(?:'ll| will| would|'d)?|expect to) (?:spend|pay) ${ABOUT}$|\b(?:bring(?:s|ing)? (?:\w+ ){1,3}to|add(?:s|ing)? up to) ${ABOUT}$`;
const TOTAL_AFTER = regex(
  'i',
)`^\)? ?(?:(?:per person|each) )?(?:(?:in )?total\b(?! ?[:=]| (?:is|of|cost))|altogether|in all\b|all[ -]in\b|overall|all told|
  (?:for|covers) (?:everything|the (?:whole|entire|lot|week\b|trip|weekend|groceries)|all (?:the )?groceries)|(?:in|of|for|on) groceries)`;
const THAT_IS = regex('i')`^(?:that|this|it)(?:'s| is| makes) ${ABOUT}$`;
const SUBTOTAL = regex('i')`\bsub[ -]?total|\brunning total|\bso far\b|
  \b(?:day \w{1,5}|daily|\w{3,6}day|morning|afternoon|evening|transport|transit|tickets?|lunch)(?:'s)? total|
  \btotal (?:for|on) (?:day \w|\w{3,6}day|transport|transit|tickets|lunch)`;

const LEFTOVER_BEFORE = regex('i')`\b(?:
  leav(?:es|ing)(?: you)?(?: with)?|left(?: ?over)?|remain(?:ing|der|s)|spare|unspent|buffer|margin|balance|surplus|headroom|cushion|
  sav(?:es?|ings?|ed)(?: you)?|discount|(?:under|below|over) (?:\w+ ){0,2}by|under budget|
  normally|usually|regularly|(?:down|reduced) from|worth|valued at|compared (?:to|with)|versus|vs\.?
  )(?: budget| funds| money| amount| balance| (?:from|of|in) (?:the |your )?budget)?(?: an?| the)?${LINK}`;
const LEFTOVER_AFTER = regex('i')`^\)? (?:(?:is|will be|still|of (?:the|your) budget) )?
  (?:left|leftover|remain(?:s|ing)|(?:to )?spare|unspent|unused|in (?:reserve|hand|change|savings)|(?:as a |of )?(?:buffer|cushion|headroom|margin)|
  (?:under|below|over|short of)(?= (?:the|your|budget|cap|limit)\b| ?$|[.,)])|change|saved|savings?|off\b|cheaper|less\b|discount)`;
const CEILING_BEFORE = regex('i')`(?:\b(?:budget|cap|limit|max|maximum|allowance|ceiling|target)(?: \w+){0,2}${LINK}|
  (?:\b(?:under|below|within|inside|than|exceeds?|exceeding|above|over|beyond|up to|at most|out of|against|meets?|fits?|of (?:the|your))|[/<≤]|^ of)
  (?: the| your| a| our)?(?: \w+)? ?$)`;
const CEILING_AFTER =
  /^\)?[ -](?:[\w-]+ ){0,2}?(?:budget|cap|limit|maximum|allowance|ceiling|or less|allowed|available)\b/i;
/** "We left out the castle, as its £26 ticket is over your limit." */
const TOO_DEAR =
  /^[^;.]{0,25}\b(?:over|above|exceeds?|breaks?|beyond) (?:your|the) (?:\S+ ){0,2}?(?:limit|cap|budget|max|$)/i;
const PUT_ASIDE = /\b(?:le(?:ft|ave) (?:it )?out|skip\w*|drop\w*|instead|omit\w*|exclud\w+|avoid\w*|not included)\b/i;
const ASKED = /\b(?:exactly|matches|matching|equal|right|at|on|within|under|your|the)\b/i;

const TIMES_BEFORE = regex('i')`(${COUNT}) ?[x×@] ?$|(${COUNT}) (?:[\w'-]+ ){1,4}?(?:at|@|[x×]) $`;
const TIMES_AFTER = regex('i')`^(?: each| per \w+|\/\w+)?\)? ?[x×] ?(\d{1,3}\b|${COUNT})`;
const COUNTED = regex('i')`
  (?<!\b(?:day|at|line|bus|tram|route|zone|by) |:)(${COUNT})(?: ?[x×])? (?:[\w'-]+ ){0,3}?(?:tickets|admissions|entries|passes|fares|adults|people|nights|seats|rides|days)\b|
  \bfor (?:all )?(${COUNT})\b(?![ -](?:hour|min))|(?:\b[x]|×) ?(\d{1,2})\b|\(()(?=\d\))|\b(both|couple|pair)\b`;

function roleOf(passage: Passage, entry: Entry, stated: Set<number>): Entry['role'] {
  const { before, after, column } = entry;
  const clause = before.split(/[;,](?! ?(?:including|with|for)\b)(?=.{12})/).at(-1) ?? '';
  const isLeftover = LEFTOVER_BEFORE.test(before) || (LEFTOVER_AFTER.test(after) && !/\btotal\W*$/i.test(before));
  if (isLeftover || /\b(?:remaining|left|running|cumulative)\b/i.test(column)) return 'aside';
  if (stated.has(entry.value)) {
    const ceiling = CEILING_AFTER.exec(after);
    if (CEILING_BEFORE.test(before) || (ceiling && !ASKED.test(ceiling[0])) || /^(?:budget|cap|limit)$/i.test(column))
      return 'aside';
    // A title such as "Rome for €80" repeats the request.
    if (entry.sentence === passage.sentences[0] && passage.sentences.length > 2 && !/\btotal\W*$/i.test(before))
      return 'aside';
  }
  if (SUBTOTAL.test(before)) return 'subtotal';
  if (THAT_IS.test(before) && leadingRates(after).rates.includes('person')) return 'total';
  const isTotalRow =
    entry.sentence.columns !== undefined && /^\| ?(?:\| ?)*(?:\w+ )?total\b/i.test(entry.sentence.text);
  if (
    isTotalRow ||
    TOTAL_BEFORE.test(clause) ||
    TOTAL_AFTER.test(after) ||
    /\b(?:altogether|in total|in all|all told), [^,;]*$/i.test(before)
  )
    return 'total';
  const isPutAside =
    TOO_DEAR.test(after) &&
    PUT_ASIDE.test(entry.sentence.text) &&
    !/\b(?:but|anyway|worth)\b/i.test(entry.sentence.text);
  return isAffirmed(passage, entry) && !isPutAside ? 'item' : 'aside';
}

function ratesOf({ before, after, column, sentence, start, end }: Entry, heading = ''): Entry['per'] {
  // A rate straight after the previous amount is that amount's.
  const own = /^[ /]/.test(before) ? leadingRates(before).rest : before;
  const following = leadingRates(after.replace(/^\)| total/, '')).rates;
  const labelled = namedRates(`${own.split(/[,;]/).at(-1)} ${column}`);
  // "Costs per person" speaks for a whole list, but "each" in a heading may be about anything.
  const isAlone = sentence.text.length <= before.length + (end - start) + after.length;
  const inherits =
    isAlone &&
    /\bper\b/i.test(heading) &&
    !/\bfor (?:two|three|both|all|\d)|\bgroup\b/i.test(`${own} ${after} ${column}`);
  const rates = [...following, ...labelled, ...(inherits ? namedRates(heading) : [])];
  return rates.length > 0 ? [...new Set(rates)] : undefined;
}

function countItems(entry: Entry): void {
  const times = TIMES_BEFORE.exec(entry.before) ?? TIMES_AFTER.exec(entry.after);
  const near = `${entry.before.split(/[,;](?=.*\p{L})|\bthen\b/u).at(-1)} ¤ ${entry.after.split(/[,;.]|\b(?:and|then)\b/)[0]}`;
  const found = times ?? COUNTED.exec(near);
  const count = found?.slice(1).find(Boolean);
  if (!count || (times && /^(?:day|at) /i.test(entry.before.slice(times.index - 4).trimStart()))) return;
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

/** `stated` holds the cap, then the request's other figures. An answer may repeat them without spending them. */
export function readLedger(answer: Passage, stated: number[], currency: string | undefined): Entry[] {
  const limits = new Set(stated);
  const entries: Entry[] = [];
  const headings = new Map(
    listsIn(answer).flatMap(({ lead, sentences }) =>
      lead && !/\d/.test(lead.text) ? sentences.map((sentence) => [sentence, lead.text] as const) : [],
    ),
  );
  for (const [index, amount] of amountsIn(answer).entries()) {
    const [previous, next] = [entries.at(-1), amountsIn(answer).at(index + 1)];
    const entry: Entry = {
      ...amount,
      role: 'item',
      sentence: sentenceAt(answer, amount.start),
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
    entry.role = roleOf(answer, entry, limits);
    entry.per = ratesOf(entry, headings.get(entry.sentence));
    countItems(entry);
    if (entry.per?.join() === 'day') entry.quantity ??= daysHeading(entry.sentence.text);
    if (previous) settleConversion(previous, entry, currency);
    // "Total: $10 + $15 = $25" has its total at the end.
    if (previous?.sentence === entry.sentence && /= ?$/.test(entry.before)) settleEquation(entries, entry);
    entries.push(entry);
  }
  settleDailyTotals(answer, entries);
  settleByArithmetic(entries, stated[0]);
  return entries;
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

/** Where the words give no role, the figures can: a closing sum of the items, and what the total leaves of the cap. */
function settleByArithmetic(entries: Entry[], cap: number): void {
  const items = entries.filter(({ role }) => role === 'item');
  const total = entries.findLast(({ role }) => role === 'total');
  const last = items.at(-1);
  if (!last) return;
  if (total) {
    if (last.start > total.start && equals(total.value + last.value, cap) && !/\b(?:plus|extra|add)/i.test(last.before))
      last.role = 'aside';
  } else if (
    items.length > 2 &&
    /(?:\b(?:is|to|be|makes?|costs?|spen[dt]|spending|for)|'s|=) (?:about |around )?$/i.test(last.before)
  ) {
    if (
      equals(
        items.reduce((sum, { value }) => sum + value, 0),
        2 * last.value,
      )
    )
      last.role = 'total';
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
