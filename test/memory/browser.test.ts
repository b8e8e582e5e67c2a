import { afterAll, afterEach, expect, test } from 'vitest';
import { generateNotes } from '../../bench/memory/generator.ts';
import { pageRoutes } from '../runtime/support.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { serve } from '../support/server.ts';

const server = await serve({ '/sayso/': await built(), ...pageRoutes() });
const browser = await launch({ hosts: { '*.localhost': server.port } });
const origin = (name) => `http://${name}.localhost`;

afterEach(() =>
  Promise.all(
    browser
      .pages()
      .slice(1)
      .map((page) => page.close()),
  ),
);
afterAll(() => Promise.all([browser.close(), server.close()]));

/** A tab with `memory`, `everything()` and `found(text)`. Its vectors come from a provider in the page. */
async function openTab(site, options = {}) {
  const page = await browser.newPage();
  await page.goto(`${origin(site)}/page.html`);
  await page.evaluate(async (options) => {
    globalThis.host = await sayso.Host.open({ hub: location.origin, ...options });
    globalThis.memory = host.memory;
    const embedSemantic = ({ text }) => Float32Array.of(1, text.length % 3);
    await memory.registerProvider({ id: 'page', capabilities: ['semantic_embedding'], embedSemantic });
    await memory.routeProviders({ defaultProviderId: 'page' });
    globalThis.found = async (text) => (await memory.search({ text })).results.map(({ text }) => text);
    globalThis.everything = async (cursor) => {
      const { nodes, nextCursor } = await memory.find({ sort: { direction: 'asc' }, page: { limit: 200, cursor } });
      return [...nodes.map(({ text }) => text), ...(nextCursor ? await everything(nextCursor) : [])];
    };
  }, options);
  return page;
}

test.each(['closes', 'crashes'])('a page that %s in the middle of a list loses nothing acknowledged', async (end) => {
  const notes = generateNotes(3000);
  const page = await openTab(end);
  const devtools = await browser.newCDPSession(page);
  let acknowledged = 0;
  page.on('console', (message) => {
    acknowledged = Number(message.text()) || acknowledged;
  });
  await page.evaluate(
    (notes) =>
      new Promise((resolve) => {
        const onProgress = ({ loaded }) => {
          console.log(loaded);
          if (loaded >= 100) resolve();
        };
        memory.remember(notes, { onProgress });
      }),
    notes,
  );
  if (end === 'crashes')
    await Promise.all([page.waitForEvent('crash'), void devtools.send('Page.crash').catch(() => {})]);
  await page.close();

  const reopened = await openTab(end);
  const kept = await reopened.evaluate(() => everything());
  expect(acknowledged).toBeGreaterThanOrEqual(100);
  expect(kept.length).toBeGreaterThanOrEqual(acknowledged);
  expect(kept.length).toBeLessThan(notes.length);
  expect(kept).toEqual(notes.slice(0, kept.length).map(({ text }) => text));
  const { stages } = await reopened.evaluate(() => memory.explain({ recall: { filter: { hasEmbedding: true } } }));
  expect(stages.map(({ count }) => count)).toEqual([kept.length, kept.length]);

  const resumed = await reopened.evaluate(
    (notes) => memory.remember(notes),
    notes.slice(kept.length - 1, kept.length + 1),
  );
  expect(resumed.map(({ status }) => status)).toEqual(['duplicate', 'created']);
});

test('two tabs write at once, and each sees the other', async () => {
  const tabs = [await openTab('tabs'), await openTab('tabs')];
  const timestamp = '2026-01-01T00:00:00Z';
  const numbered = (word) => Array.from({ length: 120 }, (_, index) => `${word} ${index}`);
  const lists = ['left', 'right'].map((word) => numbered(word).flatMap((text, index) => [text, `shared ${index}`]));
  for (const tab of tabs) await tab.evaluate(() => found('left'));
  const results = await Promise.all(
    tabs.map((tab, index) =>
      tab.evaluate(
        (notes) => memory.remember(notes),
        lists[index].map((text) => ({ text, timestamp })),
      ),
    ),
  );
  expect(results.flat().filter(({ status }) => status === 'created')).toHaveLength(360);
  for (const tab of tabs) {
    const all = await tab.evaluate(() => everything());
    for (const word of ['left', 'right', 'shared']) {
      expect(all.filter((text) => text.startsWith(word))).toEqual(numbered(word));
      expect(await tab.evaluate((text) => found(text), `${word} 77`)).toContain(`${word} 77`);
    }
  }
  await tabs[0].evaluate(() => memory.forget({ filter: { textContains: 'right 77' } }));
  expect(await tabs[1].evaluate(() => found('right 77'))).not.toContain('right 77');
});

test('a full quota is a clear error that loses nothing, and export and forget still work', async () => {
  const page = await openTab('quota');
  const devtools = await browser.newCDPSession(page);
  const setQuota = (quotaSize) =>
    devtools.send('Storage.overrideQuotaForOrigin', { origin: origin('quota'), quotaSize });
  const { usage } = await devtools.send('Storage.getUsageAndQuota', { origin: origin('quota') });
  await setQuota(usage + 4_000_000);
  const { kept, error } = await page.evaluate(async () => {
    // Random, since storage is compressed. Notes shrink until not even a short one fits.
    const noise = (length) =>
      Array.from({ length: length / 10 }, () => Math.random().toString(36).slice(2, 11)).join(' ');
    const kept = [];
    let error = {};
    for (let length = 100_000; length >= 10 && kept.length < 500; ) {
      const text = noise(length);
      const outcome = await failure(memory.remember({ text }));
      if (outcome.resolved) kept.push(text);
      else [error, length] = [outcome, length / 10];
    }
    return { kept, error };
  });
  expect(error).toMatchObject({ typed: true, code: 'storage', message: expect.stringMatching(/Storage is full/) });
  expect(kept.length).toBeGreaterThan(0);

  // As when models have since taken the room: the site is now well over its quota.
  await setQuota(1);
  await page.evaluate(() => host.close());
  const [reopened, watcher] = [await openTab('quota'), await openTab('quota')];
  expect(await reopened.evaluate(() => everything())).toEqual(kept);
  expect(await reopened.evaluate(async () => (await (await memory.export()).text()).split('\n').length)).toBe(
    kept.length + 2,
  );
  const candidates = async () => (await watcher.evaluate(() => memory.explain())).stages[0].count;
  const forgetOne = () =>
    reopened.evaluate(async () => memory.forget({ nodeIds: [(await memory.find()).nodes[0].nodeId] }));
  for (const left of [kept.length, kept.length - 1]) {
    expect(await candidates()).toBe(left);
    expect(await forgetOne()).toEqual({ deleted: 1 });
  }
  expect(await candidates()).toBe(kept.length - 2);
  await setQuota(undefined);
  await reopened.evaluate(() => memory.remember({ text: 'Room again' }));
  expect(await candidates()).toBe(kept.length - 1);
  expect(await watcher.evaluate(() => found('room'))).toContain('Room again');
});

test('origins that share a runtime, and namespaces, cannot see or delete each other’s memory', async () => {
  // All on one site, so that the browser gives the runtime one storage area and only Sayso keeps them apart.
  const runtime = `${origin('runtime.shop')}/sayso/runtime/`;
  const places = [['a.shop'], ['b.shop'], ['a.shop', 'ines'], ['a.shop', 'Ines']];
  const tabs = [];
  for (const [site, namespace] of places) tabs.push(await openTab(site, { runtime, namespace }));
  for (const [index, tab] of tabs.entries()) await tab.evaluate((text) => memory.remember({ text }), `secret ${index}`);
  const names = await tabs[0].frames()[1].evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));
  expect(names.filter((name) => name.startsWith('sayso-memory'))).toHaveLength(4);

  for (const [index, tab] of tabs.entries()) {
    const seen = await tab.evaluate(async () => [
      await everything(),
      await found('secret'),
      [...new Set((await (await memory.export()).text()).match(/secret \d/g))],
    ]);
    expect(seen).toEqual(Array(3).fill([`secret ${index}`]));
    expect(await tab.evaluate(() => memory.forget({ all: true }))).toEqual({ deleted: 1 });
  }
});

test('requests cross to the worker whole, and removing the models leaves memory', async () => {
  const page = await openTab('crossing');
  const outcome = await page.evaluate(async () => {
    await memory.remember({ text: 'abc', timestamp: new Date(0) });
    await host.models.remove();
    return {
      scores: (await memory.recall({ queryEmbedding: Float32Array.of(1, 0) })).scores,
      widened: await failure(memory.forget({ scope: { sessionIds: ['default'], toUtc: new Date('never') } })),
      imported: await memory.import(await memory.export()),
    };
  });
  expect(outcome).toMatchObject({ scores: [1], widened: { code: 'invalid_argument' }, imported: { duplicate: 1 } });
});
