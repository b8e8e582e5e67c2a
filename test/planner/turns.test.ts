// Several steps and several turns, with a reader that follows a script. No model takes part.
import { describe, expect, test } from 'vitest';
import { planMessage } from '../../worker/planner/conversation/plan.ts';
import { refill } from '../../worker/planner/conversation/refill.ts';
import { formOf } from '../../worker/planner/slots.ts';
import { SENSES } from '../../worker/reader/types.ts';
import { object } from '../agent/support.ts';

const clock = { now: new Date('2030-03-13T10:00:00Z'), timeZone: 'UTC', locale: 'en-GB' };
const text = { type: 'string' };

/**
 * `script` says what the reader makes of each text: its `tool`, each parameter's words, whether it `goesOn` with the
 * last call, the words that make an exception, and those at which it half suspects a second request.
 */
function sessionOf(definitions, script, earlier = []) {
  const tools = definitions.map((tool) => ({ description: '', effect: 'state_changing', ...tool }));
  const spanOf = (text, words) => ({ start: text.indexOf(words), end: text.indexOf(words) + words.length });
  const meetingOf = (text, { marks = {}, except }) => ({
    terms: [],
    roles: () => (except ? [{ role: 'except', ...spanOf(text, except) }] : []),
    pointings: ({ path }) => [marks[path[0]] ?? []].flat().map((words) => ({ ...spanOf(text, words), words, odds: 6 })),
    meaning: ({ options }, { words }) => {
      const chances = options.map(({ label }) => Number(label === words));
      const sense = options.length === 0 ? 'plain' : chances.includes(1) ? undefined : 'unknown';
      return { senses: SENSES.map((one) => Number(one === sense)), options: chances };
    },
  });
  const reader = {
    hear(text) {
      const line = script[text.trim()] ?? {};
      const cuts = line.cut ? [{ at: text.indexOf(line.cut), odds: -1 }] : [];
      return { text, line, cuts, terms: [], kind: line.kind ?? 'request', kindChance: 1 };
    },
    nearest: (_, forms) => forms.map((form) => ({ form, nearness: 0 })),
    meet: ({ text, line }, shown) =>
      shown.map(({ form }) => ({
        meeting: meetingOf(text, line),
        odds: form.name === line.tool && Boolean(form.isContinued) === Boolean(line.goesOn) ? 8 : -8,
      })),
  };
  return { tools, forms: tools.map(formOf), clock, reader, earlier, writer: { complete() {} } };
}

const summaryOf = ({ call }) => [call.tool, call.arguments, ...(call.parameters ?? [])];

describe('a second step', () => {
  const boxes = [{ value: 1, label: 'Cart' }];
  const toolsWith = (list) => [
    { name: 'add', parameters: object({ label: text }) },
    { name: 'open', parameters: object({ box: { type: 'integer' } }), choices: { box: async () => list } },
  ];
  const scriptFor = (name) => ({
    [`add Pay and open ${name}`]: { tool: 'add', marks: { label: `Pay and open ${name}` }, cut: 'and' },
    'add Pay': { tool: 'add', marks: { label: 'Pay' } },
    [`and open ${name}`]: { tool: 'open', marks: { box: name } },
  });

  test('that names what the first makes waits for it, and then takes it', async () => {
    const { steps } = await planMessage(sessionOf(toolsWith(boxes), scriptFor('Pay')), {
      message: 'add Pay and open Pay',
    });
    expect(steps.map(summaryOf)).toEqual([
      ['add', { label: 'Pay' }],
      ['open', {}, 'box'],
    ]);
    const later = sessionOf(toolsWith([...boxes, { value: 2, label: 'Pay' }]), scriptFor('Pay'), [steps[0]]);
    expect(summaryOf(await refill(later, steps[1], { hints: [], isLater: true }))).toEqual(['open', { box: 2 }]);
  });

  test('that names something which nothing makes is no reason to cut the message', async () => {
    const { steps } = await planMessage(sessionOf(toolsWith(boxes), scriptFor('Air')), {
      message: 'add Pay and open Air',
    });
    expect(steps.map(summaryOf)).toEqual([['add', { label: 'Pay and open Air' }]]);
  });
});

describe('what else was in doubt stays open after an answer', () => {
  const time = { type: 'string', description: 'HH:MM' };
  const tools = [
    { name: 'book', parameters: object({ start: time, end: time, seats: { type: 'integer', default: 1 } }, ['start']) },
  ];
  const answer = (marks) => ({ tool: 'book', goesOn: true, kind: 'answer', marks });
  const session = sessionOf(tools, {
    'book 7 to 9': { tool: 'book', marks: { start: '7', end: '9' } },
    'book at 7 for lots': { tool: 'book', marks: { start: '7', seats: 'lots' } },
    pm: answer({}),
    '9pm': answer({ end: '9pm' }),
    '7pm to 9pm': answer({ start: '7pm', end: '9pm' }),
  });

  test.each([
    [['book 7 to 9', 'pm'], { start: '19:00', seats: 1 }, 'end'],
    [['book 7 to 9', 'pm', '9pm'], { start: '19:00', end: '21:00', seats: 1 }],
    [['book 7 to 9', '7pm to 9pm'], { start: '19:00', end: '21:00', seats: 1 }],
    [['book at 7 for lots', 'pm'], { start: '19:00' }, 'seats'],
  ])('%j', async (messages, ...expected) => {
    let pending = [];
    for (const message of messages) ({ steps: pending } = await planMessage(session, { message, pending }));
    expect(pending.map(summaryOf)).toEqual([['book', ...expected]]);
  });
});

test('an exception, said of a call, takes that item out of its list', async () => {
  const session = sessionOf([{ name: 'buy', parameters: object({ items: { type: 'array', items: text } }) }], {
    'buy figs, rye, oil': { tool: 'buy', marks: { items: ['figs', 'rye', 'oil'] } },
    'not rye': { tool: 'buy', goesOn: true, kind: 'correction', marks: { items: 'rye' }, except: 'not rye' },
  });
  const [previous] = (await planMessage(session, { message: 'buy figs, rye, oil' })).steps;
  const { steps } = await planMessage(session, { message: 'not rye', previous, isProposed: true });
  expect(steps.map(summaryOf)).toEqual([['buy', { items: ['figs', 'oil'] }]]);
});
