// The page's half of an agent, against the real worker. `propose` makes calls without a model.

import { toStandardJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Host, SaysoError } from '../../node/index.ts';

const parameters = { type: 'object', properties: { minutes: { type: 'integer', minimum: 1 } }, required: ['minutes'] };
const timer = (more = {}) => ({
  name: 'set_timer',
  description: 'Start a timer.',
  effect: 'state_changing',
  parameters,
  handler: (args) => args,
  ...more,
});

let host: Host;
let agent: Awaited<ReturnType<Host['agent']>>;

beforeAll(async () => {
  host = await Host.open();
});
beforeEach(async () => {
  agent = await host.agent();
});
afterEach(() => agent.close());
afterAll(() => host.close());

async function approve(args = { minutes: 3 }, options = {}) {
  const { proposal } = await agent.propose('set_timer', args);
  return agent.confirm(proposal, true, options);
}

describe('registration', () => {
  test('applies in call order, and a signal removes only its own, as StrictMode needs', async () => {
    const [first, second] = [new AbortController(), new AbortController()];
    const early = agent.registerTool(timer({ handler: () => 'first' }), first);
    first.abort();
    const late = agent.registerTool(timer({ handler: () => 'second' }), second);
    expect((await approve()).calls[0].result).toBe('second');
    await Promise.all([early, late]);

    await agent.registerTool(timer({ handler: () => 'third' }));
    second.abort();
    expect((await approve()).calls[0].result).toBe('third');
  });

  test('a refused tool names its fault, and leaves the earlier one in place', async () => {
    await agent.registerTool(timer());
    const cyclic = { type: 'object', properties: {} };
    cyclic.properties.self = cyclic;
    const faults = [
      [{ parameters: { type: 'object', properties: { a: { type: 'text' } } } }, 'invalid_schema', '/properties/a/type'],
      [{ parameters: cyclic }, 'invalid_schema', 'JSON'],
      [{ parameters: v.object({}) }, 'invalid_schema', 'toStandardJsonSchema'],
      [{ parameters: z.object({ on: z.date() }) }, 'invalid_schema', 'Date'],
      [{ parameters: { ...parameters, description: 'x'.repeat(70_000) } }, 'limit', '65,536'],
      [{ handler: undefined }, 'invalid_argument', 'handler'],
      [{ choices: { minutes: [1] } }, 'invalid_argument', 'choices.minutes'],
      [{ effect: null }, 'invalid_argument', 'effect'],
    ];
    for (const [fault, code, words] of faults) {
      const error = await agent.registerTool(timer(fault)).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(SaysoError);
      expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    }
    expect((await approve()).calls[0].result).toEqual({ minutes: 3 });
  });

  test('a tool with no effect is warned about', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    await agent.registerTool(timer({ effect: undefined }));
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('state_changing'));
    warn.mockRestore();
  });
});

describe('Standard Schemas', () => {
  test("Zod's refinements, defaults and transforms apply", async () => {
    const schema = z.object({
      minutes: z.int().refine((minutes) => minutes % 5 === 0, 'must be a multiple of five'),
      label: z.string().transform((text) => text.toUpperCase()),
      notify: z.email().optional(),
      loud: z.boolean().default(true),
    });
    await agent.registerTool(timer({ parameters: schema }));
    await expect(approve({ minutes: 3, label: 'a' })).rejects.toThrow(/multiple of five/);
    await expect(approve({ minutes: 5, label: 'a', notify: 'a..b@c.de' })).rejects.toThrow(/notify/);
    expect((await approve({ minutes: 5, label: 'tea' })).calls[0].result).toEqual({
      minutes: 5,
      label: 'TEA',
      loud: true,
    });
  });

  test('Valibot works through its converter', async () => {
    const schema = toStandardJsonSchema(v.object({ minutes: v.pipe(v.number(), v.minValue(1)) }));
    await agent.registerTool(timer({ parameters: schema }));
    await expect(approve({ minutes: 0 })).rejects.toMatchObject({ code: 'invalid_argument' });
    expect((await approve()).kind).toBe('answer');
  });
});

describe('handlers', () => {
  test('get the proposal, and reply gets the result as it was returned', async () => {
    const handler = vi.fn(() => ({ ends: new Date(0) }));
    const preview = ({ minutes }) => ({ summary: `${minutes} min` });
    await agent.registerTool(timer({ handler, preview, reply: ({ ends }) => `Ends in ${ends.getUTCFullYear()}.` }));
    const { proposal } = await agent.propose('set_timer', { minutes: 3 });
    expect(handler).not.toHaveBeenCalled();
    // Frameworks hand state back wrapped in proxies.
    const outcome = await agent.confirm(new Proxy(proposal, {}), true);
    expect(handler).toHaveBeenCalledExactlyOnceWith({ minutes: 3 }, { proposal, signal: expect.any(AbortSignal) });
    expect(proposal.summary).toBe('3 min');
    expect(outcome).toMatchObject({ text: 'Ends in 1970.', calls: [{ result: { ends: '1970-01-01T00:00:00.000Z' } }] });
    await expect(agent.confirm(proposal, true)).rejects.toMatchObject({ code: 'confirmation' });
  });

  test.each([
    ['throws', () => Promise.reject(new Error('No clock.')), /No clock/],
    ['throws a string', () => Promise.reject('no clock'), /no clock/],
    ['hangs', () => new Promise(() => {}), /may have/],
    ['returns what JSON cannot hold', () => 1n, /ran, but its result/],
  ])('one that %s stops the request, and the next works', async (_, handler, reason) => {
    await agent.registerTool(timer({ handler, timeoutMs: 300 }));
    expect(await approve()).toMatchObject({ code: 'tool_failed', reason: expect.stringMatching(reason) });
    await agent.registerTool(timer());
    expect((await approve()).kind).toBe('answer');
  });

  test('an abort throws its reason and reaches the handler, and the very next request is not busy', async () => {
    const controller = new AbortController();
    const reason = new Error('Stop.');
    let heard: AbortSignal;
    function handler(_, { signal }) {
      heard = signal;
      controller.abort(reason);
      return new Promise(() => {});
    }
    await agent.registerTool(timer({ handler }));
    await expect(approve({ minutes: 3 }, controller)).rejects.toBe(reason);
    expect((await agent.propose('set_timer', { minutes: 4 })).kind).toBe('action_proposal');
    expect(heard.aborted).toBe(true);
  });

  test('only true approves', async () => {
    await agent.registerTool(timer());
    const { proposal } = await agent.propose('set_timer', { minutes: 3 });
    expect(await agent.confirm(proposal, 'yes')).toMatchObject({ code: 'denied', calls: [] });
  });
});

test.each(['reset', 'close', 'removal'])('a proposal lapses on %s', async (cause) => {
  const registration = new AbortController();
  await agent.registerTool(timer(), registration);
  const { proposal, lapsed } = await agent.propose('set_timer', { minutes: 3 });
  expect(lapsed.aborted).toBe(false);
  await (cause === 'removal' ? registration.abort() : agent[cause]());
  await expect(agent.confirm(proposal, true)).rejects.toMatchObject({ code: 'lapsed' });
  expect(lapsed.reason).toMatchObject({ code: 'lapsed' });
});

test('bad requests are refused with a code', async () => {
  await expect(agent.run('x'.repeat(8001))).rejects.toMatchObject({ code: 'limit' });
  await expect(agent.plan(42)).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(host.agent({ timeZone: 'Mars/Olympus' })).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(host.generate({})).rejects.toMatchObject({ code: 'invalid_argument' });
  expect(agent.anticipate(undefined)).toBeUndefined();
});

test('closing a host settles what is running, says what had begun, and refuses the rest', async () => {
  const other = await Host.open();
  const its = await other.agent();
  await its.registerTool(timer({ handler: () => new Promise(() => other.close()) }));
  const { proposal } = await its.propose('set_timer', { minutes: 3 });
  await expect(its.confirm(proposal, true)).rejects.toMatchObject({ code: 'closed', calls: [{ tool: 'set_timer' }] });
  for (const call of [
    () => its.run('Hello.'),
    () => other.agent(),
    () => other.models.status(),
    () => other.memory.find(),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: 'closed' });
  }
  await other.close();
});
