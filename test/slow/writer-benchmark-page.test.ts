import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { editJson, tinyCheckout } from '../models/tiny.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { startHub } from '../support/hub.ts';
import { serve } from '../support/server.ts';
import { accessibilityFaults, strictPolicy, watchFaults } from '../ui/support.ts';

const checkout = tinyCheckout();
// A token for each byte makes long prompts.
editJson(join(checkout, 'config.json'), { max_position_embeddings: 4096 });
const hub = await startHub({ 'test/tiny': checkout });
const config = JSON.stringify({ model: 'test/tiny', hub: hub.url });
const routes = { '/': join(await built(), 'site'), '/config.json': config };
const server = await serve(routes, { headers: strictPolicy(hub.url) });
const browser = await launch();
afterAll(() => Promise.all([browser.close(), server.close(), hub.close()]));

test('requests are timed with no download from the hub', async () => {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/benchmark/`);
  await page.getByRole('button', { name: 'Run the benchmark' }).click();
  await page.getByRole('button', { name: 'Copy the results' }).or(page.getByRole('alert')).waitFor();
  expect(await page.getByRole('table').innerText()).toMatch(/Median request\s+\d+ ms.*Right calls\s+\d of 8/s);
  expect(hub.requests.filter(({ method, sent }) => method === 'GET' && sent > 0)).toEqual([]);
  await page.close();
});

test('the page asks before it downloads the writer, recovers from a stop and an error, then keeps it and measures', async () => {
  const page = await browser.newPage();
  const faults = watchFaults(page);
  await page.addInitScript('navigator.storage.persist = async () => void (top.askedToPersist = true)');
  await page.goto(`${server.origin}/benchmark/`);
  const run = page.getByRole('button', { name: /^Download the writer \(.+B\) and time it$/ });
  await run.waitFor();
  expect(hub.requests.filter(({ method, sent }) => method === 'GET' && sent > 0)).toEqual([]);

  hub.inject({ file: 'model.safetensors', kind: 'stall', at: 1000 });
  await run.click();
  await expect.poll(() => hub.requests.some(({ sent }) => sent === 1000), { timeout: 20_000 }).toBe(true);
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByText('Stopped.').waitFor();

  hub.inject({ file: 'model.safetensors', kind: 'html' });
  await run.click();
  await page.getByRole('alert').getByText('is an HTML page').waitFor();
  expect(await page.evaluate('globalThis.askedToPersist')).toBeUndefined();

  await run.click();
  await page.getByRole('button', { name: 'Copy the results' }).or(page.getByRole('alert')).waitFor();
  expect(await page.getByRole('status').innerText()).toBe('Done. This browser offers no graphics card.');
  expect(await page.getByRole('table').innerText()).toMatch(/Processor.*Each later token\s+\d+ ms/s);
  expect(await page.evaluate('globalThis.askedToPersist')).toBe(true);
  expect([...faults, ...(await accessibilityFaults(page))]).toEqual([]);
});
