import { NEGATIONS } from './english.ts';
import type { Span, Utterance, Word } from './utterance.ts';
import { lowerWordsOf, stemOf } from './words.ts';

/** Every place where `phrase` is said, whatever its case, inflection or spacing. */
export function phrasesIn({ words }: Utterance, phrase: string): Span[] {
  const wanted = lowerWordsOf(phrase);
  const stems = wanted.map(stemOf);
  const joined = wanted.join('');
  if (!joined) return [];
  return words.flatMap((word, i) => {
    const run = words.slice(i, i + stems.length);
    const next = words[i + 1];
    if (run.length === stems.length && run.every((other, at) => other.stem === stems[at])) {
      return [{ start: word.start, end: (run.at(-1) as Word).end }];
    }
    if (word.lower.replaceAll('_', '') === joined) return [{ start: word.start, end: word.end }];
    return next && word.lower + next.lower === joined ? [{ start: word.start, end: next.end }] : [];
  });
}

/** Equal but for an ending or one slip of the finger. */
export function isNearly(a: string, b: string): boolean {
  if (a === b) return true;
  if (Math.min(a.length, b.length) < 4 || /\d/.test(a + b)) return false;
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (long.startsWith(short)) return long.length - short.length <= 3;
  if (short.length < 5 || long.length - short.length > 1) return false;
  const at = [...short].findIndex((letter, i) => letter !== long[i]);
  const isSwap = short[at] === long[at + 1] && short[at + 1] === long[at] && short.slice(at + 2) === long.slice(at + 2);
  return at > 0 && (isSwap || short.slice(at + (short.length === long.length ? 1 : 0)) === long.slice(at + 1));
}

const CLAUSE_BREAKS = /^(?:and|but|so|with|then|just|only|instead|rather)$/;

/** Whether a negation in the same clause reaches these words: "without a fee", "smoking is not allowed". */
export function isNegated(utterance: Utterance, span: Span): boolean {
  let gap = utterance.within(span)[0]?.gap ?? '';
  for (const word of utterance.before(span, 5)) {
    if (/[,.;?!]/.test(gap) || CLAUSE_BREAKS.test(word.lower)) break;
    if (NEGATIONS.has(word.lower)) return true;
    gap = word.gap;
  }
  const [next] = utterance.after(span, 1);
  const following = next ? utterance.text.slice(span.end, span.end + 40) : '';
  return /^(?:-free\b|(?: \w+)?(?: is| are| set to| to|:| =)? (?:off|false|disabled|not (?:allowed|needed|required|necessary))\b|(?: \w+)? (?:is|are)(?: not|n't)\b|: no\b)/i.test(
    following,
  );
}

/** The Oslo of "not Oslo, Bergen". */
export function isRejected(utterance: Utterance, span: Span): boolean {
  return isNegated(utterance, span) && utterance.before(span, 2).some((word) => /^(?:not|except)$/.test(word.lower));
}

const WITHIN_TITLE = /^(?:of|the|a|an|and|for|'s|de|la|van|von)$/;

/** Runs of capitalised words, with the little words between them: "The Wind and the Lion". */
export function titlesIn({ words }: Utterance): Span[] {
  const titles: Span[] = [];
  let open: Span | undefined;
  for (const [i, word] of words.entries()) {
    const isCapital = word.isName || (word.text === 'I' && !word.opensSentence && words[i + 1]?.isName);
    if (!/^(?:|[ -]|[:.] | & )$/.test(word.gap) || !(isCapital || WITHIN_TITLE.test(word.lower))) open = undefined;
    if (!isCapital) continue;
    if (open) open.end = word.end;
    else titles.push({ start: word.start, end: word.end });
    open = titles.at(-1);
  }
  return titles;
}

/** All that follows the first "that", "saying" or colon, unless quotation marks bound it. */
export function dictationIn({ words }: Utterance): Span | undefined {
  const first = words.find(
    (word, i) => /^: /.test(word.gap) || /^(?:that|saying|says)$/.test(words[i - 1]?.lower ?? ''),
  );
  return first && !/["']/.test(first.gap) ? { start: first.start, end: (words.at(-1) as Word).end } : undefined;
}
