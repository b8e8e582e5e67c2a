import { ABBREVIATIONS, isFunctionWord } from './english.ts';
import { segment, stemOf } from './words.ts';

/** UTF-16 offsets into the message. */
export type Span = { start: number; end: number };

export interface Word extends Span {
  text: string;
  lower: string;
  stem: string;
  /** What stands between the word before and this one. */
  gap: string;
  isContent: boolean;
  opensSentence: boolean;
  /** Capitalised where grammar does not demand it. */
  isName: boolean;
}

const QUOTATION =
  /(?<![\p{L}\p{N}])(?:"([^"]+)"|'((?:[^']|'(?=[\p{L}]))+)'(?![\p{L}\p{N}])|`([^`]+)`)|[«「『]([^»」』]+)[»」』]/gu;

/** Part of a message, read the same however it was typed. Offsets always refer to the whole message. */
export class Utterance {
  readonly message: string;
  readonly span: Span;
  /** The message with plain quotes and spaces, blank outside `span`, and as long as the original. */
  readonly text: string;
  readonly words: Word[];
  /** What stands inside quotation marks. */
  readonly quotations: Span[];
  readonly #isShouted: boolean;

  constructor(message: string, span: Span = { start: 0, end: message.length }) {
    this.message = message;
    this.span = { start: span.start, end: span.end };
    this.text = ' '.repeat(span.start) + straighten(message.slice(span.start, span.end));
    this.#isShouted = !/\p{Ll}/u.test(this.text) && /\p{Lu}{2}\S*\s+\S/u.test(this.text);
    this.words = this.#readWords();
    this.quotations = [...this.text.matchAll(QUOTATION)]
      .map((match) => ({ start: match.index + 1, end: match.index + match[0].length - 1 }))
      // Quotation marks around a whole request of some length name nothing.
      .filter((quotation) => this.words.length < 8 || this.within(quotation).length < this.words.length);
  }

  /** The words to copy into a value. */
  copy({ start, end }: Span): string {
    return this.text.slice(start, end).replace(/ +/g, ' ');
  }

  /** The same words as the model sees them. */
  show(span: Span): string {
    return this.#isShouted ? this.copy(span).toLowerCase() : this.copy(span);
  }

  /** The whole utterance for a model. Its first capital and final stop would only make equal requests differ. */
  get shown(): string {
    const text = this.show(this.span)
      .trim()
      .replace(/ ([,.?!])(?= |$)/g, '$1')
      .replace(/[.?!]+$/, '');
    return text.replace(/^\p{Ll}+(?![\w@.])/u, (word) => word[0].toUpperCase() + word.slice(1));
  }

  within({ start, end }: Span): Word[] {
    return this.words.filter((word) => word.start < end && word.end > start);
  }

  /** The nearest first. */
  before({ start }: Span, count: number): Word[] {
    return this.words
      .filter((word) => word.end <= start)
      .slice(-count)
      .reverse();
  }

  after({ end }: Span, count: number): Word[] {
    return this.words.filter((word) => word.start >= end).slice(0, count);
  }

  #readWords(): Word[] {
    const words: Word[] = [];
    for (const { text, start } of segment(this.text)) {
      const previous = words.at(-1);
      const lower = text.toLowerCase();
      const gap = this.copy({ start: previous?.end ?? this.span.start, end: start });
      const opensSentence = !previous || endsSentence(previous, gap);
      const isName = !this.#isShouted && !opensSentence && /^\p{Lu}/u.test(text) && !/^i(?:'|$)/.test(lower);
      const isContent = !isFunctionWord(lower);
      words.push({
        text,
        lower,
        stem: stemOf(lower),
        start,
        end: start + text.length,
        gap,
        isContent,
        opensSentence,
        isName,
      });
    }
    return words;
  }
}

function endsSentence(word: Word, gap: string): boolean {
  if (/[?!]\S*\s|[\n。？！]/.test(gap)) return true;
  const isShortened = ABBREVIATIONS.has(word.lower) || /^\p{L}(?:\.\p{L})*$/u.test(word.text);
  return /\.\S*\s/.test(gap) && !(isShortened && gap.startsWith('.'));
}

/** Replaces one unit by one, so that offsets hold. */
function straighten(text: string): string {
  return text
    .replace(/[‘’‚ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[^\S\n]|\u200b/g, ' ');
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
