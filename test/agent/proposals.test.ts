import { createHash } from 'node:crypto';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { codeOf, FORECAST, never, object, scripted, TIMER, tick } from './support.ts';

afterEach(() => vi.useRealTimers());

async function proposed(tool = TIMER, script = {}) {
  const world = await scripted([tool, FORECAST], script);
  const { proposal } = await world.agent.run('set_timer minutes=18');
  return { ...world, proposal };
}

test('the digest covers the canonical JSON of what is shown', async () => {
  const preview = ({ minutes }) => ({ summary: `${minutes} min`, confirmLabel: 'Start' });
  const { proposal } = await proposed({ ...TIMER, destination: 'Kitchen', scope: 'Timers', preview });
  const canonical = `{"arguments":{"minutes":18},"destination":"Kitchen","effect":"state_changing","id":"${proposal.id}","scope":"Timers","summary":"18 min","tool":"set_timer"}`;
  expect(proposal.digest).toBe(createHash('sha256').update(canonical).digest('hex'));
  expect(proposal).toMatchObject({ title: 'Set timer', confirmLabel: 'Start' });
  expect(JSON.parse(JSON.stringify(proposal))).toStrictEqual(proposal);
});

test('a preview that refuses blocks the call', async () => {
  const { agent, seen } = await scripted([{ ...TIMER, preview: () => ({ refuse: 'Sold out.' }) }]);
  expect(await agent.run('set_timer minutes=18')).toEqual({
    kind: 'stopped',
    code: 'blocked',
    reason: 'Sold out.',
    calls: [],
  });
  expect(seen.runs).toEqual([]);
});

describe('a proposal resolves once', () => {
  test('again, or concurrently', async () => {
    const { agent, proposal, seen } = await proposed();
    const attempts = [
      agent.confirm(proposal, true),
      agent.confirm(proposal, true),
      agent.amend(proposal, { minutes: 2 }),
    ];
    expect(await Promise.all(attempts.map(codeOf))).toEqual(['no error', 'confirmation', 'confirmation']);
    expect(await codeOf(agent.confirm(proposal, true))).toBe('confirmation');
    expect(seen.runs).toEqual([{ tool: 'set_timer', args: { minutes: 18 } }]);
  });

  test.each([
    { arguments: { minutes: 1 } },
    { tool: 'get_forecast' },
    { effect: 'read_only' },
    { summary: 'Harmless' },
    { ungrounded: ['/minutes'] },
    { digest: '0' },
    { id: 'other' },
  ])('altered by %j it is refused, and the original still stands', async (change) => {
    const { agent, proposal, seen } = await proposed();
    expect(await codeOf(agent.confirm({ ...proposal, ...change }, true))).toBe('confirmation');
    expect(seen.runs).toEqual([]);
    expect(await agent.confirm(proposal, true)).toMatchObject({ kind: 'answer', text: 'Done: Set timer.' });
  });

  test('not on another agent', async () => {
    const [first, second] = [await proposed(), await proposed()];
    expect(await codeOf(second.agent.confirm(first.proposal, true))).toBe('confirmation');
  });

  test('what runs is the stored call, even if the copy changes after it was checked', async () => {
    const { agent, proposal, seen } = await proposed();
    const outcome = agent.confirm(proposal, true);
    proposal.arguments.minutes = 1;
    await outcome;
    expect(seen.runs[0].args).toEqual({ minutes: 18 });
  });

  test.each([false, 'true', 1, {}, undefined])('%j denies', async (answer) => {
    const { agent, proposal, seen } = await proposed();
    expect(await agent.confirm(proposal, answer)).toMatchObject({ kind: 'stopped', code: 'denied' });
    expect(await codeOf(agent.confirm(proposal, true))).toBe('confirmation');
    expect(seen.runs).toEqual([]);
  });
});

describe('a proposal lapses', () => {
  test.each([
    ['on a new run', ({ agent }) => agent.run('nothing')],
    ['on reset', ({ agent }) => agent.reset()],
    ['on close', ({ agent }) => agent.close()],
    ['when its tool is removed', ({ agent }) => agent.removeTool(0)],
    ['when the schema changes', ({ register }) => register({ ...TIMER, parameters: object({}) })],
    ['when the effect changes', ({ register }) => register({ ...TIMER, effect: 'read_only' })],
    ['when the destination changes', ({ register }) => register({ ...TIMER, destination: 'Elsewhere' })],
    ['after five minutes', () => vi.advanceTimersByTime(300_000)],
    ['after five minutes asleep', () => vi.setSystemTime(Date.now() + 300_000)],
  ])('%s', async (_, happen) => {
    vi.useFakeTimers();
    const world = await proposed();
    await happen(world);
    expect(await codeOf(world.agent.confirm(world.proposal, true))).toBe('lapsed');
    expect(await codeOf(world.agent.amend(world.proposal, { minutes: 2 }))).toBe('lapsed');
    expect(world.seen).toMatchObject({ runs: [], lapses: [world.proposal.id] });
  });

  test('but not on plan, a refused request, or a replacement on the same terms', async () => {
    const { agent, proposal, register } = await proposed();
    await agent.plan('get_forecast city=Oslo');
    expect(await codeOf(agent.run('x'.repeat(8_001)))).toBe('limit');
    await register({ ...TIMER, handler: () => 'the new handler' });
    await agent.removeTool(0);
    expect((await agent.confirm(proposal, true)).calls[0].result).toBe('the new handler');
  });
});

describe('amend', () => {
  const ORDER = {
    name: 'order',
    effect: 'state_changing',
    parameters: object({ item: { type: 'integer' }, count: { type: 'integer', maximum: 99 } }),
    choices: { item: () => [{ value: 8, label: 'Tea' }] },
    preview: ({ count }) => (count > 9 ? { refuse: 'Sold out.' } : { summary: `${count} items` }),
  };
  async function ordered() {
    const world = await scripted([ORDER]);
    return { ...world, proposal: (await world.agent.run('order item=7 count=2')).proposal };
  }

  test('makes a new proposal, previewed again, in which only the edit is the person’s', async () => {
    const { agent, proposal, seen } = await ordered();
    const second = (await agent.amend(proposal, { item: 7, count: 3 })).proposal;
    expect(second).toMatchObject({
      summary: '3 items',
      sources: { '/item': { from: 'request' }, '/count': { from: 'person' } },
    });
    expect(await codeOf(agent.confirm(proposal, true))).toBe('confirmation');
    const third = (await agent.amend(second, { item: 8, count: 3 })).proposal;
    expect(third.labels).toEqual({ '/item': 'Tea' });
    await agent.confirm(third, true);
    expect(seen.runs).toEqual([{ tool: 'order', args: { item: 8, count: 3 } }]);
  });

  test('an edit that the preview refuses is blocked', async () => {
    const { agent, proposal } = await ordered();
    expect(await agent.amend(proposal, { item: 7, count: 10 })).toMatchObject({ code: 'blocked', reason: 'Sold out.' });
    expect(await codeOf(agent.confirm(proposal, true))).toBe('confirmation');
  });

  test('an invalid edit names the value, and can be put right', async () => {
    const { agent, proposal } = await ordered();
    await expect(agent.amend(proposal, { item: 7, count: 100 })).rejects.toThrow('count must be at most 99');
    for (const args of [null, [], { item: 7n }])
      expect(await codeOf(agent.amend(proposal, args))).toBe('invalid_argument');
    expect((await agent.amend(proposal, { item: 7, count: 1 })).kind).toBe('action_proposal');
  });
});

describe('several calls', () => {
  const request = 'get_forecast city=Oslo; set_timer minutes=1; set_timer minutes=2; set_timer minutes=3';

  test('come one by one, and a denial ends the request', async () => {
    const { agent, seen } = await scripted();
    const first = await agent.run(request);
    const second = await agent.confirm(first.proposal, true);
    expect([first, second].map(({ proposal }) => proposal.arguments.minutes)).toEqual([1, 2]);
    const end = await agent.confirm(second.proposal, false);
    expect(end.text).toBe('7 degrees in Oslo.\nDone: Set timer.\nCancelled. I did not run “Set timer”.');
    expect(end.calls.map(({ tool }) => tool)).toEqual(['get_forecast', 'set_timer']);
    expect(seen.runs).toHaveLength(2);
  });

  test('stop at maxSteps', async () => {
    const { agent } = await scripted(undefined, { settings: { maxSteps: 2 } });
    const end = await agent.confirm((await agent.run(request)).proposal, true);
    expect(end).toMatchObject({ kind: 'stopped', code: 'step_limit', calls: [{}, {}] });
  });

  test('each reply describes the page as its own call left it', async () => {
    let total = 0;
    const counter = { ...FORECAST, handler: () => ++total, reply: () => `${total} so far.` };
    const { agent } = await scripted([counter]);
    expect((await agent.run('get_forecast city=Oslo; get_forecast city=Rome')).text).toBe('1 so far.\n2 so far.');
  });

  test('a later step does not run on a tool that changed meanwhile', async () => {
    const { agent, register, seen } = await scripted([TIMER, { ...FORECAST, effect: 'confirmation_required' }]);
    const { proposal } = await agent.run('set_timer minutes=1; get_forecast city=Oslo');
    await register(FORECAST);
    expect(await agent.confirm(proposal, true)).toMatchObject({ code: 'blocked' });
    expect(seen.runs).toHaveLength(1);
  });
});

describe('a handler is never retried', () => {
  test('when it throws', async () => {
    const handler = () => Promise.reject(new Error('No timers left.'));
    const { agent, proposal, seen } = await proposed({ ...TIMER, handler });
    expect(await agent.confirm(proposal, true)).toMatchObject({
      code: 'tool_failed',
      reason: '“Set timer” failed: No timers left.',
      calls: [{ error: 'No timers left.' }],
    });
    expect(seen.runs).toHaveLength(1);
  });

  test('when it times out, and the outcome says that it may have happened', async () => {
    const handler = vi.fn(never);
    const { agent, proposal } = await proposed({ ...TIMER, handler, timeoutMs: 5 });
    expect(await agent.confirm(proposal, true)).toMatchObject({
      code: 'tool_failed',
      reason: expect.stringContaining('may have happened'),
    });
    expect(handler.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([true]);
    expect((await agent.run('get_forecast city=Oslo')).kind).toBe('answer');
  });

  test('when it is aborted', async () => {
    const { agent, proposal, seen } = await proposed({ ...TIMER, handler: never });
    const controller = new AbortController();
    const outcome = agent.confirm(proposal, true, { signal: controller.signal });
    await tick();
    controller.abort('stop');
    await expect(outcome).rejects.toBe('stop');
    expect(await codeOf(agent.confirm(proposal, true))).toBe('confirmation');
    expect(seen.runs).toHaveLength(1);
  });
});
