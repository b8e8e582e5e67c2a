import { tidy } from '../../../core/text/number-words.ts';
import { contains, overlaps, type Span } from '../../../core/text/spans.ts';
import type { Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { findMonths } from '../values/months.ts';
import { convert, type Quantity, unitOfParameter } from '../values/units.ts';
import { lengthOfRange } from './moment.ts';
import { halfFor } from './pairs.ts';

const WANTS_FRACTION = /decimal|fraction|(?:between|from) 0(?:\.0)? (?:and|to) 1(?:\.0)?\b(?!\.\d)|\b0\.\d/i;
const MINUTES = unitOfParameter('minutes', '');
const isUnitSlot = ({ name }: Slot): boolean => /\bunits?\b/.test(name);
const IS_MONEY = /price|amount|cost|budget|value|principal|salary|revenue|loan|income|population/i;
const COUNTS_FROM_ZERO = /(?:zero|0)[- ](?:based|indexed)|start\w* (?:at|from|with) (?:0|zero)\b/i;

const wantsFraction = ({ shape, description }: Slot): boolean =>
  (shape.maximum ?? 100) <= 1 || WANTS_FRACTION.test(description);

/** The ends of a slot's scale: the schema's, those of "1 to 5" in its description, or a percentage's. */
function scaleOf(slot: Slot): { least?: number; most?: number } {
  const [, least, most] = /(-?\d+)(?: \(\w+\))? ?(?:-|–|to) ?(\d+)\b|\b100 is\b/.exec(slot.description) ?? [];
  const isPercent = slot.unit?.dimension === 'share' || /\b100 is\b/.test(slot.description);
  const [low, high] = most ? [Number(least), Number(most)] : isPercent ? [0, wantsFraction(slot) ? 1 : 100] : [];
  return { least: slot.shape.minimum ?? low, most: slot.shape.maximum ?? high };
}

/** Words for a place on a scale. */
const LEVELS: [RegExp, number][] = [
  [/\b(?:max|maximum|full|fully|highest|all the way up)\b/i, 1],
  [/\bhalfway\b/i, 0.5],
  [/\b(?:min|minimum|lowest|all the way down)\b/i, 0],
];

/** What the words come to where they are more than a number and its unit. */
function byIdiom(scene: Scene, slot: Slot, span: Span): Converted | undefined {
  const { utterance, quantities } = scene;
  const [words, { unit, shape }, { least, most }] = [utterance.copy(span), slot, scaleOf(slot)];
  const said = quantities.filter((quantity) => overlaps(quantity, span));
  if (said.length === 0) {
    // These words select a value rather than state one.
    const [, level] = LEVELS.find(([pattern]) => pattern.test(words)) ?? [];
    if (level !== undefined && most !== undefined && least !== undefined)
      return { span, value: least + level * (most - least), label: '' };
    return /^(?:off|none|no\b.*|nothing)$/i.test(words) && (least ?? 0) === 0
      ? { span, value: 0, label: '' }
      : undefined;
  }
  const whole = { start: said[0].start, end: Math.max(...said.map(({ end }) => end)) };
  const range = unit?.dimension === 'time' && said.every((one) => !one.unit) ? lengthOfRange(scene, span) : undefined;
  if (unit && range && (range.hasTime || /night/.test(slot.name)))
    return { span: { start: range.start, end: range.end }, value: tidy(range.seconds / unit.size) };

  const [first] = said;
  const from =
    first.start - (/(?:\d+:)*$/.exec(utterance.text.slice(Math.max(0, first.start - 8), first.start))?.[0].length ?? 0);
  const [clock] = /^\d+(?::[0-5]\d){1,2}\b/.exec(utterance.text.slice(from, from + 12)) ?? [];
  if (
    clock &&
    unit?.dimension === 'time' &&
    unit.size <= 3600 &&
    !scene.form.fields.some((other) => other.unit?.dimension === 'time' && other.unit !== unit)
  ) {
    // "1:30" is minutes and seconds to a slot in seconds, and otherwise hours and minutes, unless a unit follows.
    const parts = clock.split(':').map(Number);
    const stated = quantities.find((one) => one.start < from + clock.length && one.end > from + clock.length)?.unit;
    const lead = parts.length === 3 ? 3600 : Math.max(60, stated?.size ?? (unit.size <= 1 ? 60 : 3600));
    const seconds = parts.reduce((sum, part, i) => sum + (part * lead) / 60 ** i, 0);
    return { span: { start: from, end: from + clock.length }, value: tidy(seconds / unit.size) };
  }
  const typed = utterance.copy(whole);
  if (said.length === 1) {
    // "1.2m" is metres or minutes to a slot that takes them, and "5k" kilometres.
    if (/\dm$/i.test(typed) && unit?.dimension === 'time')
      return { span: whole, value: tidy((first.value * 60) / unit.size) };
    if (
      /\dm$/i.test(typed) &&
      first.unit &&
      (unit?.dimension === 'money' || (!unit && IS_MONEY.test(`${slot.name} ${slot.description}`)))
    )
      return { span: whole, value: tidy((first.value * 1e6) / (unit?.size ?? 1)) };
    if (/\d ?k$/i.test(typed) && !first.unit && unit?.dimension === 'length')
      return { span: whole, value: tidy(first.value / unit.size) };
    if (/\d ?k$/i.test(typed) && !first.unit && unit?.dimension === 'heat')
      return { span: whole, value: tidy(first.value / 1000 / unit.size - (unit.offset ?? 0)) };
    // "Half" is a share of a scale that is counted in whole numbers or percent.
    const isShare =
      first.value < 1 && first.value > 0 && !first.unit && !/\d*\.\d/.test(typed) && !/point/i.test(typed);
    if (isShare && most !== undefined && (most === 100 || shape.type === 'integer'))
      return {
        span: whole,
        value: shape.type === 'integer' ? Math.round(first.value * most) : tidy(first.value * most),
      };
  }
  return undefined;
}

/** A quantity in the terms that a slot asks for, if it can be put in them. */
function inTermsOf({ form, quantities, utterance }: Scene, slot: Slot, quantity: Quantity): number | undefined {
  const { value, unit, mention } = quantity;
  const { shape, description } = slot;
  const words = utterance.copy(quantity);
  // "Goal min" is the least goal, unless it is given a length of time.
  const wanted = slot.unit ?? (unit?.dimension === 'time' && /\bmin$/.test(slot.name) ? MINUTES : undefined);
  // The "zero" of "zero-based" says how to count.
  if (value === 0 && COUNTS_FROM_ZERO.exec(utterance.text.slice(quantity.start))?.index === 0) return undefined;
  // "The 70s" are no one year, and "half an hour" is no number without a unit to put it in.
  if (/0s$/.test(words) && /\b(?:year|yr)\b/.test(slot.name)) return undefined;
  if (unit && !wanted && /(?<!and) an? /.test(words) && !form.fields.some(isUnitSlot)) return undefined;
  if (unit?.dimension === 'share') return wantsFraction(slot) ? tidy(value / 100) : value;
  // "60 cents" is 0.6 of a price.
  if (unit?.dimension === 'money' && !wanted && shape.type !== 'integer') return tidy(value * unit.size);
  if (mention?.isOrdinal && COUNTS_FROM_ZERO.test(description)) return value - 1;
  if (!unit || unit.dimension !== wanted?.dimension) {
    // A sum or a worded amount ("an hour") means nothing without a unit to put it in.
    return mention || (unit && form.fields.some(isUnitSlot)) ? value : undefined;
  }
  // With both `hours` and `minutes` to fill, each takes its own term.
  const hasOwnSlot = form.fields.some((other) => other !== slot && other.unit === unit);
  const isShared = form.fields.some((other) => other.unit !== wanted && other.unit?.dimension === unit.dimension);
  const isSum = !mention && !quantity.isTerm && quantities.some((term) => term.isTerm && contains(quantity, term));
  if (isShared ? isSum || (unit !== wanted && hasOwnSlot) : quantity.isTerm) return undefined;
  const converted = convert(value, unit, wanted);
  return shape.type === 'integer' && unit !== wanted && converted >= 10 ? Math.round(converted) : converted;
}

/** The fraction of "two cups and a half" goes with the count, whatever is counted. */
function withWholePart({ utterance, numbers }: Scene, fraction: Quantity): Quantity {
  const isBare = !fraction.unit && fraction.value < 1 && /^a \p{L}+$/iu.test(utterance.copy(fraction));
  const lead = isBare ? /(\S+) \p{L}+ and $/u.exec(utterance.text.slice(0, fraction.start)) : null;
  if (!lead || /^ (?:of|an?)\b/i.test(utterance.text.slice(fraction.end))) return fraction;
  const count = /^an?$/i.test(lead[1])
    ? { start: lead.index, value: 1 }
    : numbers.find(({ end }) => end === lead.index + lead[1].length);
  return count ? { ...fraction, start: count.start, value: count.value + fraction.value } : fraction;
}

/** The number that the words state, in the slot's unit. A list takes each of them. */
export function toNumbers(scene: Scene, slot: Slot, span: Span, isNegated: boolean): Converted[] {
  const idiom = slot.isList ? undefined : (halfFor(scene, slot, span) ?? byIdiom(scene, slot, span));
  if (idiom) return [idiom];
  const months = /\bmonth$/.test(slot.name) ? findMonths(scene.utterance) : [];
  const quantities = scene.quantities.map((quantity) => withWholePart(scene, quantity));
  const numbers = [...months.map((mention): Quantity => ({ ...mention, mention })), ...quantities]
    .filter((quantity) => overlaps(quantity, span))
    .filter(({ start, end }) => !quantities.some((other) => !other.unit && other.start === start && other.end > end))
    .flatMap((quantity) => {
      const value = inTermsOf(scene, slot, quantity);
      if (value === undefined) return [];
      const signed = isNegated && value > 0 && (slot.shape.minimum ?? -1) < 0 ? -value : value;
      return { value: signed, span: { start: quantity.start, end: quantity.end } };
    });
  const isWhole = ({ value }: Converted): boolean => slot.shape.type !== 'integer' || Number.isInteger(value);
  const fitting = numbers.some(isWhole) ? numbers.filter(isWhole) : numbers;
  if (slot.isList) return fitting;
  // "Seven fifty" is 7.50 or 750, and never 7 or 50.
  const [head, tail] = fitting;
  const isRunTogether =
    tail &&
    /^[a-z-]+ [a-z-]+$/i.test(scene.utterance.copy({ start: head.span.start, end: tail.span.end })) &&
    Number(tail.value) >= 10 &&
    Number(tail.value) < 100;
  if (isRunTogether) {
    const hundreds = Number(head.value) * 100 + Number(tail.value);
    const both = { start: head.span.start, end: tail.span.end };
    if (slot.shape.type === 'integer') return [{ span: both, value: hundreds }];
    return [{ span: both, options: [hundreds / 100, hundreds].map((value) => ({ value, label: `${value}` })) }];
  }
  const shared = ({ span: own }: Converted): number => Math.min(own.end, span.end) - Math.max(own.start, span.start);
  // Of "4/5", a reader that points at the 4 means a score.
  const beyond = ({ span: own }: Converted): number => own.end - own.start;
  return fitting.toSorted((a, b) => shared(b) - shared(a) || beyond(a) - beyond(b)).slice(0, 1);
}
