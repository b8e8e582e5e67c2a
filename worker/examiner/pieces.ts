import { Memo } from '../../core/memo.ts';
import type { Passage, Sentence } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';

export type Piece = Span & { id: number };

const LONGEST_PIECE = 16;
/** The base model knows no line break, so it reads one as this word. */
const LINE_BREAK = '▁//';

/** SentencePiece's unigram model, which also tells where each piece lies. Pieces come commonest first. */
export class Pieces {
  readonly opening: number;
  readonly closing: number;
  readonly #unknown: number;
  readonly #lineBreak: number;
  readonly #ids: Map<string, number>;
  readonly #words = new Memo<Piece[]>(20_000);

  constructor(vocabulary: string[]) {
    this.#ids = new Map(vocabulary.map((piece, id) => [piece, id]));
    const special = ['[CLS]', '[SEP]', '[UNK]'];
    [this.opening, this.closing, this.#unknown, this.#lineBreak] = [...special, LINE_BREAK].map(
      (name) => this.#ids.get(name) ?? 0,
    );
    // No text may spell these.
    for (const name of special) this.#ids.delete(name);
  }

  of({ text }: Passage, sentence: Sentence): Piece[] {
    const { start: first, startsLine } = sentence;
    const pieces = [...text.slice(first, sentence.end).matchAll(/\S{1,64}/g)].flatMap(({ 0: word, index }) =>
      this.#words
        .obtain(word, () => this.#likeliest(`▁${word}`))
        .map(({ id, start, end }) => ({
          id,
          start: first + index + Math.max(0, start - 1),
          end: first + index + end - 1,
        })),
    );
    return startsLine && first > 0 ? [{ id: this.#lineBreak, start: first, end: first }, ...pieces] : pieces;
  }

  /** By Zipf's law, a piece's rank stands in for its frequency. */
  #likeliest(word: string): Piece[] {
    const best: { cost: number; pieces: Piece[] }[] = [{ cost: 0, pieces: [] }];
    for (let end = 1; end <= word.length; end++) {
      for (let start = end - 1; start >= Math.max(0, end - LONGEST_PIECE); start--) {
        const id = this.#ids.get(word.slice(start, end));
        if (id === undefined && start < end - 1) continue;
        const cost = best[start].cost + (id === undefined ? 30 : 1 + Math.log(id + 1));
        if (cost < (best[end]?.cost ?? Infinity)) {
          best[end] = { cost, pieces: [...best[start].pieces, { id: id ?? this.#unknown, start, end }] };
        }
      }
    }
    return best[word.length].pieces;
  }
}
