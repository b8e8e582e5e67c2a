// Tables as people keep them: how their rows are named, and what said values come to in their columns.
import { describe, expect, test } from 'vitest';
import { useAppsPage } from './support.ts';

const apps = useAppsPage();
const csv = (...lines) => apps.open(`${lines.join('\n')}\n`, 'table.csv');
const lines = async (sheet) => (await sheet.save()).toString().trim().split('\n');
const rowsOf = async (...table) => (await csv(...table)).choices('set_value', 'rows');

describe('rows are named', () => {
  test.each([
    ['by both parts of a name', ['No,Surname,First name', '7,Roy,Ann', '8,Lee,Ann'], ['Roy Ann', 'Lee Ann']],
    [
      'past a column that repeats',
      ['Team,Who', 'A,Ann', 'B,Bo', 'C,Cy', 'D,Di', 'A,Ed'],
      ['Ann', 'Bo', 'Cy', 'Di', 'Ed'],
    ],
    ['by two fields', ['Cut,Hue,Left', 'Slim,Red,1', 'Slim,Tan,2', 'Wide,Red,3'], ['Slim Red', 'Slim Tan', 'Wide Red']],
    ['by date in a log', ['Day,Mood', '2024-01-02,ok', '2024-01-03,ok'], ['2024-01-02', '2024-01-03']],
  ])('%s', async (_, table, labels) => {
    expect((await rowsOf(...table)).map(({ label }) => label)).toEqual(labels);
  });

  test('by an id too, and yes or no is a flag', async () => {
    const [first, second] = await rowsOf('Lot,Item,Sold', '31,Vase,Y', '32,Lamp,N');
    expect(first.aliases).toEqual(['row 2', '31', 'Lot 31']);
    expect([first.fields.Sold, second.fields.Sold]).toEqual([true, false]);
  });
});

const PETS = [
  'Id,First name,Last name,Kind,Mass (kg),Cut (%),Fee,Chipped,Seen',
  '1,Ann,Roy,Cat,4.5,5,$30,Yes,2024-12-20',
  '2,Bo,Lee,Dog,12,0,$45,No,2024-06-01',
];

test.each([
  ['I', '5 March 2026', '2026-03-05'],
  ['I', 'the 3rd of May', '2024-05-03'],
  ['I', 'January 4', '2025-01-04'],
  ['I', 'unknown', 'unknown'],
  ['E', '6 kg', '6'],
  ['E', '6 kilograms', '6'],
  ['E', '600 g', '600 g'],
  ['E', 'twelve', '12'],
  ['F', '15%', '15'],
  ['F', 'ten percent', '10'],
  ['G', '40 dollars', '$40'],
  ['G', '40 cents', '40 cents'],
  ['H', 'not chipped', 'No'],
  ['H', 'false', 'No'],
  ['D', 'dog', 'Dog'],
  ['D', 'cat', 'cat'],
  ['D', 'dog kind', 'Dog'],
])('in column %s, "%s" is %s', async (column, value, stored) => {
  const sheet = await csv(...PETS);
  await sheet.use('set_value', { rows: [2], column, value });
  expect((await lines(sheet))[1].split(',')['ABCDEFGHI'.indexOf(column)]).toBe(stored);
});

test('days are counted from today, and a month is no day', async () => {
  const sheet = await csv(...PETS);
  const today = await apps.page.evaluate(() => new Date().toLocaleDateString('sv'));
  expect(await sheet.use('set_value', { rows: [2], column: 'I', value: 'today' })).toContain(today);
  await sheet.use('set_cell', { cell: 'I3', value: 'next Friday' });
  const friday = new Date((await lines(sheet))[2].slice(-10));
  expect(friday.getUTCDay()).toBe(5);
  expect((friday.getTime() - Date.parse(today)) / 86_400_000).toSatisfy((days) => days > 0 && days < 14);
  expect(await sheet.use('set_value', { rows: [2], column: 'I', value: 'next month' })).toContain('stored as text');
});

test.each([
  [['Cy van Dam', 'Dog', '9'], ',Cy,van Dam,Dog,9'],
  [['Cy Dam', 'a fee of 3', 'kind is Newt', 'mass', '2'], ',Cy,Dam,Newt,2,,$3'],
  [['$20', 'cat', 'Cy Dam', 'no'], ',Cy,Dam,Cat,,,$20,No'],
  [['3', 'Cy', 'Dam', 'Newt', '2', '1', '9', 'y', '2 June'], '3,Cy,Dam,Newt,2,1,$9,Yes,2024-06-02'],
  [['Cy Dam', 'Newt, 3 kg', 'fee 4, chipped no'], ',Cy,Dam,Newt,3,,$4,No'],
  [['Cy Dam', 'Newt, crested', 'May 5, 2024'], ',Cy,Dam,"Newt, crested",,,,,2024-05-05'],
])('a new row of %j', async (values, row) => {
  const sheet = await csv(...PETS);
  await sheet.use('append_row', { values });
  expect((await lines(sheet))[3].replace(/,+$/, '')).toBe(row);
});

test('a new row takes part of a heading as a label, and no words among numbers', async () => {
  const sheet = await csv('Job,Hours,Start date', 'Roof,4,2024-01-02');
  await sheet.use('append_row', { values: ['Wall', 'start 2024-03-04', '6'] });
  expect((await lines(sheet))[2]).toBe('Wall,6,2024-03-04');
  await expect(sheet.use('append_row', { values: ['Door', 'tbc', '2024-05-06'] })).rejects.toThrow('under Hours');
});

test('a row is renamed in the columns that name it, and not by a value of another', async () => {
  const sheet = await csv(...PETS);
  await sheet.use('rename_row', { row: 3, name: 'Bob de Lee' });
  expect((await lines(sheet))[2]).toMatch(/^2,Bob,de Lee,Dog/);
  await expect(sheet.use('rename_row', { row: 3, name: 'Rob' })).rejects.toThrow('First name, Last name');
  await expect(sheet.use('replace', { old: 'Ann', new: 'Dog' })).rejects.toThrow('set the Kind of Ann Roy');
});

test('a percentage is a field as it is shown', async () => {
  expect((await rowsOf('Who,Done', 'Ann,57%', 'Bo,120%')).map(({ fields }) => fields['Done (%)'])).toEqual([57, 120]);
});

test('a total that no formula keeps is said to stay', async () => {
  const sheet = await csv('Item,Cost,Shop', 'Tea,2,A', 'Bun,3,B', 'Total,5,');
  expect(await sheet.use('set_value', { rows: [2], column: 'C', value: 'C' })).not.toContain('total');
  expect(await sheet.use('set_value', { rows: [2], column: 'B', value: '4' })).toContain('total in row 4');
  expect(await sheet.use('delete_rows', { rows: [2] })).toContain('total in row 4');
});
