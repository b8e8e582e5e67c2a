// Amounts that say again what others have said: "Day 1 (about €55)" above its prices, or the total for a whole group.
import { equals } from '../../core/text/amounts.ts';
import { isListItem } from '../../core/text/lists.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import { originalSpan, type Passage, type Sentence, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { LODGING } from './extras.ts';
import type { Entry } from './ledger.ts';
import { leadingRates, type Party } from './rates.ts';
import { addsUpTo, costOf, costOfAll, DAY_HEADING } from './spending.ts';

/** A heading's sum is often rounded. */
const LEEWAY = 0.15;
const KIND_HEADING = regex(
  'i',
)`^\W*(?:${LODGING}|food|meals|transport\w*|transit|sights\w*|attractions|activities)\W*$`;

function isMarkedAsHeading(answer: Passage, { sentence }: Entry): boolean {
  const { start, end } = originalSpan(answer, sentence);
  return (
    sentence.text.startsWith('#') || /^\*\*[^*]+\*\*$/.test(answer.original.slice(Math.max(0, start - 2), end + 2))
  );
}

function indentOf(answer: Passage, sentence: Sentence): number {
  const { start } = originalSpan(answer, sentence);
  return /\n([ \t]*)$/.exec(answer.original.slice(Math.max(0, start - 12), start))?.[1].length ?? 0;
}

/** The items of a list that is nested under an entry's line. */
function nestedUnder(answer: Passage, { sentence }: Entry, following: Entry[]): Entry[] {
  const end = following.findIndex((entry) => indentOf(answer, entry.sentence) <= indentOf(answer, sentence));
  return following.slice(0, end < 0 ? undefined : end).filter(({ role }) => role === 'item');
}

/** "Day 1 (about €65): the Acropolis (€20), lunch and dinner." */
function opensDay({ role, before, after }: Entry): boolean {
  const isLabel =
    DAY_HEADING.test(before) && /^\W*\w+(?: \w+)?\W*(?:(?:about|around|approx\w*|roughly)\W*)?$/i.test(before);
  return role === 'item' && isLabel && /^\)?(?::| [—-]) \p{L}/u.test(leadingRates(after).rest);
}

function mayHead(answer: Passage, entry: Entry): boolean {
  const { role, sentence, before, after } = entry;
  const below = answer.tokens[sentence.last + 1]?.sentence;
  const fillsLine =
    sentence.startsLine &&
    below?.startsLine &&
    before.length + after.length + entry.end - entry.start === sentence.text.length;
  if (role !== 'item' || !fillsLine || isListItem(sentence) || !/^\W*(?:(?:per|a) \w+|each)?\W*$/.test(after))
    return false;
  return isMarkedAsHeading(answer, entry) || isListItem(below);
}

/** The items from a heading down to the next heading, sum or paragraph. */
function itemsUnder(answer: Passage, following: Entry[]): Entry[] {
  const end = following.findIndex(
    (entry, index) =>
      entry.role.endsWith('total') ||
      mayHead(answer, entry) ||
      opensDay(entry) ||
      (index > 0 && answer.text.slice(following[index - 1].end, entry.start).includes('\n\n')),
  );
  return following.slice(0, end < 0 ? undefined : end).filter(({ role }) => role === 'item');
}

/** "Day 1: €75" under the list that "Day 1" heads is the sum of that list. */
function closesDay({ tokens }: Passage, foot: Entry, earlier: Entry[], party: Party): boolean {
  const label = /^\W*(day \w+|\w{3,6}day)\W*(?:about |roughly )?$/i.exec(foot.before)?.[1];
  if (!label || /\p{L}/u.test(leadingRates(foot.after).rest)) return false;
  const above = tokens.slice(Math.max(0, foot.sentence.first - 400), foot.sentence.first);
  const day = above.findLast(({ sentence }) => DAY_HEADING.test(sentence.text))?.sentence;
  const items = earlier.filter(({ role, start }) => role === 'item' && day?.text.includes(label) && start > day.end);
  return equals(costOfAll(items, party), costOf(foot, party));
}

/** Leaves each heading only the part of its amount that the items under it do not explain. */
export function settleSections(answer: Passage, ledger: Entry[], party: Party): void {
  for (const [index, heading] of ledger.entries()) {
    if (closesDay(answer, heading, ledger.slice(Math.max(0, index - 40), index), party)) heading.role = 'aside';
    const following = ledger.slice(index + 1, index + 40);
    const nested = heading.role === 'item' ? nestedUnder(answer, heading, following) : [];
    if (nested.length > 0 && equals(costOfAll(nested, party), costOf(heading, party))) heading.role = 'aside';
    const isInline = opensDay(heading);
    if (!isInline && !mayHead(answer, heading)) continue;
    const items = itemsUnder(answer, following).filter(
      ({ start }) => !isInline || !answer.text.slice(heading.end, start).includes('\n'),
    );
    const [stated, listed] = [costOfAll([heading], party), costOfAll(items, party)];
    const isDay = DAY_HEADING.test(heading.sentence.text) && (items.length > 0 || isMarkedAsHeading(answer, heading));
    const isSum = Math.abs(stated - listed) <= stated * LEEWAY;
    if (!isSum && heading.per && items.length > 1 && equals(heading.value, listed)) {
      // The items spell out one day's or one person's share.
      for (const item of items) Object.assign(item, { per: heading.per, quantity: heading.quantity });
      heading.role = 'aside';
      continue;
    }
    const isKind =
      KIND_HEADING.test(heading.before) && isMarkedAsHeading(answer, heading) && /^#|\($/.test(heading.before);
    if (!isDay && !isKind && !isSum) continue;
    const value = isSum ? 0 : Math.max(0, stated - listed);
    Object.assign(heading, { role: value > 0 ? 'section' : 'aside', value, per: undefined });
  }
}

const SUMS_UP =
  /(?:\b(?:is|to|at|be|makes?|costs?|spen[dt]|spending|for|back|you|making|so|get|pays?)|'s|[=≈~]|^ for [\w ]{1,25}:)(?: about| around| roughly| just| only)? ?$/i;
const THAT_IS = /\b(?:that(?:'s| is| makes)|you're (?:looking )?at)(?: about| around| roughly| just| only)? ~?$/i;
const OF_THE_WHOLE = /^(?:so,? )?(?:I|you|that|this|it|all|expect)\b/i;
const WOULD_BRING =
  /(?:\bwould|\bcould|'d) (?:\w+ )?(?:bring|take|push|raise|come|rise|go) (?:\w+ ){0,3}to (?:about |~)?$/i;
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

/** Where the words give no role, the figures can: an opening or closing sum of the items, and what the total leaves of the cap. */
export function settleTotal(answer: Passage, ledger: Entry[], cap: number, party: Party): void {
  // What an extra would bring the total to is not spent. Over the cap, only a plain option is believed.
  const stated = ledger.find(({ role }) => role === 'total');
  for (const entry of ledger.filter(({ start, before }) => stated && start > stated.start && WOULD_BRING.test(before)))
    if (costOf(entry, party) <= cap || /\boptional\b/i.test(textBefore(answer, entry))) entry.role = 'aside';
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
    const isShare = entry.per && counts.some((count) => Math.abs(entry.value - total.value / count) < 1);
    if (isShare && items.length > 2) entry.role = 'aside';
    else if (entry.start > total.start && counts.some((count) => equals(entry.value, total.value * count)))
      Object.assign(entry, { role: 'total', per: undefined });
  }
}
