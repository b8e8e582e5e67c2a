import { describe, expect, test } from 'vitest';
import { pointedAt } from './pointing.ts';

const date = { type: 'string', format: 'date' } as const;
const stamp = { type: 'string', format: 'date-time' } as const;
const time = { type: 'string', pattern: '^\\d\\d:\\d\\d$' } as const;
const one = (marked, shape, options = {}) => pointedAt(marked, { when: shape }, options).when;

describe('a day', () => {
  test.each([
    ['[tmrw]', '2026-03-12'],
    ['[the day after tomorrow]', '2026-03-13'],
    ['on [Friday]', '2026-03-13'],
    ['on [Friday|<]', '2026-03-06'],
    ['[next tues]', '2026-03-17'],
    ['[the 3rd]', '2026-04-03'],
    ['[the twentieth of next month]', '2026-04-20'],
    ['[January 5]', '2027-01-05'],
    ['[January 5|<]', '2026-01-05'],
    ['[June 30 last year|<]', '2025-06-30'],
    ["[9 Nov '89|<]", '1989-11-09'],
    ['[23-Sep-2027]', '2027-09-23'],
    ['[in three weeks]', '2026-04-01'],
    ['[in 3 business days]', '2026-03-16'],
    ['[the second Monday of May]', '2026-05-11'],
    ['the second [Monday] of May', '2026-05-11'],
    ['[the last Friday in January|<]', '2026-01-30'],
    ['[two weeks from Saturday]', '2026-03-28'],
    ['[a week on Friday]', '2026-03-20'],
    ['for 3 days from [Friday]', '2026-03-13'],
    ['[Thursday of next week]', '2026-03-19'],
    ['[Tuesday the 24th]', '2026-03-24'],
    ['[the Friday before Easter]', '2026-04-03'],
    ['[end of the month]', '2026-03-31'],
    ['by [next week]', '2026-03-22'],
    ['give them [two weeks]', '2026-03-25'],
    ['from Friday to [Thursday]', '2026-03-12'],
  ])('%s', (marked, value) => expect(one(marked, date)).toBe(value));

  test.each([
    '[next week]',
    '[31 April]',
    '[the 31st of next month]',
    '[the fifth Monday of April]',
    '[Monday, 20 March 2026]',
    '[a Friday in May]',
    '[mid June]',
    '[two hours before Friday]',
  ])('%s is asked about', (marked) => expect(one(marked, date)).toBe('?'));

  test('follows the time zone, the locale and the form', () => {
    expect(one('[today]', date, { clock: { timeZone: 'Pacific/Kiritimati' } })).toBe('2026-03-12');
    expect(one('[4/5/2027]', date)).toBe('2027-04-05');
    expect(one('[4/5/2027]', date, { clock: { locale: 'en-GB' } })).toBe('2027-05-04');
    expect(one('am [3. Mai]', date, { clock: { locale: 'de-DE' } })).toBe('2026-05-03');
    expect(one('[May 4]', { type: 'string', description: 'The day, as DD/MM/YYYY.' })).toBe('04/05/2026');
  });
});

describe('a period', () => {
  const period = { from: date, to: date };
  test.each([
    ['[last month|from<]', '2026-02-01', '2026-02-28'],
    ['[this week|to]', '2026-03-09', '2026-03-15'],
    ['[next weekend|from]', '2026-03-21', '2026-03-22'],
    ['[Q3|from<,to<]', '2025-07-01', '2025-09-30'],
    ['[last quarter|from<]', '2025-10-01', '2025-12-31'],
    ['in [2025|from<]', '2025-01-01', '2025-12-31'],
    ['in [February|from<,to]', '2026-02-01', '2026-02-28'],
    ['[Feb 2024|from<]', '2024-02-01', '2024-02-29'],
    ['[the last 7 days|from<]', '2026-03-04', '2026-03-11'],
    ['[first half of last year|from<]', '2025-01-01', '2025-06-30'],
    ['[year to date|from<]', '2026-01-01', '2026-03-11'],
    ['[Sept 1|from] to [15|to]', '2026-09-01', '2026-09-15'],
    ['[May 1-15, 2024|from<]', '2024-05-01', '2024-05-15'],
    ['between [3 and 12 June|from,to]', '2026-06-03', '2026-06-12'],
    ['[Nov to Feb 2025|from<]', '2024-11-01', '2025-02-28'],
    ['[yesterday|from<,to<]', '2026-03-10', '2026-03-10'],
    ['from [Friday|from] for 3 nights', '2026-03-13', '2026-03-16'],
    ['since [October 1st|from,to]', '2025-10-01', '2026-03-11'],
    ['[the 1980s|from<]', '1980-01-01', '1989-12-31'],
    ['[2 to 3 weeks ago|from<,to<]', '?', '?'],
    ['since [last month|from<]', '2026-02-01', undefined],
    ['after [January|from<]', '2026-02-01', undefined],
    ['before [May|to]', undefined, '2026-04-30'],
    ['from [Friday|from]', '2026-03-13', undefined],
  ])('%s', (marked, from, to) => expect(pointedAt(marked, period)).toEqual({ from, to }));

  test('"since" ends today where an end is required', () => {
    expect(pointedAt('since [Monday|from]', period, { required: ['to'] })).toEqual({
      from: '2026-03-09',
      to: '2026-03-11',
    });
  });

  test('has its ends told apart by name, by description, or else by order', () => {
    const [a, b] = ['2026-04-01', '2026-04-30'];
    expect(pointedAt('[April|createdAfter]', { createdBefore: date, createdAfter: date })).toEqual({
      createdAfter: a,
      createdBefore: b,
    });
    const described = { b: { ...date, description: 'Last day' }, a: { ...date, description: 'First day' } };
    expect(pointedAt('[April|a]', described)).toEqual({ a, b });
    expect(pointedAt('[April|a,b]', { a: date, b: date })).toEqual({ a, b });
    expect(pointedAt('[April|a]', { a: date, b: date })).toEqual({ a: '?' });
  });

  test('covers its last day, unless the end is exclusive', () => {
    expect(pointedAt('[April|from]', { from: stamp, to: stamp }).to).toBe('2026-04-30T23:59:59Z');
    expect(pointedAt('[April|from]', { from: date, to: { ...date, description: 'Exclusive' } }).to).toBe('2026-05-01');
  });
});

describe('a time', () => {
  test.each([
    ['[3:15PM]', '15:15'],
    ['[seven thirty in the evening]', '19:30'],
    ['[quarter to 8 in the morning]', '07:45'],
    ['[ten to five in the morning]', '04:50'],
    ['[half past six pm]', '18:30'],
    ['[eight oh two p m]', '20:02'],
    ['[0930]', '09:30'],
    ['[9:30]', '09:30'],
    ['at [noon]', '12:00'],
    ['[12 am]', '00:00'],
    ['[in 45 minutes]', '10:45'],
    ['[3pm CET]', '14:00'],
    ['dinner at [7]', '19:00'],
    ['at [seven]', ['07:00', '19:00']],
    ['an alarm for [7]', ['07:00', '19:00']],
    ['[half 7]', ['07:30', '19:30']],
    ['[2:30]', ['02:30', '14:30']],
  ])('%s', (marked, value) => expect(one(marked, time)).toEqual(value));

  test('may be settled by the schema', () => {
    expect(one('at [3]', { type: 'string', pattern: '^(09|1[0-7]):\\d\\d$' })).toBe('15:00');
  });

  test.each([
    ['[today at 11am]', '2026-03-11T11:00:00Z'],
    ['[today at 4]', '2026-03-11T16:00:00Z'],
    ['[midnight tonight]', '2026-03-12T00:00:00Z'],
    ['[tomorrow night at 2]', '2026-03-13T02:00:00Z'],
    ['at [9am]', '2026-03-12T09:00:00Z'],
    ['on [Friday], call Ann at 3pm', '2026-03-13T15:00:00Z'],
    ['on Friday, call Ann at [3pm]', '2026-03-13T15:00:00Z'],
    ['[tomorrow morning]', '?'],
    ['[this time tomorrow]', '?'],
  ])('%s', (marked, value) => expect(one(marked, stamp)).toBe(value));

  test('has the offset of its own day', () => {
    expect(one('[July 1 at 9 am]', stamp, { clock: { timeZone: 'Europe/Oslo' } })).toBe('2026-07-01T09:00:00+02:00');
  });

  test('keeps what an answer or a correction leaves unsaid', () => {
    expect(one('[9]', stamp, { asked: 'remind me on Friday morning' })).toBe('2026-03-13T09:00:00Z');
    const previous = { when: '2026-03-20T15:00:00Z' };
    expect(one('make it [4pm]', stamp, { previous })).toBe('2026-03-20T16:00:00Z');
    expect(one('no, [Monday]', stamp, { previous })).toBe('2026-03-16T15:00:00Z');
  });

  test.each([
    ['[Friday 2-4pm|start]', '13T14:00', '13T16:00'],
    ['[Friday 10|start]-[2pm|end]', '13T10:00', '13T14:00'],
    ['[Friday|start] from 9 to [5|end]', '13T09:00', '13T17:00'],
    ['[10pm to 2am on Friday|start,end]', '13T22:00', '14T02:00'],
    ['[Friday at 2pm|start] for [an hour|end]', '13T14:00', '13T15:00'],
    ['starts [Friday at 2pm|start] and ends at [4|end]', '13T14:00', '13T16:00'],
  ])('%s', (marked, ...ends) => {
    const [start, end] = ends.map((own) => `2026-03-${own}:00Z`);
    expect(pointedAt(marked, { start: stamp, end: stamp })).toEqual({ start, end });
  });

  test('a range gives a day, a start and a length', () => {
    const slots = { day: date, at: time, minutes: { type: 'integer' } } as const;
    expect(pointedAt('[Friday|day] [2-4pm|at,minutes]', slots)).toEqual({
      day: '2026-03-13',
      at: '14:00',
      minutes: 120,
    });
  });
});
