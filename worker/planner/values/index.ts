import type { Mention } from '../../reader/types.ts';
import type { Clock } from '../types.ts';
import type { Utterance } from '../utterance.ts';
import { findMoments, type Moment } from './moments.ts';
import { findNumbers, type NumberMention } from './numbers.ts';
import { findQuantities, type Quantity } from './units.ts';

/** The words that values may come from, and what fixed rules find in them. */
export interface Values {
  utterance: Utterance;
  clock: Clock;
  numbers: NumberMention[];
  quantities: Quantity[];
  moments: Moment[];
}

export function readValues(utterance: Utterance, clock: Clock): Values {
  const numbers = findNumbers(utterance, clock.locale);
  const quantities = findQuantities(utterance, numbers);
  return { utterance, clock, numbers, quantities, moments: findMoments(utterance, numbers, clock) };
}

/** What the rules found, as the reader is told of it. */
export function mentionsIn({ utterance, quantities, moments }: Values): Mention[] {
  const kindsOf = ({ hasDate, hasTime }: Moment): Mention['kind'][] =>
    hasTime ? (hasDate ? ['date', 'time'] : ['time']) : ['date'];
  return [
    ...utterance.quotations.map((span): Mention => ({ ...span, kind: 'quoted' })),
    ...quantities.map(
      ({ start, end, unit, mention }): Mention => ({
        start,
        end,
        kind: mention?.isOrdinal ? 'ordinal' : 'number',
        dimension: unit?.dimension,
      }),
    ),
    ...moments.flatMap((moment) => kindsOf(moment).map((kind) => ({ start: moment.start, end: moment.end, kind }))),
  ];
}
