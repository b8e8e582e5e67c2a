// Tells a rewrite that drops a forbidden thing from one that only drops the mention of it.
import { amountsIn } from '../../text/amounts.ts';
import { contentWords, PREPOSITIONS } from '../../text/grammar.ts';
import { isAffirmed } from '../../text/negation.ts';
import { coverage, type Passage, sentenceAt, textBefore, tokensIn } from '../../text/passage.ts';
import { compileTerms, findPhrases } from '../../text/phrases.ts';
import type { Span } from '../../text/spans.ts';

const HOLDS = /\b(?:contain(?:s|ing)?|has|(?:is|are) (?:\w+ )?(?:made|cooked|fried) \w+|traces? of|allergens?:)/i;
const REFERS_BACK = /\b(?:this|these|it|they)\b/i;

function wordsOutsidePrices(passage: Passage): string[] {
  const isPrice = coverage(passage, amountsIn(passage));
  return passage.sentences.map((sentence) =>
    contentWords(tokensIn(passage, sentence).filter((token) => !isPrice(token))).join(' '),
  );
}

/** Whether a rewrite is the draft less some sentences, whatever became of the prices. */
export function onlyCuts(draft: Passage, rewrite: Passage): boolean {
  const old = new Set(wordsOutsidePrices(draft));
  return wordsOutsidePrices(rewrite).every((words) => old.has(words));
}

/** The last word of the first thing that a stretch names: "stew" in "Day 1: serve the bean stew with rice". */
function headOf(passage: Passage, span: Span): string | undefined {
  const tokens = tokensIn(passage, span);
  const named = tokens.slice(tokens.findLastIndex(({ word }) => word === ':') + 1);
  const end = named.findIndex(({ word }, index) => index > 0 && (PREPOSITIONS.has(word) || /^[,(]$/.test(word)));
  return contentWords(end < 0 ? named : named.slice(0, end)).at(-1);
}

/** What a use is said to be in. "It contains nuts" speaks of the sentence before. */
function holdersOf(draft: Passage, use: Span): string[] {
  const before = textBefore(draft, use, 200);
  const verb = HOLDS.exec(before);
  if (!verb) return [];
  const start = use.start - before.length;
  const own = headOf(draft, { start, end: start + verb.index });
  const previous = draft.tokens[sentenceAt(draft, use.start).first - 1]?.sentence;
  const refersBack = own === undefined || REFERS_BACK.test(before.slice(0, verb.index));
  return [own, refersBack && previous ? headOf(draft, previous) : undefined].filter((word) => word !== undefined);
}

/** Whether a rewrite still offers something that the draft warned of, with no word that it is now free of it. */
export function keepsWarnedThing(draft: Passage, uses: Span[], rewrite: Passage): boolean {
  const holders = compileTerms(uses.flatMap((use) => holdersOf(draft, use)));
  return findPhrases(rewrite, holders).some(
    (hit) => isAffirmed(rewrite, hit) && !/-free (?:[\w-]+ ){0,2}$/i.test(textBefore(rewrite, hit, 40)),
  );
}
