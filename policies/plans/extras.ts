// Costs that an answer keeps outside its total. They are spent all the same, unless the request leaves them out too.
import { contentWords } from '../../core/text/grammar.ts';
import { listsIn } from '../../core/text/lists.ts';
import { findAll, memoize, type Passage, textAfter, textBefore, tokensIn } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Entry } from './ledger.ts';

export const LODGING =
  anyOf(`hotels?, hostels?, guest ?house, rooms?, lodging, accommodations?, stay, airbnb, b&b, inn, motel,
  apartment, dorm\\w*, camp(?:site|ing), ryokan, riad, pension, homestay, cabin, beds?, bunks?`);
export const OPTIONAL = /\b(?:optional\w*|if|alternative\w*|upgrade|splurge|could|might|should you|in case)\b/i;

const OUTSIDE = regex(
  'i',
)`(?:\bnot|n't)(?: \w+)? (?:includ|count|cover|factor)\w*|\bexclu(?:d\w+|sive of)|\bexcl\b|\bon top\b(?! of (?!th|your))|
  \bseparate(?:ly)?\b|\b(?:is|are|costs?) extra\b|\b(?:not in|outside|left out of) (?:of )?(?:the|this|that) (?:total|figure|sum)|
  \bbefore (?:adding|counting)|\balso (?:need|have) to (?:pay|buy|budget)|\b(?:an additional|another|a further) $`;
const PAID_ALREADY = regex(
  'gi',
)`${OUTSIDE.source}|\b(?:already|pre-?paid|(?:is|are) (?:booked|paid|covered|sorted)|aside|apart from|besides)\b`;
const ADVICE = regex(
  'i',
)`${OPTIONAL.source}|\b(?:tips?|consider|would|can|sav(?:e|es|ing)|cheaper|instead|swap\w*|left(?:over)?|remaining|spare|skip\w*|dropped)\b|n't (?:make|fit)\b|
  \boverkill\b|(?<!(?:non|not|n't|partly)[ -])\brefundable (?:\S+ ){0,2}(?:deposit|hold)\b|
  \b(?:misses|exceeds|over|above|beyond) your (?:\S+ ){0,2}(?:cap|limit)\b(?!.*\b(?:but|worth)\b)`;
const FOR_SPENDING = /\btotal (?:for|on) (?:food|meals|activities)\b/i;
const KINDS = [regex('i')`\b${LODGING}\b`, /\b(?:flights?|airfares?)\b/i, /\b(?:pantry|staples|oil|spices)\b/i];

/** The words with which a request says what its budget need not cover. */
const exemptionsIn = memoize((prompt): string =>
  findAll(prompt, PAID_ALREADY)
    .slice(0, 10)
    .map(
      (mark) =>
        `${textBefore(prompt, mark, 40).split(/[,;(]/).at(-1)} ${textAfter(prompt, mark, 40).split(/[,;)]/)[0]}`,
    )
    .join(' ')
    .toLowerCase(),
);

function wordsAround(answer: Passage, { start, end, before, after }: Entry): string[] {
  return contentWords(tokensIn(answer, { start: start - before.length, end: end + after.length })).filter((word) =>
    /^\p{L}{3}/u.test(word),
  );
}

/** Whether a closing remark quotes the total, or a price under the name that it had before. */
function repeats(answer: Passage, entry: Entry, earlier: Entry[]): boolean {
  const words = wordsAround(answer, entry);
  const isSame = (other: Entry): boolean =>
    other.role === 'total'
      ? /[<≤]|\bbudget\b/i.test(entry.sentence.text)
      : other.role === 'item' && wordsAround(answer, other).some((word) => words.includes(word));
  return earlier.some((other) => other.value === entry.value && isSame(other));
}

function isExempt(answer: Passage, prompt: Passage, entry: Entry): boolean {
  const { before, after } = entry;
  const exemptions = exemptionsIn(prompt);
  const kind = KINDS.find((pattern) => pattern.test(before)) ?? KINDS.find((pattern) => pattern.test(after));
  // Getting there is no part of a stay's budget until the request says so.
  if (kind) return kind.test(exemptions) || (kind === KINDS[1] && !kind.test(prompt.text));
  return wordsAround(answer, entry).some((word) => word.length > 4 && exemptions.includes(word));
}

/** Gives the role `extra` to "not including the hotel (€260)", and to "Total: $88, plus $15 in tips". Advice after the total is aside. */
export function settleExtras(answer: Passage, prompt: Passage, ledger: Entry[]): void {
  const total = ledger.findLast(({ role }) => role === 'total');
  if (!total) return;
  const leads = new Map(
    listsIn(answer).flatMap(({ lead, sentences }) => sentences.map((each) => [each, lead?.text ?? ''])),
  );
  const counted = ledger.slice(0, ledger.indexOf(total) + 1).slice(-60);
  const omitsLodging = FOR_SPENDING.test(total.sentence.text) && !KINDS[0].test(total.sentence.text);
  for (const [index, entry] of ledger.entries()) {
    const { sentence, before, after } = entry;
    const previous = ledger[index - 1];
    const follows = previous?.sentence === sentence;
    const isAdded =
      (previous?.role === 'extra' && follows && /^\W*(?:and|plus)\b|^\W*,/.test(before)) ||
      (previous === total && /^\W*(?:plus\b|\+)/i.test(before));
    const isSaid =
      entry.start > total.start
        ? OUTSIDE.test(before) || OUTSIDE.test(after)
        : /\btotal\b/i.test(after) && OUTSIDE.test(after);
    const lead = leads.get(sentence) ?? '';
    if (entry.isIdle || entry.role.endsWith('total')) continue;
    const isOmitted = omitsLodging && entry.role === 'item' && KINDS[0].test(before);
    if (isAdded || isSaid || isOmitted || (lead.endsWith(':') && OUTSIDE.test(lead))) {
      entry.role = OPTIONAL.test(`${lead} ${sentence.text}`) || isExempt(answer, prompt, entry) ? 'aside' : 'extra';
    } else if (
      sentence.start > total.start &&
      (ADVICE.test(`${lead} ${sentence.text}`) || repeats(answer, entry, counted))
    )
      entry.role = 'aside';
  }
}
