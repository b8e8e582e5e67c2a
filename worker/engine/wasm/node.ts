import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { Thread, ThreadStart, WasmPlatform } from './platform.ts';

/** `folder` is the file URL of the built kernels. It ends in a slash. */
export function nodePlatform(folder: URL | string): WasmPlatform {
  // Later versions have relaxed SIMD on, and complain of the flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--experimental-wasm-relaxed-simd');

  return {
    cores: availableParallelism(),

    async read(file: string): Promise<Uint8Array<ArrayBuffer>> {
      return new Uint8Array(await readFile(new URL(file, folder)));
    },

    spawn(start: ThreadStart): Promise<Thread> {
      return new Promise((resolve, reject) => {
        // The parent's loaders and flags would only slow the start.
        const worker = new Worker(new URL('thread-node.mjs', folder), { workerData: start, execArgv: [] });
        worker.on('error', reject);
        worker.once('message', () => {
          worker.unref();
          resolve({ terminate: () => void worker.terminate() });
        });
      });
    },
  };
}
