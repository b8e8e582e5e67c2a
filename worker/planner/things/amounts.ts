// What a phrase says of the things' dates and numbers: "due this week", "over $50", "the oldest".

import { preferring } from '../../../core/best-by.ts';
import type { Quantity } from '../../../core/text/quantities.ts';
import { around, overlaps, type Span } from '../../../core/text/spans.ts';
import { DAY_MS } from '../../../core/text/time/calendar.ts';
import { Resolver } from '../../../core/text/time/stretches.ts';
import { convert, type Unit } from '../../../core/text/units.ts';
import { spellOut } from '../../../core/text/words.ts';
import type { Choice } from '../../../core/types.ts';
import { unitOfParameter } from '../parameter-unit.ts';
import { amountsIn, type Column, columnsOf } from './catalog.ts';
import {
  ABOVE,
  AHEAD,
  AT_LEAST,
  AT_MOST,
  BELOW,
  DATING,
  EQUALS,
  LATE,
  MEASURES,
  type Measure,
  SETTLED,
  superlativeOf,
} from './lexicon.ts';
import { isNameOf, type Phrase } from './phrase.ts';

export type Test = (thing: Choice) => boolean;
/** One test for each way to read some words. If the readings disagree, the person is asked. */
export type Condition = Test[];
/** A score that is highest for the thing meant, and NaN for one that has none. */
export type Ranking = (thing: Choice) => number;

/** From `first` to `last`, both included. */
type Range = { first: number; last: number };

const ofKind = (things: Choice[], kind: Column['kind']): Column[] =>
  columnsOf(things).filter((one) => one.kind === kind);

const holds = ({ name }: Column, measure?: Measure): boolean =>
  Boolean(measure && MEASURES[measure].test(spellOut(name)));
const measuring = (columns: Column[], measure?: Measure): Column[] => preferring(columns, (one) => holds(one, measure));

/** How the words before `span` compare an amount with it. Undefined if they do not. */
function comparison(phrase: Phrase, span: Span): ((amount: number, range: Range) => boolean) | undefined {
  if (phrase.takeWord(ABOVE, span)) return (amount, { last }) => amount > last;
  if (phrase.takeWord(BELOW, span)) return (amount, { first }) => amount < first;
  if (phrase.takeWord(AT_LEAST, span, 2)) return (amount, { first }) => amount >= first;
  return phrase.takeWord(AT_MOST, span, 2) && ((amount, { last }) => amount <= last);
}

const isWithin = (amount: number, { first, last }: Range): boolean => amount >= first && amount <= last;

function conditionOn(
  phrase: Phrase,
  span: Span,
  columns: Column[],
  testOf: (column: Column, amountOf: (thing: Choice) => number) => Test,
): Condition {
  const isNegated = phrase.takeWithNegation(span);
  return columns.map((column) => {
    const test = testOf(column, amountsIn(column, phrase.values.clock.timeZone));
    return (thing) => test(thing) !== isNegated;
  });
}

export function dateConditions(phrase: Phrase, things: Choice[]): Condition[] {
  const { moments, numbers, utterance, clock } = phrase.values;
  const columns = phrase.among(ofKind(things, 'date'));
  if (columns.length === 0) return [];
  const { today } = new Resolver(clock, false);
  const conditions: Condition[] = [];
  for (const moment of moments) {
    // "The first" is a place, and "due on the first" a day.
    const [lead] = utterance.before(moment, 2).filter(({ lower }) => lower !== 'the');
    const isBareOrdinal = utterance
      .within(moment)
      .every((word) => !word.isContent || numbers.some((one) => one.isOrdinal && overlaps(one, word)));
    if (!moment.date || !phrase.isLeft(moment) || (isBareOrdinal && !DATING.test(lead?.lower ?? ''))) continue;
    const span = around(moment, moment.until ?? moment);
    const [ahead, past] = [false, true].map((isPast) => {
      const resolver = new Resolver(clock, isPast);
      const [stretch] = moment.until ? resolver.range(moment, moment.until) : resolver.one(moment);
      return stretch && { first: stretch.start.day, last: stretch.end.day };
    });
    if (!ahead || !past) continue;
    const fits = comparison(phrase, span) ?? isWithin;
    conditions.push(
      conditionOn(phrase, span, columns, (_, dayOf) => {
        // "Friday" is the one to come only where some things lie ahead.
        const range = things.some((thing) => dayOf(thing) >= today + 1) ? ahead : past;
        return (thing) => fits(Math.floor(dayOf(thing)), range);
      }),
    );
  }
  return conditions;
}

function isSettled({ fields = {} }: Choice): boolean {
  return Object.entries(fields).some(([name, value]) =>
    SETTLED.test(value === true ? spellOut(name).replace(/^is /, '') : `${value}`.toLowerCase()),
  );
}

/** "Overdue" and "upcoming", where no field says so itself. */
export function clockConditions(phrase: Phrase, things: Choice[]): Condition[] {
  const columns = measuring(phrase.among(ofKind(things, 'date')), 'deadline');
  const word = columns.length > 0 ? (phrase.takeWord(LATE) ?? phrase.takeWord(AHEAD)) : undefined;
  if (!word) return [];
  const { today } = new Resolver(phrase.values.clock, false);
  const testOf = (_: Column, dayOf: (thing: Choice) => number): Test =>
    LATE.test(word.lower) ? (thing) => dayOf(thing) < today && !isSettled(thing) : (thing) => dayOf(thing) >= today;
  return [conditionOn(phrase, word, columns, testOf)];
}

const unitOfColumn = (name: string): Unit | undefined => unitOfParameter(spellOut(name.replace('%', ' percent')), '');

/** Of several fields that are named, that of "over 60 in maths", or else that of "maths over 60". */
function namedNear(phrase: Phrase, quantity: Span, columns: Column[]): Column[] {
  const [link, next] = phrase.words.filter(({ start }) => start >= quantity.end);
  const before = phrase.words.filter(({ end }) => end <= quantity.start).reverse();
  const near = /^(?:in|for|on)$/.test(link?.lower ?? '') && next ? [next, ...before] : before;
  const name = near.find((word) => columns.some((column) => isNameOf(word, column)));
  return preferring(columns, (column) => name !== undefined && isNameOf(name, column));
}

function inUnitOf({ name }: Column, { value, unit }: Quantity): number {
  const own = unitOfColumn(name);
  return unit && own?.dimension === unit.dimension ? convert(value, unit, own) : value;
}

/** Where words give a place, only a number right after a field's name is no part of it: "the second on slide 3". */
export function numberConditions(phrase: Phrase, things: Choice[], isPlace = false): Condition[] {
  const { quantities, utterance, clock } = phrase.values;
  const [numbers, dates] = [ofKind(things, 'number'), ofKind(things, 'date')];
  return quantities.flatMap((quantity) => {
    const { value, unit, mention, isTerm } = quantity;
    const first = phrase.words.find((word) => overlaps(word, quantity));
    if (!first || isTerm || mention?.isOrdinal || !phrase.isLeft(quantity)) return [];
    const seconds = unit?.dimension === 'time' ? value * unit.size : undefined;
    const age = seconds && dates.length > 0 && phrase.takeWord(/^(?:older|newer|younger)$/, quantity);
    if (age) {
      const limit = new Resolver(clock, false).today - (seconds * 1000) / DAY_MS;
      const testOf = (_: Column, dayOf: (thing: Choice) => number): Test =>
        age.lower === 'older' ? (thing) => dayOf(thing) < limit : (thing) => dayOf(thing) >= limit;
      return [conditionOn(phrase, quantity, measuring(phrase.among(dates), 'age'), testOf)];
    }
    // The name may stand before "is", or just past the end of the reader's mark: "[over 20] units".
    const [before, after] = [phrase.beside(first, -1), phrase.following(quantity)];
    const neighbours = isPlace
      ? [before]
      : [before && EQUALS.test(before.lower) ? phrase.beside(first, -2) : before, after];
    const beside = numbers.filter((column) => neighbours.some((word) => word && isNameOf(word, column)));
    const compares = numbers.length > 0 && !isPlace ? comparison(phrase, quantity) : undefined;
    const fits = compares ?? (beside.length > 0 && isWithin);
    if (!fits) return [];
    const nearby = utterance.text.slice(Math.max(0, quantity.start - 1), quantity.end + 9);
    const money = /\p{Sc}|\b(?:dollar|euro|pound|buck)s?\b/u.test(nearby);
    if (money) phrase.takeWord(/^(?:dollar|euro|pound|buck)s?$/);
    const isYear = utterance.before(quantity, 1).some(({ lower }) => DATING.test(lower)) && /^\d{4}$/.test(first.text);
    const measure = money ? 'price' : seconds ? 'length' : isYear ? 'age' : undefined;
    const named = beside.length === 1 ? beside : namedNear(phrase, quantity, phrase.among(numbers));
    const isInItsUnit = ({ name }: Column): boolean =>
      unit !== undefined && unitOfColumn(name)?.dimension === unit.dimension;
    return [
      conditionOn(phrase, quantity, measuring(preferring(named, isInItsUnit), measure), (column, amountOf) => {
        const amount = inUnitOf(column, quantity);
        return (thing) => fits(amountOf(thing), { first: amount, last: amount });
      }),
    ];
  });
}

/** One for each field that a superlative may be about. */
export function rankings(phrase: Phrase, things: Choice[]): Ranking[] {
  // "The cheaper one" is the cheapest of two.
  const comparesNothing = !phrase.has(/^than$/);
  const said = phrase.left.flatMap((word) => {
    const superlative =
      superlativeOf(word.lower) ?? (comparesNothing ? superlativeOf(word.lower.replace(/er$/, 'est')) : undefined);
    // "At least 3" compares.
    return superlative && !(phrase.beside(word, -1)?.lower === 'at' && /^(?:least|most)$/.test(word.lower))
      ? { word, ...superlative }
      : [];
  });
  // "Overdue" and "expensive" rank only after "most" or "least".
  if (!said.some(({ word }) => /(?:st|er)$/.test(word.lower))) return [];
  const measure = said.find((one) => one.measure)?.measure;
  const all = [...ofKind(things, 'number'), ...ofKind(things, 'date')];
  const named = all.filter((column) => phrase.names(column));
  const isAboutTime = measure === 'age' || measure === 'deadline';
  const suited = all.filter(
    ({ kind, name }) => (kind === 'date' || /\b(?:year|age)\b/.test(spellOut(name))) === isAboutTime,
  );
  const columns = measuring(named.length > 0 ? named : suited, measure);
  // Any number may be a size, but "the cheapest" needs a price.
  const isGuess = measure && !isAboutTime && measure !== 'size' && !columns.some((column) => holds(column, measure));
  if (named.length === 0 && isGuess) return [];
  // "Highest priority" is about a field of words.
  if (named.length === 0 && !measure && columnsOf(things).some((column) => phrase.names(column))) return [];
  if (columns.length > 0) phrase.take(...said.map(({ word }) => word));
  const sign = said.reduce((product, one) => product * one.sign, 1);
  return columns.map((column) => {
    const amountOf = amountsIn(column, phrase.values.clock.timeZone);
    // The oldest has the earliest date, but the greatest age.
    const way = measure === 'age' && /\bage\b/.test(spellOut(column.name)) ? -sign : sign;
    return (thing) => way * amountOf(thing);
  });
}
