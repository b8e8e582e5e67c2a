import { contains, type Span } from '../../language/utterance.ts';
import type { Probe } from '../../prompt/probe.ts';
import { evidence, type Features, graded } from '../../scoring.ts';
import { isAboutTime } from '../../values/moment-forms.ts';
import { findMonths, tidy } from '../../values/numbers.ts';
import { convert, type Quantity, type Unit, unitOfParameter } from '../../values/units.ts';
import { cueAfter, cueBefore, sideAgreement } from '../cues.ts';
import type { Candidate, OpenObject } from '../scene.ts';
import type { Shape } from '../shapes.ts';
import type { Slot } from '../slots.ts';
import { scoreTexts } from './written.ts';

const MAX_QUANTITIES = 60;
const WANTS_FRACTION = /decimal|fraction|(?:between|from) 0(?:\.0)? (?:and|to) 1(?:\.0)?\b(?!\.\d)|\b0\.\d/i;
const COUNTS_FROM_ZERO = /(?:zero|0)[- ](?:based|indexed)|start\w* (?:at|from|with) (?:0|zero)\b/i;

const unitOf = (slot: Slot): Unit | undefined => unitOfParameter(slot.name, slot.description);

/** A quantity in the terms that a slot asks for. Where a percentage could go either way, both. */
function valuesOf(scene: OpenObject, slot: Slot, shape: Shape, quantity: Quantity): number[] {
  const { value, unit, mention } = quantity;
  const wanted = unitOf(slot);
  if (unit?.dimension === 'share') {
    const fraction = tidy(value / 100);
    if ((shape.maximum ?? 100) <= 1 || WANTS_FRACTION.test(slot.description)) return [fraction];
    return shape.type === 'integer' || /percent/i.test(`${slot.name} ${slot.description}`)
      ? [value]
      : [value, fraction];
  }
  if (mention?.isOrdinal && COUNTS_FROM_ZERO.test(slot.description)) return [value - 1];
  if (!unit || unit.dimension !== wanted?.dimension) {
    // A sum or a worded amount ("an hour") means nothing without a unit to put it in.
    return mention || (unit && scene.slots.some((other) => /\bunits?\b/.test(other.name))) ? [value] : [];
  }
  // With both `hours` and `minutes` to fill, each takes its own term.
  const hasOwnSlot = (own?: Unit): boolean => scene.slots.some((other) => other !== slot && own === unitOf(other));
  const isShared = scene.slots.some((other) => unitOf(other) !== wanted && unitOf(other)?.dimension === unit.dimension);
  const isSum =
    !mention && scene.quantities.some((term) => term.isTerm && contains(quantity, term) && !quantity.isTerm);
  if (isShared ? isSum || (unit !== wanted && hasOwnSlot(unit)) : quantity.isTerm) return [];
  const converted = convert(value, unit, wanted);
  return [shape.type === 'integer' && unit !== wanted && converted >= 10 ? Math.round(converted) : converted];
}

function wordingOf(scene: OpenObject, slot: Slot, quantity: Quantity): Features {
  const { utterance } = scene;
  const { unit, mention } = quantity;
  const wanted = unitOf(slot);
  const digits = mention ?? quantity;
  const [[before], [after]] = [utterance.before(digits, 1), utterance.after(digits, 1)];
  const isCalendar = isAboutTime(slot.name) || /\b(?:year|month|hour|minute)\b/.test(slot.name);
  const inMoment = scene.moments.some((moment) => contains(moment, digits) && (moment.hasDate || moment.hasTime));
  const rivals = scene.slots.filter((other) => other !== slot);
  return evidence('number', {
    isOptional: !slot.isRequired,
    isRequired: slot.isRequired,
    cueBefore: cueBefore(scene, slot, digits),
    cueAfter: cueAfter(scene, slot, digits),
    isWorded: !/\d/.test(utterance.copy(digits)) && quantity.value > 2,
    side: sideAgreement(scene, slot, digits),
    cuesAnother: Math.max(
      0,
      ...rivals.map((other) => Math.max(cueAfter(scene, other, digits), Math.floor(cueBefore(scene, other, digits)))),
    ),
    hasWantedUnit: Boolean(unit && unit.dimension === wanted?.dimension),
    hasOtherUnit: Boolean(unit && wanted && unit.dimension !== wanted.dimension),
    hasStrayUnit: Boolean(unit && !wanted && unit.dimension === 'time'),
    isOrdinal: Boolean(mention?.isOrdinal) && !/index|position|rank|order|number|floor|page|day/.test(slot.name),
    isEmbedded: Boolean(mention?.isEmbedded) || utterance.quotations.some((quotation) => contains(quotation, digits)),
    isInMoment: inMoment && !isCalendar && unit?.dimension !== 'time',
    isBesideName: Boolean(after?.isName && /^[ -]$/.test(after.gap)) && !unit,
    isPronoun:
      /^(?:one|single|once|pair|couple|half)$/i.test(utterance.copy(digits)) &&
      (!after?.isContent || after.gap !== ' ') &&
      !/^(?:for|of|to)$/.test(before?.lower ?? ''),
    isYear:
      Number.isInteger(quantity.value) && quantity.value >= 1700 && quantity.value <= 2100 && !unit
        ? /year|season/.test(slot.name)
          ? 1
          : -1
        : 0,
  });
}

/** "At 300,150" is one number, or two where the tool takes a point. */
function halvesIn({ quantities, utterance, slots }: OpenObject): Quantity[] {
  if (!slots.some(({ name }) => /\b(?:c?x|left|width)\b/.test(name))) return [];
  return quantities.flatMap(({ start, end, unit }) => {
    const [, first, second] = /^(\d{1,3}),([1-9]\d\d)$/.exec(utterance.copy({ start, end })) ?? [];
    if (!first || unit) return [];
    const halves = [
      { start, end: start + first.length, value: Number(first) },
      { start: end - second.length, end, value: Number(second) },
    ];
    return halves.map((half) => ({ ...half, mention: { ...half, isOrdinal: false, isEmbedded: false } }));
  });
}

/** The numbers that the words state, converted to the slot's unit. */
export function* numberCandidates(scene: OpenObject, slot: Slot, shape: Shape): Probe<Candidate[]> {
  const months = /\bmonth$/.test(slot.name) ? findMonths(scene.utterance) : [];
  const readings = [
    ...months.map((mention): Quantity => ({ ...mention, mention })),
    ...scene.quantities,
    ...halvesIn(scene),
  ]
    .slice(0, MAX_QUANTITIES)
    .flatMap((quantity) => valuesOf(scene, slot, shape, quantity).map((value) => ({ quantity, value })))
    .filter(({ value }) => shape.type !== 'integer' || Number.isInteger(value));
  // The model is poor at converting, so wanting the number as it was said counts for the converted one.
  const isAmbiguous = (quantity: Quantity): boolean =>
    readings.filter((reading) => reading.quantity === quantity).length > 1;
  const texts = readings.flatMap(({ quantity, value }) => [
    ` ${value}`,
    ` ${isAmbiguous(quantity) ? value : quantity.value}`,
  ]);
  const scores = yield* scoreTexts(scene, slot.lead, texts);
  const chances = readings.map((_, i) => Math.max(scores[2 * i], scores[2 * i + 1]));
  return readings.map(({ quantity, value }, i) => ({
    value,
    from: 'request',
    span: { start: quantity.start, end: quantity.end },
    features: {
      ...chanceFeatures(chances, i),
      ...wordingOf(scene, slot, quantity),
      ...evidence('number', { isFraction: isAmbiguous(quantity) && value !== quantity.value }),
    },
  }));
}

function chanceFeatures(chances: number[], index: number): Features {
  const logprob = chances[index];
  return evidence('number', {
    opens: graded(logprob),
    chance: Math.exp(logprob),
    behindBest: graded(logprob - Math.max(...chances), 5),
  });
}

/** Runs of numbers with nothing but commas or "and" between them. */
export function* numberListCandidates(scene: OpenObject, slot: Slot, item: Shape): Probe<Candidate[]> {
  const runs: Quantity[][] = [];
  for (const quantity of scene.quantities.filter(({ mention }) => mention)) {
    const run = runs.at(-1);
    const gap = run && scene.utterance.copy({ start: (run.at(-1) as Span).end, end: quantity.start });
    if (run && /^°?[NSEW]?\s*[,;]?\s*(?:and|or|to|by|[&x×-])?\s*[$€£]?$/i.test(gap ?? '')) run.push(quantity);
    else runs.push([quantity]);
  }
  const chances = yield* scoreTexts(
    scene,
    slot.lead,
    runs.map(([first]) => ` [${first.value}`),
  );
  return runs.map((run, i) => ({
    value: run.map((quantity) => valuesOf(scene, slot, item, quantity)[0] ?? quantity.value),
    from: 'request',
    span: { start: run[0].start, end: (run.at(-1) as Span).end },
    items: run.map(({ start, end }) => ({ start, end })),
    features: {
      ...chanceFeatures(chances, i),
      ...wordingOf(scene, slot, run[0]),
      ...evidence('number', { isWholeList: run.length > 1 }),
    },
  }));
}
