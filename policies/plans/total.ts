// Finds a plan's total where its words do not name one, and the amounts that only say it again.
import { equals } from '../../core/text/amounts.ts';
import { isListItem } from '../../core/text/lists.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import { originalSpan, type Passage, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Entry } from './ledger.ts';
import type { Party } from './rates.ts';
import { LEEWAY } from './sections.ts';
import { addsUpTo, costOf, DAY_HEADING } from './spending.ts';

const SUMS_UP =
  /(?:\b(?:is|to|at|be|makes?|costs?|spen[dt]|spending|for|back|you|making|so|get|pays?)|'s|[=≈~]|^ for [\w ]{1,25}:)(?: about| around| roughly| just| only)? ?$/i;
const THAT_IS = /\b(?:that(?:'s| is| makes)|you're (?:looking )?at)(?: about| around| roughly| just| only)? ~?$/i;
const OF_THE_WHOLE = /^(?:so,? )?(?:I|you|that|this|it|all|expect)\b/i;
const WOULD_BRING =
  /(?:\bwould|\bcould|'d) (?:\w+ )?(?:bring|take|push|raise|come|rise|go) (?:\w+ ){0,3}to (?:about |~)?$/i;
/** "Your budget works out to €400 apiece." */
const SHARE_OF_CAP = /\b(?:your|the) budget (?:is|works|comes|gives|allows)/i;
const COST_WORD =
  /\b(?:costs?|estimate[ds]?|spend\w*|bill|checkout|till|receipt|damage|price tag|budget|come|run|back)\b/i;

/** "The cod costs $12" is no total, even where nothing else has a price. */
const ONE_THING_COSTS = /^(?:the|an?) (?!whole|entire|full|menu|food|meal|dinner)(?:\w+ ){1,2}costs /i;
/** A lone rate gives the whole only by the person or the day, and only where it is said of the plan. */
const PART_RATE = /^(?: per | ?\/ ?| an? )(?!(?:person|head|day|week)\b(?! (?:for|on) (?!every|the whole)))[a-z]/i;
const OF_PLAN = /^\W*(?:\w+ )?(?:costs?|budget|spend\w*)\W*$|\b(?:plan|menu|trip)\b/i;
const COMES_TO = regex(
  'i',
)`\b(?:(?:comes?|came|amounts?|works? out|runs?) (?:in |out )?(?:to|at)|costs?(?: you)?|sets? you back)
  (?: about| around| roughly| just| only)? ~?$`;
const ALL_MEALS = regex(
  'i',
)`(?:(${COUNT})|\ball|\bboth|\bweek of) (?:[\w-]+ ){0,2}(?:days|meals|dinners|lunch\w*|\w*boxes|servings|portions)\b`;

/** "Ten lunchboxes come to $30", as the last and largest price. One dish's price must not pass for the total. */
function isLastWord(entry: Entry, items: Entry[]): boolean {
  const subject = entry.before.split(/[,;:]/).at(-1) ?? '';
  if (!COMES_TO.test(subject) || isListItem(entry.sentence) || items.some(({ value }) => value > entry.value))
    return false;
  const meals = ALL_MEALS.exec(subject);
  const count = meals?.[1] ? parseNumber(meals[1]) : 1;
  const isShare = (item: Entry): boolean =>
    item === entry || (/^ ?(?:an? |per |each|\/)/.test(item.after) && item.value * count <= entry.value * (1 + LEEWAY));
  return meals !== null && items.every(isShare);
}

/** In bold, or in a later paragraph than the last price, and no line of a list or of one day's. */
function standsApart(answer: Passage, entry: Entry, previous: Entry): boolean {
  const { sentence } = entry;
  if (isListItem(sentence) || sentence.columns || DAY_HEADING.test(sentence.text)) return false;
  const isBold = answer.original.startsWith('**', originalSpan(answer, entry).end);
  return isBold || answer.text.slice(previous.end, entry.start).includes('\n\n');
}

/** After the total, the examiner may put aside a price that cannot be a part of it. */
function settleRemarks(answer: Passage, ledger: Entry[], total: Entry, party: Party): void {
  const remarks = ledger.filter(({ seemsIdle, start }) => seemsIdle && start > total.sentence.end);
  const counted = ledger.filter(({ role, start }) => role !== 'aside' && start < total.start);
  const isExplained = remarks.length > 0 && addsUpTo(answer, counted, total, party);
  for (const remark of remarks) if (isExplained || remark.value > total.value) remark.role = 'aside';
}

/** Where the words give no role, the figures can: an opening or closing sum of the items, and what the total leaves of the cap. */
export function settleTotal(answer: Passage, ledger: Entry[], cap: number, party: Party): void {
  const stated = ledger.find(({ role }) => role === 'total');
  for (const entry of ledger.filter(({ per, before }) => per && SHARE_OF_CAP.test(before)))
    if (Math.abs(costOf(entry, party) - cap) < cap / 100) entry.role = 'aside';
  // What an extra would bring the total to is not spent. Over the cap, only a plain option is believed.
  for (const entry of ledger.filter(({ start, before }) => stated && start > stated.start && WOULD_BRING.test(before)))
    if (costOf(entry, party) <= cap || /\boptional\b/i.test(textBefore(answer, entry))) entry.role = 'aside';
  if (stated) settleRemarks(answer, ledger, stated, party);
  const items = ledger.filter(({ role }) => role === 'item');
  const total = ledger.findLast(({ role }) => role === 'total');
  const last = items.at(-1);
  if (!last) return;
  const isRest = (entry: Entry, sum: Entry): boolean =>
    entry.start > sum.start &&
    equals(costOf(sum, party) + entry.value, cap) &&
    !/\b(?:plus|extra|add)/i.test(entry.before);
  const closes = (entry: Entry): boolean => {
    const earlier = ledger.filter(({ role, start }) => role !== 'aside' && start < entry.start);
    const isNamed = COST_WORD.test(entry.sentence.text) && !DAY_HEADING.test(entry.sentence.text);
    if (earlier.length === 0)
      return (
        isNamed &&
        entry === last &&
        !PART_RATE.test(entry.after) &&
        (!entry.per || OF_THE_WHOLE.test(entry.before) || OF_PLAN.test(entry.before)) &&
        !ONE_THING_COSTS.test(entry.before) &&
        !isListItem(entry.sentence) &&
        entry.sentence.first > 0
      );
    if (
      (THAT_IS.test(entry.before) || /\+.*\+.*=[^+]*$/.test(entry.sentence.text)) &&
      entry === last &&
      earlier.every(({ value }) => value < entry.value)
    )
      return true;
    const isOwnRemark =
      earlier.length > 2 &&
      entry === last &&
      OF_THE_WHOLE.test(entry.before) &&
      earlier.at(-1)?.sentence !== entry.sentence;
    const isClosing =
      isNamed ||
      !/\p{L}/u.test(entry.before + entry.after) ||
      isOwnRemark ||
      SUMS_UP.test(entry.before) ||
      standsApart(answer, entry, earlier[earlier.length - 1]);
    return earlier.length > 1 && isClosing && addsUpTo(answer, earlier, entry, party);
  };
  // What is called a total may be a part's, with the whole still to come, or may follow one person's.
  const mayClose = (entry: Entry): boolean =>
    !total ||
    (entry.start > total.start
      ? entry.value >= total.value
      : entry.per !== undefined && equals(costOf(entry, party), total.value));
  const [first, ...rest] = items;
  const opens = (): boolean =>
    rest.length > 2 &&
    !isListItem(first.sentence) &&
    !DAY_HEADING.test(first.sentence.text) &&
    OF_THE_WHOLE.test(first.before) &&
    addsUpTo(answer, rest, first, party);
  const unnamed = (): Entry | undefined => (opens() ? first : isLastWord(last, items) ? last : undefined);
  const sum = items.slice(-3).filter(mayClose).findLast(closes) ?? total ?? unnamed();
  if (sum) sum.role = 'total';
  if (sum && isRest(last, sum)) last.role = 'aside';
}

/** The total may be said again without its name: in an opening line, or for everyone after a total for one. */
export function settleShares(ledger: Entry[], { people, days }: Party): void {
  const total = ledger.findLast(({ role }) => role === 'total');
  if (!total) return;
  const items = ledger.filter(({ role }) => role === 'item');
  const [opening] = items;
  const isPreview =
    items.length > 2 && !opening.per && !isListItem(opening.sentence) && equals(opening.value, total.value);
  if (isPreview && /\b(?:for|at|to|about|around|roughly|just|only) $|~$/i.test(opening.before)) opening.role = 'aside';
  const counts = [people, days, people * days].filter((count) => count > 1);
  for (const entry of items.filter(({ sentence }) => sentence.end > total.start)) {
    const isShare =
      (entry.per ?? entry.after.startsWith(' per ')) &&
      counts.some((count) => Math.abs(entry.value - total.value / count) < 1);
    if (isShare && items.length > 2) entry.role = 'aside';
    else if (entry.start > total.start && counts.some((count) => equals(entry.value, total.value * count)))
      Object.assign(entry, { role: 'total', per: undefined });
  }
}
