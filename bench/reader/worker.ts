// The timed calls. They run in a worker, as a page's own thread may not wait for others.
import { browserPlatform } from '../../worker/engine/wasm/browser.ts';
import type { Simd } from '../../worker/engine/wasm/kernels.ts';
import { loadNetwork } from '../../worker/reader/load.ts';
import { cachedWeights } from '../../worker/reader/shipped/browser.ts';
import type { Manifest } from '../../worker/reader/shipped/weights.ts';

export type Trial = { manifest: Manifest; threads: number; simd?: Simd };

const idsOf = (length: number): number[] => Array.from({ length }, (_, at) => 2000 + 7 * at);
const noise = (length: number): Float32Array => Float32Array.from({ length }, (_, at) => Math.sin(at));

/** Other work on the machine can only add time. */
async function fastest(rounds: number, work: () => unknown): Promise<number> {
  let best = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return Math.round(best * 10) / 10;
}

async function measure({ manifest, threads, simd }: Trial): Promise<Record<string, number>> {
  const root = new URL('/', location.href);
  const weights = cachedWeights(root, 'reader', manifest, console.warn);
  const options = { weights, wasm: browserPlatform(new URL('kernels/', root)), threads, simd };
  const network = await loadNetwork(options);
  // Lengths of 3 to 40 make 817 tokens.
  const tools = Array.from({ length: 380 }, (_, at) => idsOf(3 + (at % 38)));
  const groups = Array.from({ length: 4 }, () => ({ length: 45, pairs: noise(45 * 45 * 16) }));
  const rows = noise(4 * 45 * network.tensor('meeting_norm.bias').length);
  const times = {
    '8 tokens': await fastest(60, () => network.encode([idsOf(8)])),
    '25 tokens': await fastest(60, () => network.encode([idsOf(25)])),
    '8,170 tokens': await fastest(2, () => network.encode(tools)),
    'meet 4 × 45': await fastest(30, () => network.meet(rows, groups)),
  };
  await network.close();
  return { ...times, 'load, stored': await fastest(3, async () => (await loadNetwork(options)).close()) };
}

addEventListener('message', ({ data }: MessageEvent<Trial>) => measure(data).then(postMessage, reportError));
