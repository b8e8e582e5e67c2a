import { expect, test } from 'vitest';
import { optionsInSchema } from '../../worker/planner/types.ts';
import { newMemory } from '../memory/support.ts';
import { FORECAST, literalPlan, object, scripted, step, TIMER } from './support.ts';

/** A message that is one word is of that kind, "hmm …" is a miss that comes close to the forecast, and the rest is literal. */
function plan({ message, tool }) {
  const { call, words } = step(message, 'get_forecast', { city: 'Oslo' });
  if (tool) return [{ call, words }];
  if (message.startsWith('hmm')) return { steps: [], kind: 'request', alternatives: [call] };
  return message.includes(' ') ? literalPlan({ message }) : { steps: [], kind: message, isPlain: true };
}
const open = (script = {}, tools = [{ ...TIMER, examples: ['Time 5 minutes'] }, FORECAST]) =>
  scripted(tools, { plan, ...script });

test('greetings, thanks and help are answers with no call', async () => {
  const { agent } = await open();
  for (const message of ['greeting', 'thanks', 'yes', 'no'])
    expect(await agent.run(message)).toMatchObject({ kind: 'answer', calls: [] });
  expect((await agent.run('help')).text).toBe(
    'Here is what I can do:\n• Set timer: “Time 5 minutes”\n• Get forecast: A tool.',
  );
});

test('help shows the memory tools with requests that a person would make, which a page can translate', async () => {
  const settings = { memory: true, strings: { forgetExample: 'Glem hvor jeg parkerte' } };
  const { agent } = await open({ memory: newMemory(), settings }, []);
  expect((await agent.run('help')).text).toBe(
    'Here is what I can do:\n• Remember: “Remember that I parked on level 3”\n• Forget: “Glem hvor jeg parkerte”',
  );
});

test.each([
  [{ type: ['boolean', 'null'] }, ['ja', 'no']],
  [{ enum: ['inProgress', 'on_hold', null] }, ['in progress', 'on hold']],
  [{ oneOf: [{ const: 1 }, { const: 2 }] }, ['1', '2']],
  [{ enum: [...'abcdefghi'] }, []],
  [{ type: 'array', items: { enum: ['a', 'b'] } }, []],
])('a question about %j offers the same options, whether or not the planner found them', async (state, labels) => {
  const parameters = object({ state });
  for (const options of [undefined, optionsInSchema(parameters, 'state')]) {
    const { agent } = await scripted([{ name: 'set_state', effect: 'state_changing', parameters }], {
      plan: ({ message }) => [step(message, 'set_state', {}, { parameters: ['state'], options })],
      settings: { strings: { yes: 'ja' } },
    });
    const { missing } = await agent.run('Set it');
    expect(missing.options?.map(({ label }) => label) ?? []).toEqual(labels);
  }
});

test('"yes" never approves: a plan reports it, and a run proposes again', async () => {
  const { agent, seen } = await open();
  expect(await agent.plan('yes')).toEqual({ calls: [] });
  const first = await agent.run('set_timer minutes=5');
  expect([await agent.plan('yes'), await agent.plan('no')].map(({ decision }) => decision)).toEqual([
    'approve',
    'deny',
  ]);
  const { proposal } = await agent.run('yes');
  expect([proposal.arguments, proposal.ungrounded, seen.runs, seen.lapses]).toEqual([
    { minutes: 5 },
    [],
    [],
    [first.proposal.id],
  ]);
  expect([(await agent.run('no')).code, seen.runs]).toEqual(['denied', []]);
});

test('a "yes" that the reader is not sure of is no decision', async () => {
  const { agent } = await open({
    plan: (request) => (request.message === 'yes' ? { steps: [], kind: 'yes' } : plan(request)),
  });
  await agent.run('set_timer minutes=5');
  expect(await agent.plan('yes')).toEqual({ calls: [] });
});

test('a miss has alternatives, and only picking one teaches it', async () => {
  const memory = newMemory();
  const { agent } = await open({ memory, settings: { memory: true } });
  await agent.run('hmm Oslo, unoffered', { tool: 'get_forecast' });
  const { code, alternatives } = await agent.run('hmm Oslo');
  expect([code, alternatives]).toEqual([
    'no_tool',
    [{ tool: 'get_forecast', title: 'Get forecast', arguments: { city: 'Oslo' }, labels: {} }],
  ]);
  expect(await memory.examples()).toEqual([]);
  expect((await agent.run('hmm Oslo', { tool: 'get_forecast' })).text).toBe('7 degrees in Oslo.');
  expect(await memory.examples()).toMatchObject([{ tool: 'get_forecast', text: 'hmm Oslo' }]);
});

test('a tie between tools is put to the person, and is no miss for the fallback', async () => {
  const alternatives = ['set_timer', 'get_forecast'].map((tool) => step('', tool, {}).call);
  const { agent } = await open({
    plan: () => ({ steps: [], kind: 'request', isTorn: true, alternatives }),
    settings: { hasFallback: true },
  });
  expect((await agent.run('either')).reason).toBe('I’m not sure which you want: set timer or get forecast.');
});

test('the fallback gets misses only, and may answer, pass or fail', async () => {
  const asked = [];
  async function fallback(message) {
    if (asked.push(message) === 3) throw new Error('Offline.');
    return asked.length === 1 ? 'Found it.' : undefined;
  }
  const { agent } = await open({ hooks: { fallback }, settings: { hasFallback: true } });
  for (const message of ['greeting', 'dont', 'get_forecast city=Oslo']) await agent.run(message);
  await agent.plan('hmm 0');
  const outcomes = [await agent.run('hmm 1'), await agent.run('hmm 2'), await agent.run('hmm 3')];
  expect([asked, outcomes.map(({ code, text }) => code ?? text)]).toEqual([
    ['hmm 1', 'hmm 2', 'hmm 3'],
    ['Found it.', 'no_tool', 'tool_failed'],
  ]);
});

const things = Array.from({ length: 12 }, (_, value) => ({ value, label: `Job ${value}`, visible: value > 1 }));
const close = (list) => ({
  name: 'close_jobs',
  effect: 'state_changing',
  parameters: object({ jobs: { type: 'array' } }),
  choices: { jobs: () => list },
});

test('a question about things names the action and offers those on screen, and an edited list keeps its labels', async () => {
  const { agent } = await open({}, [close(things)]);
  const { text, missing } = await agent.run('close_jobs jobs=?');
  expect([text, missing.options.map(({ value }) => value)]).toEqual([
    'Which one do you mean, for “Close jobs”?',
    [2, 3, 4, 5, 6, 7, 8, 9],
  ]);
  const { proposal } = await agent.amend((await agent.choose(3)).proposal, { jobs: [11, 3] });
  expect(proposal).toMatchObject({
    labels: { '/jobs': 'Job 11, Job 3', '/jobs/0': 'Job 11', '/jobs/1': 'Job 3' },
    said: 'close_jobs jobs=?',
  });
});

test.each([
  [{ fields: { tags: ['a'] } }, /fields\/tags must be/],
  [{ visible: 1 }, /visible must be true or false/],
])('a choice with %j is refused by name', async (bad, reason) => {
  const { agent } = await open({}, [close([{ ...things[0], ...bad }])]);
  expect((await agent.run('close_jobs jobs=?')).reason).toMatch(reason);
});
