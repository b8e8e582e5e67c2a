import { fetchWasm } from '../engine/assets.ts';
import { findGpu } from '../engine/webgpu/adapter.ts';
import { opfsStore } from '../store/storage/opfs.ts';
import type { Release } from '../store/storage/types.ts';
import type { ModelHooks, Platform } from './platform.ts';

const LOCK_WAIT_MS = 500;

export function browserPlatform(parts: ModelHooks & Pick<Platform, 'wasm' | 'shipped'>): Platform {
  return {
    ...parts,
    store: opfsStore(),
    locks: { tryAcquire },
    readOnnxWasm: () => fetchWasm(new URL('onnxruntime-web/ort-wasm-simd-threaded.wasm', import.meta.url)),
    findGpu: () => findGpu(parts.wasm),
  };
}

/** A page in the back/forward cache keeps its locks, and gives them up to a new request but not to a waiting one. */
function tryAcquire(name: string): Promise<Release | undefined> {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(LOCK_WAIT_MS);
    const hold = (): Promise<void> => new Promise((release) => resolve(async () => release()));
    navigator.locks
      .request(`sayso-${name}`, { signal }, hold)
      .catch((error) => (signal.aborted ? resolve(undefined) : reject(error)));
  });
}
