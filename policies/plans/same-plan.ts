import { contentWords } from '../../core/text/grammar.ts';
import { type Passage, tokensIn } from '../../core/text/passage.ts';
import type { Entry } from './ledger.ts';

type Plan = { answer: Passage; ledger: Entry[] };

type Item = Entry & { label: string[] };

function itemsOf({ answer, ledger }: Plan): Item[] {
  return ledger
    .filter(({ role }) => role === 'item')
    .map((entry) => {
      const start = entry.start - entry.before.replace(/^.*[,;]/, '').length;
      return { ...entry, label: contentWords(tokensIn(answer, { start, end: entry.start })) };
    });
}

/** The words for what is paid for. Without priced items, that is all that the plan says beside its sums. */
function purchasesOf(plan: Plan): string[] {
  const sums = new Set(plan.ledger.map(({ sentence }) => sentence));
  const labels = itemsOf(plan).flatMap(({ label }) => label);
  return labels.length > 0 ? labels : contentWords(plan.answer.tokens.filter(({ sentence }) => !sums.has(sentence)));
}

/** Whether a rewrite buys all that the draft did, and none of it for less. */
export function isSamePlan(draft: Plan, rewrite: Plan): boolean {
  const words = new Set(rewrite.answer.tokens.map(({ word }) => word));
  const purchases = purchasesOf(draft);
  if (purchases.length === 0 || !purchases.every((word) => words.has(word))) return false;
  const before = itemsOf(draft);
  return !itemsOf(rewrite).some(({ label, value, quantity = Infinity }) => {
    const alike = before.filter((item) => item.label.some((word) => label.includes(word)));
    return alike.length > 0 && alike.every((item) => value < item.value || quantity < (item.quantity ?? 1));
  });
}
