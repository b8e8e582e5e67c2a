import { findNumbers, type NumberMention } from '../../core/text/number-mentions.ts';
import { findQuantities, type Quantity } from '../../core/text/quantities.ts';
import { overlaps, spanOfMatch } from '../../core/text/spans.ts';
import type { Clock } from '../../core/text/time/calendar.ts';
import { findMoments, type Moment } from '../../core/text/time/moments.ts';
import { Transcript } from '../../core/text/time/transcript.ts';
import type { Mention } from '../reader/types.ts';
import type { Utterance } from './utterance.ts';

/** The words that values may come from, and what fixed rules find in them. */
export interface Values {
  utterance: Utterance;
  clock: Clock;
  numbers: NumberMention[];
  quantities: Quantity[];
  transcript: Transcript;
  moments: Moment[];
}

/** They say when, but fix no day or hour. So they serve only a parameter that takes the person's own words. */
const OCCASIONS =
  /\b(?:(?:this|next|last) +(?:spring|summer|autumn|fall|winter)|(?<=\b(?:for|at|on|in|during|around) +(?:the +)?)(?:spring|summer|autumn|winter|breakfast|brunch|lunch|dinner|supper|sunrise|sunset|dawn|dusk)(?: +time)?)\b/gi;

export function readValues(utterance: Utterance, clock: Clock): Values {
  const numbers = findNumbers(utterance, clock.locale);
  const quantities = findQuantities(utterance.text, numbers);
  const transcript = new Transcript(utterance, quantities);
  return { utterance, clock, numbers, quantities, transcript, moments: findMoments(transcript, clock) };
}

function kindsOf({ date, time }: Moment): Mention['kind'][] {
  return time ? (date || time.isRelative ? ['date', 'time'] : ['time']) : ['date'];
}

/** What the rules found, as the reader is told of it. */
export function mentionsIn({ utterance, quantities, moments }: Values): Mention[] {
  const occasions = [...utterance.text.matchAll(OCCASIONS)].map(
    (match): Mention => ({ ...spanOfMatch(match), kind: 'date' }),
  );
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
    ...occasions.filter((occasion) => !moments.some((moment) => overlaps(moment, occasion))),
    ...moments.flatMap((moment) => kindsOf(moment).map((kind) => ({ start: moment.start, end: moment.end, kind }))),
    ...moments.flatMap(({ halves }) => halves),
  ];
}
