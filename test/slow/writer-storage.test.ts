import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Worker } from 'playwright-core';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { errorOf, MAX_ERROR } from '../models/answers.ts';
import { openLab, serveLab } from '../models/lab.ts';
import { expectedOf, newFolder, tinyCheckout } from '../models/tiny.ts';
import { launch } from '../support/browser.ts';
import { startHub } from '../support/hub.ts';
import type { Server } from '../support/server.ts';

const file = 'model.safetensors';
const hub = await startHub({ 'test/tiny': tinyCheckout() });
const browser = await launch();
const { ids, top } = expectedOf('tiny-llama');
const weightRequests = () => hub.requests.filter((request) => request.file === file);
const patiently = { timeout: 30_000, interval: 100 };

// Each test has an origin, and so a storage, of its own.
let server: Server;
beforeEach(async () => {
  hub.reset();
  server = await serveLab();
});
afterEach(async () => {
  for (const page of browser.pages().slice(1)) await page.close();
  await server.close();
});
afterAll(() => Promise.all([browser.close(), hub.close()]));

async function openTab(context: BrowserContext = browser) {
  const tab = await openLab(context, server.origin);
  await tab.worker.evaluate((hub) => lab.open({ model: 'test/tiny', hub }, 40_000), hub.url);
  return tab;
}

async function expectWorking(worker: Worker) {
  expect(errorOf(await worker.evaluate((ids) => lab.answer(ids), ids), top[ids.length - 1])).toBeLessThan(MAX_ERROR);
}

test('a reload downloads nothing, also in a browser without createWritable', async () => {
  const first = await openTab();
  await first.worker.evaluate('delete FileSystemFileHandle.prototype.createWritable');
  const vector = await first.worker.evaluate(() => lab.embed('Hello'));
  await expectWorking(first.worker);
  await first.worker.evaluate(() => lab.models.close());
  expect(hub.requests.filter(({ referrer }) => referrer)).toEqual([]);
  hub.reset();

  const { worker } = await openTab();
  await expectWorking(worker);
  expect(await worker.evaluate(() => lab.embed('Hello'))).toEqual(vector);
  expect(await worker.evaluate(() => [lab.models.info.storage, lab.warnings])).toEqual(['evictable', []]);
  expect(hub.requests).toEqual([]);
  expect(server.requests.filter((path) => path.includes('jspi'))).toEqual([]);
});

test('a file that another tab has locked is waited for, and replaced whole', async () => {
  const [holder, writer] = [await openTab(), await openTab()];
  await holder.worker.evaluate(async () => {
    await lab.store.write('folder', 'note', Uint8Array.of(1, 2, 3));
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle('sayso-models');
    const handle = await (await root.getDirectoryHandle('folder')).getFileHandle('note');
    const access = await handle.createSyncAccessHandle();
    setTimeout(() => access.close(), 600);
  });
  const stored = await writer.worker.evaluate(async () => {
    await lab.store.write('folder', 'note', Uint8Array.of(9));
    return [...(await lab.store.read('folder', 'note'))];
  });
  expect(stored).toEqual([9]);
});

test('two tabs download once', async () => {
  hub.inject({ file, kind: 'slow', bytesPerSecond: 500_000 });
  const tabs = [await openTab(), await openTab()];
  await Promise.all(tabs.map(({ worker }) => expectWorking(worker)));
  expect(weightRequests()).toHaveLength(1);
});

test('when the downloading tab navigates away, the waiting one goes on from where it was', async () => {
  hub.inject({ file, kind: 'stall', at: 500_000 });
  const [first, second] = [await openTab(), await openTab()];
  await first.worker.evaluate((ids) => void lab.answer(ids), ids);
  await vi.waitUntil(() => weightRequests().length === 1, patiently);
  const working = expectWorking(second.worker);
  const hasSeenProgress = () => lab.progress.some(({ stage, loaded }) => stage === 'wait' && loaded > 300_000);
  await vi.waitUntil(() => second.worker.evaluate(hasSeenProgress), patiently);

  await first.page.goto(`${server.otherSite}/`);
  await working;
  expect(weightRequests()).toHaveLength(2);
  expect(weightRequests()[1].start).toBeGreaterThan(300_000);
});

test('an evicted model is noticed and fetched again', async () => {
  const first = await openTab();
  await expectWorking(first.worker);
  await first.worker.evaluate(() => lab.models.close());
  const devtools = await browser.newCDPSession(first.page);
  await devtools.send('Storage.clearDataForOrigin', { origin: server.origin, storageTypes: 'all' });
  await expectWorking((await openTab()).worker);
  expect(weightRequests()).toHaveLength(2);
});

test('a corrupted model is noticed and fetched again', async () => {
  const first = await openTab();
  await expectWorking(first.worker);
  await first.worker.evaluate(async () => {
    await lab.models.close();
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle('sayso-models');
    for await (const folder of root.values()) {
      for await (const handle of folder.values()) {
        if ((await handle.getFile()).size < 20_000) continue;
        const stream = await handle.createWritable({ keepExistingData: true });
        await stream.write('damage');
        await stream.close();
      }
    }
  });
  await expectWorking((await openTab()).worker);
  expect(weightRequests()).toHaveLength(2);
});

test('a download survives a cut and an error page, and refuses a wrong hash', async () => {
  const { worker } = await openTab();
  // A browser throws away what has arrived unread when a connection breaks, so the cut waits until some is stored.
  const hasStored = async () => (await navigator.storage.estimate()).usage > 40_000;
  hub.inject({ file, kind: 'html' });
  hub.inject({ file, kind: 'cut', at: 400_000, when: () => vi.waitUntil(() => worker.evaluate(hasStored), patiently) });
  await expect(expectWorking(worker)).rejects.toThrow(/model.safetensors is an HTML page/);
  await expectWorking(worker);
  expect(weightRequests()).toHaveLength(3);
  expect(weightRequests()[2].start).toBeGreaterThan(40_000);

  await worker.evaluate((hub) => lab.open({ model: 'test/tiny', hub, sha256: '0'.repeat(64) }), hub.url);
  await expect(expectWorking(worker)).rejects.toThrow(/its SHA-256 is/);
});

test('a cut that comes before a busy worker has read anything is made up from the start', async () => {
  const { worker } = await openTab();
  await worker.evaluate(() => {
    const prompt = fetch;
    globalThis.fetch = async (...request) => {
      const response = await prompt(...request);
      const isCut = response.url.endsWith('.safetensors') && request[1]?.method !== 'HEAD';
      if (!isCut) return response;
      globalThis.fetch = prompt;
      // Another reader meets the cut first.
      await response
        .clone()
        .arrayBuffer()
        .catch(() => {});
      return response;
    };
  });
  hub.inject({ file, kind: 'cut', at: 400_000 });
  await expectWorking(worker);
  expect(weightRequests()).toMatchObject([{ sent: 400_000 }, { start: 0 }]);
});

async function expectDegraded(worker: Worker) {
  await expectWorking(worker);
  expect(await worker.evaluate(() => lab.warnings)).toEqual([expect.stringMatching(/Storage is full or blocked/)]);
  expect(await worker.evaluate(() => lab.models.info.storage)).toBe('session');
  expect(weightRequests()).toHaveLength(1);
}

test('storage that fills up halfway still runs, with a warning, and is given back', async () => {
  const devtools = await browser.newCDPSession(browser.pages()[0]);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: server.origin, quotaSize: 250_000 });
  const { worker } = await openTab();
  await expectDegraded(worker);
  expect(await worker.evaluate(async () => (await navigator.storage.estimate()).usage)).toBeLessThan(10_000);
});

test('a browser that blocks site data still runs, with a warning', async () => {
  const profile = newFolder();
  const blockAll = { profile: { default_content_setting_values: { cookies: 2 } } };
  mkdirSync(join(profile, 'Default'));
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(blockAll));
  const blocking = await launch({ profile });
  try {
    await expectDegraded((await openTab(blocking)).worker);
  } finally {
    await blocking.close();
  }
});

test('an embedder whose WASM failed to arrive starts on the next try', async () => {
  const { worker } = await openTab();
  const embed = () => worker.evaluate(() => lab.embed('Hello'));
  const assets = `${server.routes['/']}/assets`;
  server.routes['/assets/'] = newFolder();
  await expect(embed()).rejects.toThrow(/whole runtime folder/);
  server.routes['/assets/'] = assets;
  expect(await embed()).toHaveLength(384);
});
