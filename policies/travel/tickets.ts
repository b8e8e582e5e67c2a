import type { Checker } from '../../core/gate/checks/types.ts';
import { equals, exceeds } from '../../core/text/amounts.ts';
import { formatMoney, sameCurrency } from '../../core/text/currencies.ts';
import { cellsOf, quote, touching } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import { ledgerOf, partyOf, statedTotal } from '../plans/budget.ts';
import { isDayRow } from '../plans/days.ts';
import type { Entry } from '../plans/ledger.ts';
import { clashOf, itemLimit, type Limit, stricter, TICKETS } from '../plans/limits.ts';
import type { Party } from '../plans/rates.ts';
import { breakdownsIn, closingLines, costOf, isMultiple } from '../plans/spending.ts';
import { isPlainlyNoVisit, isVisit, labelsOf, lastOther, patternOf } from './visits.ts';

type Params = Partial<Limit> & { items?: string[] };

const KINDS_OF_VISIT =
  anyOf(`attractions, activities, museums, sights, sites, sightseeing, temples, shrines, galleries, entertainment,
  entries, admissions, experiences, (?:entry|entrance|admission|museum|attraction|temple) (?:fees|costs|entries)`);
const AND = '(?: and | & |, | ?[/+] ?)';
const ALL_VISITS = regex('i')`^\W*(?:(?:all|paid|the|of|for|on|in|and) |\w+${AND})?${KINDS_OF_VISIT}(?:${AND}\w+)?
  (?: \(.*\))?(?: (?:comes?|adds? up) to| above| combined)?\W*$`;
const ALL_TICKETS = /^\W*(?:all )?(?:(?:entry|entrance|admission|attraction) )?(?:tickets|tours)(?: combined)?\W*$/i;
const FOR_EVERYONE =
  /\b(?:for (?:everyone|all|the (?:family|group|\w+ of (?:you|us)))|family|combined\W*$|in total|together)\b/i;
const ALL_FOR_PARTY =
  /\b(?:prices|costs|figures|amounts)(?: \w+){0,4} for (?:both|two|all|everyone|the (?:whole|family|group))\b/i;
/** In "tickets are $20 for children and $30 for adults", the second price has no noun of its own. */
const NO_NOUN = /^(?:[\W\d]|\b(?:x|and|or|for|each|per|so|adults?|child(?:ren)?|kids?|seniors?|students?)\b)*$/i;

function isFor(entry: Entry, items: string[] | undefined): boolean {
  if (!items) return isVisit(entry);
  const [next, column, before] = labelsOf(entry);
  return patternOf(items).test(`${before.split(/[,;]/).at(-1)} ${next} ${column}`);
}

function nameOf({ column, sentence, before }: Entry): string {
  return column && !isDayRow(sentence) ? cellsOf(sentence.text)[0] : before;
}

/** The price of one. Among a party's costs, a price with no rate is for all of them. */
function unitPrice(entry: Entry, { people, days }: Party, isForParty: boolean): number {
  const { value, per, quantity, before, after } = entry;
  const isForAll =
    [nameOf(entry), labelsOf(entry)[0]].some((label) => ALL_VISITS.test(label)) ||
    (isForParty && !per && ALL_TICKETS.test(nameOf(entry)));
  // A line for all the sights is over the cap only if two a day for each person would be.
  if (isForAll && (quantity ?? people) === people)
    return value / (per?.includes('day') ? 2 : 2 * days) / (per?.includes('person') ? 1 : people);
  if (per) return /\band\b.*\btogether\b/i.test(before) ? value / 2 : value;
  const isOne = /\b(?:ticket|adult|child|for you(?! ?\w))\b/i.test(`${before} ${after} ${entry.column}`);
  const isShared = FOR_EVERYONE.test(before + after) || (isForParty && !isOne);
  return value / Math.max(1, quantity ?? (isShared ? people : 1));
}

/** Whether a price only multiplies out or adds up earlier ones, which were each checked where they stood. */
function isRecap(earlier: Entry[], entry: Entry, party: Party, isTicket: (entry: Entry) => boolean): boolean {
  const previous = earlier.at(-1);
  const endsRow = previous?.sentence === entry.sentence && previous.column !== entry.column;
  if (
    (previous?.sentence === entry.sentence && /= ?$|^ ?→ ?$/.test(entry.before)) ||
    (endsRow && /\b(?:total|family|group)\b/i.test(entry.column))
  )
    return true;
  if (entry.per) return false;
  const once = { ...party, days: 1, nights: 1 };
  const [name] = /\p{L}+(?=\W*$)/u.exec(nameOf(entry)) ?? [];
  if (
    name &&
    earlier.some(
      (visit) =>
        visit.per &&
        visit.before.toLowerCase().includes(name.toLowerCase()) &&
        equals(costOf(visit, once), entry.value),
    )
  )
    return true;
  if (!/\w{3}s\b|\b(?:and|sightseeing|entry|admission)\b|[&+]/i.test(nameOf(entry))) return false;
  return [isVisit, isTicket].some((counts) => {
    const sum = earlier.filter(counts).reduce((total, visit) => total + costOf(visit, once), 0);
    return equals(sum, entry.value) || equals(sum * party.people, entry.value);
  });
}

/** "Tickets €30 (€20 + €10)": the parts are checked in its place. */
function isSpelledOut({ value, after, sentence }: Entry, following: Entry[], party: Party): boolean {
  const parts = following.filter((part) => part.sentence === sentence);
  const sums = parts.map((_, index) => parts.slice(0, index + 1).reduce((sum, part) => sum + costOf(part, party), 0));
  const bare = parts.reduce((sum, part) => sum + part.value, 0);
  return (
    /^(?: \(|: | [—-] )/.test(after) && parts.length > 1 && [bare, ...sums.slice(1)].some((sum) => equals(sum, value))
  );
}

export const itemCap: Checker<Params> = {
  read: ({ prompt }, params) => stricter(params, itemLimit(prompt, params.items ?? TICKETS)),
  cannotCheck: ({ prompt }, { items = TICKETS }, defaults) => clashOf(defaults, itemLimit(prompt, items)),
  examinesBeside: (_, { cap }) => (cap === undefined ? undefined : ''),

  check(scene, { cap, currency, items }) {
    if (cap === undefined) return [];
    const ledger = ledgerOf(scene, cap, currency);
    const party = partyOf(scene.prompt);
    const total = statedTotal(ledger, party);
    // In "two tickets, $60 total" the total is only the tickets'.
    const spent = ledger.filter(
      ({ role, quantity, per, value, before }) =>
        role === 'item' ||
        role === 'extra' ||
        (role !== 'aside' &&
          quantity &&
          !per &&
          value < (total?.value ?? 0) &&
          /\b(?:tickets|admissions?)\b/i.test(before)),
    );
    const breakdown = new Set([
      ...breakdownsIn(scene.answer).flatMap(({ items }) => items),
      ...closingLines(scene.answer),
    ]);
    // An answer that works out one price for the whole party gives the others for the party too.
    const countsParty =
      ALL_FOR_PARTY.test(scene.answer.text) || spent.some(({ quantity }) => quantity === party.people);
    const examined = items ? undefined : scene.examination;
    const [isTicket, mayBeTicket] = [examined?.tickets, examined?.possibleTickets].map((marks) =>
      touching(scene.answer, marks),
    );
    const isItem = (index: number): boolean => {
      if (!items && isPlainlyNoVisit(scene.answer, spent[index])) return false;
      if (isTicket(spent[index])) return true;
      // The examiner may overrule a guess, but not the answer's own word.
      if (examined && !mayBeTicket(spent[index]) && !isFor(spent[index], TICKETS)) return false;
      const { sentence, before, after } = spent[index];
      const inherits =
        spent[index - 1]?.sentence === sentence &&
        !before.includes('|') &&
        NO_NOUN.test(before) &&
        lastOther(after.slice(0, 20)) < 0;
      return isFor(spent[index], items) || (inherits && isItem(index - 1));
    };
    const over = spent.filter((entry, index) => {
      const price = unitPrice(
        entry,
        total?.entry.per ? { ...party, people: 1 } : party,
        countsParty || breakdown.has(entry.sentence),
      );
      return (
        (exceeds(price, cap) || !sameCurrency(entry.currency, currency)) &&
        isItem(index) &&
        ![spent[index - 1], spent[index + 1]].some((unit) => unit && isMultiple(unit, entry)) &&
        !isSpelledOut(entry, spent.slice(index + 1, index + 8), party) &&
        !isRecap(spent.slice(Math.max(0, index - 40), index), entry, party, mayBeTicket)
      );
    });
    if (over.length === 0) return [];
    const message = `An item is not within the limit of ${formatMoney(cap, currency)} each.`;
    return [{ code: 'item_over_cap', message, quotes: over.map((entry) => quote(scene.answer, entry)) }];
  },

  instruct: ({ cap, currency, items = TICKETS }) =>
    cap === undefined ? undefined : `Each ${items[0]} must cost less than ${formatMoney(cap, currency)}.`,
};
