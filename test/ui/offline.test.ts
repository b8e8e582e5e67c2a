// One visitor's story on the built site, with the real reader, by keyboard, under a sub-path and a strict policy.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { built } from '../support/build.ts';
import { MINILM } from '../support/hub.ts';
import { startRealModel } from '../support/real-model.ts';
import { nextRelease } from './next-release.ts';
import { accessibilityFaults, approveByKeyboard, strictPolicy, tabTo, until, watchFaults } from './support.ts';

const PATH = '/apps/sayso/';
const HUB = 'http://hub.localhost';

let real: Awaited<ReturnType<typeof startRealModel>>;
let site: string;
let next: string;
let page: Page;
let faults: string[];

beforeAll(async () => {
  site = join(await built(), 'site');
  next = nextRelease(site);
  const routes = { [PATH]: site, [`${PATH}config.json`]: JSON.stringify({ hub: HUB }) };
  real = await startRealModel(routes, { headers: strictPolicy(HUB) });
});
afterAll(async () => {
  await real?.close();
  if (next) rmSync(next, { recursive: true });
});
afterEach(() => expect(faults).toEqual([]));

async function visit() {
  page = await real.browser.newPage();
  page.setDefaultTimeout(30_000);
  faults = watchFaults(page);
  await page.goto(real.site + PATH);
  await page.locator('[part=suggestion]').first().waitFor();
}

async function type(message) {
  await tabTo(page, 'Message the assistant');
  await page.keyboard.type(`${message}\n`);
}

async function reply() {
  const last = page.locator('.turn').last().locator('[part=reply]');
  return last.innerText();
}

test('an action runs on Approve, and an update leaves its proposal alone', async () => {
  await visit();
  await type('Set a timer for 18 minutes.');
  const dialog = page.getByRole('group', { name: 'Set a timer' });
  await dialog.waitFor();
  expect(await dialog.locator('mark').innerText()).toContain('18');
  expect(await accessibilityFaults(page)).toEqual([]);

  real.server.routes[PATH] = next;
  const otherTab = await real.browser.newPage();
  await otherTab.goto(real.site + PATH);
  expect(await otherTab.title()).toMatch(/^Release two/);
  await otherTab.evaluate('navigator.serviceWorker.ready.then((ready) => void (globalThis.registration = ready))');
  await until(otherTab, 'registration.waiting');
  await otherTab.close();

  expect(await page.getByRole('timer').count()).toBe(0);
  await approveByKeyboard(page);
  expect(await reply()).toBe('Your timer is running: 18 minutes.');
  await page
    .getByRole('timer')
    .getByText(/^17:5\d$/)
    .waitFor();

  await type('Remember that my sister is called Ines');
  expect(await page.locator('[part=dialog] mark').innerText()).toBe('my sister is called Ines');
  await approveByKeyboard(page);
  await page.getByText('needs a download of 24 MB').waitFor();
  expect(real.hub.requests).toEqual([]);
  await tabTo(page, 'Download');
  await page.keyboard.press('Enter');
  expect(await reply()).toBe('I’ll remember that.');
});

test('with the server stopped, a cold start answers and recalls', async () => {
  expect(new Set(real.hub.requests.map(({ model }) => model))).toEqual(new Set([MINILM]));
  await Promise.all([real.server.close(), real.hub.close()]);
  await real.restart();
  await visit();
  expect(await page.title()).toMatch(/^Release two/);
  expect(await page.getByRole('timer').count()).toBe(1);

  await type('What is the weather in Oslo?');
  expect(await reply()).toMatch(/^Oslo: .*sample data/);
  await type('What is my sister called?');
  expect(await reply()).toContain('Ines');
  expect(await page.locator('[part=memories]').innerText()).toContain('sister is called Ines');
  await page.locator('#storage').getByText('Stored on this device').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});
