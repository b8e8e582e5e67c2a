// Amounts that say again what others have said, as "Day 1 (about €55)" does above its prices.
import { equals } from '../../core/text/amounts.ts';
import { isListItem } from '../../core/text/lists.ts';
import { originalSpan, type Passage, type Sentence } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { LODGING } from './extras.ts';
import type { Entry } from './ledger.ts';
import { leadingRates, type Party } from './rates.ts';
import { costOf, costOfAll, DAY_HEADING } from './spending.ts';

/** A heading's sum is often rounded. */
export const LEEWAY = 0.15;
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
