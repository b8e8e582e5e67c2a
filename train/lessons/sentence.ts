import type { Span } from '../../core/text/spans.ts';
import type { Part, Request } from '../data/types.ts';

/** One message to learn from. With `cuts`, it holds several requests and teaches only where they begin. */
export interface Sentence extends Omit<Part, 'start' | 'end'> {
  text: string;
  cuts: number[];
  teaches?: Request['teaches'];
}

export function plain(text: string, kind: string): Sentence {
  return { text, kind, marks: [], roles: [], cuts: [] };
}

/** Each part on its own, and the whole if there are several. */
export function sentencesOf({ text, parts, teaches }: Request): Sentence[] {
  const own = parts.map(({ start, end, ...part }) =>
    replaced({ ...part, text: text.slice(0, end), cuts: [], teaches }, { start: 0, end: start }, ''),
  );
  if (parts.length === 1) return own;
  return [...own, { ...plain(text, 'request'), cuts: parts.slice(1).map(({ start }) => start) }];
}

/** Keeps every label on its words. What is put in at the edge of a label stays outside it. */
export function replaced(sentence: Sentence, { start, end }: Span, words: string): Sentence {
  const shift = words.length - (end - start);
  const moved = <T extends Span>(span: T): T => ({
    ...span,
    start: span.start >= end ? span.start + shift : Math.min(span.start, start),
    end: span.end > start ? Math.max(span.end, end) + shift : span.end,
  });
  return {
    ...sentence,
    text: sentence.text.slice(0, start) + words + sentence.text.slice(end),
    marks: sentence.marks.map((mark) => ({ ...mark, span: mark.span && moved(mark.span) })),
    roles: sentence.roles.map(moved),
    cuts: sentence.cuts.map((cut) => (cut >= end ? cut + shift : cut)),
  };
}

/** `frame` holds an underscore where the sentence goes. */
export function framed(sentence: Sentence, frame: string): Sentence {
  const [before, after] = frame.split('_');
  const stop = after ? sentence.text.search(/[.?!]*$/) : sentence.text.length;
  const closed = replaced(sentence, { start: stop, end: sentence.text.length }, after);
  const text = before ? closed.text.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase()) : closed.text;
  const opensWithValue = closed.marks.some(({ span }) => span?.start === 0);
  return replaced(opensWithValue ? closed : { ...closed, text }, { start: 0, end: 0 }, before);
}
