import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import { codeOf, FORECAST, literalPlan, never, object, scripted, step, TIMER, tick } from './support.ts';

describe('a call runs unasked only if it is read-only and grounded', () => {
  const message = 'Weather in Oslo';
  const quote = { from: 'request', message, start: 11, end: 15 };
  const grounded = [quote, ...['choice', 'page', 'default', 'person'].map((from) => ({ from }))];
  const ungrounded = [
    ...['tool_result', 'memory', 'model', 'rumour'].map((from) => ({ from })),
    { ...quote, message: 'Something never said' },
    { ...quote, end: 99 },
    undefined,
  ];

  test.each(['read_only', 'confirmation_required', 'state_changing'])('%s', async (effect) => {
    for (const source of [...grounded, ...ungrounded]) {
      const plan = () => [
        step(message, 'get_forecast', { city: 'Oslo' }, { sources: source ? { '/city': source } : {} }),
      ];
      const { agent, seen } = await scripted([{ ...FORECAST, effect }], { plan });
      const outcome = await agent.run(message);
      const runs = effect === 'read_only' && grounded.includes(source);
      expect([outcome.kind, seen.runs.length]).toEqual(runs ? ['answer', 1] : ['action_proposal', 0]);
      expect((outcome.proposal ?? outcome.calls[0]).ungrounded).toEqual(grounded.includes(source) ? [] : ['/city']);
    }
  });

  test('one item without a source is enough to ask', async () => {
    const tool = { ...FORECAST, parameters: object({ cities: { type: 'array' } }) };
    const plan = () => [step(message, tool.name, { cities: ['Oslo', 'Rome'] }, { sources: { '/cities/0': quote } })];
    const { agent } = await scripted([tool], { plan });
    expect((await agent.run(message)).proposal.ungrounded).toEqual(['/cities/1']);
  });
});

describe('questions', () => {
  test.each([
    [{ city: { type: 'string' } }, 'What city should I use?'],
    [{ minutes: { type: 'integer' } }, 'How many minutes?'],
    [{ to: { type: 'string', description: 'The recipient, by name.' } }, 'What recipient should I use?'],
    [{ isUrgent: { type: 'boolean', title: 'Urgent' } }, 'Urgent: yes or no?'],
    [{ size: { enum: ['small', 'extra_large'] } }, 'Do you mean “small” or “extra large”?'],
    [{ city: { type: 'string' }, checkIn: { type: 'string' } }, 'Please tell me the city and check in.'],
    [{ order: { type: 'integer', description: 'The order number' } }, 'What order number should I use?'],
    [{ party: { type: 'integer', description: 'Number of people.' } }, 'How many people?'],
  ])('for %j', async (properties, text) => {
    const { agent } = await scripted([{ ...TIMER, parameters: object(properties) }]);
    const parameters = Object.keys(properties);
    const outcome = await agent.run(`set_timer ${parameters.map((name) => `${name}=?`).join(' ')}`);
    expect(outcome).toMatchObject({ kind: 'question', text, missing: { tool: 'set_timer', parameters } });
  });

  test('the next run is planned with the open question, and may change the subject', async () => {
    const { agent, seen } = await scripted();
    await agent.run('get_forecast city=?; set_timer minutes=1');
    await agent.run('get_forecast city=Bergen');
    await agent.run('set_timer minutes=2');
    expect(seen.plans.map(({ pending }) => pending?.length)).toEqual([undefined, 2, undefined]);
    expect(seen.plans[2].previous.call.arguments).toEqual({ city: 'Bergen' });
  });

  test('"never mind" drops a question or a proposal', async () => {
    const plan = (request) => (request.message === 'Never mind.' ? { steps: [], kind: 'no' } : literalPlan(request));
    const { agent, seen } = await scripted(undefined, { plan });
    await agent.run('set_timer minutes=5');
    expect((await agent.run('Never mind.')).code).toBe('denied');
    await agent.run('get_forecast city=?');
    expect(await agent.run('Never mind.')).toMatchObject({ code: 'denied', reason: 'All right, I’ll leave it.' });
    expect(seen.history.pending).toBeUndefined();
  });

  test('a value that the schema or its validator refuses is asked for again', async () => {
    const validate = ({ minutes }) => (minutes === 13 ? [{ path: '/minutes', message: 'Unlucky' }] : []);
    const { agent } = await scripted([{ ...TIMER, validate }]);
    expect((await agent.run('set_timer minutes=0')).text).toBe('The minutes must be at least 1. How many minutes?');
    expect(await agent.run('set_timer minutes=13')).toMatchObject({
      text: 'Minutes: Unlucky. How many minutes?',
      missing: { arguments: {} },
    });
  });

  test('choose takes only an offered value, and carries on with the later steps', async () => {
    const options = [
      { value: 'OSL', label: 'Oslo' },
      { value: 'BGO', label: 'Bergen' },
    ];
    const plan = ({ message }) => [
      step(message, 'get_forecast', {}, { parameters: ['city'], options }),
      step(message, 'set_timer', { minutes: 5 }),
    ];
    const { agent } = await scripted(undefined, { plan });
    expect(await codeOf(agent.choose('OSL'))).toBe('invalid_argument');
    await agent.run('Weather, and 5 minutes');
    expect(await codeOf(agent.choose('TRD'))).toBe('invalid_argument');
    expect(await agent.choose('BGO')).toMatchObject({
      calls: [{ arguments: { city: 'BGO' }, labels: { '/city': 'Bergen' }, sources: { '/city': { from: 'choice' } } }],
      proposal: { arguments: { minutes: 5 }, ungrounded: [] },
    });
    expect(await codeOf(agent.choose('BGO'))).toBe('invalid_argument');
  });
});

test('no_tool says what the assistant can do, in sentences that can be replaced, and asks no model', async () => {
  const { agent, seen } = await scripted(undefined, { says: 'Paris.' });
  expect((await agent.run('Capital of France?')).reason).toBe(
    'I can’t help with that. Here is what I can do: set timer and get forecast.',
  );
  expect(seen.prompts).toEqual([]);
  const german = await scripted(undefined, { settings: { locale: 'de', strings: { noTool: 'Ich kann: {tools}.' } } });
  expect((await german.agent.run('Hallo')).reason).toBe('Ich kann: set timer und get forecast.');
});

test('plan runs no handler or preview, and changes nothing', async () => {
  const preview = vi.fn();
  const { agent, seen } = await scripted([{ ...TIMER, preview }, FORECAST]);
  expect(await agent.plan('get_forecast city=Oslo; set_timer minutes=3; set_timer minutes=?')).toMatchObject({
    calls: [{ tool: 'get_forecast' }, { tool: 'set_timer' }],
    missing: { parameters: ['minutes'] },
  });
  expect(seen).toMatchObject({ runs: [], history: undefined });
  expect(preview).not.toHaveBeenCalled();
});

test('with {tool}, no other tool runs', async () => {
  const { agent, seen } = await scripted();
  const outcome = await agent.run('get_forecast city=Oslo; set_timer minutes=3', { tool: 'set_timer' });
  expect([outcome.proposal.tool, seen.plans[0].tool, seen.runs]).toEqual(['set_timer', 'set_timer', []]);
  expect(await codeOf(agent.plan('Hello', { tool: 'absent' }))).toBe('invalid_argument');
});

test('the planner gets each tool’s effect, the clock and the instructions', async () => {
  const settings = { now: '2030-01-31T09:00:00Z', timeZone: 'Europe/Oslo', locale: 'en-GB', instructions: 'Be brief.' };
  const { agent, seen } = await scripted(undefined, { settings });
  await agent.plan('Hello');
  expect(seen.plans[0]).toMatchObject({
    tools: [{ effect: 'state_changing' }, { effect: 'read_only' }],
    clock: { now: new Date(settings.now), timeZone: 'Europe/Oslo', locale: 'en-GB' },
    instructions: 'Be brief.',
  });
});

test('a call from outside is never grounded, and is validated', async () => {
  const { agent, seen } = await scripted();
  expect((await agent.propose('get_forecast', { city: 'Oslo' })).proposal.ungrounded).toEqual(['/city']);
  expect(await codeOf(agent.propose('set_timer', { minutes: 0 }))).toBe('invalid_argument');
  expect(seen).toMatchObject({ runs: [], plans: [], history: undefined });
});

test('a draft never reaches the page', async () => {
  const city = vi.fn(() => []);
  const plan = vi.fn(({ tools }) => tools[0].choices.city('Os'));
  const { agent } = await scripted([{ ...FORECAST, choices: { city } }], { plan });
  await agent.anticipate('Weather in Os');
  expect([plan.mock.calls.length, city.mock.calls.length]).toEqual([1, 0]);
});

describe('every promise settles', () => {
  test.each([
    ['an abort', (_, controller) => controller.abort('stop'), 'stop'],
    ['reset', (agent) => agent.reset(), expect.objectContaining({ name: 'AbortError' })],
    ['close', (agent) => agent.close(), expect.objectContaining({ code: 'closed' })],
  ])('%s ends a request that is stuck, while others are busy', async (name, end, error) => {
    const plan = (request) => (request.message === 'stuck' ? never() : literalPlan(request));
    const { agent } = await scripted(undefined, { plan });
    const controller = new AbortController();
    const stuck = agent.run('stuck', { signal: controller.signal }).catch((thrown) => thrown);
    await tick();
    expect(await Promise.all([agent.run('x'), agent.plan('x')].map(codeOf))).toEqual(['busy', 'busy']);
    await end(agent, controller);
    expect(await stuck).toEqual(error);
    expect(await codeOf(agent.run('get_forecast city=Oslo'))).toBe(name === 'close' ? 'closed' : 'no error');
  });

  test.each([
    ['throws', () => Promise.reject(new Error('Offline.')), 'Offline.'],
    ['hangs', never, 'No answer within 5 ms.'],
    ['returns rubbish', () => 7, 'In what `'],
  ])('a preview, choices or defaults that %s fails the tool', async (_, fault, reason) => {
    const asking = (group) => async (request) => {
      await request.tools[0][group].minutes('');
      return literalPlan(request);
    };
    for (const [parts, plan] of [
      [{ preview: fault }],
      [{ choices: { minutes: fault } }, asking('choices')],
      [{ defaults: { minutes: fault } }, asking('defaults')],
    ]) {
      const { agent } = await scripted([{ ...TIMER, ...parts, timeoutMs: 5 }], { plan });
      expect(await agent.run('set_timer minutes=1')).toMatchObject({
        code: 'tool_failed',
        reason: expect.stringContaining(reason),
      });
    }
  });

  test('an error says what had already run', async () => {
    const refill = () => Promise.reject(new SaysoError('storage', 'The disk is full.'));
    const { agent } = await scripted(undefined, { refill });
    await expect(agent.run('get_forecast city=Oslo; set_timer minutes=1')).rejects.toMatchObject({
      code: 'storage',
      calls: [{ tool: 'get_forecast' }],
    });
  });
});

describe('limits and bad input', () => {
  test('8,000 characters and 1,000 tools are taken, and no more', async () => {
    const { agent, register } = await scripted(
      Array.from({ length: 1_000 }, (_, index) => ({ ...TIMER, name: `tool_${index}` })),
    );
    expect((await agent.run('x'.repeat(8_000))).reason).toMatch(/tool 5 and 994 more\.$/);
    expect(await codeOf(agent.run('x'.repeat(8_001)))).toBe('limit');
    expect(await codeOf(register(TIMER))).toBe('limit');
    expect(await codeOf(register({ ...TIMER, name: 'tool_7' }))).toBe('no error');
  });

  test.each([
    { name: 'set timer' },
    { effect: 'harmless' },
    { timeoutMs: 2 ** 31 },
    { compose: ['absent'] },
    { examples: 'one' },
  ])('a tool with %j is refused', async (change) => {
    expect(await codeOf(scripted([{ ...TIMER, ...change }]))).toBe('invalid_argument');
  });

  test.each([
    { maxSteps: 0 },
    { now: 'today' },
    { locale: 'en_GB' },
    { timeZone: 'Oslo' },
    { strings: { absent: '' } },
  ])('the option %j is refused by name', async (settings) => {
    await expect(scripted([], { settings })).rejects.toThrow(`"${Object.keys(settings)[0]}"`);
  });
});

describe('history', () => {
  const saved = JSON.parse(readFileSync(new URL('../fixtures/agent/history-v1.json', import.meta.url), 'utf8'));

  test('version 1 opens, with its question and what the person said before', async () => {
    const { agent, seen } = await scripted(undefined, { settings: { history: saved } });
    const outcome = await agent.choose('Bergen');
    expect(outcome).toMatchObject({
      calls: [{ arguments: { city: 'Bergen' } }],
      proposal: { arguments: { minutes: 5 }, ungrounded: [] },
    });
    expect(seen.history).toMatchObject({ version: 1, previous: { sharesWords: true } });
  });

  test('version 1 keeps every turn and result', async () => {
    const { agent, seen } = await scripted(undefined, { settings: { history: saved } });
    await agent.run('get_forecast city=Bodø');
    expect(seen.history.turns.slice(0, -1)).toEqual(saved.turns);
  });

  test('never restores a proposal', async () => {
    const first = await scripted();
    const { proposal } = await first.agent.run('set_timer minutes=18');
    const second = await scripted(undefined, { settings: { history: first.seen.history } });
    expect(await codeOf(second.agent.confirm(proposal, true))).toBe('confirmation');
    await second.agent.run('make it 20');
    expect(second.seen.plans[0].previous.call.arguments).toEqual({ minutes: 18 });
  });

  test.each([
    [{ ...saved, version: 2 }, 'a later release'],
    [JSON.stringify(saved), 'Parse the JSON text first'],
    [{ version: 1, turns: [{ message: 7, results: [] }] }, 'turns/0/message must be text'],
    [{ ...saved, padding: 'x'.repeat(262_144) }, 'The limit is'],
  ])('a bad one (%#) is refused with its cause', async (history, cause) => {
    await expect(scripted([], { settings: { history } })).rejects.toThrow(cause);
  });

  test('a long result reaches the caller whole, old turns drop out, and reset empties it', async () => {
    const result = Array.from({ length: 5_000 }, (_, index) => `Place ${index}`);
    const { agent, seen } = await scripted([{ ...FORECAST, handler: () => result }]);
    for (let turn = 0; turn < 25; turn++)
      expect((await agent.run(`get_forecast city=c${turn}`)).calls[0].result).toHaveLength(5_000);
    expect(seen.history.turns).toHaveLength(20);
    expect(seen.history.turns[0].message).toBe('get_forecast city=c5');
    expect(JSON.stringify(seen.history).length).toBeLessThan(100_000);
    await agent.reset();
    expect(seen.history).toEqual({ version: 1, turns: [] });
  });
});
