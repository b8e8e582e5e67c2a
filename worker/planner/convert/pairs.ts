// Gives the halves of a point or a size to the two parameters that take them.

import { type Half, type Pair, pairsIn } from '../../../core/text/number-pairs.ts';
import { contains, overlaps, type Span } from '../../../core/text/spans.ts';
import type { Candidate, Scene } from '../scene.ts';
import type { Slot, ToolForm } from '../slots.ts';

const AXES: [across: string, down: string, kind: Pair['kind']][] = [
  ['x', 'y', 'point'],
  ['cx', 'cy', 'point'],
  ['dx', 'dy', 'point'],
  ['left', 'top', 'point'],
  ['width', 'height', 'size'],
  ['rx', 'ry', 'size'],
];

/** `side` is the half that the slot takes. Its partner's name differs in the axis alone, as `y1` does from `x1`. */
function axisOf({ fields }: ToolForm, slot: Slot): { side: number; partner: Slot; kind: Pair['kind'] } | undefined {
  const words = slot.name.split(' ');
  for (const [across, down, kind] of slot.kind === 'number' ? AXES : []) {
    const side = [across, down].findIndex((axis) => words.includes(axis));
    const name = words.map((word) => (word === across ? down : word === down ? across : word)).join(' ');
    const partner = fields.find((other) => other.name === name && other.kind === 'number');
    if (side >= 0 && partner) return { side, partner, kind };
  }
  return undefined;
}

/** A slot's own half of a pair that the reader points at whole. "300,150" is a point, but a width of "1,200" is one number. */
export function halfFor({ utterance, form }: Scene, slot: Slot, span: Span): Half | undefined {
  const axis = axisOf(form, slot);
  const pair = axis && pairsIn(utterance).find(({ halves }) => halves.every((half) => overlaps(half.span, span)));
  if (!axis || !pair || (axis.kind === 'size' && /^\d{1,3},\d{3}$/.test(utterance.copy(pair)))) return undefined;
  return pair.halves[axis.side];
}

/** Supplies the half that the reader left out, unless something else has taken it. */
export function withBothHalves({ utterance, form }: Scene, picks: Candidate[]): Candidate[] {
  const added = picks.flatMap(({ slot, span, merit }) => {
    const axis = axisOf(form, slot);
    if (!axis || picks.some((pick) => pick.slot === axis.partner)) return [];
    const pair = pairsIn(utterance).find(
      ({ kind, halves }) => kind === axis.kind && contains(span, halves[axis.side].span),
    );
    const other = pair?.halves[1 - axis.side];
    return other && !picks.some((pick) => overlaps(pick.span, other.span))
      ? { ...other, slot: axis.partner, merit }
      : [];
  });
  return [...picks, ...added];
}
