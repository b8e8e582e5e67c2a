// Memory at two sizes, on Chromium's IndexedDB, beside Orama's hybrid search on the same texts and vectors.
//   npm run bench:memory [-- SMALL LARGE]
import type { Page } from 'playwright-core';
import { launch } from '../../test/support/browser.ts';
import { bundle } from '../../test/support/build.ts';
import { serve } from '../../test/support/server.ts';
import type * as inPage from './scale-page.ts';

const QUESTIONS = 40;
const FILLING_ROUNDS = 25;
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

async function call(page: Page, name: keyof typeof inPage, ...values: number[]): Promise<number> {
  await page.waitForFunction('globalThis.lib', undefined, { timeout: 0 });
  return page.evaluate(`lib.${name}(${values})`);
}

async function heapMegabytes(page: Page): Promise<number> {
  await page.waitForFunction('globalThis.lib', undefined, { timeout: 0 });
  const devtools = await browser.newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
  return (usedSize + backingStorageSize) / 1e6;
}

/** The sizes take turns throughout, so that a busy moment on the machine touches both alike. */
async function inTurns(
  pages: Page[],
  rounds: number,
  work: (page: Page, place: number, round: number) => Promise<void>,
): Promise<void> {
  for (let round = 0; round < rounds; round++) {
    for (const [place, page] of pages.entries()) await work(page, place, round);
  }
}

async function measureFilling(pages: Page[]): Promise<void> {
  const totals = [0, 0];
  await inTurns(pages, FILLING_ROUNDS, async (page, place, round) => {
    const [start, end] = [round, round + 1].map((done) => Math.round((sizes[place] * done) / FILLING_ROUNDS));
    totals[place] += await call(page, 'remember', sizes[place], start, end);
  });
  for (const [place, total] of totals.entries()) record('Remember all (ms)', place, total);
}

async function measureLoading(pages: Page[]): Promise<void> {
  await inTurns(pages, 3, async (page, place) => {
    await page.reload();
    const before = await heapMegabytes(page);
    record('First search after a reload (ms)', place, await call(page, 'searchSayso', 0));
    record('Memory (MB)', place, (await heapMegabytes(page)) - before);
  });
  await inTurns(pages, 1, async (page, place) => {
    const before = await heapMegabytes(page);
    await call(page, 'fillOrama', sizes[place]);
    record('Orama: memory (MB)', place, (await heapMegabytes(page)) - before);
  });
}

async function measureQueries(pages: Page[]): Promise<void> {
  const timings = {
    searchSayso: 'Search (ms)',
    searchOrama: 'Orama: search (ms)',
    findNextPage: 'A page of find (ms)',
  };
  await inTurns(pages, WARM_UP + QUESTIONS, async (page, place, question) => {
    for (const [name, measure] of Object.entries(timings)) {
      const time = await call(page, name as keyof typeof timings, question);
      if (question >= WARM_UP) record(measure, place, time);
    }
  });
}

try {
  const pages = [await browser.newPage(), await browser.newPage()];
  // A site of its own gives each size a process and a database of its own.
  for (const [place, page] of pages.entries()) await page.goto(`http://size-${place}.localhost/`);
  await measureFilling(pages);
  await measureLoading(pages);
  await measureQueries(pages);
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
