import type { Checker } from '../../core/gate/checks/types.ts';
import { equals, exceeds } from '../../core/text/amounts.ts';
import { formatMoney, sameCurrency } from '../../core/text/currencies.ts';
import { quote } from '../../core/text/passage.ts';
import { anyOf, escapeRegex, regex } from '../../core/text/patterns.ts';
import { ledgerOf, partyOf, statedTotal } from '../plans/budget.ts';
import type { Entry } from '../plans/ledger.ts';
import { clashOf, itemLimit, type Limit, stricter, TICKETS } from '../plans/limits.ts';
import type { Party } from '../plans/rates.ts';
import { breakdownsIn, costOf, isMultiple } from '../plans/spending.ts';

type Params = Partial<Limit> & { items?: string[] };

/** In a plan, what is neither food, travel, lodging nor shopping is a paid visit, even if no word says "ticket". */
const NOT_A_VISIT = regex(
  'gi',
)`\b${anyOf(`lunch(?:es)?, dinners?, breakfasts?, brunch, supper, meals?, food, snacks?, coffees?, tea, drinks?, picnic,
  eat, tapas, restaurant, cafe, dessert, gelato, ice cream, groceries, hotel, hostel, guesthouse, room, lodging, accommodation, stay, nights?,
  airbnb, b&b, inn, motel, apartment, dorm\\w*, camp(?:site|ing), ryokan, pension, bikes?, rental, insurance, beers?, wine, bar,
  bus(?:es)?, trains?, trams?, metro, subway, tube, rail, trolley, ferry, transit, transport\\w*, fares?, travel\\w*, taxi, uber, flights?,
  day (?:pass|ticket)\\w*, pass(?:es)?, cards?, souvenirs?, shopping, gifts?, tips?, misc\\w*, extras, contingency, incidentals`)}\b`;
const VENUE =
  /\b(?:museums?|gallery|zoo|aquarium|palace|castle|tower|show|concert|cruise|theat(?:re|er)|ceremony|class|workshop|tasting)\b/gi;

const NAMED_SIGHT = /(?<=\b(?:visit|see|(?:morning|afternoon) at) (?:the )?)\p{Lu}[\p{L}' ]{1,40}\W*$/u;
const ALL_VISITS =
  /^\W*(?:\w+ (?:and|&) )?(?:attractions|activities|museums|sights|sightseeing|(?:entry|entrance|admission) fees)(?: (?:and|&) \w+)?\W*$/i;
const DAY_COLUMN = /\b(?:daily|day's|day total|spend|budget|subtotal)\b/i;

function lastIndex(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].at(-1)?.index ?? -1;
}

/** Whether a price is for one of the items, going by the nearest word that says what it is for. */
function isFor(entry: Entry, items: string[] | undefined): boolean {
  const item = regex(
    'gi',
  )`\b(?:${(items ?? [...TICKETS, 'entries', 'activities']).map(escapeRegex).join('|')})(?:e?s)?\b`;
  const next =
    /^\)? (?:(?:each|per person) )?(?:for |on )?(?:(?!and|then|plus|with|before|after|at|to|in)[\w'-]+ ?){1,4}/.exec(
      entry.after,
    )?.[0] ?? '';
  const before = entry.sentence.columns ? entry.sentence.text : entry.before;
  if (items) return lastIndex(`${before.split(/[,;]/).at(-1)} ${next} ${entry.column}`, item) >= 0;
  if (
    DAY_COLUMN.test(entry.column) &&
    entry.sentence.columns?.some((header) => /^(?:days?)?$/i.test(header)) &&
    /^\W*(?:day )?\d/i.test(before)
  )
    return false;

  for (const words of [next, entry.column, before]) {
    const [ticket, other] = [lastIndex(words, item), lastIndex(words, NOT_A_VISIT)];
    // "Train ticket" and "lunch near the museum" are not visits, but "bus to the zoo, entry" and "food tour" are.
    if (ticket > other) return other < 0 || !/^\w+(?: day| return)? tickets?\b/i.test(words.slice(other));
    if (other < 0) continue;
    const venue = Math.max(lastIndex(words, VENUE), words.search(NAMED_SIGHT));
    // The last noun of a compound says what it is: a "wine museum" is no drink.
    const leads = /\b(?:to|then|visit|see|and)\b|[,;]|^\w+ $/i.test(words.slice(other, venue));
    return venue > other && leads;
  }
  return (
    lastIndex(before, VENUE) >= 0 ||
    (/\p{L} \p{Lu}|^\W*\p{Lu}/u.test(before) && !/^\W*(?:day \w+|\w+day|morning|afternoon|evening)\W*$/i.test(before))
  );
}

/** The price of one. A plural with no count, for a known party, is the price for all of them. */
function unitPrice(entry: Entry, { people, days }: Party, inBreakdown: boolean): number {
  // A breakdown's line for all the sights is over the cap only if one a day for each person would be.
  const isForAll =
    ALL_VISITS.test(entry.before) ||
    (inBreakdown && !entry.per && /^\W*(?:tickets|admissions|tours)\W*$/i.test(entry.before));
  if (isForAll && !entry.quantity) return entry.value / days / (entry.per ? 1 : people);
  if (entry.per) return entry.value;
  const isShared = /\b(?:for (?:everyone|all|the (?:family|group))|combined|in total|together)\b/i.test(
    entry.before + entry.after,
  );
  return entry.value / Math.max(1, entry.quantity ?? (isShared ? people : 1));
}

export const itemCap: Checker<Params> = {
  read: ({ prompt }, params) => stricter(params, itemLimit(prompt, params.items ?? TICKETS)),
  cannotCheck: ({ prompt }, { items = TICKETS }, defaults) => clashOf(defaults, itemLimit(prompt, items)),

  check(scene, { cap, currency, items }) {
    if (cap === undefined) return [];
    const ledger = ledgerOf(scene, cap, currency);
    const party = partyOf(scene.prompt);
    // In "two tickets, $60 total" the total is only the tickets'.
    const whole = statedTotal(ledger, party)?.value ?? 0;
    const spent = ledger.filter(
      ({ role, quantity, per, value, before }) =>
        role === 'item' ||
        (role !== 'aside' && quantity && !per && value < whole && /\b(?:tickets|admissions?)\b/i.test(before)),
    );
    const breakdown = new Set(breakdownsIn(scene.answer).flatMap(({ items }) => items));
    let wasItem = false;
    const over = spent.filter((entry, index) => {
      const neighbours = [spent[index - 1], spent[index + 1]].filter(Boolean);
      // In "tickets are $20 for children and $30 for adults", the second price has no noun of its own.
      const inherits =
        spent[index - 1]?.sentence === entry.sentence &&
        regex('i')`^(?:\W|\b(?:and|or|for|each|per|so|adults?|child(?:ren)?|kids?|seniors?|students?)\b)*$`.test(
          entry.before,
        );
      wasItem = isFor(entry, items) || (inherits && wasItem && lastIndex(entry.after.slice(0, 20), NOT_A_VISIT) < 0);
      if (!wasItem || neighbours.some((unit) => isMultiple(unit, entry))) return false;
      if (/= ?$/.test(entry.before) || isRecap(spent.slice(Math.max(0, index - 40), index), entry, party.people))
        return false;
      return (
        !sameCurrency(entry.currency, currency) || exceeds(unitPrice(entry, party, breakdown.has(entry.sentence)), cap)
      );
    });
    if (over.length === 0) return [];
    const message = `An item is not within the limit of ${formatMoney(cap, currency)} each.`;
    return [{ code: 'item_over_cap', message, quotes: over.map((entry) => quote(scene.answer, entry)) }];
  },

  instruct: ({ cap, currency, items = TICKETS }) =>
    cap === undefined ? undefined : `Each ${items[0]} must cost less than ${formatMoney(cap, currency)}.`,
};

/** "Tickets: $44" in a closing breakdown adds up prices that were each checked where they stood. */
function isRecap(earlier: Entry[], entry: Entry, people: number): boolean {
  if (entry.per) return false;
  const party = { people, days: 1, nights: 1 };
  const visits = earlier.filter((other) => isFor(other, undefined));
  const [name] = /\p{L}+(?=\W*$)/u.exec(entry.before) ?? [];
  const isForAll = (visit: Entry): boolean =>
    visit.per !== undefined &&
    name !== undefined &&
    visit.before.includes(name) &&
    equals(costOf(visit, party), entry.value);
  if (earlier.some(isForAll)) return true;
  if (!/^(?:tickets|admissions|entries|activities|attractions|tours|fees|museums)$/i.test(name ?? '')) return false;
  const sum = visits.reduce((total, visit) => total + costOf(visit, party), 0);
  return equals(sum, entry.value) || equals(sum * people, entry.value);
}
