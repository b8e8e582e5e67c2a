import { isFunctionWord } from '../../core/text/function-words.ts';
import type { Span } from '../../core/text/spans.ts';
import { fold, stemOf, TERM } from '../../core/text/words.ts';
import type { Vocabulary } from './vocabulary.ts';

export interface Term extends Span {
  text: string;
  /** Folded, and spelt as the encoder reads it. */
  word: string;
  stem: string;
  isRespelt: boolean;
  /** How much a match on it says: nothing for punctuation, and little for "the". */
  weight: number;
  /** Its pieces are `pieces.slice(from, to)`. */
  from: number;
  to: number;
}

/** A text that the encoder reads on its own. */
export interface Passage {
  text: string;
  pieces: number[];
  terms: Term[];
}

const MAX_PIECES_OF_TERM = 12;

export type Spelling = Pick<Term, 'word' | 'stem' | 'weight'>;

export function termsOf(text: string): Omit<Term, 'from' | 'to'>[] {
  return Array.from(text.matchAll(TERM), ({ 0: typed, index: start }) => {
    const word = fold(typed);
    const weight = !/[\p{L}\p{N}]/u.test(word) ? 0 : isFunctionWord(word) ? 0.4 : 1;
    return { text: typed, word, stem: stemOf(word), isRespelt: false, weight, start, end: start + typed.length };
  });
}

/** With `pageWords`, misspelt words are read as they were meant. Terms past `maxPieces` are left out. */
export function passageOf(
  text: string,
  vocabulary: Vocabulary,
  maxPieces: number,
  pageWords?: ReadonlySet<string>,
): Passage {
  const pieces = [vocabulary.opening];
  const terms: Term[] = [];
  for (const term of termsOf(text)) {
    const isName = terms.length > 0 && /^\p{Lu}\p{Ll}/u.test(term.text);
    const meant = pageWords && !isName ? vocabulary.respell(term.word, pageWords) : undefined;
    const own = vocabulary.piecesOf(meant ?? term.word).slice(0, MAX_PIECES_OF_TERM);
    if (pieces.length + own.length >= maxPieces) break;
    const respelt = meant && { word: meant, stem: stemOf(meant), isRespelt: true };
    terms.push({ ...term, ...respelt, from: pieces.length, to: pieces.push(...own) });
  }
  return { text, pieces: [...pieces, vocabulary.closing], terms };
}
