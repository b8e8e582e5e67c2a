import { amountsIn, equals, exceeds } from '../money/amounts.ts';
import { formatMoney, sameCurrency } from '../money/currencies.ts';
import { type Entry, readLedger } from '../money/ledger.ts';
import { itemLimit, partySize, totalLimit } from '../money/limits.ts';
import { addItems, costOf, isMultiple, type Party } from '../money/spending.ts';
import { about, TEXT, TEXTS } from '../policy/shape.ts';
import { daysRequested } from '../text/days.ts';
import { type Passage, quote } from '../text/passage.ts';
import { anyOf, escapeRegex, list, regex } from '../text/words.ts';
import type { Checker, Edit, Fault, Scene } from './types.ts';

type Params = { cap?: number; currency?: string; items?: string[] };

const TICKETS = list('ticket, admission, tour, entry, entrance, attraction, activity, exhibit, exhibition');
const LIMIT = {
  cap: about('Used when the prompt sets none.', { type: 'number', minimum: 0 }),
  currency: about('A sign, code or word. Without it, any currency is taken at face value.', TEXT),
};

function ledgerOf({ answer, prompt }: Scene, cap: number, currency: string | undefined): Entry[] {
  return readLedger(answer, [cap, ...amountsIn(prompt).map(({ value }) => value)], currency);
}

function partyOf(prompt: Passage): Party {
  return { people: partySize(prompt) ?? 1, days: daysRequested(prompt).days ?? 1 };
}

/** The largest total counts. One for each person or day is multiplied out, unless the whole is given too. */
function statedTotal(ledger: Entry[], party: Party): { entry: Entry; value: number } | undefined {
  const totals = ledger.filter(({ role }) => role === 'total');
  const wholes = totals.filter(({ per }) => !per);
  return (wholes.length > 0 ? wholes : totals)
    .map((entry) => ({ entry, value: costOf(entry, party) }))
    .sort((a, b) => b.value - a.value || b.entry.start - a.entry.start)[0];
}

/** A sum may be written in only where every step of the plan has its price. Else it would hide the unpriced ones. */
function sumEdits(answer: Passage, ledger: Entry[], sum: string, total?: Entry): Edit[] {
  const priced = new Set(ledger.map(({ sentence }) => sentence));
  const isStructure = (text: string): boolean => /^[|: -]+$|:$|^#|\bfree\b/i.test(text);
  const isHeader = (index: number): boolean =>
    answer.sentences[index + 1]?.columns !== undefined && !answer.sentences[index].columns;
  if (
    !answer.sentences.every((sentence, index) => priced.has(sentence) || isStructure(sentence.text) || isHeader(index))
  )
    return [];
  const { length } = answer.text;
  return [
    total
      ? { start: total.start, end: total.end, text: sum }
      : { start: length, end: length, text: `\n\nTotal: ${sum}` },
  ];
}

export const moneyTotal: Checker<Params> = {
  description: 'Fails when there is no explicit total, or when the total or the sum of the items exceeds the cap.',
  parameters: LIMIT,
  read: ({ prompt }) => totalLimit(prompt, TICKETS),

  check(scene, { cap, currency }): Fault[] {
    if (cap === undefined) return [];
    const { answer, prompt } = scene;
    const [ledger, party, budget] = [ledgerOf(scene, cap, currency), partyOf(prompt), formatMoney(cap, currency)];
    const total = statedTotal(ledger, party);
    const isForeign = (entry: Entry): boolean => entry.role !== 'aside' && !sameCurrency(entry.currency, currency);
    if (total && isForeign(total.entry)) {
      const message = `The total is not in the currency of the ${budget} budget.`;
      return [{ code: 'incomparable_total', message, quotes: [quote(answer, total.entry)] }];
    }
    const items = addItems(
      answer,
      ledger.filter((entry) => !isForeign(entry)),
      total?.entry,
      party,
    );
    const sum = formatMoney(items.sum, ledger.find((entry) => !isForeign(entry))?.currency ?? currency);
    const canSum = items.count > 1 && !exceeds(items.sum, cap) && !ledger.some(isForeign);
    const edits = canSum && !total?.entry.per ? sumEdits(answer, ledger, sum, total?.entry) : [];
    if (total && exceeds(total.value, cap)) {
      const quotes = [formatMoney(total.value, total.entry.currency)];
      return [{ code: 'total_over_cap', message: `The total is over the ${budget} budget.`, quotes, edits }];
    }
    if (exceeds(items.sum, cap)) {
      return [
        { code: 'items_over_cap', message: `The items add up to more than the ${budget} budget.`, quotes: [sum] },
      ];
    }
    return total ? [] : [{ code: 'missing_total', message: 'It states no total.', lacks: 'part', edits }];
  },

  instruct: ({ cap, currency }) =>
    cap === undefined
      ? undefined
      : `End with one line that starts "Total:" and gives the whole cost, which must be less than ${formatMoney(cap, currency)}.`,
};

/** In a plan, what is neither food, travel, lodging nor shopping is a paid visit, even if no word says "ticket". */
const NOT_A_VISIT = regex(
  'gi',
)`\b${anyOf(`lunch(?:es)?, dinners?, breakfasts?, brunch, supper, meals?, food, snacks?, coffees?, tea, drinks?, picnic,
  eat, tapas, restaurant, cafe, dessert, gelato, ice cream, groceries, hotel, hostel, guesthouse, room, lodging, accommodation, stay, nights?,
  airbnb, bus(?:es)?, trains?, trams?, metro, subway, tube, rail, trolley, ferry, transit, transport\\w*, fares?, travel\\w*, taxi, uber, flights?,
  day (?:pass|ticket)\\w*, pass(?:es)?, cards?, souvenirs?, shopping, gifts?, tips?, misc\\w*, extras, contingency, incidentals`)}\b`;
const VENUE = /\b(?:museums?|gallery|zoo|aquarium|palace|castle|tower|show|concert|cruise|theat(?:re|er))\b/gi;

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

  for (const words of [next, entry.column, before]) {
    const [ticket, other] = [lastIndex(words, item), lastIndex(words, NOT_A_VISIT)];
    // "Train ticket" and "lunch near the museum" are not visits, but "bus to the zoo, entry" and "food tour" are.
    if (ticket > other) return other < 0 || !/^\w+(?: day| return)? tickets?\b/i.test(words.slice(other));
    if (other < 0) continue;
    const venue = lastIndex(words, VENUE);
    const leads = /\b(?:to|then|visit|see|and)\b|[,;]/i.test(words.slice(other, venue));
    return venue > other && leads;
  }
  return (
    lastIndex(before, VENUE) >= 0 ||
    (/\p{L} \p{Lu}|^\W*\p{Lu}/u.test(before) && !/^\W*(?:day \w+|\w+day|morning|afternoon|evening)\W*$/i.test(before))
  );
}

/** The price of one. A plural with no count, for a known party, is the price for all of them. */
function unitPrice(entry: Entry, people: number): number {
  if (entry.per) return entry.value;
  const isShared = /\b(?:for (?:everyone|all|the (?:family|group))|combined|in total|together)\b/i.test(
    entry.before + entry.after,
  );
  return entry.value / Math.max(1, entry.quantity ?? (isShared ? people : 1));
}

export const itemCap: Checker<Params> = {
  description: "Fails when a matching item's unit price exceeds the cap.",
  parameters: {
    ...LIMIT,
    items: about('The words that name an item. Default: tickets, tours and other paid visits.', TEXTS),
  },
  read: ({ prompt }, { items = TICKETS }) => itemLimit(prompt, items),

  check(scene, { cap, currency, items }) {
    if (cap === undefined) return [];
    const ledger = ledgerOf(scene, cap, currency);
    const { people } = partyOf(scene.prompt);
    // In "two tickets, $60 total" the total is only the tickets'.
    const whole = statedTotal(ledger, partyOf(scene.prompt))?.value ?? 0;
    const spent = ledger.filter(
      ({ role, quantity, per, value, before }) =>
        role === 'item' ||
        (role !== 'aside' && quantity && !per && value < whole && /\b(?:tickets|admissions?)\b/i.test(before)),
    );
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
      if (/= ?$/.test(entry.before) || isRecap(spent.slice(Math.max(0, index - 40), index), entry, people))
        return false;
      return !sameCurrency(entry.currency, currency) || exceeds(unitPrice(entry, people), cap);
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
  if (entry.per || !/\b(?:tickets|admissions|entries|activities|attractions|tours|fees)\W*$/i.test(entry.before))
    return false;
  const visits = earlier.filter((other) => isFor(other, undefined));
  const sum = visits.reduce((total, visit) => total + costOf(visit, { people, days: 1 }), 0);
  return equals(sum, entry.value) || equals(sum * people, entry.value);
}
