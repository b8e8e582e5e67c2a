// `npm run bench:reader -- [FOLDER]`: the reader's network alone, in Chromium. By default, on the shipped weights.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { weightsPrefix } from '../../core/runtime-cache.ts';
import { weightsFolder } from '../../node/paths.ts';
import { buildKernels } from '../../scripts/build-kernels.ts';
import { launch } from '../../test/support/browser.ts';
import { bundle } from '../../test/support/build.ts';
import { serve } from '../../test/support/server.ts';
import type { Manifest } from '../../worker/reader/shipped/weights.ts';
import type * as Lib from './page.ts';
import type { Trial } from './worker.ts';

declare const lib: typeof Lib;

const TRIALS: Record<string, Omit<Trial, 'manifest'>> = {
  '1 thread': { threads: 1 },
  '2 threads': { threads: 2 },
  '1 thread, plain SIMD': { threads: 1, simd: 'plain' },
};

const folder = process.argv[2] ?? weightsFolder('reader');
const manifest: Manifest = JSON.parse(await readFile(join(folder, 'manifest.json'), 'utf8'));
const routes = {
  '/': await bundle('bench/reader/page.ts'),
  '/kernels/': fileURLToPath(await buildKernels()),
  [`/${weightsPrefix('reader')}${manifest.version}/`]: folder,
};
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const [server, browser] = await Promise.all([serve(routes, { headers }), launch()]);
try {
  const page = await browser.newPage();
  await page.goto(server.origin);
  const milliseconds: Record<string, Record<string, number>> = {};
  for (const [name, trial] of Object.entries(TRIALS)) {
    milliseconds[name] = await page.evaluate((each) => lib.measure(each), { manifest, ...trial });
  }
  console.table(milliseconds);
} finally {
  await Promise.all([browser.close(), server.close()]);
}
