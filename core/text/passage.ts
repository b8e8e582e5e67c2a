import { perObject } from '../memo.ts';
import { normalize } from './normalize.ts';
import { wordSet } from './patterns.ts';
import type { Span } from './spans.ts';

export interface Token extends Span {
  /** In lower case. */
  word: string;
  raw: string;
  /** A hyphen joins it to the token before, or hangs from its end as in "nut- and egg-free". */
  hyphenBefore: boolean;
  hyphenAfter: boolean;
  sentence: Sentence;
}

/** A sentence, a line of a list or a row of a table. `first` and `last` index its tokens. */
export interface Sentence extends Span {
  text: string;
  first: number;
  last: number;
  startsLine: boolean;
  /** The header cells, for a row of a table. */
  columns?: string[];
}

/** A text, read once for all checks. Spans index `text`, the normalised form. */
export interface Passage {
  original: string;
  text: string;
  origin: number[];
  tokens: Token[];
  sentences: Sentence[];
  /** For each character, the token that holds it or else the next one. */
  tokenIndex: Int32Array;
}

/** Scripts without spaces are read a character at a time, so that terms in them still match. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{L}[\p{L}\p{M}\d]{0,39}(?:'\p{L}{1,2}\b)?|\d{1,20}(?:[.,:]\d{1,6}){0,5}|\S/gu;
const ABBREVIATIONS = wordSet('al approx vs st dr mr mrs ms mt prof rs rp incl excl est ca cf fig ave rd ksh');

/** Checks look around within a sentence. Bounding its length is what keeps their time linear. */
const MAX_SENTENCE_TOKENS = 160;

function endsSentence(text: string, tokens: Token[], sentence: Sentence): boolean {
  const mark = tokens[sentence.last];
  if (sentence.last - sentence.first >= MAX_SENTENCE_TOKENS) return true;
  if (text[sentence.start] === '|' || !'.!?'.includes(mark.word) || text[mark.end] !== ' ') return false;
  if (mark.word !== '.' || sentence.last === sentence.first) return true;
  const word = tokens[sentence.last - 1];
  const isListNumber = sentence.startsLine && sentence.last - sentence.first === 1 && /^\d+$/.test(word.word);
  const isDotted = word.word.length === 1 && text[word.start - 1] === '.' && !/[A-Z]/.test(text[mark.end + 1] ?? '');
  const isNumberSign = word.word === 'no' && /[\d#]/.test(text[mark.end + 1] ?? '');
  return !(isListNumber || isDotted || isNumberSign || ABBREVIATIONS.has(word.word));
}

export function cellsOf(row: string): string[] {
  return row.replace(/^\|/, '').split('|');
}

function markTables(sentences: Sentence[]): void {
  let columns: string[] | undefined;
  for (const [index, sentence] of sentences.entries()) {
    const headsTable =
      sentence.start > (sentences[index - 1]?.end ?? 0) + 1 && /^[ |:]*--/.test(sentences[index + 1]?.text ?? '');
    if (!sentence.text.includes('|')) columns = undefined;
    else if (columns && !headsTable) sentence.columns = columns;
    else columns = cellsOf(sentence.text).map((cell) => cell.trim().slice(0, 60));
  }
}

export function readPassage(original: string): Passage {
  const { text, origin } = normalize(original);
  const tokens: Token[] = [];
  const sentences: Sentence[] = [];
  const tokenIndex = new Int32Array(text.length + 1);
  let hyphenEnd = -1;
  for (const { 0: raw, index: start } of text.matchAll(TOKEN)) {
    const previous = tokens.at(-1);
    if (raw === '-' && previous?.end === start && isWord(previous)) {
      previous.hyphenAfter = true;
      hyphenEnd = start + 1;
      continue;
    }
    const end = start + raw.length;
    const startsLine = !previous || text.slice(previous.end, start).includes('\n');
    let sentence = previous?.sentence;
    if (!sentence || startsLine || endsSentence(text, tokens, sentence)) {
      sentence = { start, end, text: '', first: tokens.length, last: tokens.length, startsLine };
      sentences.push(sentence);
    }
    sentence.end = end;
    sentence.last = tokens.length;
    tokenIndex.fill(tokens.length, previous?.end ?? 0, end);
    const hyphenBefore = hyphenEnd === start;
    tokens.push({ word: raw.toLowerCase(), raw, start, end, hyphenBefore, hyphenAfter: false, sentence });
  }
  tokenIndex.fill(tokens.length - 1, tokens.at(-1)?.end ?? 0);
  for (const sentence of sentences) sentence.text = text.slice(sentence.start, sentence.end);
  markTables(sentences);
  return { original, text, origin, tokens, sentences, tokenIndex };
}

export function isWord(token: Token | undefined): boolean {
  return token !== undefined && /^\p{L}/u.test(token.word);
}

export function sentenceAt(passage: Passage, position: number): Sentence {
  return passage.tokens[passage.tokenIndex[position]].sentence;
}

export function tokensIn(passage: Passage, { start, end }: Span): Token[] {
  return passage.tokens
    .slice(passage.tokenIndex[start], passage.tokenIndex[end] + 1)
    .filter((token) => token.end <= end);
}

/** The word `offset` tokens away, or '' beyond the sentence. */
export function wordNear(passage: Passage, index: number, offset: number): string {
  const token = passage.tokens[index + offset];
  return token && token.sentence === passage.tokens[index]?.sentence ? token.word : '';
}

/** What leads up to a span in its sentence. */
export function textBefore(passage: Passage, span: Span, length = 100): string {
  return passage.text.slice(Math.max(sentenceAt(passage, span.start).start, span.start - length), span.start);
}

export function textAfter(passage: Passage, span: Span, length = 100): string {
  return passage.text.slice(span.end, Math.min(sentenceAt(passage, span.end - 1).end, span.end + length));
}

/** The header of the table column that a span is in, or ''. */
export function columnAt(passage: Passage, span: Span): string {
  const row = sentenceAt(passage, span.start);
  return row.columns?.[cellsOf(passage.text.slice(row.start, span.start)).length - 1] ?? '';
}

export type Match = Span & { text: string; groups: Record<string, string | undefined> };

/** `pattern` needs the `g` flag. */
export function findAll(passage: Passage, pattern: RegExp): Match[] {
  return Array.from(passage.text.matchAll(pattern), ({ 0: text, index: start, groups = {} }) => ({
    text,
    start,
    end: start + text.length,
    groups,
  }));
}

function coveredBy(passage: Passage, spans: Span[]): Uint8Array {
  const covered = new Uint8Array(passage.text.length);
  for (const { start, end } of spans) covered.fill(1, start, end);
  return covered;
}

/** Tells whether a span starts inside any of `spans`, in constant time. */
export function coverage(passage: Passage, spans: Span[]): (span: Span) => boolean {
  const covered = coveredBy(passage, spans);
  return ({ start }) => covered[start] === 1;
}

/** Tells whether a span shares a character with any of `spans`. */
export function touching(passage: Passage, spans: Span[] = []): (span: Span) => boolean {
  const covered = coveredBy(passage, spans);
  return ({ start, end }) => covered.subarray(start, end).includes(1);
}

export function originalSpan(passage: Passage, span: Span): Span {
  return { start: passage.origin[span.start], end: passage.origin[span.end - 1] + 1 };
}

/** A span as its author wrote it. */
export function quote(passage: Passage, span: Span): string {
  const { start, end } = originalSpan(passage, span);
  return passage.original.slice(start, end);
}

/** Remembers a reading of a passage, since several checks need the same one. */
export const memoize: <T>(read: (passage: Passage) => T) => (passage: Passage) => T = perObject;
