// Two numbers that are written as one value: a point, as in "(10,20)", or a size, as in "100x50".
import { type Span, spanOfMatch } from './spans.ts';

export type Half = { value: number; span: Span };
/** The half that goes across is first. */
export type Pair = Span & { kind: 'point' | 'size'; halves: [Half, Half] };

const NUMERAL = String.raw`-?\d+(?:\.\d+)?`;
const PAIR = new RegExp(
  String.raw`(?<![\w.#]|\d,)(${NUMERAL})(?: ?px)?( ?[,x×] ?| by )(${NUMERAL})(?!\d|[.,]\d)`,
  'dgi',
);

export function pairsIn({ text }: { text: string }): Pair[] {
  return Array.from(text.matchAll(PAIR), (match) => {
    const halfAt = (group: number): Half => {
      const [start, end] = match.indices?.[group] ?? [0, 0];
      return { value: Number(match[group]), span: { start, end } };
    };
    const kind = match[2].includes(',') ? 'point' : 'size';
    return { ...spanOfMatch(match), kind, halves: [halfAt(1), halfAt(3)] };
  });
}
