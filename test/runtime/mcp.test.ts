import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Host, importMcpTools, importWebMcpTools } from '../../node/index.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { serve } from '../support/server.ts';
import { pageRoutes } from './support.ts';

const inputSchema = { type: 'object', properties: { minutes: { type: 'integer' } }, required: ['minutes'] };

describe('a list of MCP tools', () => {
  let host: Host;
  beforeAll(async () => {
    host = await Host.open();
  });
  afterAll(() => host.close());

  test('a read-only hint counts only where the page trusts it', async () => {
    const tools = [
      { name: 'read', annotations: { readOnlyHint: true } },
      { name: 'write', annotations: { readOnlyHint: 'true' } },
    ];
    async function effects(trustReadOnly) {
      const agent = await host.agent();
      await importMcpTools(agent, { tools, call: () => 1, trustReadOnly });
      const read = await agent.propose('read', {});
      return [read.proposal?.effect ?? read.kind, (await agent.propose('write', {})).proposal.effect];
    }
    expect(await effects(undefined)).toEqual(['confirmation_required', 'state_changing']);
    expect(await effects(({ name }) => name !== 'read')).toEqual(['confirmation_required', 'state_changing']);
    expect(await effects(true)).toEqual(['answer', 'state_changing']);
  });

  test("a call waits for approval, goes out under the server's name, and loses its envelope", async () => {
    const agent = await host.agent();
    const call = vi
      .fn()
      .mockResolvedValueOnce({ content: [{ type: 'text', text: '{"id":4}' }] })
      .mockResolvedValueOnce({ content: [{ type: 'text', text: 'Five.' }], structuredContent: { id: 5 } })
      .mockResolvedValueOnce({ content: [{ type: 'text', text: 'No such clock.' }], isError: true });
    await importMcpTools(agent, {
      tools: [{ name: 'timer/set', inputSchema }],
      call,
      prefix: 'home.',
      destination: 'Home',
    });
    const propose = async () => (await agent.propose('home.timer_set', { minutes: 3 })).proposal;
    expect(await propose()).toMatchObject({ destination: 'Home' });
    expect(call).not.toHaveBeenCalled();
    expect((await agent.confirm(await propose(), true)).calls[0].result).toEqual({ id: 4 });
    expect(call.mock.calls[0][0]).toEqual({ name: 'timer/set', arguments: { minutes: 3 } });
    expect((await agent.confirm(await propose(), true)).calls[0].result).toEqual({ id: 5 });
    expect(await agent.confirm(await propose(), true)).toMatchObject({
      code: 'tool_failed',
      reason: expect.stringContaining('No such clock.'),
    });
  });

  test("real servers' tools register, and an unusable one is skipped with its reason", async () => {
    const lines = readFileSync(new URL('../fixtures/schema/mcp-tools.jsonl', import.meta.url), 'utf8')
      .trim()
      .split('\n');
    const real = lines
      .map((line) => JSON.parse(line))
      .map((tool) => ({ ...tool, name: `${tool.server}.${tool.name}` }));
    const bad = [null, real[0], { name: 'bad', inputSchema: { type: 'object', properties: { a: { type: 'text' } } } }];
    const { registered, skipped } = await importMcpTools(await host.agent(), { tools: [...real, ...bad], call() {} });
    expect(registered).toHaveLength(97);
    const reasons = skipped.map(({ error }) => error.message);
    // One server lists its parameters outside `properties`, where they mean nothing.
    expect(reasons.filter((reason) => /tavily.*at \/query/.test(reason))).toHaveLength(3);
    expect(reasons.join()).toMatch(/needs a name.*Another tool.*\/properties\/a\/type/);
  });

  test('without WebMCP, importing says so', async () => {
    expect(await importWebMcpTools(await host.agent())).toBe(false);
  });
});

describe("Chromium's WebMCP", () => {
  let server: Awaited<ReturnType<typeof serve>>;
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    server = await serve({ '/sayso/': await built(), ...pageRoutes() });
    browser = await launch({ args: ['--enable-features=WebMCP'] });
  });
  afterAll(() => Promise.all([browser.close(), server.close()]));

  async function openPage(skip) {
    const page = await browser.newPage();
    await page.goto(`${server.origin}/page.html`);
    skip(!(await page.evaluate(() => 'modelContext' in document)), 'This Chromium has no document.modelContext.');
    await page.evaluate(async (inputSchema) => {
      const host = await sayso.Host.open();
      const tool = { name: 'set_timer', description: 'Start a timer.' };
      const run = (args) => ran.push(args) && { started: args.minutes };
      const ours = { ...tool, effect: 'state_changing', parameters: inputSchema, handler: run };
      const theirs = { ...tool, inputSchema, annotations: { readOnlyHint: true }, execute: run };
      Object.assign(globalThis, {
        host,
        agent: await host.agent(),
        ran: [],
        ours,
        theirs,
        removal: new AbortController(),
      });
    }, inputSchema);
    return page;
  }

  test("the page's tools are imported behind a proposal, and followed as they come and go", async ({ skip }) => {
    const page = await openPage(skip);
    const propose = (name) => page.evaluate((name) => failure(agent.propose(name, { minutes: 3 })), name);
    await page.evaluate(async () => {
      await document.modelContext.registerTool(theirs, removal);
      await sayso.importWebMcpTools(agent);
      await document.modelContext.registerTool({ ...theirs, name: 'later' });
    });
    await expect.poll(async () => (await propose('later')).resolved?.kind, { timeout: 5000 }).toBe('action_proposal');
    const { proposal } = (await propose('set_timer')).resolved;
    expect(proposal.effect).toBe('confirmation_required');
    expect(await page.evaluate(() => ran)).toEqual([]);
    expect((await page.evaluate((it) => agent.confirm(it, true), proposal)).calls[0].result).toEqual({ started: 3 });
    await page.evaluate(() => removal.abort());
    await expect.poll(async () => (await propose('set_timer')).code, { timeout: 5000 }).toBe('invalid_argument');
  });

  test('our tools are offered, validated and behind the dialog, and never imported back', async ({ skip }) => {
    const page = await openPage(skip);
    await page.evaluate(async () => {
      const dialog = document.body.appendChild(document.createElement('sayso-confirm'));
      await sayso.offerWebMcpTools(host, { tools: [ours], dialog, signal: removal.signal });
      await sayso.importWebMcpTools(agent);
    });
    const execute = (args) =>
      page.evaluate(async (args) => {
        const [tool] = await document.modelContext.getTools();
        return JSON.parse(await document.modelContext.executeTool(tool, args));
      }, args);
    const approve = page.locator('[part=approve][aria-disabled=false]');

    expect(await execute({ minutes: 'many' })).toMatchObject({ isError: true });
    const denied = execute({ minutes: 4 });
    await approve.waitFor();
    await page.keyboard.press('Escape');
    expect(await denied).toMatchObject({ isError: true });
    const approved = execute({ minutes: 5 });
    await approve.click();
    expect(await approved).toEqual({ started: 5 });
    expect(await page.evaluate(() => ran)).toEqual([{ minutes: 5 }]);

    expect(await page.evaluate(() => failure(agent.propose('set_timer', { minutes: 1 })))).toMatchObject({
      code: 'invalid_argument',
    });
    await page.evaluate(() => removal.abort());
    await expect.poll(() => page.evaluate(() => document.modelContext.getTools())).toEqual([]);
  });
});
