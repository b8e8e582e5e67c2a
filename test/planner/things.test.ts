// How words come to things, once the reader has said what kind of reference they are. No model takes part.
import { describe, expect, test, vi } from 'vitest';
import { draftsOf } from '../../worker/planner/draft.ts';
import { finishCall } from '../../worker/planner/finish.ts';
import { formOf } from '../../worker/planner/slots.ts';
import { Utterance } from '../../worker/planner/utterance.ts';
import { readValues } from '../../worker/planner/values.ts';

vi.mock('../../worker/planner/things/meaning.ts', () => ({ wishesByMeaning: async () => [] }));

const clock = { now: new Date('2030-03-13T10:00:00Z'), timeZone: 'UTC', locale: 'en-GB' };
const NAMES = ['owner', 'state', 'due', 'opened', 'cost', 'starred', 'tags'];
const JOBS = [
  ['Fix the gate', 'ana', 'in_progress', '2030-03-11', '2030-02-01T09:00:00Z', 40, true, 'garden, metal'],
  ['Paint the shed', 'bo1', 'waiting', '2030-03-15', '2030-01-05T09:00:00Z', 120, false, 'garden'],
  ['Drain the boiler', 'ana', 'done', '2030-03-01', '2030-02-20T09:00:00Z', 75, false, ''],
  ['Paint the hall', '', 'waiting', '2030-03-12', '2030-03-12T23:30:00-02:00', 300, true, 'indoor'],
  ['Oil the hinges', 'bo2', 'todo', '2030-04-02', '2030-03-02T09:00:00Z', 40, false, 'metal'],
].map(([label, ...values], i) => ({
  value: i + 1,
  label,
  fields: Object.fromEntries(NAMES.map((name, at) => [name, values[at]])),
}));
const CREW = [
  { value: 'ana', label: 'Ana Reis', aliases: ['me'] },
  { value: 'bo1', label: 'Bo Lind' },
  { value: 'bo2', label: 'Bo Marsh' },
];
const flagged = (flag, value, ids) => JOBS.map((job) => (ids.includes(job.value) ? { ...job, [flag]: value } : job));
const ran = (tool, args, labels = {}, ids = []) => ({
  call: { tool, arguments: args, labels, sources: {} },
  ids,
});

/** `marked` is in the training data's notation: `[words|reference or id]`, and `{…}` around an exception. */
async function resolve(marked, { things = JOBS, earlier = [], isList = true, defaults } = {}) {
  const schema = isList ? { type: 'array', items: { type: 'integer' } } : { type: 'integer' };
  const parameters = { type: 'object', properties: { jobs: schema }, required: ['jobs'] };
  const tool = {
    name: 'close',
    description: 'Close jobs.',
    effect: 'state_changing',
    parameters,
    choices: { jobs: async () => things },
    defaults,
  };
  const others = [
    { name: 'filter', description: '', effect: 'read_only', choices: { owner: async () => CREW } },
    { name: 'create', description: '', effect: 'state_changing' },
  ];
  const form = formOf(tool);
  const [picks, roles] = [[], []];
  let text = '';
  for (const [, words, meant, other] of marked.matchAll(/\[(.*?)\|(.*?)\]|(.)/g)) {
    const span = { start: text.length, end: text.length + words?.length };
    const named = Number(meant)
      ? { value: Number(meant), label: JOBS[meant - 1].label }
      : { reference: meant || undefined };
    if (words) picks.push({ slot: form.fields[0], span, merit: 5, ...named });
    if (other === '{') roles.push({ role: 'except', start: text.length });
    else if (other === '}') roles.at(-1).end = text.length;
    else text += words ?? other;
  }
  const scene = {
    ...readValues(new Utterance(text), clock),
    tool,
    form,
    meetings: [],
    roles,
    things: new Map([['jobs', things]]),
    earlier,
  };
  const session = { tools: [tool, ...others], clock };
  const drafts = await draftsOf(session, scene, picks);
  return Promise.all(drafts.map((draft) => finishCall(session, scene, draft, { isSketch: true })));
}

async function meant(marked, options?) {
  const calls = await resolve(marked, options);
  return calls[0].parameters
    ? { asks: calls[0].options.map(({ value }) => value) }
    : calls.flatMap((call) => call.arguments.jobs);
}
const ALL = { asks: [1, 2, 3, 4, 5] };

test.each([
  ['[the second one|position]', [2]],
  ['[the 4th one|position]', [4]],
  ['[the last 2 ones|position]', [4, 5]],
  ['[number one|position]', [1]],
  ['[the last|position]', [5]],
  ['[the first three|position]', [1, 2, 3]],
  ['[the bottom two|position]', [4, 5]],
  ['[the second to last|position]', [4]],
  ['[the last but one|position]', [4]],
  ['[jobs 2 to 4|position]', [2, 3, 4]],
  ['[the 1st and 3rd|position]', [1, 3]],
  ['[the first and the last|position]', [1, 5]],
  ['[number 4|position]', [4]],
  ['[the ninth|position]', ALL],
  ['[the last waiting one|position]', [4]],
  ['[everything|all]', [1, 2, 3, 4, 5]],
  ['[all the waiting ones|all]', [2, 4]],
  ['[both waiting ones|all]', [2, 4]],
  ['[both|all]', ALL],
  ['[gate|1] and [everything in it|all]', [1]],
  ['[gate|1] and [everything|all] inside', [1]],
  ['[jobs with a cost of at least 120|matching]', [2, 4]],
  ['[all five|all]', [1, 2, 3, 4, 5]],
  ['[all the selected ones|all]', ALL],
  ['[all the haunted ones|all]', ALL],
  ["[Ana's jobs|matching]", [1, 3]],
  ['[anas jobs|matching]', [1, 3]],
  ["[Marsh's jobs|matching]", [5]],
  ["[Bo's jobs|matching]", { asks: [2, 5] }],
  ["[Bo Lind's jobs|matching]", [2]],
  ["[Zed's jobs|matching]", ALL],
  ['[my jobs|matching]', [1, 3]],
  ['[my jobs|selected]', [1, 3]],
  ["[Ana's haunted jobs|matching]", { asks: [1, 3] }],
  ['[the jobs in progress|matching]', [1]],
  ['[the to do ones|matching]', [5]],
  ['[the wiating ones|matching]', [2, 4]],
  ["[everything that isn't done|matching]", [1, 2, 4, 5]],
  ['[the waiting and done jobs|matching]', [2, 3, 4]],
  ['[the starred ones|matching]', [1, 4]],
  ['[the unstarred garden jobs|matching]', [2]],
  ['[everything tagged metal|matching]', [1, 5]],
  ['[jobs with no owner|matching]', [4]],
  ['[all the paint jobs|matching]', [2, 4]],
  ['[everything overdue|matching]', [1, 4]],
  ['[everything due this week|matching]', [1, 2, 4]],
  ['[jobs due on Friday|matching]', [2]],
  ['[jobs due on the 15th|matching]', [2]],
  ['[jobs due before today|matching]', [1, 3, 4]],
  ['[jobs opened today|matching]', [4]],
  ['[anything older than a month|matching]', [1, 2]],
  ['[everything over $100|matching]', [2, 4]],
  ['[jobs where the cost is 40|matching]', [1, 5]],
  ['[the second with cost 40|position]', [5]],
  ['[jobs where starred is no|matching]', [2, 3, 5]],
  ['[jobs where starred is true|matching]', [1, 4]],
  ['[everything|all] under 50 right now', [1, 5]],
  ['[everything|all] from the list', [1, 2, 3, 4, 5]],
  ['[everything|all] from Zed', ALL],
  ['[everything|all] due tomorrow', ALL],
  ['[the one|position] from Ana', { asks: [1, 3] }],
  ['[the heaviest|extreme]', ALL],
  ['[the older one|extreme]', [2]],
  ['[the oldest|extreme]', [2]],
  ['[the most expensive job|extreme]', [4]],
  ['[the two newest|extreme]', [4, 5]],
  ["[Ana's priciest|extreme]", [3]],
  ['[the cheapest|extreme]', { asks: [1, 5] }],
  ['[the prettiest|extreme]', ALL],
  ['[all waiting ones|matching] {except [the hall|4]}', [2]],
  ['[everything|all] {but [the last two|position]}', [1, 2, 3]],
  ['[everything|all] {except the starred ones}', [2, 3, 5]],
  ['[everything|all] {except [the moat|]}', ALL],
  ['[everything|all] {but the first}', [2, 3, 4, 5]],
  ['[everything|all] {except the shed}', [1, 3, 4, 5]],
  ['[all|all] but the first', [2, 3, 4, 5]],
  ['[all but the first|all]', [2, 3, 4, 5]],
  ['[everything|all] apart from [the hall|4]', [1, 2, 3, 5]],
  ['[the|position] [hall|4] [one|]', [4]],
])('%s', async (marked, expected) => {
  expect(await meant(marked)).toEqual(expected);
});

test('a comparison that no field can meet is asked about, and never dropped', async () => {
  const things = JOBS.map(({ fields, ...job }) => job);
  expect(await meant('[everything|all] under 50', { things })).toEqual(ALL);
  expect(await meant('[everything overdue|all]', { things })).toEqual(ALL);
});

test('positions and "everything" go by the screen, and a description looks further only if nothing there fits', async () => {
  const things = flagged('visible', false, [1, 2]);
  expect(await meant('[the first|position]', { things })).toEqual([3]);
  expect(await meant('[everything|all]', { things })).toEqual([3, 4, 5]);
  expect(await meant('[the waiting ones|matching]', { things })).toEqual([4]);
  expect(await meant('[the garden jobs|matching]', { things })).toEqual([1, 2]);
});

test('a single parameter gets a call for each of several, and a question for "the one" of several', async () => {
  expect(await resolve('[the waiting ones|matching]', { isList: false })).toHaveLength(2);
  expect(await meant('[the waiting one|matching]', { isList: false })).toEqual({ asks: [2, 4] });
});

test('"these" are the selected things, or else the defaults, each with its own label', async () => {
  const defaults = { jobs: async () => ({ value: [1, 3], label: '2 jobs' }) };
  expect(await meant('[these|selected]', { things: flagged('selected', true, [2, 5]), defaults })).toEqual([2, 5]);
  for (const marked of ['[these|selected]', 'close']) {
    const [{ labels, sources }] = await resolve(marked, { defaults });
    expect(labels).toEqual({
      '/jobs': 'Fix the gate, Drain the boiler',
      '/jobs/0': 'Fix the gate',
      '/jobs/1': 'Drain the boiler',
    });
    expect(sources['/jobs/1']).toEqual({ from: 'page' });
  }
  expect(await meant('[these|selected]')).toEqual(ALL);
});

describe('"it" and "them"', () => {
  const opened = ran('filter', { job: 2 }, { '/job': 'Paint the shed' });
  test.each([
    ['the last thing named', '[it|earlier]', [opened], [2]],
    ['the same, past a step about nothing', '[it|earlier]', [opened, ran('filter', {})], [2]],
    ['a thing just made', '[it|earlier]', [opened, ran('create', { title: 'oil the hinges' })], [5]],
    ['no older thing, if the new one is not listed', '[it|earlier]', [opened, ran('create', { title: 'Dig' })], ALL],
    ['no thing whose id is a number that was said', '[it|earlier]', [ran('filter', { days: 2 })], ALL],
    ['those that a read was about', '[them|earlier]', [ran('filter', { state: 'waiting' })], [2, 4]],
    ['not all of those, for "it"', '[it|earlier]', [ran('filter', { state: 'waiting' })], { asks: [2, 4] }],
    ['the range of a superlative', '[the cheapest of those|extreme]', [ran('filter', { state: 'waiting' })], [2]],
    ['where "the next one" counts from', '[the next one|position]', [opened], [3]],
    ['nothing, beside a name', '[it|earlier] I mean [the hall|4]', [opened], [4]],
  ])('is %s', async (_, marked, earlier, expected) => {
    expect(await meant(marked, { earlier })).toEqual(expected);
  });

  test('is what a filter left visible', async () => {
    const options = { things: flagged('visible', false, [1, 2, 3]), earlier: [ran('filter', { query: 'zzz' })] };
    expect(await meant('[them|earlier]', options)).toEqual([4, 5]);
  });

  test('is flagged if only a result points to it', async () => {
    const [call] = await resolve('[them|earlier]', {
      earlier: [ran('filter', { query: 'zzz' }, {}, [3])],
    });
    expect(call).toMatchObject({ arguments: { jobs: [3] }, ungrounded: ['/jobs/0'] });
  });
});

describe('things that are drawn', () => {
  const things = [
    ['ring', 10, 20, 40, 40],
    ['ring', 200.2, 5, 90, 90],
    ['tile', 300, 150, 64, 48],
  ].map(([kind, x, y, width, height], i) => ({
    value: i + 1,
    label: `${kind} ${i + 1}`,
    fields: { kind, x, y, width, height, size: Number(width) * Number(height) },
  }));

  test.each([
    ['[the ring at (200,5)|]', [2]],
    ['[the one at position 300,150|matching]', [3]],
    ['[the 64x48 tile|]', [3]],
    ['[the left ring|]', [1]],
    ['[the ring on the right|]', [2]],
    ['[the top ring|position]', [2]],
    ['[the small ring|]', [1]],
    ['[the ring at 1,1|]', { asks: [1, 2, 3] }],
    ['[the small rings|]', { asks: [1, 2] }],
    ['[the ring left of it|]', { asks: [1, 2] }],
  ])('%s', async (marked, expected) => expect(await meant(marked, { things })).toEqual(expected));
});

test.each(['selection', 'selected jobs', 'highlighted ones'])('"the %s" means what is selected', async (words) => {
  const things = flagged('selected', true, [2, 4]);
  expect(await meant(`close [the ${words}|selected]`, { things })).toEqual([2, 4]);
});
