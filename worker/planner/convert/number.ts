import { preferring } from '../../../core/best-by.ts';
import { isFunctionWord } from '../../../core/text/function-words.ts';
import { tidy } from '../../../core/text/number-words.ts';
import type { Quantity } from '../../../core/text/quantities.ts';
import { around, contains, overlaps, type Span, sharedLength } from '../../../core/text/spans.ts';
import { MONTHS } from '../../../core/text/time/calendar.ts';
import { convert, type Unit } from '../../../core/text/units.ts';
import { isOneSlip, lowerWordsOf } from '../../../core/text/words.ts';
import { MINUTE, unitOfParameter } from '../parameter-unit.ts';
import type { Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { lengthOfRange } from './moment.ts';
import { halfFor } from './pairs.ts';

type Stated = { value: number; span: Span };

const WANTS_FRACTION = /decimal|fraction|(?:between|from) 0(?:\.0)? (?:and|to) 1(?:\.0)?\b(?!\.\d)|\b0\.\d/i;
const POUND = unitOfParameter('pounds', '');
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

/** "Max" and "off" select a value rather than state one. */
function levelIn(slot: Slot, words: string): number | undefined {
  const { least, most } = scaleOf(slot);
  const [, level] = LEVELS.find(([pattern]) => pattern.test(words)) ?? [];
  if (level !== undefined && most !== undefined && least !== undefined) return least + level * (most - least);
  return /^(?:off|none|no\b.*|nothing)$/i.test(words) && (least ?? 0) === 0 ? 0 : undefined;
}

/** "1:30" is minutes and seconds to a slot in seconds, and otherwise hours and minutes, unless a unit follows. */
function clockLength(
  { utterance: { text }, quantities, form }: Scene,
  unit: Unit,
  { start }: Span,
): Converted | undefined {
  const from = start - (/(?:\d+:)*$/.exec(text.slice(Math.max(0, start - 8), start))?.[0].length ?? 0);
  const [clock] = /^\d+(?::[0-5]\d){1,2}\b/.exec(text.slice(from, from + 12)) ?? [];
  const isShared = form.fields.some((other) => other.dimension === 'time' && other.unit !== unit);
  if (!clock || unit.size > 3600 || isShared) return undefined;
  const [parts, end] = [clock.split(':').map(Number), from + clock.length];
  const stated = quantities.find((one) => one.start < end && one.end > end)?.unit;
  const lead = parts.length === 3 ? 3600 : Math.max(60, stated?.size ?? (unit.size <= 1 ? 60 : 3600));
  const seconds = parts.reduce((sum, part, i) => sum + (part * lead) / 60 ** i, 0);
  return { span: { start: from, end }, value: tidy(seconds / unit.size) };
}

/** A quantity whose meaning the slot decides: "1.2m" is minutes or millions, and "5k" kilometres or kelvin. */
function shorthand(slot: Slot, { value, unit: said }: Quantity, typed: string): number | undefined {
  const { dimension, size = 1, offset = 0 } = slot.unit ?? {};
  const isMoney = dimension ? dimension === 'money' : IS_MONEY.test(`${slot.name} ${slot.description}`);
  if (/\dm$/i.test(typed) && dimension === 'time') return tidy((value * 60) / size);
  if (said) return /\dm$/i.test(typed) && isMoney ? tidy((value * 1e6) / size) : undefined;
  if (/\d ?k$/i.test(typed) && dimension === 'length') return tidy(value / size);
  if (/\d ?k$/i.test(typed) && dimension === 'heat') return tidy(value / 1000 / size - offset);
  // "Half" is a share of a scale that is counted in whole numbers or percent.
  const { most } = scaleOf(slot);
  if (most === undefined || value <= 0 || value >= 1 || /\.\d|point/i.test(typed)) return undefined;
  return slot.shape.type === 'integer' ? Math.round(value * most) : most === 100 ? tidy(value * most) : undefined;
}

/** What the words come to where they are more than a number and its unit. */
function byIdiom(scene: Scene, slot: Slot, span: Span): Converted | undefined {
  const { utterance, quantities } = scene;
  const said = quantities.filter((quantity) => overlaps(quantity, span));
  const [first] = said;
  if (!first) {
    const value = levelIn(slot, utterance.copy(span));
    return value === undefined ? undefined : { span, value, label: '' };
  }
  if (slot.unit?.dimension === 'time') {
    const range = said.every((one) => !one.unit) ? lengthOfRange(scene, span) : undefined;
    if (range && (range.hasTime || /night/.test(slot.name)))
      return { span: around(range), value: tidy(range.seconds / slot.unit.size) };
    const clock = clockLength(scene, slot.unit, first);
    if (clock) return clock;
  }
  const value = said.length === 1 ? shorthand(slot, first, utterance.copy(first)) : undefined;
  return value === undefined ? undefined : { span: around(first), value };
}

/** Whether a number is in a unit that cannot be put in the one that is wanted: "2 cups" or "8 oz" as millilitres. */
function isInOtherUnit(
  { utterance, form, meetings }: Scene,
  slot: Slot,
  wanted: Unit,
  { unit, mention }: Quantity,
): boolean {
  if (!mention || mention.isOrdinal || wanted.dimension === 'share') return false;
  // A pound is a weight, or money.
  if ([unit, wanted].includes(POUND) && [unit, wanted].some((one) => one?.dimension === 'money')) return false;
  const [, word = ''] = /^[ -]?([a-z]{2,})\b/.exec(utterance.text.slice(mention.end).toLowerCase()) ?? [];
  // Of a word that no rule knows, only its plural shows that the number counts it.
  if (!word || isFunctionWord(word) || !(unit || /[^s]s$/.test(word)) || unitOfParameter(word, '') === wanted)
    return false;
  // The slot's own words fit it, even shortened or misspelt: "6 mths" for "in months".
  const own = lowerWordsOf(`${slot.name} ${slot.description} ${wanted.dimension === 'heat' ? 'degrees' : ''}`);
  const shortens = new RegExp(`^${[...word.replace(/s$/, '')].join('.*')}`);
  if (own.some((one) => shortens.test(one) || isOneSlip(word, one))) return false;
  // In "log 2 emails" the word may be another parameter's value.
  const others = form.fields.filter(({ kind }) => kind !== 'number');
  const marks = others.flatMap((other) => meetings.flatMap((meeting) => meeting.pointings(other, 0)));
  return !marks.some((mark) => overlaps(mark, { start: mention.end, end: mention.end + word.length }));
}

/** A quantity in the terms that a slot asks for, if it can be put in them. */
function inTermsOf(scene: Scene, slot: Slot, quantity: Quantity): number | undefined {
  const { form, quantities, utterance } = scene;
  const { value, unit, mention } = quantity;
  const { shape, description } = slot;
  const words = utterance.copy(quantity);
  // "Goal min" is the least goal, unless it is given a length of time.
  const wanted = slot.unit ?? (unit?.dimension === 'time' && /\bmin$/.test(slot.name) ? MINUTE : undefined);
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
    if (form.fields.some(isUnitSlot)) return value;
    // A sum or a worded amount ("an hour") means nothing without a unit to put it in.
    return mention && !(wanted && isInOtherUnit(scene, slot, wanted, quantity)) ? value : undefined;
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

/** The months that the words name, by number. */
function monthsIn({ utterance: { words } }: Scene): Quantity[] {
  return words.flatMap(({ lower, start, end }, i) => {
    const value = MONTHS.findIndex((month) => month === lower || month.slice(0, 3) === lower) + 1;
    const isVerb = lower === 'may' && /^(?:i|we|be|you)$/.test(words[i + 1]?.lower ?? '');
    const mention = { start, end, value, isOrdinal: false, isEmbedded: false };
    return value > 0 && !isVerb ? { ...mention, mention } : [];
  });
}

/** "Seven fifty" is 7.50 or 750, and never 7 or 50. */
function runTogether({ utterance }: Scene, slot: Slot, [head, tail]: Stated[]): Converted | undefined {
  if (!tail || tail.value < 10 || tail.value >= 100) return undefined;
  const [span, hundreds] = [{ start: head.span.start, end: tail.span.end }, head.value * 100 + tail.value];
  if (!/^[a-z-]+ [a-z-]+$/i.test(utterance.copy(span))) return undefined;
  if (slot.shape.type === 'integer') return { span, value: hundreds };
  return { span, options: [hundreds / 100, hundreds].map((value) => ({ value, label: `${value}` })) };
}

/** The number that the words state, in the slot's unit. A list takes each of them. */
export function toNumbers(scene: Scene, slot: Slot, span: Span, isNegated: boolean): Converted[] {
  const idiom = slot.isList ? undefined : (halfFor(scene, slot, span) ?? byIdiom(scene, slot, span));
  if (idiom) return [idiom];
  const months = /\bmonth$/.test(slot.name) ? monthsIn(scene) : [];
  const quantities = scene.quantities.map((quantity) => withWholePart(scene, quantity));
  const numbers = [...months, ...quantities]
    .filter((quantity) => overlaps(quantity, span))
    .filter(({ start, end }) => !quantities.some((other) => !other.unit && other.start === start && other.end > end))
    .flatMap((quantity) => {
      const value = inTermsOf(scene, slot, quantity);
      if (value === undefined) return [];
      const signed = isNegated && value > 0 && (slot.shape.minimum ?? -1) < 0 ? -value : value;
      return { value: signed, span: around(quantity) };
    });
  const fitting = preferring(numbers, ({ value }) => slot.shape.type !== 'integer' || Number.isInteger(value));
  if (slot.isList) return fitting;
  const both = runTogether(scene, slot, fitting);
  if (both) return [both];
  // Of "4/5", a reader that points at the 4 means a score.
  const length = ({ span: own }: Stated): number => own.end - own.start;
  return fitting
    .sort((a, b) => sharedLength(b.span, span) - sharedLength(a.span, span) || length(a) - length(b))
    .slice(0, 1);
}
