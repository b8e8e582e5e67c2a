/** UTF-16 offsets into a text. */
export type Span = { start: number; end: number };

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function sameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}

/** Negative for spans that lie apart. */
export function sharedLength(a: Span, b: Span): number {
  return Math.min(a.end, b.end) - Math.max(a.start, b.start);
}

/** The shortest span that holds them all, without their other members. */
export function around(...spans: Span[]): Span {
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}

/** `offset` is where the text that was searched starts. */
export function spanOfMatch({ 0: text, index }: RegExpExecArray, offset = 0): Span {
  return { start: offset + index, end: offset + index + text.length };
}
