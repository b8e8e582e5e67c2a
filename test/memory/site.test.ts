// The site's page and the manual's example, in Chromium with the real embedder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformWithOxc } from 'vite';
import { afterAll, expect, test } from 'vitest';
import { launch } from '../support/browser.ts';
import { built, ROOT } from '../support/build.ts';
import { startHub } from '../support/hub.ts';
import { serve } from '../support/server.ts';
import { accessibilityFaults, watchFaults } from '../ui/support.ts';

const [dist, hub] = [await built(), await startHub()];
const server = await serve({ '/': join(dist, 'site'), '/config.json': JSON.stringify({ hub: hub.url }) });
const browser = await launch();
afterAll(() => Promise.all([browser.close(), server.close(), hub.close()]));

test('the memory page stores a note, finds it by meaning after a reload, and checks STTP', async () => {
  const page = await browser.newPage();
  const faults = watchFaults(page);
  page.setDefaultTimeout(100_000);
  await page.goto(`${server.origin}/memory/`);
  await page.getByRole('button', { name: 'Add samples' }).click();
  await page.getByText('I lent my drill to Marco').waitFor();
  await page.getByLabel('Something to remember').fill('Our puppy is called Biscuit');
  await page.getByRole('button', { name: 'Remember', exact: true }).click();
  await page.locator('sayso-memory').getByText('Biscuit').waitFor();

  hub.reset();
  await page.reload();
  for (const [query, note] of [
    ['dog', 'Our puppy is called Biscuit'],
    ['where is my car?', 'I parked on level 3, row F'],
  ]) {
    await page.getByRole('searchbox').fill(query);
    await page.locator('[part=memory]:first-child:has([part=why])').getByText(note).waitFor();
  }
  expect(hub.requests).toEqual([]);

  const node = page.getByLabel('Node', { exact: true });
  await node.fill((await node.inputValue()).replace('manual', 'whim'));
  await page.getByRole('button', { name: 'Check' }).click();
  await page.getByText('Line 1, column 17: provenance.trigger must be one of').waitFor();
  expect([...faults, ...(await accessibilityFaults(page))]).toEqual([]);
  await page.close();
}, 180_000);

test("the manual's example prints what the manual says", async () => {
  const manual = readFileSync(join(ROOT, 'docs/memory-primitives.md'), 'utf8');
  const [, source, printed] = /```ts\n(.*?)```.*?```text\n(.*?)\n```/s.exec(manual);
  Object.assign(server.routes, {
    '/sayso/': dist,
    '/example.html': '<!doctype html><script type="importmap">{"imports":{"sayso":"/local-hub.js"}}</script><body>',
    '/local-hub.js': `import * as sayso from '/sayso/sayso.js';
      export const Host = { open: (options) => sayso.Host.open({ ...options, hub: '${hub.url}' }) };`,
    '/example.js': (await transformWithOxc(source, 'example.ts')).code,
  });
  const page = await browser.newPage();
  await page.goto(`${server.origin}/example.html`);
  const lines = [];
  page.on('console', (message) => message.type() === 'log' && lines.push(message.text()));
  await page.evaluate("import('/example.js')");
  expect(lines.join('\n')).toBe(printed);
}, 180_000);
