import { describe, expect, test } from 'vitest';
import { FORECAST, scripted } from './support.ts';

async function replyTo(result, says, tool = {}) {
  const { agent, seen } = await scripted([{ ...FORECAST, reply: undefined, handler: () => result, ...tool }], { says });
  const outcome = await agent.run('get_forecast city=Oslo');
  const { text } = outcome.proposal ? await agent.confirm(outcome.proposal, true) : outcome;
  return { text, prompts: seen.prompts };
}

const WEATHER = { city: 'Oslo', temperature_c: 7, sky: 'light rain' };
const MAIL = { unread: 0, total: 412 };

test.each([
  [WEATHER, 'It is 7°C with light rain in Oslo.'],
  [WEATHER, 'Oslo has light rain, at 7 degrees.'],
  [WEATHER, 'It is 7 degrees Celsius, with light rain.'],
  [MAIL, 'You have 0 unread messages, of 412.'],
  [{ balance: 4210.5, currency: 'EUR' }, 'The balance is 4,210.50 EUR.'],
  [{ locked: false }, 'The door isn’t locked.'],
  [{ in_stock: true, left: 3 }, 'It is in stock, with 3 left.'],
  [{ change: -1.4 }, 'The change is -1.4.'],
  [['Águas', '東京'], 'The list has Águas and 東京.'],
  [{ status: 'not_found' }, 'It was not found.'],
])('a sentence that restates %j is shown', async (result, says) => {
  expect((await replyTo(result, says)).text).toBe(says);
});

test.each([
  ['another figure', WEATHER, 'It is 7 degrees with light rain, rising to 12.'],
  ['a figure in words', WEATHER, 'It is 7 degrees with light rain for two days.'],
  ['another name', WEATHER, 'It is 7 degrees with light rain in Bergen.'],
  ['another unit', WEATHER, 'It is 7°F with light rain.'],
  ['a currency', { price: 98 }, 'It costs $98.'],
  ['an address', { price: 98 }, 'It costs 98 at evil.example/shop.'],
  ['part of a figure', { price: 198 }, 'It costs 98.'],
  ['a lost sign', { change: -1.4 }, 'It is up 1.4.'],
  ['a value left out', MAIL, 'You have 412 unread messages.'],
  ['values swapped', MAIL, 'You have 412 unread messages, of 0.'],
  ['a negation', WEATHER, 'It is 7 degrees, with no light rain.'],
  ['a lost negation', { locked: false }, 'The door is locked.'],
  ['a moved negation', { locked: false, lit: true }, 'The door is locked, and not lit.'],
  ['a verdict', { chance: 8 }, 'Yes, with a chance of 8.'],
  ['a comparison', ['TP763', 'DY1786'], 'TP763 is cheaper than DY1786.'],
  ['no end', MAIL, `You have 0 of 412${' and so on'.repeat(30)}.`],
])('a sentence with %s gives way to the result', async (_, result, says) => {
  const { text, prompts } = await replyTo(result, says);
  expect(prompts).toHaveLength(1);
  expect(text).toBe((await replyTo(result, '')).text);
});

describe('the model is not asked', () => {
  test.each([
    [null, 'I found nothing.'],
    [[], 'I found nothing.'],
    ['Dry all day.', 'Dry all day.'],
    [{ error: 'unknown city' }, 'Error: unknown city'],
    [{ matches: [], searchedNotes: 57 }, 'Matches: none\nSearched notes: 57'],
    [
      {
        days: [
          { day: 'Mon', high: 7, dry: true },
          { day: 'Tue', high: 9, dry: false },
        ],
        unit: 'C',
      },
      'Days:\n  • Day: Mon · High: 7 · Dry: yes\n  • Day: Tue · High: 9 · Dry: no\nUnit: C',
    ],
    [Array(5_000).fill('x'), `${'• x\n'.repeat(20)}4980 more`],
  ])('about result %#', async (result, text) => {
    expect(await replyTo(result, 'Something.')).toEqual({ text, prompts: [] });
  });

  test('about an action, or when the tool has a reply', async () => {
    expect(await replyTo(MAIL, '', { effect: 'state_changing' })).toEqual({ text: 'Done: Get forecast.', prompts: [] });
    expect(await replyTo(MAIL, '', { reply: () => 'Ours.' })).toEqual({ text: 'Ours.', prompts: [] });
  });
});

describe('without the writer', () => {
  test.each([
    ['an object', WEATHER, 'City: Oslo\nTemperature c: 7\nSky: light rain'],
    ['a bare boolean', false, 'Get forecast: no'],
    ['a sum', 0.1 + 0.2, 'Get forecast: 0.3'],
    ['a long identifier', { id: 2 ** 53 - 1 }, 'Id: 9007199254740991'],
    [
      'a table',
      [
        { id: 7, name: 'Ines', tags: ['new', 'vip'], note: null, home: { city: 'Porto' } },
        { id: 8, name: 'Li', tags: [], note: 'Call\nfirst' },
      ],
      '• Ines · Id: 7 · Tags: new, vip · Home: (City: Porto)\n• Li · Id: 8 · Note: Call first',
    ],
    [
      'rows of cells',
      [
        ['Q1', 10],
        ['Q2', null],
      ],
      '• Q1, 10\n• Q2, none',
    ],
    [
      'nested objects',
      { order: { total: 12, to: { city: 'Oslo' } }, stops: ['Oslo, NO', 'Lund, SE'] },
      'Order:\n  Total: 12\n  To:\n    City: Oslo\nStops:\n  • Oslo, NO\n  • Lund, SE',
    ],
  ])('%s is laid out as text', async (_, result, text) => {
    expect(await replyTo(result)).toEqual({ text, prompts: [] });
  });

  test('a table that is too long loses whole rows, and says how many', async () => {
    const rows = Array.from({ length: 50 }, (_, index) => ({ title: `Row ${index}`, body: 'word '.repeat(900) }));
    const lines = (await replyTo(rows)).text.split('\n');
    expect(lines.map((line) => line.split(' · ')[0])).toEqual([
      ...[0, 1, 2, 3, 4, 5].map((n) => `• Row ${n}`),
      '44 more',
    ]);
  });
});

test('when the reply or the model fails, the result is still shown', async () => {
  const fail = () => {
    throw new Error('Broken.');
  };
  expect((await replyTo(MAIL, fail, { reply: fail })).text).toBe('Unread: 0\nTotal: 412');
});
