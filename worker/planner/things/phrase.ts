import { preferring } from '../../../core/best-by.ts';
import { isFunctionWord } from '../../../core/text/function-words.ts';
import { overlaps, type Span } from '../../../core/text/spans.ts';
import { fold } from '../../../core/text/words.ts';
import { likeness } from '../../reader/links.ts';
import type { Meeting } from '../../reader/meeting.ts';
import type { Spelling } from '../../reader/passage.ts';
import type { Word } from '../utterance.ts';
import type { Values } from '../values.ts';
import { type Column, SAME_WORD } from './catalog.ts';
import { NEGATOR } from './lexicon.ts';

export type PhraseWord = Word & Spelling;

/** Words that mean things. Each rule takes those that it understands, and what is left decides whether to ask. */
export class Phrase {
  readonly values: Values;
  readonly span: Span;
  readonly words: PhraseWord[];
  readonly #taken = new Set<PhraseWord>();

  /** With the reader's `meetings`, a slip in a common word is read as it was meant. */
  constructor(values: Values & { meetings?: Meeting[] }, span: Span) {
    this.values = values;
    this.span = span;
    const terms = (values.meetings ?? []).flatMap((meeting) =>
      meeting.terms.flatMap(({ term }) => (term?.isRespelt ? term : [])),
    );
    this.words = values.utterance.within(span).map((word) => {
      const lower = terms.find(({ start, end }) => start === word.start && end === word.end)?.word ?? word.lower;
      const isContent = word.isContent && !isFunctionWord(lower);
      return { ...word, lower, isContent, word: fold(word.lower), weight: isContent ? 1 : 0.4 };
    });
  }

  get left(): PhraseWord[] {
    return this.words.filter((word) => !this.#taken.has(word));
  }

  isLeft(span: Span): boolean {
    return this.left.some((word) => overlaps(word, span));
  }

  has(pattern: RegExp): boolean {
    return this.words.some(({ lower }) => pattern.test(lower));
  }

  beside(word: PhraseWord, offset: number): PhraseWord | undefined {
    return this.words[this.words.indexOf(word) + offset];
  }

  /** The word after `span`, even where the phrase has ended. */
  following(span: Span): PhraseWord | undefined {
    const [next] = this.values.utterance.after(span, 1);
    return next && new Phrase(this.values, next).words[0];
  }

  take(...spans: Span[]): void {
    for (const word of this.words) if (spans.some((span) => overlaps(word, span))) this.#taken.add(word);
  }

  /** Takes the nearest such word among the `reach` words before `span`, or the first anywhere. */
  takeWord(pattern: RegExp, span?: Span, reach = 3): PhraseWord | undefined {
    const before = this.words.filter(({ end }) => span && end <= span.start);
    const near = span ? before.slice(-reach).reverse() : this.words;
    const found = near.find((word) => !this.#taken.has(word) && pattern.test(word.lower));
    if (found) this.#taken.add(found);
    return found;
  }

  /** Takes the words, and a "not" before them. It returns whether there was one. */
  takeWithNegation(span: Span): boolean {
    this.take(span);
    return this.takeWord(NEGATOR, span, 4) !== undefined;
  }

  names(column: Column): boolean {
    return this.words.some((word) => isNameOf(word, column));
  }

  /** The columns that the phrase calls by name, if any, or else all. */
  among(columns: Column[]): Column[] {
    return preferring(columns, (column) => this.names(column));
  }
}

/** "Assigned" names the field `assignee`, and "tagged" the field `tags`. */
export function isNameOf(said: Spelling, { words }: Column): boolean {
  return words.some(
    (own) =>
      (own.weight === 1 || words.length === 1) &&
      (said.word === own.word ||
        (said.weight === 1 &&
          (likeness(said, own) >= SAME_WORD ||
            (said.stem.length > 2 && own.stem.startsWith(said.stem) && own.stem.length - said.stem.length < 3)))),
  );
}
