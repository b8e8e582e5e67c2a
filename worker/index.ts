// The worker's entry in a browser.
import type { WorkerStart } from '../core/protocol.ts';
import type { Shipped } from '../core/runtime-cache.ts';
import { browserPlatform as wasmPlatform } from './engine/wasm/browser.ts';
import { browserPlatform } from './models/browser.ts';
import { cachedWeights } from './reader/shipped/browser.ts';
import type { Manifest } from './reader/shipped/weights.ts';
import { serve } from './serve.ts';

/** The kernels' folder, beside this file. Its name holds a hash, which the build supplies. */
declare const __SAYSO_KERNELS__: string;
declare const __SAYSO_WEIGHTS__: Record<Shipped, Manifest>;

/** Holds a lock for as long as this worker lives, and names it to the frame, which so learns of its end. */
async function holdLifeline(): Promise<void> {
  const name = `sayso-worker:${crypto.randomUUID()}`;
  await navigator.locks.request(name, () => new Promise(() => postMessage(name)));
}

function start({ data, ports }: MessageEvent<WorkerStart>): void {
  const wasm = wasmPlatform(new URL(__SAYSO_KERNELS__, location.href));
  const runtime = new URL('..', location.href);
  serve(ports[0], {
    origin: data.origin,
    isolated: crossOriginIsolated,
    platform: (hooks) =>
      browserPlatform({
        ...hooks,
        wasm,
        shipped: (model) => cachedWeights(runtime, model, __SAYSO_WEIGHTS__[model], hooks.warn),
      }),
  });
  // Where site data is blocked there are no locks, and the page's heartbeat has to do.
  holdLifeline().catch(() => {});
}

addEventListener('message', start, { once: true });
