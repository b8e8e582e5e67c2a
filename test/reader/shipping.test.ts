// The weights that ship, on their way from the built runtime folder into Chromium.
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { weightsFolder } from '../../node/paths.ts';
import { filesIn } from '../../node/runtime-files.ts';
import { type Manifest, sizeOf } from '../../worker/reader/shipped/weights.ts';
import { pageRoutes, runtimeFrame, STRICT_CSP } from '../runtime/support.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { type Handler, type Routes, serve } from '../support/server.ts';

const manifest: Manifest = JSON.parse(readFileSync(join(weightsFolder('reader'), 'manifest.json'), 'utf8'));
const TOTAL = sizeOf(manifest.files);
const FIRST = readFileSync(join(weightsFolder('reader'), 'weights-0.bin'));
const firstOf = (version: string) => `/sayso/runtime/assets/reader-${version}/weights-0.bin`;
const FIRST_PATH = firstOf(manifest.version);

let dist: string;
let browser: Awaited<ReturnType<typeof launch>>;
beforeAll(async () => {
  dist = await built();
  browser = await launch();
});
afterAll(() => browser.close());

/** Each server is a new origin, with empty storage. */
async function visit(routes: Routes = {}) {
  const server = await serve(
    { '/sayso/': dist, ...pageRoutes(), ...routes },
    { headers: { 'content-security-policy': STRICT_CSP } },
  );
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(server.close));
  await page.goto(`${server.origin}/page.html`);
  await open(page);
  return { server, page };
}

const open = (page: Page) =>
  page.evaluate(async () => {
    await globalThis.host?.close();
    globalThis.host = await sayso.Host.open();
  });
const load = (page: Page) => page.evaluate(() => failure(host.models.load().then(() => host.info.backend)));
const status = (page: Page) => page.evaluate(() => host.models.status());
const LOADED = { resolved: 'wasm' };

async function stored(page: Page): Promise<string[]> {
  const urls = await runtimeFrame(page).evaluate(async () => {
    const cache = await caches.open('sayso-runtime /sayso/runtime/');
    return (await cache.keys()).map(({ url }) => url);
  });
  return urls.map((url) => new URL(url).pathname).filter((path) => path.includes('/reader-'));
}

/** The same build as another release, whose weights have another version. */
function asRelease(digit: string): { folder: string; version: string } {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-release-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const version = digit.repeat(16);
  cpSync(join(dist, 'runtime'), join(folder, 'runtime'), {
    recursive: true,
    filter: (file) => !file.includes('ort-wasm'),
  });
  cpSync(join(dist, 'sayso.js'), join(folder, 'sayso.js'));
  const files = filesIn(folder).filter((file) => /\.(js|html)$/.test(file));
  const [, build] = readFileSync(join(folder, 'runtime/frame.html'), 'utf8').match(/"release":"[^"]*-(\w{8})"/);
  const scripts = files
    .flatMap((file) => file.match(/[\w.-]+-[\w-]{8}\.js$/) ?? [])
    .filter((name) => name !== 'service-worker.js');
  const changes = [
    [manifest.version, version],
    [build, digit.repeat(8)],
    ...scripts.map((name) => [name, digit + name]),
  ];
  const change = (text: string) => changes.reduce((each, [before, after]) => each.replaceAll(before, after), text);
  for (const file of files) writeFileSync(join(folder, file), change(readFileSync(join(folder, file), 'utf8')));
  for (const file of [...files, `runtime/assets/reader-${manifest.version}`])
    renameSync(join(folder, file), join(folder, change(file)));
  return { folder, version };
}

test('they are fetched once, with progress and within the budget, and then load with the server stopped', async () => {
  const { server, page } = await visit();
  expect(await status(page)).toEqual({ stored: false, downloadBytes: TOTAL, storedBytes: 0 });
  expect(server.requests.filter((path) => path.includes('/reader-'))).toEqual([]);

  const progress = await page.evaluate(async () => {
    const heard = [];
    await host.models.load({ onProgress: (each) => heard.push(each) });
    return heard;
  });
  expect(progress[0]).toEqual({ stage: 'download', loaded: 0, total: TOTAL });
  expect(progress.at(-1)).toEqual({ stage: 'download', loaded: TOTAL, total: TOTAL });
  expect(server.requests.filter((path) => path.includes('/reader-'))).toHaveLength(manifest.files.length);
  const fetched = server.requests.filter((path) => path.startsWith('/sayso/'));
  const bytes = fetched.reduce((sum, path) => sum + readFileSync(join(dist, path.slice('/sayso/'.length))).length, 0);
  expect(bytes).toBeLessThanOrEqual(40_000_000);
  expect(bytes - TOTAL).toBeLessThan(2_000_000);

  await server.close();
  await open(page);
  expect(await status(page)).toEqual({ stored: true, downloadBytes: 0, storedBytes: TOTAL });
  expect(await load(page)).toEqual(LOADED);
  await page.evaluate(() => host.models.remove());
  expect(await stored(page)).toEqual([]);
});

test('without a service worker they run on one thread, and are still stored', async () => {
  const { server, page } = await visit({
    '/sayso/runtime/service-worker.js': (_, response) => response.writeHead(404).end(),
  });
  expect(await load(page)).toEqual(LOADED);
  await open(page);
  expect(await load(page)).toEqual(LOADED);
  expect(await page.evaluate(() => host.info.threads)).toBe(1);
  expect(server.requests.filter((path) => path === FIRST_PATH)).toHaveLength(1);
});

test.each<[string, string, RegExp, Handler]>([
  ['damaged', 'integrity', /weights-0.bin.*SHA-256/, (_, response) => response.end(Buffer.from(FIRST).reverse())],
  ['cut short', 'download', /weights-0.bin.*ends early/, (_, response) => response.end(FIRST.subarray(0, 1000))],
  ['missing', 'download', /whole runtime folder/, (_, response) => response.writeHead(404).end()],
  ['a page', 'download', /whole runtime folder/, (_, response) => response.end('<!doctype html><title>App</title>')],
])('a file that is %s is refused and not kept, and the next try works', async (_name, code, message, handler) => {
  const { server, page } = await visit({ [FIRST_PATH]: handler });
  expect(await load(page)).toMatchObject({ typed: true, code, message: expect.stringMatching(message) });
  expect(await stored(page)).not.toContain(FIRST_PATH);
  delete server.routes[FIRST_PATH];
  expect(await load(page)).toEqual(LOADED);
});

test('a stored copy that has gone bad is fetched again, alone', async () => {
  const { server, page } = await visit();
  await load(page);
  await runtimeFrame(page).evaluate(async (path) => {
    await (await caches.open('sayso-runtime /sayso/runtime/')).put(path, new Response('rot'));
  }, FIRST_PATH);
  await open(page);
  server.requests.length = 0;
  expect(await load(page)).toEqual(LOADED);
  expect(server.requests.filter((path) => path.includes('/reader-'))).toEqual([FIRST_PATH]);
});

test('an abort ends the download', async () => {
  let connection: 'none' | 'open' | 'closed' = 'none';
  const { server, page } = await visit({
    [FIRST_PATH]: (_, response) => {
      connection = 'open';
      response.on('close', () => {
        connection = 'closed';
      });
      response.write(FIRST.subarray(0, 1000));
    },
  });
  const loading = page.evaluate(() => {
    globalThis.stopper = new AbortController();
    return host.models.load({ signal: stopper.signal }).catch((reason) => reason);
  });
  await expect.poll(() => connection, { timeout: 10_000 }).toBe('open');
  await page.evaluate(() => stopper.abort('mine'));
  expect(await loading).toBe('mine');
  await expect.poll(() => connection, { timeout: 10_000 }).toBe('closed');
  delete server.routes[FIRST_PATH];
  expect(await load(page)).toEqual(LOADED);
});

test('a release renews the weights that are in use, without holding a page up for long, and old ones go', async () => {
  const { server, page } = await visit();
  await load(page);
  const [second, third] = [asRelease('2'), asRelease('3')];
  server.routes['/sayso/'] = second.folder;
  let finish = () => {};
  server.routes[firstOf(second.version)] = (_, response) => {
    finish = () => response.end(FIRST);
  };
  await page.reload();
  await open(page);
  finish();
  await expect.poll(() => status(page), { timeout: 20_000 }).toMatchObject({ stored: true });
  await expect
    .poll(() => runtimeFrame(page).evaluate(async () => Boolean(await caches.match(location.href))))
    .toBe(true);

  server.routes['/sayso/'] = third.folder;
  await page.reload();
  await open(page);
  const versions = async () => new Set((await stored(page)).map((path) => path.match(/reader-(\w+)/)[1]));
  await expect.poll(versions, { timeout: 20_000 }).toEqual(new Set([second.version, third.version]));
  await server.close();
  await open(page);
  expect(await load(page)).toEqual(LOADED);
});
