import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { generateDrafts, generateNotes } from '../../../bench/memory/generator.ts';
import { pageRoutes } from '../../../test/runtime/support.ts';
import { launch } from '../../../test/support/browser.ts';
import { built } from '../../../test/support/build.ts';
import { serve } from '../../../test/support/server.ts';
import { accessibilityFaults, focusedLabel, strictPolicy, tabTo, watchFaults } from '../../../test/ui/support.ts';
import { writeSttp } from '../../../worker/memory/sttp/write.ts';
import { memoryStrings } from './strings.ts';

const server = await serve({ '/sayso/': await built(), ...pageRoutes() }, { headers: strictPolicy() });
const browser = await launch();
const NOTES = [
  { text: 'My sister is called Ines', timestamp: '2026-03-02T20:00:00Z' },
  { text: '<img src=x onerror=alert(1)> \u202Egnp.exe', timestamp: '2026-03-02T09:00:00Z', sessionId: '<b>web</b>' },
  { text: 'I parked on level 3', timestamp: '2026-03-01T09:00:00Z' },
];
let page: Page;
let faults: string[];

/** There is no hub, so notes have no vectors. */
beforeEach(async ({ task }) => {
  page = await browser.newPage();
  faults = watchFaults(page);
  const devtools = await browser.newCDPSession(page);
  await devtools.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tokyo' });
  await page.goto(`${server.origin}/page.html`);
  await page.evaluate(
    async ([namespace, notes]) => {
      globalThis.host = await sayso.Host.open({ hub: location.origin, namespace });
      await host.memory.remember(notes);
      globalThis.element = Object.assign(document.createElement('sayso-memory'), { host, lang: 'en-US' });
      document.documentElement.style.colorScheme = 'light dark';
      document.body.append(element);
    },
    [task.name, NOTES],
  );
  await rows().first().waitFor();
});
afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});
afterAll(() => Promise.all([browser.close(), server.close()]));

const rows = () => page.locator('[part=memory] .text');
const button = (name) => page.getByRole('button', { name, exact: true });
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const shown = () => eventually(() => rows().allTextContents());
const status = () => eventually(() => page.getByRole('status').textContent());

async function importFile(content) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Import').click()]);
  await chooser.setFiles({ name: 'memory.txt', mimeType: 'text/plain', buffer: Buffer.from(content) });
}

test('the timeline goes by the person’s days, shows text as text, and follows changes', async () => {
  const days = await page.locator('[part=day]').allTextContents();
  expect(days).toEqual(['Tuesday, March 3, 2026', 'Monday, March 2, 2026', 'Sunday, March 1, 2026']);
  await shown().toEqual([NOTES[0].text, '<img src=x onerror=alert(1)> U+202Egnp.exe', NOTES[2].text]);
  expect(await page.locator('sayso-memory img, sayso-memory b').count()).toBe(0);

  const long = 'long '.repeat(200);
  await page.evaluate((notes) => host.memory.remember(notes), [...generateNotes(56), { text: long }]);
  await shown().toHaveLength(50);
  await button('Show older').click();
  await shown().toHaveLength(60);
  expect(await focusedLabel(page)).toContain((await rows().allTextContents())[50]);
  await button('Show all of it').click();
  await shown().toContain(long);
});

test('search says why a result ranked, and finds half a word', async () => {
  await page.getByRole('searchbox').fill('where did I park?');
  await shown().toEqual([NOTES[2].text]);
  await status().toBe('Matches: 1');
  await page.getByText('Why this result').click();
  expect(await page.locator('[part=why] dl').innerText()).toMatch(/^Shared words park\s+(\d\.\d)\s+Score\s+\1$/);
  await button('Delete all').click();
  expect(await accessibilityFaults(page, 'sayso-memory')).toEqual([]);

  await page.getByRole('searchbox').fill('Sis');
  await shown().toEqual([NOTES[0].text]);
  await page.getByRole('searchbox').fill('stability');
  await page.getByText('No memory matches.').waitFor();
});

test('deleting by keyboard asks first, and keeps the focus in the list', async () => {
  const ask = async () => {
    await tabTo(page, `Delete “${NOTES[0].text}”`);
    await page.keyboard.press('Enter');
    await eventually(() => focusedLabel(page)).toBe('Keep');
  };
  await ask();
  await page.keyboard.press('Escape');
  await eventually(() => focusedLabel(page)).toContain(NOTES[0].text);
  await ask();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await shown().toHaveLength(2);
  expect(await focusedLabel(page)).toContain('onerror');
  expect(await page.evaluate(() => host.memory.search({ text: 'Ines' }))).toEqual({ results: [] });
});

test('export, delete all and import bring everything back, and a bad file is explained', async () => {
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
  const file = readFileSync(await download.path(), 'utf8');
  await button('Delete all').click();
  await button('Delete').click();
  await status().toBe('Deleted: 3.');
  await page.getByText('Nothing is remembered yet.').waitFor();

  await importFile(`${file}oops`);
  await eventually(() => page.getByRole('alert').textContent()).toMatch(/Nothing was imported, because of line 5/);
  await importFile(file);
  await status().toBe('Imported: 3. Already here: 0.');
  await shown().toHaveLength(3);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a long import shows its progress and can be cancelled', async () => {
  await page.evaluate(async () => {
    let calls = 0;
    const embedSemantic = () => (calls++ < 50 ? [1] : new Promise(() => {}));
    await host.memory.registerProvider({ id: 'stalls', capabilities: ['semantic_embedding'], embedSemantic });
    await host.memory.routeProviders({ defaultProviderId: 'stalls' });
  });
  await importFile(
    generateDrafts(100)
      .map((draft) => writeSttp(draft))
      .join('\n'),
  );
  await eventually(() => page.getByRole('progressbar').getAttribute('value')).toBe('0.5');
  await button('Cancel').click();
  await status().toMatch(/^Cancelled/);
  expect(await page.evaluate(() => host.memory.forget({ all: true, dryRun: true }))).toEqual({ deleted: 53 });
});

test('without a host it opens its own, starts afresh for another namespace, and closes it when removed', async ({
  task,
}) => {
  await page.evaluate(() => host.close());
  await page.getByRole('alert').waitFor();
  await page.evaluate((namespace) => void Object.assign(element, { host: undefined, namespace }), task.name);
  await shown().toHaveLength(3);
  await page.evaluate(() => void Object.assign(element, { namespace: 'other', strings: { memoryEmpty: 'Leer.' } }));
  expect(await rows().count()).toBe(0);
  await page.getByText('Leer.').waitFor();
  await page.evaluate(() => element.remove());
  await eventually(() => page.frames().length).toBe(1);
});

test('the manual names every part and sentence', () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  const parts = read('memory.ts').match(/(?<=@csspart )\S+/g);
  const manual = read('../../../docs/memory-element.md');
  expect([...parts, ...Object.keys(memoryStrings)].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
