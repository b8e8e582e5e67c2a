import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRealModel } from '../support/real-model.ts';
import { assistantPage, doMainJob, hostInfo, setTimer } from './main-job.ts';
import { killWorker } from './support.ts';

const RUNTIME = 'http://sayso.localhost/sayso/runtime/';
/** The policy that docs/hosting.md gives, sent with the page and with the runtime. */
const POLICY = `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-src ${RUNTIME}`;

let real: Awaited<ReturnType<typeof startRealModel>>;
let page: Awaited<ReturnType<typeof real.browser.newPage>>;
const faults: string[] = [];

beforeAll(async () => {
  const routes = assistantPage('/sayso/sayso.js', { runtime: RUNTIME });
  real = await startRealModel(routes, { headers: { 'content-security-policy': POLICY } });
  page = await real.browser.newPage();
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await page.goto(`${real.otherOrigin}/app/index.html`);
});
afterAll(() => real.close());

test('three requests, from another origin than the runtime, on threads, under a strict CSP', async () => {
  await doMainJob(page);
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  const info = await hostInfo(page);
  expect(info).toMatchObject({ backend: 'wasm', isolated: true });
  expect(info.threads).toBeGreaterThanOrEqual(Math.min(cores, 2));
  expect(faults).toEqual([]);
});

test('a worker killed with the reader loaded starts again from storage, and asks nothing of the network', async () => {
  real.server.requests.length = 0;
  await killWorker(page);
  await expect.poll(async () => (await hostInfo(page)).backend, { timeout: 10_000 }).toBeNull();
  await setTimer(page);
  // The browser itself looks for a new service worker whenever a frame loads.
  expect(real.server.requests.filter((path) => !path.endsWith('service-worker.js'))).toEqual([]);
});

test('after a reload, a draft loads the stored reader and runs no handler; the conversation is off the network', async () => {
  await page.reload();
  await page.locator('[part=input]').fill('What is the weather in Oslo?');
  await expect.poll(async () => (await hostInfo(page)).backend, { timeout: 30_000 }).toBe('wasm');
  expect(await page.evaluate(() => ran)).toEqual([]);
  await real.server.close();
  const asked: string[] = [];
  real.browser.on('requestfailed', (request) => asked.push(request.url()));
  await doMainJob(page);
  expect(asked.filter((url) => !url.endsWith('service-worker.js'))).toEqual([]);
  expect(faults).toEqual([]);
});
