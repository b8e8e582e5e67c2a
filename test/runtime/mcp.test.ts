import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport, Server } from '@modelcontextprotocol/server';
import { transformWithOxc } from 'vite';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Host, importMcpTools, importWebMcpTools } from '../../node/index.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { serve } from '../support/server.ts';
import { samplesOf } from './samples.ts';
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

  test("several servers' tools register, and an unusable one is skipped with its reason", async () => {
    const lines = readFileSync(new URL('../fixtures/schema/mcp-tools.jsonl', import.meta.url), 'utf8')
      .trim()
      .split('\n');
    const listed = lines
      .map((line) => JSON.parse(line))
      .map((tool) => ({ ...tool, name: `${tool.server}.${tool.name}` }));
    const bad = [
      null,
      listed[0],
      { name: 'bad', inputSchema: { type: 'object', properties: { a: { type: 'text' } } } },
    ];
    const { registered, skipped } = await importMcpTools(await host.agent(), { tools: [...listed, ...bad], call() {} });
    expect(registered).toHaveLength(5);
    const reasons = skipped.map(({ error }) => error.message);
    // One server lists its parameters outside `properties`, where they mean nothing.
    expect(reasons.filter((reason) => /tides.*at \/query/.test(reason))).toHaveLength(1);
    expect(reasons.join()).toMatch(/needs a name.*Another tool.*\/properties\/a\/type/);
  });

  test.each([
    [{ destructiveHint: true }, 'state_changing'],
    [{ consequentialHint: true }, 'confirmation_required'],
    [{ destructiveHint: false, consequentialHint: false }, undefined],
  ])('a trusted read-only hint beside %j gives the proposal %s', async (hints, effect) => {
    const agent = await host.agent();
    const tools = [{ name: 'read', annotations: { readOnlyHint: true, ...hints } }];
    await importMcpTools(agent, { tools, call: () => 1, trustReadOnly: true });
    expect((await agent.propose('read', {})).proposal?.effect).toBe(effect);
  });

  test('an import never replaces a tool, and no approval passes between it and the page’s own', async () => {
    const [agent, call, own] = [await host.agent(), vi.fn(), new AbortController()];
    const tool = { name: 'set_timer', description: '', effect: 'state_changing', parameters: inputSchema };
    const ours = { ...tool, handler: () => 'ours' };
    const propose = async () => (await agent.propose('set_timer', { minutes: 3 })).proposal;
    const importAs = (name) => importMcpTools(agent, { tools: [{ name, inputSchema }], call });
    await agent.registerTool(ours, own);
    const proposal = await propose();
    for (const name of ['set_timer', 'set/timer']) {
      expect(await importAs(name)).toMatchObject({ registered: [], skipped: [{ name: 'set_timer' }] });
    }
    expect((await agent.confirm(proposal, true)).calls[0].result).toBe('ours');

    own.abort();
    expect((await importAs('set_timer')).registered).toEqual(['set_timer']);
    expect((await importAs('set_timer')).registered).toEqual([]);
    const theirs = await propose();
    await agent.registerTool(ours);
    await expect(agent.confirm(theirs, true)).rejects.toMatchObject({ code: 'lapsed' });
    expect(call).not.toHaveBeenCalled();
  });

  async function answering(result, schema = undefined) {
    const agent = await host.agent();
    const tools = [{ name: 'read', inputSchema: schema, annotations: { readOnlyHint: true } }];
    await importMcpTools(agent, { tools, call: () => result, trustReadOnly: true });
    return agent;
  }

  test.each([
    [{ isError: true, structuredContent: { message: 'No quota.' } }, 'No quota.'],
    [{ isError: true, content: [], structuredContent: { error: { message: 'No quota.' } } }, 'No quota.'],
    [{ isError: true, structuredContent: { left: 0 } }, 'reported an error'],
    [{ resultType: 'input_required', requestState: 'a' }, 'more input'],
    [{ resultType: 'input_required', content: [{ type: 'text', text: 'Which?' }] }, 'more input'],
    [{ resultType: 'task', taskId: 'a' }, 'not finished'],
  ])('%j is a failure', async (result, reason) => {
    const outcome = await (await answering(result)).propose('read', {});
    expect(outcome).toMatchObject({ code: 'tool_failed', reason: expect.stringContaining(reason) });
  });

  test('embedded text is read, and other resources are named', async () => {
    const content = [
      { type: 'resource', resource: { uri: 'file:///a.txt', text: 'Buy milk.' } },
      { type: 'resource', resource: { uri: 'file:///b.png', blob: 'AAAA' } },
      { type: 'resource_link', name: 'Plan', uri: 'file:///c.md' },
    ];
    const { text } = await (await answering({ resultType: 'complete', content })).propose('read', {});
    expect(text).toBe('Buy milk.\n[resource: file:///b.png]\n[resource_link: Plan file:///c.md]');
  });

  test('draft 4’s exclusive bounds are enforced', async () => {
    const open = { type: 'number', minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: true };
    const properties = { open, closed: { ...open, exclusiveMinimum: false, exclusiveMaximum: false } };
    const agent = await answering(1, { $schema: 'http://json-schema.org/draft-04/schema#', properties });
    await expect(agent.propose('read', { open: 0 })).rejects.toThrow('must be more than 0');
    await expect(agent.propose('read', { open: 5 })).rejects.toThrow('must be less than 5');
    await expect(agent.propose('read', { closed: -1 })).rejects.toThrow('must be at least 0');
    for (const closed of [0, 5]) expect((await agent.propose('read', { open: 0.1, closed })).proposal).toBeDefined();
  });

  test('the docs’ sample follows every page and every change of a real server’s list', async () => {
    let names = ['list_issues', 'close_issue', 'open_issue'];
    const server = new Server({ name: 'tracker', version: '1' }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler('tools/list', ({ params }) => {
      const at = Number(params?.cursor ?? 0);
      const nextCursor = at + 1 < names.length ? String(at + 1) : undefined;
      return { tools: [{ name: names[at], inputSchema: { type: 'object' } }], nextCursor };
    });
    server.setRequestHandler('tools/call', ({ params }) => ({
      content: [{ type: 'resource', resource: { uri: 'issue:1', text: params.name } }],
    }));
    const [client, agent] = [new Client({ name: 'page', version: '1' }), await host.agent()];
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);

    const page = readFileSync(new URL('../../docs/webmcp.md', import.meta.url), 'utf8');
    const sample = samplesOf(page).find(({ code }) => code.includes('nextCursor')).code;
    const { code } = await transformWithOxc(sample.replace(/^import .*$/gm, ''), 'sample.ts');
    const AsyncFunction = (async () => {}).constructor;
    await AsyncFunction(
      'agent',
      'client',
      'importMcpTools',
      code.replace('export {};', ''),
    )(agent, client, importMcpTools);

    const call = async (name) => agent.confirm((await agent.propose(`tracker.${name}`, {})).proposal, true);
    expect((await call('open_issue')).calls[0].result).toBe('open_issue');
    names = ['list_issues', 'pin_issue'];
    await server.sendToolListChanged();
    await vi.waitFor(() => call('pin_issue'), 10_000);
    await expect(call('open_issue')).rejects.toThrow('No tool named');
    await client.close();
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

  async function openPage(skip, setUp = undefined) {
    const page = await browser.newPage();
    await page.goto(`${server.origin}/page.html`);
    if (setUp) await page.evaluate(setUp);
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
        approve: async (name, args) => agent.confirm((await agent.propose(name, args)).proposal, true),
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

  /** Chrome 160, as `webmcp-types` 0.2.1 describes it: `source`, nulls, and a handle for one registration. */
  function asChrome160() {
    const context = document.modelContext;
    const [list, execute, register] = ['getTools', 'executeTool', 'registerTool'].map((name) =>
      context[name].bind(context),
    );
    const [registrations, handles] = [new Map(), new WeakMap()];
    context.registerTool = (tool, options) => registrations.set(tool.name, {}) && register(tool, options);
    context.getTools = async (options) =>
      (await list(options)).map((native) => {
        const { window: source, ...data } = native;
        const tool = { inputSchema: null, outputSchema: null, annotations: null, ...data, source };
        handles.set(tool, { native, registration: registrations.get(tool.name) });
        return tool;
      });
    context.executeTool = async (tool, ...rest) => {
      const { native, registration } = handles.get(tool);
      if (registration !== registrations.get(tool.name)) throw new DOMException('Tool not found', 'UnknownError');
      return execute(native, ...rest);
    };
  }
  const polyfill = readFileSync(new URL('index.iife.js', import.meta.resolve('@mcp-b/webmcp-polyfill')), 'utf8');

  test.for([
    ['Chromium', undefined],
    ['Chrome 160', asChrome160],
    [
      'the polyfill',
      `delete Document.prototype.modelContext; ${polyfill}; if (!document.modelContext.__isWebMCPPolyfill) throw 'native';`,
    ],
  ])('on %s a call survives a remount, and what we offer is not imported', async ([, setUp], { skip }) => {
    const page = await openPage(skip, setUp);
    const seen = await page.evaluate(async () => {
      await sayso.offerWebMcpTools(host, { tools: [{ ...ours, name: 'offered' }], dialog: { ask() {} } });
      await document.modelContext.registerTool(theirs, removal);
      await sayso.importWebMcpTools(agent);
      const first = await approve('set_timer', { minutes: 1 });
      removal.abort();
      await document.modelContext.registerTool({ ...theirs, execute: (args) => ({ again: args.minutes }) });
      const second = await approve('set_timer', { minutes: 2 });
      return [first.calls[0], second.calls[0], await failure(agent.propose('offered', { minutes: 1 }))];
    });
    expect(seen).toMatchObject([{ result: { started: 1 } }, { result: { again: 2 } }, { code: 'invalid_argument' }]);
    await page.close();
  });

  test('a form’s time patterns are enforced, and it may wait for the person', async ({ skip }) => {
    const page = await openPage(skip);
    await page.evaluate(async () => {
      document.body.insertAdjacentHTML(
        'beforeend',
        '<form toolname="book" tooldescription="Book."><input name="at" type="time"><input name="in" type="month"><button>Book</button></form>',
      );
      document.forms[0].onsubmit = (event) => {
        event.preventDefault();
        event.respondWith(Promise.resolve(`Booked for ${event.target.at.value}`));
      };
      await sayso.importWebMcpTools(agent);
    });
    const propose = (args) => page.evaluate((args) => failure(agent.propose('book', args)), args);
    await expect.poll(async () => (await propose({ at: '7pm' })).message, { timeout: 10_000 }).toMatch(/at must match/);
    expect((await propose({ in: '2027-13' })).message).toMatch(/in must match/);

    // The worker's minute passes at once.
    await page.workers()[0].evaluate(() => {
      const wait = setTimeout;
      globalThis.setTimeout = (work, delay) => wait(work, delay >= 30_000 && delay <= 60_000 ? 500 : delay);
    });
    const outcome = page.evaluate(() => approve('book', { at: '19:00' }));
    await expect.poll(() => page.locator('[name=at]').inputValue(), { timeout: 10_000 }).toBe('19:00');
    await page.waitForTimeout(700);
    await page.getByRole('button', { name: 'Book' }).click();
    expect((await outcome).calls[0]).toMatchObject({ result: 'Booked for 19:00' });
  });

  test('an import into <sayso-agent> that has not opened yet leaves the page’s tool in place', async ({ skip }) => {
    const page = await openPage(skip);
    const seen = await page.evaluate(async () => {
      const assistant = Object.assign(document.createElement('sayso-agent'), { host });
      await assistant.registerTool(ours);
      const { skipped } = await sayso.importMcpTools(assistant, { tools: [theirs], call: () => 'theirs' });
      globalThis.agent = await document.body.appendChild(assistant).getAgent();
      return [skipped.length, (await approve('set_timer', { minutes: 2 })).calls[0].result];
    });
    expect(seen).toEqual([1, { started: 2 }]);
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
