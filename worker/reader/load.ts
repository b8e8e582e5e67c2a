import type { Simd } from '../engine/wasm/kernels.ts';
import type { WasmPlatform } from '../engine/wasm/platform.ts';
import { startPool } from '../engine/wasm/pool.ts';
import type { Network } from './network.ts';
import { parseContents } from './shipped/contents.ts';
import type { ReaderWeights, Reading } from './shipped/weights.ts';
import { fillMemory, mapMemory } from './wasm/memory-map.ts';
import { WasmNetwork } from './wasm/network.ts';

/** Each thread is a worker with memory of its own, and a message is only a few milliseconds of work to share. */
const MOST_THREADS = 4;

export type NetworkOptions = Reading & {
  /** `Platform.reader`. Its `status` tells the size, and whether it is stored. */
  weights: ReaderWeights;
  wasm: WasmPlatform;
  /** At most `wasm.cores`, which is the default. */
  threads?: number;
  /** By default, the fastest that works here. */
  simd?: Simd;
};

export async function loadNetwork({ weights, wasm, threads, simd, ...reading }: NetworkOptions): Promise<Network> {
  const { version, bytesOf } = await weights.read(reading);
  const { entries, vocabulary } = parseContents(await bytesOf('contents.json'));
  const map = mapMemory(entries, Math.max(1, Math.min(threads ?? Infinity, wasm.cores, MOST_THREADS)));
  const pool = await startPool(wasm, { ...map, simd }, async (kernels, memory) => {
    for (const file of new Set(entries.map((entry) => entry.file))) {
      reading.signal?.throwIfAborted();
      fillMemory(file, await bytesOf(file), map, kernels, memory);
    }
  });
  return new WasmNetwork(map, pool, { version, vocabulary });
}
