import { contains, overlaps, type Span } from '../../../core/text/spans.ts';
import type { Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { findMonths, tidy } from '../values/numbers.ts';
import { convert, type Quantity } from '../values/units.ts';

const WANTS_FRACTION = /decimal|fraction|(?:between|from) 0(?:\.0)? (?:and|to) 1(?:\.0)?\b(?!\.\d)|\b0\.\d/i;
const COUNTS_FROM_ZERO = /(?:zero|0)[- ](?:based|indexed)|start\w* (?:at|from|with) (?:0|zero)\b/i;

/** A quantity in the terms that a slot asks for, if it can be put in them. */
function inTermsOf({ form, quantities }: Scene, slot: Slot, quantity: Quantity): number | undefined {
  const { value, unit, mention } = quantity;
  const { shape, unit: wanted, description } = slot;
  if (unit?.dimension === 'share')
    return (shape.maximum ?? 100) <= 1 || WANTS_FRACTION.test(description) ? tidy(value / 100) : value;
  if (mention?.isOrdinal && COUNTS_FROM_ZERO.test(description)) return value - 1;
  if (!unit || unit.dimension !== wanted?.dimension) {
    // A sum or a worded amount ("an hour") means nothing without a unit to put it in.
    return mention || (unit && form.fields.some((other) => /\bunits?\b/.test(other.name))) ? value : undefined;
  }
  // With both `hours` and `minutes` to fill, each takes its own term.
  const hasOwnSlot = form.fields.some((other) => other !== slot && other.unit === unit);
  const isShared = form.fields.some((other) => other.unit !== wanted && other.unit?.dimension === unit.dimension);
  const isSum = !mention && !quantity.isTerm && quantities.some((term) => term.isTerm && contains(quantity, term));
  if (isShared ? isSum || (unit !== wanted && hasOwnSlot) : quantity.isTerm) return undefined;
  const converted = convert(value, unit, wanted);
  return shape.type === 'integer' && unit !== wanted && converted >= 10 ? Math.round(converted) : converted;
}

/** "At 300,150" is one number, or two where the tool takes a point. */
function halfOf({ utterance, form }: Scene, slot: Slot, { start, end, unit }: Quantity): Converted | undefined {
  const [, first, second] = /^(\d{1,3}),([1-9]\d\d)$/.exec(utterance.copy({ start, end })) ?? [];
  const isAcross = ({ name }: Slot): boolean => /\b(?:c?x|left|width)\b/.test(name);
  if (!first || unit || !form.fields.some(isAcross)) return undefined;
  return isAcross(slot)
    ? { value: Number(first), span: { start, end: start + first.length } }
    : { value: Number(second), span: { start: end - second.length, end } };
}

/** The number that the words state, in the slot's unit. A list takes each of them. */
export function toNumbers(scene: Scene, slot: Slot, span: Span, isNegated: boolean): Converted[] {
  const months = /\bmonth$/.test(slot.name) ? findMonths(scene.utterance) : [];
  const numbers = [...months.map((mention): Quantity => ({ ...mention, mention })), ...scene.quantities]
    .filter((quantity) => overlaps(quantity, span))
    .flatMap((quantity) => {
      const value = inTermsOf(scene, slot, quantity);
      if (value === undefined) return [];
      const signed = isNegated && value > 0 && (slot.shape.minimum ?? -1) < 0 ? -value : value;
      return halfOf(scene, slot, quantity) ?? { value: signed, span: { start: quantity.start, end: quantity.end } };
    });
  const isWhole = ({ value }: Converted): boolean => slot.shape.type !== 'integer' || Number.isInteger(value);
  const fitting = numbers.some(isWhole) ? numbers.filter(isWhole) : numbers;
  if (slot.isList) return fitting;
  const shared = ({ span: own }: Converted): number => Math.min(own.end, span.end) - Math.max(own.start, span.start);
  return fitting.toSorted((a, b) => shared(b) - shared(a)).slice(0, 1);
}
