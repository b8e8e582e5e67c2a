import { describe, expect, test } from 'vitest';
import { Utterance } from '../../worker/planner/utterance.ts';
import { readValues } from '../../worker/planner/values/index.ts';
import { bestForm, formatMoment, momentFormsOf } from '../../worker/planner/values/moment-forms.ts';
import { convert, unitOfParameter } from '../../worker/planner/values/units.ts';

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

describe('dates and times', () => {
  const date = { format: 'date' };
  const time = { pattern: '^([01][0-9]|2[0-3]):[0-5][0-9]$' };
  function written(text, shape, clock = {}) {
    const forms = momentFormsOf(shape, 'when');
    const { moments, clock: used } = read(text, clock);
    const all = moments.flatMap((moment) => {
      const form = bestForm(moment, forms);
      return form ? formatMoment(moment, form, used.timeZone) : [];
    });
    return [...new Set(all)];
  }

  test.each([
    ['tomorrow', date, '2025-03-13'],
    ['the day after tomorrow', date, '2025-03-14'],
    ['on Friday', date, '2025-03-14'],
    ['the 3rd', date, '2025-04-03'],
    ['the twentieth of next month', date, '2025-04-20'],
    ['January 5', date, '2026-01-05'],
    ['what did I spend on January 5', date, '2025-01-05'],
    ['in three weeks', date, '2025-04-02'],
    ['3:15 pm', time, '15:15'],
    ['3:15PM', time, '15:15'],
    ['seven thirty in the evening', time, '19:30'],
    ['quarter to 8 in the morning', time, '07:45'],
    ['half past six pm', time, '18:30'],
    ['at noon', time, '12:00'],
    ['12 am', time, '00:00'],
    ['in 45 minutes', time, '00:15'],
    ['tomorrow at 9 am', { format: 'date-time' }, '2025-03-13T09:00:00+01:00'],
    ['July 1 at 9 am', { format: 'date-time' }, '2025-07-01T09:00:00+02:00'],
    ['May 4', { description: 'The day, as DD/MM/YYYY.' }, '04/05/2025'],
    ['5 pm', { description: 'As HH:MM:SS or HH:MM.' }, '17:00'],
  ])('%s', (text, shape, value) => {
    expect(written(text, shape)).toEqual([value]);
  });

  test('today depends on the time zone, and the order of day and month on the locale', () => {
    expect(written('today', date, { timeZone: 'Asia/Tokyo' })).toEqual(['2025-03-13']);
    expect(written('4/5/2025', date)).toEqual(['2025-04-05']);
    expect(written('4/5/2025', date, { locale: 'en-GB' })).toEqual(['2025-05-04']);
  });

  test.each(['today at 10am', '10am today', 'today, 10 in the morning'])(
    '"%s" takes no seconds from the clock',
    (text) => {
      const clock = { now: new Date('2025-03-12T05:17:09Z'), timeZone: 'UTC' };
      expect(written(text, { format: 'date-time' }, clock)).toContain('2025-03-12T10:00:00Z');
    },
  );

  test('a day that the calendar lacks gives no date', () => {
    expect(written('the 31st of next month', date)).toEqual([]);
  });

  test.each([
    'it has run 2,340 hours',
    'wait a second',
    'cut it by a third',
    'ten frames per second',
    'a hotel in Sun City',
    'I sat down',
  ])('"%s" is no date', (text) => {
    expect(written(text, date)).toEqual([]);
  });

  test('an hour without am or pm is in doubt', () => {
    expect(read('wake me at seven').moments[0].lacksMeridiem).toBe(true);
    expect(read('wake me at seven in the morning').moments[0].lacksMeridiem).toBe(false);
  });
});
