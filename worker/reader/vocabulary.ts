import { Memo } from '../../core/memo.ts';
import { fold, isOneSlip } from '../../core/text/words.ts';

const LONGEST_WORD = 40;
/** WordPiece ids rise as words get rarer, and a slip is far more likely to be for a common word. */
const COMMON_WORDS = 16_000;
const KEY_ROWS = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];
const LETTERS = [...KEY_ROWS.join('')];

/** Turns terms into the pieces that the encoder knows. */
export class Vocabulary {
  readonly opening: number;
  readonly closing: number;
  readonly #unknown: number;
  readonly #ids: Map<string, number>;
  readonly #pieces = new Memo<number[]>(20_000);

  constructor(pieces: string[]) {
    this.#ids = new Map(pieces.map((piece, id) => [piece, id]));
    [this.opening, this.closing, this.#unknown] = ['[CLS]', '[SEP]', '[UNK]'].map((name) => this.#ids.get(name) ?? 0);
  }

  /** At least one piece. A term holds no brackets beside letters, so it cannot spell a control piece. */
  piecesOf(term: string): number[] {
    return this.#pieces.obtain(term, () => {
      const parts = fold(term).match(/[\p{L}\p{M}\p{N}]+|\S/gu) ?? [''];
      return parts.flatMap((part) => this.#longestFirst(part));
    });
  }

  /**
   * The word that a misspelt one stands for. Any slip leads to a word of the page's own. Only the slips of a finger
   * lead to another, or "leeks" would become "weeks".
   */
  respell(word: string, pageWords: ReadonlySet<string>): string | undefined {
    const isKnown = (one: string): boolean => this.#ids.has(one) || pageWords.has(one);
    if (!/^[a-z]{3,20}$/.test(word) || isKnown(word) || (word.length > 4 && isKnown(word.replace(/s$/, ''))))
      return undefined;
    if (word.length > 3) for (const own of pageWords) if (own.length > 3 && isOneSlip(word, own)) return own;
    const rank = (one: string): number => this.#ids.get(one) ?? COMMON_WORDS;
    const likeliest = fingerSlips(word).reduce((best, one) => (rank(one) < rank(best) ? one : best));
    return rank(likeliest) < (word.length > 4 ? COMMON_WORDS : COMMON_WORDS / 4) ? likeliest : undefined;
  }

  #longestFirst(word: string): number[] {
    const ids: number[] = [];
    for (let start = 0; start < word.length && word.length <= LONGEST_WORD; ) {
      const idUpTo = (end: number): number | undefined => this.#ids.get((start ? '##' : '') + word.slice(start, end));
      let end = word.length;
      while (end > start && idUpTo(end) === undefined) end--;
      if (end === start) break;
      ids.push(idUpTo(end) as number);
      if (end === word.length) return ids;
      start = end;
    }
    return [this.#unknown];
  }
}

export function keysBeside(letter: string): string[] {
  const row = KEY_ROWS.find((keys) => keys.includes(letter)) ?? '';
  return [row[row.indexOf(letter) - 1], row[row.indexOf(letter) + 1]].filter(Boolean);
}

/** What was meant, if a letter after the first was missed, doubled, swapped or struck beside its key. */
function fingerSlips(word: string): string[] {
  return [...word].slice(1).flatMap((letter, i) => {
    const [head, tail] = [word.slice(0, i + 1), word.slice(i + 2)];
    return [
      ...LETTERS.map((missed) => head + missed + letter + tail),
      ...keysBeside(letter).map((meant) => head + meant + tail),
      ...(tail ? [head + tail[0] + letter + tail.slice(1)] : []),
      ...(head.endsWith(letter) ? [head + tail] : []),
    ];
  });
}
