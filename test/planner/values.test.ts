import { describe, expect, test } from 'vitest';
import { convert } from '../../core/text/units.ts';
import { unitOfParameter } from '../../worker/planner/parameter-unit.ts';
import { Utterance } from '../../worker/planner/utterance.ts';
import { readValues } from '../../worker/planner/values.ts';
import { pointedAt } from './pointing.ts';

// A Wednesday, half an hour before midnight in Oslo.
const now = new Date('2025-03-12T22:30:00Z');
const read = (text, clock = {}) =>
  readValues(new Utterance(text), { now, timeZone: 'Europe/Oslo', locale: 'en-US', ...clock });

describe('numbers', () => {
  test.each([
    ['eighteen', [18]],
    ['twenty-five and forty two', [25, 42]],
    ['one hundred and five', [105]],
    ['two thousand three hundred forty-five', [2345]],
    ['a million', [1e6]],
    ['2.5 million or 40k', [2_500_000, 40_000]],
    ['a temperature of 298K, for $5k', [298, 5000]],
    ['set the lamp to 2700K', [2700]],
    ['three point one four', [3.14]],
    ['$1,250.50', [1250.5]],
    ['minus five, -3.5 and 7 below zero', [-5, -3.5, -7]],
    ['pages 3-5', [3, 5]],
    ['two and a half', [2.5]],
    ['a dozen', [12]],
    ['the twenty-first', [21]],
    ['nineteen eighty-four', [1984]],
    ['5x^2 - 7x', [5, 2, -7]],
    ['1.5e3', [1500]],
    ['٤٢ and ４２', [42, 42]],
    ['12345678901234567890', []],
    ['someone often weighs nothing', []],
  ])('%s', (text, values) => {
    expect(read(text).numbers.map(({ value }) => value)).toEqual(values);
  });

  test('follow the locale', () => {
    expect(read('1.250,5', { locale: 'de-DE' }).numbers[0].value).toBe(1250.5);
  });
});

describe('units', () => {
  test.each([
    ['an hour and a half', 'minutes', '', 90],
    ['half an hour', 'minutes', '', 30],
    ['a quarter of an hour', 'duration', 'Length in seconds.', 900],
    ['1 hour 20 minutes', 'minutes', '', 80],
    ['1h30', 'minutes', '', 90],
    ['a thirty second timer', 'seconds', '', 30],
    ['two weeks', 'days', '', 14],
    ['2 years', 'months', '', 24],
    ['1500 metres', 'distance km', '', 1.5],
    ['10 miles', 'radius', 'Radius in kilometers.', 16.09344],
    ['68°F', 'celsius', '', 20],
    ['heat it to 300 K', 'celsius', '', 26.85],
    ['$12.34', 'amount cents', '', 1234],
  ])('%s as %s', (text, name, description, value) => {
    const quantity = read(text).quantities.at(-1);
    expect(convert(quantity.value, quantity.unit, unitOfParameter(name, description))).toBe(value);
  });

  test.each(['second number', 'birth year', 'min price'])('"%s" measures nothing', (name) => {
    expect(unitOfParameter(name, '')).toBeUndefined();
  });
});

describe('a number for a slot', () => {
  const percent = { minimum: 0, maximum: 100 };
  test.each([
    ['[1/4 of an hour]', 'seconds', {}, 900],
    ['1/2 [an hour]', 'minutes', {}, 30],
    ['[2 1/2 hours]', 'minutes', {}, 150],
    ['[1½ hours]', 'minutes', {}, 90],
    ['[three quarters of an hour]', 'minutes', {}, 45],
    ['[an hour and a quarter]', 'minutes', {}, 75],
    ['[an hour and ten]', 'durationMin', {}, 70],
    ['[1:30]', 'minutes', {}, 90],
    ['[1:30]', 'seconds', {}, 90],
    ['[20m]', 'seconds', {}, 1200],
    ['[2.5k]', 'amount', {}, 2500],
    ['up [a degree and a half]', 'amount', {}, 1.5],
    ['[two degrees and a half]', 'amount', {}, 2.5],
    ['[3 cups and a quarter]', 'amount', {}, 3.25],
    ['2 eggs and [a half] of a lemon', 'amount', {}, 0.5],
    ['[two and a half years]', 'age', {}, 2.5],
    ['[5k]', 'distance_km', {}, 5],
    ['[1.2m]', 'price', {}, 1_200_000],
    ['[1.2m]', 'height_cm', {}, 120],
    ['[half a million]', 'price', {}, 500_000],
    ['[ninety bucks]', 'price', {}, 90],
    ['[60 cents]', 'price', {}, 0.6],
    ['[seven fifty]', 'price', {}, [7.5, 750]],
    ['[5ft 10]', 'inches', {}, 70],
    ['[ten percent]', 'rate', { maximum: 1 }, 0.1],
    ['[half]', 'level', percent, 50],
    ['[half]', 'speed', {}, 0.5],
    ['[max]', 'level', { minimum: 1, maximum: 11 }, 11],
    ['[max]', 'level', {}, '?'],
  ])('%s as %s', (marked, name, shape, value) => {
    expect(pointedAt(marked, { [name]: { type: 'number', ...shape } })[name]).toEqual(value);
  });

  test.each([
    ['[2] cups', 'volume_ml', '', '?'],
    ['[2 pints]', 'volume_ml', '', '?'],
    ['[8 oz]', 'volume_ml', '', '?'],
    ['[3] sprints', 'days', '', '?'],
    ['[500] rupees', 'amount_usd', '', '?'],
    ['[50] miles per hour', 'km_per_hour', '', '?'],
    ['[50] kilometres per hour', 'km_per_hour', '', 50],
    ['[2] cups', 'count', '', 2],
    ['[20 pounds]', 'amount_gbp', '', 20],
    ['[20 quid]', 'price', 'In pounds.', 20],
    ['[20] degrees', 'celsius', '', 20],
    ['[6] mths', 'term', 'In months.', 6],
    ['[6] minuets', 'minutes', '', 6],
    ['[6] huors', 'minutes', '', '?'],
    ['[5] business days', 'days', '', 5],
    ['[10], thanks', 'minutes', '', 10],
  ])('a unit is never dropped: %s as %s', (marked, name, description, value) => {
    expect(pointedAt(marked, { [name]: { type: 'number', description } })[name]).toBe(value);
  });

  test('a tool that takes the unit apart gets the number as it is', () => {
    const slots = { amount: { type: 'number', description: 'In ml, by default.' }, unit: { type: 'string' } } as const;
    expect(pointedAt('[2|amount] [cups|unit]', slots)).toEqual({ amount: 2, unit: 'cups' });
  });

  test('"4x10" is two numbers, and "1,2,3" three', () => {
    const integer = { type: 'integer' } as const;
    expect(pointedAt('[4|sets]x[10|reps]', { sets: integer, reps: integer })).toEqual({ sets: 4, reps: 10 });
    expect(pointedAt('[1,2,3]', { ids: { type: 'array', items: integer } })).toEqual({ ids: [1, 2, 3] });
  });
});

describe('a pair of numbers', () => {
  const number = { type: 'number' } as const;
  const box = { x: number, y: number, width: number, height: number };
  test.each([
    ['at [7,35|y]', { x: 7, y: 35 }],
    ['at [(7,35)|x,y]', { x: 7, y: 35 }],
    ['at [300,150|x]', { x: 300, y: 150 }],
    ['at ([-2.5|x], 8)', { x: -2.5, y: 8 }],
    ['[64|width]x48 at [0,9|y]', { width: 64, height: 48, x: 0, y: 9 }],
    ['[64 × 48|height]', { width: 64, height: 48 }],
    ['64px by [48|height]px', { width: 64, height: 48 }],
    ['a width of [1,200|width]', { width: 1200 }],
    ['height [30|height], 90 wide', { height: 30 }],
    ['x [5|x], [6|width] wide', { x: 5, width: 6 }],
  ])('%s', (marked, args) => expect(pointedAt(marked, box)).toEqual(args));

  test('goes to the point that it was meant for', () => {
    const line = { x1: number, y1: number, x2: number, y2: number };
    expect(pointedAt('from [0,130|x1] to [60,5|y2]', line)).toEqual({ x1: 0, y1: 130, x2: 60, y2: 5 });
  });
});

test('a way of counting is no number', () => {
  expect(pointedAt('item 4, [0]-indexed', { index: { type: 'integer' } })).toEqual({ index: '?' });
});

test.each([
  ['^\\S+[./]\\w+$', 'docs/intro.md'],
  ['^\\w+-\\w+-\\w+$', 'big-red-bus'],
])('the pattern %s takes words, though a date fits it', (pattern, name) => {
  expect(pointedAt(`call it [${name}]`, { name: { type: 'string', pattern } })).toEqual({ name });
});

test('a table that is typed out is taken whole, wherever in it the reader points', () => {
  const rows = { type: 'string', pattern: '[;\\n]' } as const;
  expect(pointedAt('Fill it with: Tea = 2.5; [Bun] = 3; Jam = 4. Thanks', { rows })).toEqual({
    rows: 'Tea = 2.5; Bun = 3; Jam = 4',
  });
  expect(pointedAt(`Note: [a], b; ${'c; '.repeat(60)}d: e`, { rows })).toEqual({ rows: '?' });
});

test('a name is copied as typed', () => {
  expect(pointedAt('call [Siobhán O’Neil]', { name: { type: 'string' } })).toEqual({ name: 'Siobhán O’Neil' });
});

test.each(['it has run 2,340 hours', 'wait a second', 'cut it by a third', 'a hotel in Sun City', 'I sat down'])(
  'the reader is told of no date in "%s"',
  (text) => expect(read(text).moments).toEqual([]),
);
