import { isFunctionWord } from '../../core/text/function-words.ts';
import { overlaps, type Span } from '../../core/text/spans.ts';
import { segment, stemOf } from '../../core/text/words.ts';

export interface Word extends Span {
  text: string;
  lower: string;
  stem: string;
  /** What stands between the word before and this one. */
  gap: string;
  isContent: boolean;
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

  constructor(message: string, span: Span = { start: 0, end: message.length }) {
    this.message = message;
    this.span = { start: span.start, end: span.end };
    this.text = ' '.repeat(span.start) + straighten(message.slice(span.start, span.end));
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

  within(span: Span): Word[] {
    return this.words.filter((word) => overlaps(word, span));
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
      const end = start + text.length;
      words.push({ text, lower, stem: stemOf(lower), start, end, gap, isContent: !isFunctionWord(lower) });
    }
    return words;
  }
}

/** Replaces one unit by one, so that offsets hold. */
function straighten(text: string): string {
  return text
    .replace(/[‘’‚ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[^\S\n]|\u200b/g, ' ');
}
