// The worker's entry in Node.
import { join, resolve } from 'node:path';
import { workerData } from 'node:worker_threads';
import { nodePlatform as wasmPlatform } from '../worker/engine/wasm/node.ts';
import { defaultFolder, nodePlatform } from '../worker/models/node.ts';
import { serve } from '../worker/serve.ts';
import { FROM_SOURCE, KERNELS, RUNTIME } from './paths.ts';
import { runtimeFiles, shippedWeights } from './runtime-files.ts';

/** The package holds one copy of the embedder's engine, the browser's. A checkout has it in node_modules. */
function findOnnxWasm(): string | undefined {
  const file = !FROM_SOURCE && runtimeFiles().find((name) => /\/ort-wasm-simd-threaded-[\w-]+\.wasm$/.test(name));
  return file ? join(RUNTIME, file) : undefined;
}

const { port, folder: given } = workerData as { port: MessagePort; folder?: string };
const folder = resolve(given ?? defaultFolder());

serve(port, {
  origin: 'node',
  isolated: true,
  platform: (hooks) =>
    nodePlatform({
      ...hooks,
      folder,
      wasm: wasmPlatform(KERNELS),
      shipped: shippedWeights,
      onnxWasm: findOnnxWasm(),
    }),
  database: async (namespace) => (await import('./memory/database.ts')).diskDatabase(folder, namespace),
});
