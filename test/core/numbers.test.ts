import { expect, test } from 'vitest';
import { amountsIn } from '../../core/text/amounts.ts';
import { findNumbers } from '../../core/text/number-mentions.ts';
import { parseNumber } from '../../core/text/numbers.ts';
import { readPassage } from '../../core/text/passage.ts';
import { Utterance } from '../../worker/planner/utterance.ts';

test.each([
  ['1.200', 1.2],
  ['1,200', 1200],
  ['1.200 €', 1200],
  ['€1.234', 1234],
  ['1.200 euros', 1200],
  ['1.200,50 €', 1200.5],
  ['2.500.000 Rp', 2_500_000],
  ['$50.000', 50_000],
  ['$3.499', 3.499],
  ['€0.125', 0.125],
  ['€1.250 million', 1_250_000],
  ['12,50 €', 12.5],
  ['twenty-one', 21],
  ['a hundred and five', 105],
  ['two million three hundred thousand and twelve', 2_300_012],
])('%s is %d to the gate and to the planner', (text, value) => {
  expect(amountsIn(readPassage(text))[0]?.value ?? parseNumber(text)).toBe(value);
  expect(findNumbers(new Utterance(text), 'en').map((number) => number.value)).toEqual([value]);
});
