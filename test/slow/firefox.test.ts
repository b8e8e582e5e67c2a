// `npm run test:firefox`. Playwright needs a Firefox of its own making, so Puppeteer drives the ordinary one.
import { type Browser, launch, type Page } from 'puppeteer-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findOnPath } from '../../cli/chromium.ts';
import { assistantPage, hostInfo } from '../runtime/main-job.ts';
import { built } from '../support/build.ts';
import { startHub } from '../support/hub.ts';
import { serve } from '../support/server.ts';

const headers = {};
let hub: Awaited<ReturnType<typeof startHub>>;
let server: Awaited<ReturnType<typeof serve>>;
let browser: Browser;

beforeAll(async () => {
  const executablePath = process.env.SAYSO_FIREFOX ?? findOnPath(['firefox-esr', 'firefox']);
  if (!executablePath) throw new Error('Install Firefox, or set SAYSO_FIREFOX to its path.');
  hub = await startHub();
  const routes = { '/sayso/': await built(), ...assistantPage('/sayso/sayso.js', { hub: hub.url }) };
  server = await serve(routes, { headers });
  // No name resolves, so nothing reaches the internet.
  const extraPrefsFirefox = { 'network.dns.disabled': true };
  browser = await launch({ browser: 'firefox', executablePath, extraPrefsFirefox, timeout: 120_000 });
});
afterAll(() => Promise.all([browser?.close(), server?.close(), hub?.close()]));

const ran = (page: Page) => page.evaluate(() => globalThis.ran);
const replies = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelector('sayso-agent').shadowRoot.querySelectorAll('[part=reply]')].map((p) => p.textContent),
  );

/** Polls, since no observer sees into a shadow root, and clicks with the real mouse. */
async function click(page: Page, selector: string) {
  const find = () => page.$(`sayso-agent >>> ${selector}`);
  await expect.poll(async () => (await find())?.isVisible(), { timeout: 60_000, interval: 500 }).toBe(true);
  await (await find()).click();
}

async function say(page: Page, message: string, meanwhile = async () => {}) {
  const earlier = (await replies(page)).length;
  await click(page, '[part=input]');
  await page.keyboard.type(`${message}\n`);
  await meanwhile();
  await expect.poll(() => replies(page), { timeout: 60_000, interval: 500 }).toHaveLength(earlier + 1);
  return (await replies(page))[earlier];
}

async function setTimer(page: Page) {
  const before = await ran(page);
  await say(page, 'Set a timer for 18 minutes.', async () => {
    const approve = '[part=approve][aria-disabled=false]';
    await expect.poll(() => page.$(`sayso-agent >>> ${approve}`), { timeout: 60_000, interval: 500 }).toBeTruthy();
    expect(await ran(page)).toEqual(before);
    await click(page, approve);
  });
  expect(await ran(page)).toEqual([...before, { minutes: 18 }]);
}

async function visit() {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/app/index.html`);
  return page;
}

test('with no special headers, the three requests run on one thread', async () => {
  const page = await visit();
  expect(await say(page, 'What is the weather in Oslo?')).toContain('7');
  await setTimer(page);
  expect(await say(page, "What's the weather?")).toMatch(/city/i);
  expect(await say(page, 'Bergen')).toContain('7');
  expect(await ran(page)).toEqual([{ city: 'Oslo' }, { minutes: 18 }, { city: 'Bergen' }]);
  expect(await hostInfo(page)).toMatchObject({ backend: 'wasm', isolated: false, threads: 1 });
  await page.close();
});

test('with COOP and COEP, the stored reader runs on threads', async () => {
  headers['cross-origin-opener-policy'] = 'same-origin';
  headers['cross-origin-embedder-policy'] = 'require-corp';
  hub.reset();
  const page = await visit();
  await setTimer(page);
  const info = await hostInfo(page);
  expect(info.isolated).toBe(true);
  expect(info.threads).toBeGreaterThanOrEqual(Math.min(2, await page.evaluate(() => navigator.hardwareConcurrency)));
  expect(hub.requests).toEqual([]);
  await page.close();
});

test('a model from the hub is stored, and a second visit downloads nothing', async () => {
  async function loadEmbedder() {
    const page = await visit();
    await page.evaluate(async () => {
      await (await document.querySelector('sayso-agent').getHost()).models.load({ only: ['embedder'] });
    });
    expect((await hostInfo(page)).storage).not.toBe('session');
    await page.close();
    return hub.requests.splice(0).length;
  }
  expect([await loadEmbedder(), await loadEmbedder()]).toEqual([3, 0]);
});
