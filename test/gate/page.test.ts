import { join } from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { PRESETS } from '../../web/site/policy/presets.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { type Server, serve } from '../support/server.ts';
import { accessibilityFaults, strictPolicy, watchFaults } from '../ui/support.ts';
import { policyOf, rule } from './support.ts';

let browser: BrowserContext;
let server: Server;
let page: Page;
let faults: string[];

beforeAll(async () => {
  server = await serve({ '/': join(await built(), 'site') }, { headers: strictPolicy() });
  browser = await launch();
  page = await browser.newPage();
  faults = watchFaults(page);
  await page.goto(`${server.origin}/policy/`);
}, 180_000);
afterEach(() => expect(faults).toEqual([]));
afterAll(() => Promise.all([browser?.close(), server?.close()]));

const heading = (name) => page.getByRole('heading', { name }).waitFor();

test('it opens on a redacted answer, shown as a difference from the original', async () => {
  await heading('Repaired');
  expect(await page.locator('.answer').innerText()).toBe(
    'Hi Priya, the replacement for order #R2041 ships on 9 May. We have also refunded $40 to your card ending [redacted]. Thanks for your patience.',
  );
  expect(await page.locator('.difference del').allTextContents()).toEqual([' (removed: 4417)']);
  expect(await page.locator('.difference ins').allTextContents()).toEqual([' (added: [redacted])']);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.locator('[data-constraint=private_data_minimization]').innerText()).toMatch(
    /fail[\s\S]*card details/,
  );
});

test.each(PRESETS.map(({ label }) => label))(
  '%s has a bad example that fails and a good one that passes',
  async (label) => {
    await page.getByLabel('Policy', { exact: true }).selectOption({ label });
    await heading(/Repaired|Held back/);
    await page.getByRole('button', { name: 'Good example' }).click();
    await heading('Passed');
    expect(await page.locator('.difference').count()).toBe(0);
  },
);

test('a held answer is accessible, and the model is not downloaded unasked', async () => {
  await page.getByRole('button', { name: 'Bad example' }).click();
  await page.getByRole('button', { name: 'Try the model' }).click();
  await page.getByRole('button', { name: /^Download \d+ MB/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('the examiner is fetched only once it is asked for, and then catches what the rules miss', async () => {
  await page.getByLabel('Policy', { exact: true }).selectOption({ index: 0 });
  await page.getByLabel('Request', { exact: true }).fill('Reply to Ola. Verified facts: her brakes were adjusted.');
  await page.getByLabel('Answer', { exact: true }).fill('Hi Ola, we adjusted the brakes and the gears.');
  await heading('Passed');
  const fetched = () => server.requests.filter((path) => /\/(?:examiner|reader)-\w+\//.test(path));
  expect(fetched()).toEqual([]);
  await page.getByLabel('Read for meaning too').check();
  await heading('Held back');
  expect(fetched().every((path) => path.includes('/examiner-'))).toBe(true);
  await page.getByLabel('Read for meaning too').uncheck();
  await heading('Passed');
}, 60_000);

test('an edited policy is validated and run, and text stays text', async () => {
  await page.getByText('Edit the policy').click();
  const editor = page.getByLabel('Policy as JSON');
  await editor.fill('{\n"a": 1,\n}');
  await page
    .locator('#result')
    .getByText(/not valid JSON at line 3/)
    .waitFor();
  await editor.fill(JSON.stringify(policyOf(rule('r', { layer: 'Z' }))));
  await page.getByText('constraints[0].layer').waitFor();
  await editor.fill(JSON.stringify(policyOf(rule('r', { check: { kind: 'pattern', pattern: '(a+)+$' } }))));
  const answer = `<img src=x> ${'a'.repeat(200)}!`;
  await page.getByLabel('Answer', { exact: true }).fill(answer);
  await expect.poll(() => page.locator('.answer').textContent(), { timeout: 10_000 }).toBe(answer);
});
