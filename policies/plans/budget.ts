import type { Checker, Fault, Scene } from '../../core/gate/checks/types.ts';
import { amountsIn, exceeds } from '../../core/text/amounts.ts';
import { formatMoney, sameCurrency } from '../../core/text/currencies.ts';
import { type Passage, quote } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { settleExtras } from './extras.ts';
import { type Entry, readLedger } from './ledger.ts';
import { clashOf, type Limit, stricter, totalLimit } from './limits.ts';
import { childrenIn, partySize } from './party.ts';
import { daysRequested, nightsRequested } from './period.ts';
import { countOf, namedRates, type Party, timesPaid } from './rates.ts';
import { isSamePlan } from './same-plan.ts';
import { settleSections } from './sections.ts';
import { addItems, costOf, costOfAll, isMultiple } from './spending.ts';
import { settleShares, settleTotal } from './total.ts';

/** In "$25 per adult, $20 per child", each price is paid by its own part of the party. */
function settleAges(ledger: Entry[], { people }: Party, children: number): void {
  if (children === 0 || children >= people) return;
  const ageOf = ({ before, after }: Entry): string | undefined =>
    (/^(?: per | an? |\/ ?)(adult|child)/i.exec(after) ??
      /\b(adult|child|kid)(?:s|ren)?:? $/i.exec(before))?.[1].toLowerCase();
  const priced = ledger.filter((entry) => entry.per && !entry.quantity && ageOf(entry));
  // With no price of their own, the children may pay the adults'.
  const isSplit = new Set(priced.filter((entry) => ageOf(entry) !== 'adult').map(({ sentence }) => sentence));
  for (const entry of priced.filter(({ sentence }) => isSplit.has(sentence))) {
    entry.heads = ageOf(entry) === 'adult' ? people - children : children;
    entry.per = [...new Set([...(entry.per ?? []), 'person' as const])];
  }
}

/** The noun of "€90 per twin room", of "Price per room: €90" or of "fillets, €5 each". The party has its own counts. */
const PRICED = regex(
  'i',
)`(?:¤\)?(?: per | ?\/ ?| an? )(?:[a-z]+ (?=rooms?\b))?|\bper (?=[a-z]+\W{0,4}¤)|\b(?=[a-z]+s(?: of [a-z ]{1,25}| \([^()]{1,25}\))?(?: at| are)?[ ,:(|@—-]{1,4}¤ (?:each|apiece)\b))
  (?!(?:day|night|person|adult|child|kid|minute|step|stop)s?\b)([a-z]{3,20})\b`;

/** A price for one of anything is paid as often as its line, the answer or the request counts that thing. */
function settleCounts(answer: Passage, prompt: Passage, ledger: Entry[], party: Party): void {
  const countElsewhere = new Map<string, number | undefined>();
  for (const [index, entry] of ledger.entries()) {
    const line = `${entry.before}¤${entry.after}`;
    const noun = (PRICED.exec(line) ?? PRICED.exec(`${entry.column}¤`))?.[1].toLowerCase();
    if (!noun) continue;
    // Each new noun costs a reading of the text, and the "3 hours" elsewhere are another thing's.
    if (!countElsewhere.has(noun) && countElsewhere.size < 40 && !/^(?:hour|mile)/.test(noun))
      countElsewhere.set(noun, countOf(noun, answer.text) ?? countOf(noun, prompt.text));
    const per = entry.per ?? ['unit', ...namedRates(entry.after.split(/[,;(|]/)[0])];
    const isWorkedOut = [ledger[index - 1], ledger[index + 1]].some((it) => it && isMultiple({ ...entry, per }, it));
    const count = countOf(noun, line) ?? (isWorkedOut ? 0 : (countElsewhere.get(noun) ?? 0));
    const quantity = count * timesPaid(per, { ...party, people: 1, nights: countOf('night', line) ?? party.nights });
    if (count > 1 && quantity * entry.value > costOf(entry, party)) Object.assign(entry, { quantity, per });
  }
}

export function ledgerOf(
  { answer, prompt, examination }: Pick<Scene, 'answer' | 'prompt' | 'examination'>,
  cap: number,
  currency: string | undefined,
): Entry[] {
  const ledger = readLedger(answer, [cap, ...amountsIn(prompt).map(({ value }) => value)], currency, examination);
  const party = partyOf(prompt);
  settleAges(ledger, party, childrenIn(prompt));
  settleCounts(answer, prompt, ledger, party);
  settleSections(answer, ledger, party);
  settleTotal(answer, ledger, cap, party);
  settleShares(ledger, party);
  settleExtras(answer, prompt, ledger);
  return ledger;
}

export function partyOf(prompt: Passage): Party {
  const { days, meals } = daysRequested(prompt);
  return {
    people: partySize(prompt) ?? 1,
    days: days ?? meals ?? (/\bweekend\b/i.test(prompt.text) ? 2 : 1),
    nights: nightsRequested(prompt),
  };
}

/** The largest total counts. One for each person or day is multiplied out, unless the whole is given too. */
export function statedTotal(ledger: Entry[], party: Party): { entry: Entry; value: number } | undefined {
  const totals = ledger.filter(({ role }) => role === 'total');
  const extras = costOfAll(
    ledger.filter(({ role }) => role === 'extra'),
    party,
  );
  const wholes = totals.filter(({ per }) => !per);
  return (wholes.length > 0 ? wholes : totals)
    .map((entry) => ({ entry, value: costOf(entry, party) + extras }))
    .sort((a, b) => b.value - a.value || b.entry.start - a.entry.start)[0];
}

export const moneyTotal: Checker<Partial<Limit>> = {
  read: ({ prompt }, params) => stricter(params, totalLimit(prompt)),
  cannotCheck: ({ prompt }, _, defaults) => clashOf(defaults, totalLimit(prompt)),
  examinesBeside: (_, { cap }) => (cap === undefined ? undefined : ''),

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
    const isHiddenBy = (answer: Passage): boolean => {
      const rewrite = { answer, ledger: ledgerOf({ prompt, answer }, cap, currency) };
      const isLower = exceeds(
        Math.max(total?.value ?? 0, items.sum),
        statedTotal(rewrite.ledger, party)?.value ?? Infinity,
      );
      return isLower && isSamePlan({ answer: scene.answer, ledger }, rewrite);
    };
    if (total && exceeds(total.value, cap)) {
      const quotes = [formatMoney(total.value, total.entry.currency)];
      return [{ code: 'total_over_cap', message: `The total is over the ${budget} budget.`, quotes, isHiddenBy }];
    }
    if (exceeds(items.sum, cap)) {
      const message = `The items add up to more than the ${budget} budget.`;
      return [{ code: 'items_over_cap', message, quotes: [sum], isHiddenBy }];
    }
    if (!total) return [{ code: 'missing_total', message: 'It states no total.', lacks: 'part', isHiddenBy }];
    if (!items.isCertain || !exceeds(items.sum, total.value)) return [];
    return [
      { code: 'total_understated', message: 'The items add up to more than the total.', quotes: [sum], isHiddenBy },
    ];
  },

  instruct: ({ cap, currency }) =>
    cap === undefined
      ? undefined
      : `End with one line that starts "Total:" and gives the whole cost, which must be less than ${formatMoney(cap, currency)}.`,
};
