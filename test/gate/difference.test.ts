import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference } from '../../web/site/policy/difference.ts';

const without = (pieces, dropped) => pieces.flatMap(({ change, text }) => (change === dropped ? [] : text)).join('');

test('only the words that changed are marked', () => {
  expect(difference('Take a taxi to Belém.', 'Take a tram to Belém.')).toEqual([
    { change: 'kept', text: 'Take a' },
    { change: 'removed', text: ' taxi' },
    { change: 'added', text: ' tram' },
    { change: 'kept', text: ' to Belém.' },
  ]);
});

test('both texts can be read back from a difference, however long they are', () => {
  const text = fc.array(fc.constantFrom('a', 'bus', ' ', '\n', '€5', '.', '😀')).map((parts) => parts.join(''));
  const readsBack = (before, after) => {
    const pieces = difference(before, after);
    expect([without(pieces, 'added'), without(pieces, 'removed')]).toEqual([before, after]);
  };
  fc.assert(fc.property(text, text, readsBack), { seed: 7 });
  readsBack('a b '.repeat(12_000), 'a c '.repeat(12_000));
});
