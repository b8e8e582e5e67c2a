import type { Lexicon } from '../../core/gate/checks/types.ts';
import { isAffirmed } from '../plans/denials.ts';
import { findersOf } from '../plans/members.ts';
import { includesLunch } from './lunch.ts';
import { placeIn, placeWords } from './places.ts';
import { itemCap } from './tickets.ts';
import { compoundTaxisIn, ridden, transport } from './transit.ts';
import { TRANSPORT } from './transport.ts';

const finders = findersOf(TRANSPORT, undefined, ridden);

export default {
  checks: { item_cap: itemCap },
  categories: { ...finders, taxi: (answer) => [...finders.taxi(answer), ...compoundTaxisIn(answer)] },
  restrictions: {
    transport: {
      in: transport,
      offered: (answer, rides) =>
        ridden(
          answer,
          rides.filter((ride) => isAffirmed(answer, ride)),
        ),
    },
  },
  topics: { lunch: { isIn: includesLunch, fault: 'It leaves out a lunch.', rule: 'Include lunch.' } },
  inputs: {
    place: {
      given: placeIn,
      // A sentence's first word has a capital anyway.
      mentions: (answer) => placeWords(answer).filter(({ start, sentence }) => start > sentence.start),
      askedBy: ['where', 'city', 'town', 'location', 'place'],
    },
  },
} satisfies Partial<Lexicon>;
