import { type Amount, amountsIn } from '../../core/text/amounts.ts';
import { formatMoney, sameCurrency } from '../../core/text/currencies.ts';
import { DIGITS, parseNumber } from '../../core/text/numbers.ts';
import { findAll, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { escapeRegex, list, regex } from '../../core/text/patterns.ts';
import { partySize } from './party.ts';
import { daysRequested } from './period.ts';
import { countOf, leadingRates } from './rates.ts';

export type Limit = { cap: number; currency?: string };

export const TICKETS = list('ticket, tix, admission, tour, entry, entrance, attraction, activity, exhibit, exhibition');

/** The words around an amount that say what it limits: its own clause, short of any other amount. */
interface Mention {
  amount: Amount;
  before: string;
  after: string;
}

/** Below this, "5 total" counts days or people. */
const LEAST_BARE_BUDGET = 15;
const BARE_BUDGET = regex(
  'gi',
)`(?<![\w.,:/-])(?:${DIGITS})k?(?= (?:total(?! (?!(?:for|with|and|incl\w*|to|max|budget|please)\b)[a-z])|budget|all[ -]in|tops)\b)|
  (?<=\b(?:budget(?: is| of)?:?|spend)(?: about| around| under| up to| max)? )(?:${DIGITS})k?(?=$|[.,;!?](?!\d)| (?:for|max|with|incl)\w*)`;

/** A request that names no currency may still name a budget: "550 total", "10k budget". */
function sumsIn(prompt: Passage): Amount[] {
  if (amountsIn(prompt).length > 0) return amountsIn(prompt);
  return findAll(prompt, BARE_BUDGET)
    .map(({ start, end, text }) => ({ start, end, value: parseNumber(text, '') }))
    .filter(({ value }) => value >= LEAST_BARE_BUDGET);
}

function mentionsIn(prompt: Passage): Mention[] {
  return sumsIn(prompt).map((amount, index, all) => {
    const before = textBefore(prompt, amount, Math.min(100, amount.start - (all[index - 1]?.end ?? 0)));
    const after = textAfter(prompt, amount, Math.min(60, (all[index + 1]?.start ?? Infinity) - amount.end));
    return {
      amount,
      before: before.split(/[,;(]|\b(?:and|but|with)\b(?= (?:no|keep|each|every|a|don't|nothing)\b)/i).at(-1) ?? '',
      after,
    };
  });
}

const TOTAL_AFTER =
  /^ ?(?:\w+ )?(?:(?:in )?total|overall|altogether|all[ -]in|in all|for (?:everything|the (?:whole|entire)))\b/i;
const TOTAL_WORD = /\b(?:total|overall|altogether|all[ -]in|everything|whole|entire)\b/i;
const CEILING =
  /\b(?:no|not|nothing|under|below|max|maximum|cap|capped|caps|limit|limited|most|up to|exceed|above|over|less|within|each|every|any|per|cheaper|budget)\b|n't|[<≤]/i;
const PART =
  /\b(?:lunch|dinner|breakfast|meal|hotel|hostel|room|souvenir|snack|recipe|item|ingredient|flight)s?\b[\w ]{0,25}$/i;
const PER_PART =
  /^ ?(?:per|a|each|\/|for (?:each|any)) ?(?:meal|serving|portion|night|item|dinner|lunch|recipe|ride)\b/i;

const ONE_SIGHT = String.raw`(?<=\b(?:no|any|each|every|per|single|one) )(?:museum|sight|site|venue|show|excursion|visit|thing)`;

function limitsItem({ before, after }: Mention, items: string[]): boolean {
  const item = `(?:${items.map(escapeRegex).join('|')}|activities|entries${items === TICKETS ? `|${ONE_SIGHT}` : ''})s?`;
  const follows = regex('i')`^(?: or less| max(?:imum)?| cap| limit)? ?
    (?:(?:per|a|each|\/|(?:for|on)(?: any| each| every| a)?)[ -]?(?:single |one |individual )?(?:\w+ )??${item}\b|
    (?:per-)?${item}(?: price)? (?:cap|limit|max|ceiling))`;
  if (follows.test(after)) return !TOTAL_WORD.test(before.slice(-20)) || /^ ?(?:per|each)/i.test(after);
  const lead = regex('i')`^.*\b${item}\b(.*)$`.exec(before);
  if (!lead || TOTAL_AFTER.test(after) || /^ budget/i.test(after) || TOTAL_WORD.test(lead[1])) return false;
  if (/\b(?:with|on|and|included?)\b.*\bbudget\b|^ (?:in|of|around) [A-Z]/.test(lead[1])) return false;
  return CEILING.test(before) || /^ (?:each|apiece|or (?:less|under)|max|at most)/i.test(after);
}

/** Failing a clearer sign, the smaller of two amounts limits the item that its clause names. */
function itemMentions(mentions: Mention[], items: string[]): Mention[] {
  const clear = mentions.filter((mention) => limitsItem(mention, items));
  if (clear.length > 0) return clear;
  const largest = mentions.reduce((most, { amount }) => Math.max(most, amount.value), 0);
  const item = regex('i')`\b(?:${items.map(escapeRegex).join('|')})`;
  return mentions.filter(
    ({ amount, before, after }) => amount.value < largest && item.test(before + after.split(/[,;]|\band\b/)[0]),
  );
}

/** The cap on one item, from "no ticket above $25" or "$25 per ticket". */
export function itemLimit(prompt: Passage, items: string[]): Limit | undefined {
  const amount = itemMentions(mentionsIn(prompt), items).at(0)?.amount;
  if (amount) return { cap: amount.value, currency: amount.currency };
  // In "90 euros, no ticket over 18", the currency is said once.
  const item = `(?:${items.map(escapeRegex).join('|')})s?`;
  const ceiling = String.raw`(?:over|above|under|below|(?:more|less) than|max)\x20(\d{1,6}(?:\.\d\d)?)`;
  const bare = regex('i')`\b${item} (?:\w+ )?${ceiling}(?=$|[,.;!?](?!\d)| (?:each|and|please)\b)|
    \b${ceiling} (?:per|a|(?:for|on) (?:any|each|a)(?: one| single)?) ${item}\b`.exec(prompt.text);
  const budget = sumsIn(prompt).at(0);
  return bare && budget ? { cap: Number(bare[1] ?? bare[2]), currency: budget.currency } : undefined;
}

/** How clearly an amount is named as the budget. */
function budgetRank({ before, after }: Mention): number {
  if (/\b(?:was|spent|paid|used to be|last time)\b[\w ]{0,12}$|^last (?:time|year|trip|month|week)\b/i.test(before))
    return 0;
  if (/\b(?:now|actually|make (?:that|it)|(?:dropped|cut|reduced|raised|down) to)\b[\w ]{0,20}$/i.test(before))
    return 5;
  if (/^ ?(?:per|a|each|\/) ?(?:month|year)\b/i.test(after)) return 1;
  if (TOTAL_AFTER.test(after) || TOTAL_WORD.test(before)) return 4;
  if (PART.test(before)) return 1;
  return /\bbudget\b/i.test(before) || /^ (?:\w+ )?budget/i.test(after) ? 3 : 2;
}

/** The cap on the whole. A daily or per-person figure is multiplied by the days or people in the request. */
export function totalLimit(prompt: Passage): Limit | undefined {
  const isPerPart = ({ before, after }: Mention): boolean =>
    PER_PART.test(after) ||
    (PART.test(before) &&
      /\b(?:no|each|every|any|per) (?:single )?(?!more)\w+ (?:\w+ ){0,4}$/i.test(before) &&
      !/no more than $/i.test(before));
  const mentions = mentionsIn(prompt);
  const forItems = new Set(itemMentions(mentions, TICKETS));
  const [best] = mentions
    .filter((mention) => !forItems.has(mention) && !isPerPart(mention))
    .map((mention) => ({ ...mention, rank: budgetRank(mention) }))
    .sort((a, b) => b.rank - a.rank || b.amount.value - a.amount.value);
  if (!best) return undefined;
  const { rates } = leadingRates(best.after.replace(/^ (?:budget|max|total)/i, ''));
  const isPerPerson = rates.includes('person') || /per[ -]person|\b(?:we each|each of us)\b/i.test(best.before);
  const isPerDay = rates.includes('day') || /\b(?:daily|per[ -]day) (?:\w+ )?(?:budget|limit|cap)/i.test(best.before);
  const { days, meals } = daysRequested(prompt);
  // With no party, "three dinners, $12 each" counts the dinners.
  const noun = rates.length === 0 ? /^(?: per |\/)([a-z]{3,20})\b/.exec(best.after)?.[1] : undefined;
  const multiple =
    ((noun && countOf(noun, prompt.text)) || 1) *
    (isPerDay ? (days ?? meals ?? 1) : 1) *
    (isPerPerson ? (partySize(prompt) ?? (/^ each/.test(best.after) ? meals : 1) ?? 1) : 1);
  return { cap: best.amount.value * multiple, currency: best.amount.currency };
}

/** The visitor may lower the policy's cap, and never raise it. */
export function stricter({ cap, currency }: Partial<Limit>, asked: Limit | undefined): Limit | undefined {
  if (!asked || cap === undefined) return asked;
  return { cap: Math.min(cap, asked.cap), currency: currency ?? asked.currency };
}

/** Of two limits in different currencies, neither is known to be the stricter. */
export function clashOf({ cap, currency }: Partial<Limit>, asked: Limit | undefined): string | undefined {
  if (cap === undefined || sameCurrency(currency, asked?.currency)) return undefined;
  return `The request's limit is not in the currency of the ${formatMoney(cap, currency)} cap.`;
}
