import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { filesIn } from '../../node/runtime-files.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { serve } from '../support/server.ts';
import { pageRoutes, runtimeFrame, STRICT_CSP } from './support.ts';

let dist: string;
let browser: Awaited<ReturnType<typeof launch>>;
let cleanUps: (() => unknown)[] = [];

beforeAll(async () => {
  dist = await built();
  browser = await launch({ args: ['--host-resolver-rules=MAP plain.test 127.0.0.1'] });
});
afterEach(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  cleanUps = [];
});
afterAll(() => browser.close());

async function site(routes = {}, headers = {}) {
  const server = await serve({ '/sayso/': dist, ...pageRoutes(), ...routes }, { headers });
  cleanUps.push(server.close);
  return server;
}

async function visit(url) {
  const page = await browser.newPage();
  cleanUps.unshift(() => page.close());
  await page.goto(url);
  return page;
}

const open = (page, options = {}) =>
  page.evaluate(async (options) => {
    globalThis.host = await sayso.Host.open(options);
    return host.info;
  }, options);
const failToOpen = (page, options = {}) => page.evaluate((options) => failure(sayso.Host.open(options)), options);

/** The same build under another name. */
function asRelease(id) {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-release-'));
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  const old = readFileSync(join(dist, 'runtime/frame.html'), 'utf8').match(/"release":"[^"]*-(\w{8})"/)[1];
  const script = filesIn(join(dist, 'runtime')).find((file) => file.startsWith('assets/frame-'));
  const renamed = `assets/frame-${id}.js`;
  cpSync(join(dist, 'runtime'), join(folder, 'runtime'), {
    recursive: true,
    filter: (file) => !/ort-wasm|frame-/.test(file),
  });
  const files = {
    'sayso.js': 'sayso.js',
    'runtime/frame.html': 'runtime/frame.html',
    [`runtime/${script}`]: `runtime/${renamed}`,
  };
  for (const [from, to] of Object.entries(files)) {
    writeFileSync(
      join(folder, to),
      readFileSync(join(dist, from), 'utf8').replaceAll(old, id).replaceAll(script, renamed),
    );
  }
  return folder;
}

describe('on a host with no special headers', () => {
  test('the script loads nothing else until a host is opened, and then the worker is isolated', async () => {
    const server = await site();
    const page = await visit(`${server.origin}/page.html`);
    await page.evaluate(() => {
      const element = document.body.appendChild(document.createElement('sayso-agent'));
      element.registerTool({ name: 'a', description: 'A.', effect: 'read_only', parameters: {}, handler() {} });
      return new Promise((resolve) => setTimeout(resolve, 300));
    });
    expect(new Set(server.requests)).toEqual(new Set(['/page.html', '/page.js', '/sayso/sayso.js']));
    expect(await open(page)).toMatchObject({ isolated: true, backend: null, storage: 'evictable' });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    expect(server.requests.filter((path) => path.includes('ort-wasm'))).toEqual([]);
  });

  test('a runtime on another site is isolated too, and keeps each page origin and namespace apart', async () => {
    const [one, two] = [await site(), await site()];
    const options = { runtime: `${one.otherSite}/sayso/runtime`, hub: one.origin };
    const count = (page) => page.evaluate(async () => (await host.memory.find()).nodes.length);
    const page = await visit(`${one.origin}/page.html`);
    expect(await open(page, options)).toMatchObject({ isolated: true });
    await page.evaluate(() => host.memory.remember({ text: 'My locker is 41.' }));
    expect(await count(page)).toBe(1);

    await open(page, { ...options, namespace: 'another account' });
    expect(await count(page)).toBe(0);
    const neighbour = await visit(`${two.origin}/page.html`);
    await open(neighbour, options);
    expect(await count(neighbour)).toBe(0);
    await open(page, options);
    expect(await count(page)).toBe(1);
  });

  test('it works under a sub-path and a strict CSP, and later with the server stopped', async () => {
    const routes = { ...pageRoutes('./lib/sayso.js', '/a%20b/c/'), '/a%20b/c/lib/': dist };
    const server = await site(routes, { 'content-security-policy': STRICT_CSP });
    const page = await visit(`${server.origin}/a%20b/c/page.html`);
    const complaints = [];
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    await open(page);
    await page.evaluate(() => host.close());
    await server.close();
    expect(await open(page)).toMatchObject({ isolated: true });
    expect(await page.evaluate(async () => (await host.agent()).history)).toEqual({ version: 1, turns: [] });
    expect(complaints).toEqual([]);
  });

  test('without its service worker it runs unisolated, and loads the frame once', async () => {
    const server = await site({ '/sayso/runtime/service-worker.js': (_, response) => response.writeHead(404).end() });
    expect(await open(await visit(`${server.origin}/page.html`))).toMatchObject({ isolated: false, threads: 1 });
    expect(server.requests.filter((path) => path.endsWith('frame.html'))).toHaveLength(1);
  });

  test('a part whose code did not arrive is named, and fetched again by the next call', async () => {
    const part = filesIn(join(dist, 'runtime')).find((file) => file.startsWith('assets/agent-'));
    const server = await site({ [`/sayso/runtime/${part}`]: (_, response) => response.writeHead(503).end() });
    const page = await visit(`${server.origin}/page.html`);
    await open(page);
    const openAgent = () => page.evaluate(() => failure(host.agent().then(() => 'opened')));
    expect(await openAgent()).toMatchObject({
      code: 'runtime',
      message: expect.stringMatching(/did not load.*agent-/),
    });
    delete server.routes[`/sayso/runtime/${part}`];
    expect(await openAgent()).toEqual({ resolved: 'opened' });
  });

  test('a host that redirects to addresses without .html is isolated, and works when stopped', async () => {
    const frame = readFileSync(join(dist, 'runtime/frame.html'));
    const server = await site({
      '/sayso/runtime/frame.html': (_, response) => response.writeHead(301, { location: 'frame' }).end(),
      '/sayso/runtime/frame': (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(frame),
    });
    const page = await visit(`${server.origin}/page.html`);
    expect(await open(page)).toMatchObject({ isolated: true });
    await server.close();
    expect(await open(page)).toMatchObject({ isolated: true });
  });

  test('ten opens and closes leave no frame, worker, lock, listener or host behind', async () => {
    const page = await visit(`${(await site()).origin}/page.html`);
    const debug = await browser.newCDPSession(page);
    async function listeners() {
      const { result } = await debug.send('Runtime.evaluate', { expression: 'window' });
      return (await debug.send('DOMDebugger.getEventListeners', { objectId: result.objectId })).listeners.length;
    }
    const before = await listeners();
    await page.evaluate(async () => {
      globalThis.gone = [];
      for (let round = 0; round < 10; round++) {
        const host = await sayso.Host.open();
        const agent = await host.agent();
        const tool = { name: 'a', description: 'A.', effect: 'state_changing', parameters: {}, handler() {} };
        await agent.registerTool(tool);
        await agent.propose('a', {});
        await host.close();
        gone.push(new WeakRef(host), new WeakRef(agent), new WeakRef(tool));
      }
    });
    expect(await page.locator('iframe').count()).toBe(0);
    expect(await listeners()).toBe(before);
    await expect.poll(() => page.workers().length, { timeout: 10_000 }).toBe(0);
    await expect.poll(() => page.evaluate(() => navigator.locks.query())).toEqual({ held: [], pending: [] });
    async function survivors() {
      await debug.send('HeapProfiler.collectGarbage');
      return page.evaluate(() => gone.filter((reference) => reference.deref()).length);
    }
    await expect.poll(survivors, { timeout: 10_000 }).toBe(0);
  });
});

describe('a runtime that cannot start', () => {
  test('says why, leaves no frame, and the next attempt works', async () => {
    const frame = readFileSync(join(dist, 'runtime/frame.html'));
    const worker = filesIn(join(dist, 'runtime')).find((file) => file.startsWith('assets/worker-'));
    const server = await site({
      '/shell/frame.html': '<!doctype html><title>My app</title>',
      '/denied/frame.html': (_, response) =>
        response.writeHead(200, { 'content-type': 'text/html', 'x-frame-options': 'DENY' }).end(frame),
      '/partial/': join(dist, 'runtime'),
      [`/partial/${worker}`]: (_, response) => response.writeHead(404).end(),
      '/old/': join(asRelease('00000000'), 'runtime'),
    });
    const page = await visit(`${server.origin}/page.html`);
    const causes = {
      '/missing/': /path is wrong.*status 404.*sayso runtime/,
      [`${server.otherSite}/missing/`]: /Nothing answered from.*path is wrong/,
      '/shell/': /router or service worker/,
      '/denied/': /Framing is refused.*DENY/,
      '/partial/': /worker's script did not load/,
      '/old/': /another release, .*-00000000/,
    };
    await Promise.all(
      Object.entries(causes).map(async ([runtime, cause]) => {
        const expected = { typed: true, code: 'runtime', message: expect.stringMatching(cause) };
        expect(await failToOpen(page, { runtime })).toMatchObject(expected);
      }),
    );
    expect(await page.locator('iframe').count()).toBe(0);
    expect(await open(page)).toMatchObject({ isolated: true });
  });

  test('names plain HTTP, a page with no origin, a bad option and an abort', async () => {
    const server = await site({}, { 'access-control-allow-origin': '*' });
    const plain = await visit(`http://plain.test:${server.port}/page.html`);
    expect((await failToOpen(plain)).message).toMatch(/plain HTTP/);

    const page = await visit(`${server.origin}/page.html`);
    expect(await failToOpen(page, { threads: 0 })).toMatchObject({
      code: 'invalid_argument',
      message: expect.stringMatching(/threads/),
    });
    expect(await failToOpen(page, { runtime: 'javascript:1' })).toMatchObject({ code: 'invalid_argument' });
    expect((await failToOpen(page, { runtime: '/' })).message).toMatch(/a folder of its own/);
    const aborted = await page.evaluate(() => {
      const controller = new AbortController();
      const opening = sayso.Host.open({ signal: controller.signal });
      setTimeout(() => controller.abort('mine'));
      return opening.catch((reason) => reason);
    });
    expect(aborted).toBe('mine');
    expect(await page.locator('iframe').count()).toBe(0);

    await page.setContent('<iframe sandbox="allow-scripts" src="/page.html"></iframe>');
    expect((await failToOpen(page.frames()[1])).message).toMatch(/no origin/);
  });
});

test('the frame takes a connection from its parent only', async () => {
  const server = await site();
  const page = await visit(`${server.origin}/page.html`);
  await page.evaluate(() => {
    globalThis.heard = [];
    addEventListener('message', ({ data }) => heard.push(data));
    document.body.innerHTML = '<iframe src="/sayso/runtime/frame.html"></iframe><iframe src="/page.html"></iframe>';
  });
  await page.waitForFunction(() => heard.some((message) => message.sayso === 'ready'));
  const connectFrom = (frame) =>
    frame.evaluate(() => {
      const { protocol } = top.heard[0];
      top.frames[0].postMessage({ sayso: 'connect', protocol }, '*', [new MessageChannel().port2]);
      top.frames[0].postMessage({ sayso: 'ping' }, '*');
    });
  await connectFrom(page.frames().find((frame) => frame.parentFrame() && frame.url().endsWith('page.html')));
  await page.waitForTimeout(300);
  expect(await page.evaluate(() => heard.at(-1).sayso)).toBe('ready');
  expect(page.workers()).toHaveLength(0);
  await connectFrom(page);
  await page.waitForFunction(() => heard.at(-1).sayso === 'pong');
  await expect.poll(() => page.workers().length, { timeout: 5000 }).toBe(1);
});

test('after an update, a new page gets the new runtime and an open one keeps its own', async () => {
  const server = await site();
  const oldPage = await visit(`${server.origin}/page.html`);
  await open(oldPage);
  const storedFrames = async (page) =>
    runtimeFrame(page).evaluate(async () => {
      const requests = await (await caches.open((await caches.keys())[0])).keys();
      return requests.flatMap(({ url }) => url.match(/frame-(.{8})\.js/)?.[1] ?? []);
    });

  server.routes['/sayso/'] = asRelease('11111111');
  const newPage = await visit(`${server.origin}/page.html`);
  expect(await open(newPage)).toMatchObject({ isolated: true });
  expect(await open(oldPage)).toMatchObject({ isolated: true });

  server.routes['/sayso/'] = asRelease('22222222');
  await newPage.reload();
  await open(newPage);
  expect(await storedFrames(newPage)).toEqual(['11111111', '22222222']);
});
