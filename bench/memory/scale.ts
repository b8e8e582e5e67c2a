// Memory at two sizes, on Chromium's IndexedDB, beside Orama's hybrid search on the same texts and vectors.
//   npx tsx bench/memory/scale.ts [SMALL LARGE]
import type { Page } from 'playwright-core';
import { launch } from '../../test/support/browser.ts';
import { bundle } from '../../test/support/build.ts';
import { serve } from '../../test/support/server.ts';
import type * as inPage from './scale-page.ts';

const QUESTIONS = 40;
const WARM_UP = 5;
const MOST_GROWTH = 1.2;

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5000, 50_000];
if (sizes.length !== 2 || !sizes.every((size) => Number.isInteger(size) && size >= 2500)) {
  throw new Error('Give two sizes, each of at least 2500, or none.');
}

const server = await serve({ '/': await bundle('bench/memory/scale-page.ts') });
const browser = await launch({ hosts: { '*.localhost': server.port } });
/** Each measure's samples, at each size. */
const samples = new Map<string, number[][]>();

function record(measure: string, place: number, value: number): void {
  if (!samples.has(measure)) samples.set(measure, [[], []]);
  samples.get(measure)?.[place].push(value);
}

function medians(measure: string): number[] {
  return (samples.get(measure) ?? []).map((values) => values.sort((a, b) => a - b)[values.length >> 1]);
}

async function call(page: Page, name: keyof typeof inPage, argument?: number): Promise<number> {
  await page.waitForFunction('globalThis.lib', undefined, { timeout: 0 });
  return page.evaluate(`lib.${name}(${argument})`);
}

async function heapMegabytes(page: Page): Promise<number> {
  await page.waitForFunction('globalThis.lib', undefined, { timeout: 0 });
  const devtools = await browser.newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
  return (usedSize + backingStorageSize) / 1e6;
}

/** A site of its own gives each size a process and a database of its own. */
async function prepare(size: number, place: number): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(`http://size-${place}.localhost/`);
  record('Remember all (ms)', place, await call(page, 'remember', size));
  for (let reload = 0; reload < 3; reload++) {
    await page.reload();
    const before = await heapMegabytes(page);
    record('First search after a reload (ms)', place, await call(page, 'searchSayso', 0));
    record('Memory (MB)', place, (await heapMegabytes(page)) - before);
  }
  const before = await heapMegabytes(page);
  await call(page, 'fillOrama', size);
  record('Orama: memory (MB)', place, (await heapMegabytes(page)) - before);
  return page;
}

try {
  const pages = [await prepare(sizes[0], 0), await prepare(sizes[1], 1)];
  const timings = {
    searchSayso: 'Search (ms)',
    searchOrama: 'Orama: search (ms)',
    findNextPage: 'A page of find (ms)',
  };
  // In turns, so that a busy moment on the machine touches every measure alike.
  for (let question = 0; question < WARM_UP + QUESTIONS; question++) {
    for (const [name, measure] of Object.entries(timings)) {
      for (const [place, page] of pages.entries()) {
        const time = await call(page, name as keyof typeof timings, question);
        if (question >= WARM_UP) record(measure, place, time);
      }
    }
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}

const line = (cells: (string | number)[]): void =>
  console.log(cells.map((cell, index) => (index === 0 ? `${cell}`.padEnd(34) : `${cell}`.padStart(10))).join(''));
const misses: string[] = [];
line(['Memories', ...sizes, 'Growth']);
for (const measure of samples.keys()) {
  const [small, large] = medians(measure);
  line([measure, small.toFixed(1), large.toFixed(1), `${(large / small).toFixed(1)}×`]);
  const grewTooFast = large / small > (MOST_GROWTH * sizes[1]) / sizes[0];
  if (grewTooFast && !measure.startsWith('Orama'))
    misses.push(`${measure} grew more than ${MOST_GROWTH} times as fast as the data.`);
}
const ratios = medians('Orama: search (ms)').map((time, place) => time / medians('Search (ms)')[place]);
line(["Orama's search time over ours", ...ratios.map((ratio) => `${ratio.toFixed(1)}×`)]);
if (ratios.some((ratio) => ratio < 1)) misses.push('Search is slower than Orama.');
for (const miss of misses) console.error(miss);
process.exitCode = misses.length > 0 ? 1 : 0;
