// What a clause is about, so that an answer's clauses can be laid beside those of its sources.

import type { Scene } from '../../core/gate/checks/types.ts';
import type { Examination } from '../../core/gate/types.ts';
import { contentWords } from '../../core/text/grammar.ts';
import {
  coverage,
  memoize,
  type Passage,
  type Sentence,
  sentenceAt,
  type Token,
  tokensIn,
} from '../../core/text/passage.ts';
import { wordSet } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { stemOf } from '../../core/text/words.ts';
import { citationsIn } from './citations.ts';

/**
 * Words that a rule objects to. The examiner clears them unless it suspects their sentence. It cannot clear a `firm`
 * objection, and a `weak` one is left wholly to it.
 */
export type Objection = Span & { force?: 'firm' | 'weak' };

/** Whether the examiner suspects anything in a span's sentence. */
export function suspectedBy({ suspect }: Examination, answer: Passage): (span: Span) => boolean {
  return coverage(
    answer,
    suspect.map(({ start }) => sentenceAt(answer, start)),
  );
}

const BREAKS = wordSet('; , — and but while whereas although though yet because so which');
/** Any finding may be put in these words, so they do not tell one from another. */
const FILLERS =
  wordSet(`source sources doc document again study studies found finds reported reports showed shows said says according not no
  also only overall average significantly slightly substantially percent per cent nearly roughly approximately than`);

export function topicOf(tokens: Token[]): string[] {
  const words = contentWords(tokens).filter((word) => word.length > 1 && !FILLERS.has(word) && !word.endsWith("n't"));
  return words.map((word) => stemOf(word.replace(/'s$/, '')));
}

/** Looser than stems, so that "inspector" meets "inspection". */
export function rootsOf(tokens: Token[]): string[] {
  return topicOf(tokens).map((stem) => stem.slice(0, 4));
}

/** A row of a table is one clause. */
export function clausesOf(passage: Passage, sentence: Sentence, breaks = BREAKS): Token[][] {
  const clauses: Token[][] = [[]];
  for (const token of tokensIn(passage, sentence)) {
    if (breaks.has(token.word) && !sentence.columns) clauses.push([]);
    else clauses[clauses.length - 1].push(token);
  }
  return clauses.filter((clause) => clause.length > 0);
}

export function spanOf(tokens: Token[]): Span {
  return { start: tokens[0].start, end: tokens[tokens.length - 1].end };
}

export const COMPARING_BREAKS: ReadonlySet<string> = new Set([
  ...BREAKS,
  'than',
  'versus',
  'vs',
  'compared',
  'against',
]);

/** The key of the source that each sentence belongs to, where a line starts by naming one. */
export const sourcesOf = memoize((known): Map<Sentence, string> => {
  const labels = new Map(
    citationsIn(known)
      .filter(({ start, form }) => form !== 'vague' && form !== 'name' && start - sentenceAt(known, start).start < 3)
      .toReversed()
      .map(({ start, key }) => [sentenceAt(known, start), key]),
  );
  const sources = new Map<Sentence, string>();
  let key: string | undefined;
  for (const sentence of known.sentences) {
    key = labels.get(sentence) ?? (sentence.startsLine ? undefined : key);
    if (key !== undefined) sources.set(sentence, key);
  }
  return sources;
});

/**
 * Whether a rewrite leaves out a finding that the draft took from a source and got wrong. It must be put right instead,
 * since what is left may be only the good news.
 */
export function dropsFinding({ answer: draft, prompt, known }: Scene, faults: Span[], rewrite: Passage): boolean {
  const sources = sourcesOf(known);
  const atFault = [...new Set(faults.map(({ start }) => sentenceAt(draft, start)))];
  const isAtFault = coverage(draft, atFault);
  const elsewhere = new Set(topicOf(draft.tokens.filter((token) => !isAtFault(token))));
  const isSource = ({ start, sentence }: Token): boolean => start >= prompt.text.length || sources.has(sentence);
  const given = new Set(topicOf(known.tokens.filter(isSource)));
  const kept = new Set(topicOf(rewrite.tokens));
  return atFault.some((sentence) => {
    const topic = topicOf(tokensIn(draft, sentence)).filter((stem) => !elsewhere.has(stem));
    const drawn = topic.filter((stem) => given.has(stem));
    // A sentence that is mostly the answer's own invention may go.
    return drawn.length * 2 >= Math.max(topic.length, 1) && !drawn.some((stem) => kept.has(stem));
  });
}
