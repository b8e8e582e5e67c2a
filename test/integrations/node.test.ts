// What needs no document, against the real worker.
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { dynamicTool, jsonSchema, tool, zodSchema } from 'ai';
import * as v from 'valibot';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { Host } from '../../node/index.ts';
import { registerAiTools } from '../../web/integrations/ai-sdk.ts';

const host = await Host.open();
afterAll(() => host.close());
let agent: Awaited<ReturnType<Host['agent']>>;
beforeEach(async () => {
  agent = await host.agent();
});
afterEach(() => agent.close());

const approve = async (name: string, args = {}) => agent.confirm((await agent.propose(name, args)).proposal, true);
const MINUTES = { type: 'object', properties: { minutes: { type: 'integer', minimum: 1 } }, required: ['minutes'] };
const timer = (more = {}) => ({
  name: 'set_timer',
  description: 'Start a countdown timer.',
  effect: 'state_changing',
  parameters: MINUTES,
  handler: () => 'first',
  ...more,
});

describe('registering again', () => {
  async function proposeThenRemove() {
    const mounted = new AbortController();
    await agent.registerTool(timer(), mounted);
    const outcome = await agent.propose('set_timer', { minutes: 3 });
    mounted.abort();
    return outcome;
  }

  test('an equal tool keeps the proposal, and its handler runs', async () => {
    const { proposal, lapsed } = await proposeThenRemove();
    await agent.registerTool(timer({ handler: () => 'second' }));
    await new Promise((resolve) => setTimeout(resolve, 120));
    expect(lapsed.aborted).toBe(false);
    expect((await agent.confirm(proposal, true)).calls[0].result).toBe('second');
  });

  test.each([undefined, { effect: 'read_only' }, { imported: true }])('%o in its place does not', async (change) => {
    const { proposal } = await proposeThenRemove();
    if (change) await agent.registerTool(timer(change));
    await expect(agent.confirm(proposal, true)).rejects.toMatchObject({ code: 'lapsed' });
  });

  test("an earlier registration's signal removes nothing", async () => {
    const [first, second] = [new AbortController(), new AbortController()];
    await agent.registerTool(timer(), first);
    await agent.registerTool(timer(), second);
    first.abort();
    expect((await approve('set_timer', { minutes: 3 })).kind).toBe('answer');
    second.abort();
    await expect(approve('set_timer', { minutes: 3 })).rejects.toThrow('No tool');
  });
});

describe('AI SDK tools', () => {
  const zod = z.object({ minutes: z.int().min(1) });
  test.each(
    Object.entries({
      Zod: zod,
      'Zod 3': z3.object({ minutes: z3.number().min(1) }),
      Valibot: toStandardJsonSchema(v.object({ minutes: v.pipe(v.number(), v.minValue(1)) })),
      lazy: () => zodSchema(zod),
      jsonSchema: jsonSchema(MINUTES),
      'a promised jsonSchema': jsonSchema(async () => MINUTES),
    }),
  )('with %s', async (_, inputSchema) => {
    const execute = vi.fn(async ({ minutes }) => minutes * 60);
    expect(await registerAiTools(agent, { setTimer: tool({ inputSchema, execute }) })).toEqual({
      registered: ['setTimer'],
      skipped: [],
    });
    await expect(agent.propose('setTimer', { minutes: 0 })).rejects.toThrow('minutes');
    expect((await approve('setTimer', { minutes: 2 })).calls[0].result).toBe(120);
    expect(execute.mock.calls).toEqual([
      [{ minutes: 2 }, { toolCallId: expect.any(String), messages: [], abortSignal: expect.any(AbortSignal) }],
    ]);
  });

  test('refinements, transforms, context and streams act as in the SDK', async () => {
    const even = tool({
      description: ({ context }) => `Count for ${context.user}.`,
      inputSchema: z.object({
        n: z
          .number()
          .refine((n) => n % 2 === 0, 'Must be even')
          .transform(String),
      }),
      contextSchema: z.object({ user: z.string() }),
      async *execute({ n }, { context }) {
        yield 'working';
        yield [n, context.user];
      },
    });
    expect((await registerAiTools(agent, { even })).skipped[0].error.message).toContain('toolsContext');
    await registerAiTools(agent, { even }, { toolsContext: { even: { user: 'Li' } } });
    await expect(agent.propose('even', { n: 3 })).rejects.toThrow('Must be even');
    expect((await approve('even', { n: 4 })).calls[0].result).toEqual(['4', 'Li']);
  });

  test('only a named read runs unasked, and not if it needs approval', async () => {
    const plain = { inputSchema: z.object({}), execute: () => 1 };
    const tools = {
      a: tool(plain),
      b: tool(plain),
      c: tool({ ...plain, needsApproval: () => false }),
      d: dynamicTool(plain),
      e: tool({ inputSchema: zod }),
    };
    const { skipped } = await registerAiTools(agent, tools, { reads: ['b', 'c'] });
    expect(skipped).toMatchObject([{ name: 'e', error: { message: expect.stringContaining('no execute') } }]);
    const effects = [];
    for (const name of 'abcd') effects.push((await agent.propose(name, {})).proposal?.effect);
    expect(effects).toEqual(['state_changing', undefined, 'confirmation_required', 'state_changing']);
    await expect(registerAiTools(agent, tools, { reads: ['z'] })).rejects.toThrow('"z"');
  });
});

describe('explain', () => {
  const handler = vi.fn();
  const light = { type: 'object', properties: { room: { enum: ['kitchen', 'bedroom'] } }, required: ['room'] };
  beforeEach(async () => {
    await agent.registerTool(timer({ handler }));
    await agent.registerTool({
      name: 'turn_on_light',
      description: 'Turn on the light in a room.',
      effect: 'read_only',
      parameters: light,
      handler,
    });
  });

  test('gives the scores, the words of each value and the rest, and changes nothing', async () => {
    const { proposal } = await agent.propose('set_timer', { minutes: 1 });
    const { calls, tools, values, leftover } = await agent.explain('Turn on the kitchen light');
    expect(calls).toMatchObject([{ tool: 'turn_on_light', arguments: { room: 'kitchen' } }]);
    expect(tools[0]).toEqual({ tool: 'turn_on_light', title: 'Turn on light', score: expect.closeTo(0.8, 0) });
    expect(values).toEqual([
      { tool: 'turn_on_light', pointer: '/room', value: 'kitchen', text: 'kitchen', start: 12, end: 19 },
    ]);
    expect(leftover.map(({ text }) => text)).toEqual(['Turn on the', 'light']);
    expect(handler).not.toHaveBeenCalled();
    expect(agent.history.turns).toEqual([]);
    expect((await agent.confirm(proposal, false)).code).toBe('denied');
  });

  test('shows a miss and a gap, and never makes a request busy', async () => {
    const [miss, gap, outcome] = await Promise.all([
      agent.explain('Who wrote Hamlet?'),
      agent.explain('Start a timer'),
      agent.run('Set a timer for 18 minutes.'),
    ]);
    expect(miss).toMatchObject({ calls: [], values: [], leftover: [{ text: 'Who wrote Hamlet' }] });
    expect(miss.tools[0].score).toBeLessThan(0.55);
    expect(gap.missing.parameters).toEqual(['minutes']);
    expect(outcome.proposal.arguments).toEqual({ minutes: 18 });
    await expect(agent.explain(' ')).rejects.toMatchObject({ code: 'invalid_argument' });
  });

  test('never asks for the writer', async () => {
    const approveDownload = vi.fn(() => false);
    const own = await host.agent({ approveDownload });
    const parameters = { type: 'object', properties: { poem: { type: 'string' } }, required: ['poem'] };
    await own.registerTool(timer({ name: 'write_poem', description: 'Write a poem.', parameters, compose: ['poem'] }));
    expect((await own.explain('Write a poem', { tool: 'write_poem' })).missing.parameters).toEqual(['poem']);
    expect(approveDownload).not.toHaveBeenCalled();
  });
});
