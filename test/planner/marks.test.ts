// What the planner makes of a reader that is only partly right. No model takes part.
import { describe, expect, test, vi } from 'vitest';
import { refill } from '../../worker/planner/conversation/refill.ts';
import { withQuotationsLiteral } from '../../worker/planner/quoted.ts';
import { formOf } from '../../worker/planner/slots.ts';
import { fill } from '../../worker/planner/steps.ts';
import { withOptions } from '../../worker/planner/things/options.ts';
import { Utterance } from '../../worker/planner/utterance.ts';
import { readValues } from '../../worker/planner/values.ts';
import { SENSES } from '../../worker/reader/types.ts';
import { object } from '../agent/support.ts';

vi.mock('../../worker/planner/things/meaning.ts', () => ({ wishesByMeaning: async () => [] }));

const clock = { now: new Date('2030-03-13T10:00:00Z'), timeZone: 'UTC', locale: 'en-GB' };
const text = { type: 'string' };
const texts = { type: 'array', items: text };
const named = (...labels) => labels.map((label) => ({ value: label, label }));

/** A mark is a parameter, its words, their log-odds, and the thing or the sense that they are taken for. */
async function planned(message, definition, marks) {
  const { lists = {}, ...rest } = definition;
  const things = new Map<string, never[]>(Object.entries(lists));
  const choices = Object.fromEntries([...things].map(([name, list]) => [name, async () => list]));
  const tool = { name: 'tool', description: '', effect: 'state_changing', choices, ...rest };
  const form = withOptions(formOf(tool), things, []);
  const meeting = {
    terms: [],
    pointings: (slot, floor) =>
      marks
        .filter(([name, , odds]) => name === slot.path[0] && odds >= floor)
        .map(([, words, odds, meant = 'plain']) => {
          const start = message.indexOf(words);
          return { start, end: start + words.length, odds, meant };
        })
        .sort((a, b) => b.odds - a.odds),
    meaning: (slot, { meant }) => ({
      senses: SENSES.map((sense) => Number(sense === meant)),
      options: slot.options.map(({ value }) => Number(value === meant)),
    }),
  };
  const values = readValues(new Utterance(message), clock);
  const scene = { ...values, tool, form, meetings: [meeting], roles: [], things, earlier: [] };
  const [{ call }] = await fill({ tools: [tool], clock, trace: { placed: [] } }, scene);
  return call.parameters ? { asks: call.parameters } : call.arguments;
}

test('no item between the commas of a list is dropped, but words that are surely none are', async () => {
  const marks = [
    ['items', 'figs', 3],
    ['items', 'salt', -3],
    ['items', 'rye', 2],
    ['items', 'oil', -2],
    ['items', 'thanks', -5.5],
  ];
  expect(await planned('Buy figs, salt, rye, oil, thanks', { parameters: object({ items: texts }) }, marks)).toEqual({
    items: ['figs', 'salt', 'rye', 'oil'],
  });
});

test('semicolons part a list only where they stand between its items', async () => {
  const marks = ['Tea', '2', 'Bun', '3'].map((words) => ['items', words, 3]);
  const tool = { parameters: object({ items: texts }) };
  expect(await planned('Add Tea | 2; Bun | 3', tool, marks)).toEqual({ items: ['Tea | 2', 'Bun | 3'] });
  expect(await planned('Add Tea, 2 now; then Bun, 3', tool, marks)).toEqual({ items: ['Tea', '2', 'Bun', '3'] });
});

test("a word that is another parameter's value is no unit", async () => {
  const tool = { parameters: object({ minutes: { type: 'integer' }, topic: text }, ['minutes']) };
  const minutes = ['minutes', '20', 6];
  expect(await planned('log 20 emails', tool, [minutes, ['topic', 'emails', 4]])).toEqual({
    minutes: 20,
    topic: 'emails',
  });
  expect(await planned('log 20 laps', tool, [minutes])).toEqual({ asks: ['minutes'] });
});

const stock = {
  name: 'raise',
  parameters: object({ rows: texts, column: text }),
  lists: {
    rows: named('Nuts', 'Bolts').map((row) => ({ ...row, fields: { Mass: 2, Cost: 3 } })),
    column: named('Mass', 'Cost', 'Raise'),
  },
};

test.each([
  ['raise the cost of nuts', ['rows', 'cost of nuts', 6, 'Nuts'], { rows: ['Nuts'], column: 'Cost' }],
  ['raise all costs', ['rows', 'all costs', 6, 'all'], { rows: ['Nuts', 'Bolts'], column: 'Cost' }],
  ['raise the cost or mass of nuts', ['rows', 'nuts', 6, 'Nuts'], { asks: ['column'] }],
  ['raise nuts', ['rows', 'nuts', 6, 'Nuts'], { asks: ['column'] }],
])('a needed thing that is named in full is taken: %s', async (message, mark, expected) => {
  expect(await planned(message, stock, [mark])).toEqual(expected);
});

test("words that are one parameter's text raise no question about another", async () => {
  const [file] = named('log.txt');
  const tool = {
    parameters: object({ old: text, file: text }),
    lists: { file: [file] },
    defaults: { file: () => file },
  };
  const old = ['old', 'a.csv', 6];
  expect(await planned('find a.csv', tool, [old, ['file', 'a.csv', 4, 'unknown']])).toEqual({
    old: 'a.csv',
    file: 'log.txt',
  });
  expect(await planned('find a.csv in b.md', tool, [old, ['file', 'b.md', 4, 'unknown']])).toEqual({ asks: ['file'] });
});

test('the words after a name that two things share tell them apart', async () => {
  const people = ['Sales', 'Design'].map((team, value) => ({ value, label: 'Sam', fields: { team } }));
  const tool = { parameters: object({ who: { type: 'integer' } }), lists: { who: people } };
  expect(await planned('call Sam over in Design', tool, [['who', 'Sam', 6, 0]])).toEqual({ who: 1 });
  expect(await planned('call Sam right away', tool, [['who', 'Sam', 6, 0]])).toEqual({ asks: ['who'] });
});

test.each([
  ['Costs', ['Intro', 'Costs', 'End']],
  ['cell 3 (b)', ['cell 1 (a)', 'cell 2 (b)', 'cell 3 (c)']],
])('a second deletion follows "%s" to its new place', async (label, labels) => {
  const list = labels.map((each, i) => ({ value: i + 1, label: each }));
  const tool = { name: 'delete', effect: 'state_changing', choices: { item: async () => list } };
  const call = {
    tool: 'delete',
    arguments: { item: 3 },
    labels: { '/item': label },
    sources: { '/item': { from: 'choice' } },
  };
  const session = { tools: [tool], forms: [], earlier: [{ call }] };
  const step = await refill(session, { call, sharesWords: true }, { hints: [], isLater: true });
  expect(step.call).toMatchObject({ arguments: { item: 2 }, labels: { '/item': labels[1] } });
});

test.each([
  ['make it 4 points smaller', '4', { way: 'smaller', by: '4 points' }],
  ['make it 4 times smaller', '4', { way: 'smaller', size: 4 }],
  ['make it smaller, size 4', '4', { way: 'smaller', size: 4 }],
])('the amount of a change is no size: %s', async (message, amount, expected) => {
  const parameters = object({ size: { type: 'number' }, way: { enum: ['bigger', 'smaller'] }, by: text }, []);
  const marks = [
    ['size', amount, 3],
    ['way', 'smaller', 5, 'smaller'],
  ];
  expect(await planned(message, { parameters }, marks)).toEqual(expected);
});

test.each(['print("ok")', 'name = "Ann"'])('code keeps its quotation marks: %s', async (code) => {
  const parameters = object({ source: text });
  expect(await planned(`write ${code}`, { parameters }, [['source', code.replace(/"\)?$/, ''), 4]])).toEqual({
    source: code,
  });
});

describe('in a table', () => {
  const rows = [
    ['Ann', 'Gold', true, 70, 40, 95, 2011],
    ['Bo', 'Basic', false, 50, 80, 60, 2019],
    ['Cy', 'Gold', false, 90, 90, 85, 2021],
  ].map(([label, Plan, Paid, Art, Music, share, Year]) => ({
    value: label,
    label,
    fields: { Member: label, Plan, Paid, Art, Music, 'Turnout (%)': share, Year },
  }));
  const lists = { rows, column: named('Member', 'Plan', 'Paid', 'Art') };
  const setting = { lists, parameters: object({ rows: texts, column: text, value: text }) };
  const counting = { lists, effect: 'read_only', parameters: object({ rows: texts }, []) };
  const bo = ['rows', 'Bo', 8, 'Bo'];
  const toGold = { rows: ['Bo'], column: 'Plan', value: 'Gold' };

  test.each([
    ['Bo should be Gold', [['value', 'Gold', 5]], toGold],
    ['Bo is on the Gold plan', [['value', 'on the Gold plan', 5]], toGold],
    ['Bo went Gold', [], toGold],
    ['Bo is not Gold', [], { asks: ['column', 'value'] }],
    ['Bo should be Silver', [['value', 'Silver', 5]], { asks: ['column'] }],
    [
      'Set the badge of Bo to Gold',
      [
        ['value', 'Gold', 5],
        ['column', 'badge', 5, 'unknown'],
      ],
      { asks: ['column'] },
    ],
  ])('a value that one field holds names it: %s', async (message, marks, call) => {
    expect(await planned(message, setting, [bo, ...marks])).toEqual(call);
  });

  test.each([
    ['How many are there?', '', undefined],
    ['How many have paid?', '', ['Ann']],
    ['How many have not paid?', '', ['Bo', 'Cy']],
    ['How many Gold ones are unpaid?', 'unpaid', ['Cy']],
    ['Who is below 90%?', 'below 90%', ['Bo', 'Cy']],
    ['Who scored over 60 in art and under 50 in music?', 'scored over 60 in art and under 50 in music', ['Ann']],
    ['Who joined before 2020?', 'joined before 2020', ['Ann', 'Bo']],
  ])('a read keeps every condition: %s', async (message, words, meant) => {
    expect((await planned(message, counting, words ? [['rows', words, 5, 'matching']] : [])).rows).toEqual(meant);
  });

  test('the word for the rows is not the column to sort by', async () => {
    const sorting = { lists, description: 'Sort the members.', parameters: object({ column: text }) };
    expect(await planned('Rank members by art', sorting, [['column', 'members by art', 5, 'Member']])).toEqual({
      column: 'Art',
    });
  });
});

test('the longest name that is said wins', async () => {
  const tool = { lists: { shape: named('Logo', 'Logo text') }, parameters: object({ shape: text }) };
  expect(await planned('Hide the logo text', tool, [['shape', 'logo', 5, 'Logo']])).toEqual({ shape: 'Logo text' });
});

test('"the note about rent" is one note', async () => {
  const tool = { lists: { notes: named('note rent', 'note keys') }, parameters: object({ notes: texts }) };
  const marks = [
    ['notes', 'note', 4, 'note keys'],
    ['notes', 'rent', 5, 'note rent'],
  ];
  expect(await planned('Bin the note about rent', tool, marks)).toEqual({ notes: ['note rent'] });
});

test.each([
  ['Costs after Outlook', { title: 'Costs', where: 'after', target: 'Outlook' }],
  ['Life After Outlook', { title: 'Life After Outlook' }],
  ['Life after work', { title: 'Life after work' }],
])('a text ends where a place begins: %s', async (words, call) => {
  const parameters = object({ title: text, where: { enum: ['before', 'after'] }, target: text }, []);
  expect(
    await planned(`Add ${words}`, { lists: { target: named('Outlook') }, parameters }, [['title', words, 5]]),
  ).toEqual(call);
});

test.each([
  ['Delete "your own"', 'words'],
  ['Delete "Bring your own cup"', 'line'],
  ['Delete the "your own" line', 'line'],
])('%s is about the %s', (message, meant) => {
  const readings = ['line', 'words'].map((name, i) => {
    const choices = name === 'line' ? { line: async () => [] } : {};
    const tool = {
      name,
      description: `Delete ${name}.`,
      effect: 'state_changing',
      parameters: object({ [name]: text }),
      choices,
    };
    const things = new Map([['line', named('Bring your own cup')]]);
    return {
      scene: { utterance: new Utterance(message), tool, form: formOf(tool), things },
      odds: 3 - i,
      chance: 0.7 - i / 2,
    };
  });
  expect(withQuotationsLiteral(readings)[0].scene.tool.name).toBe(meant);
});
