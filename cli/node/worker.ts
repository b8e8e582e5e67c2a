// The worker's entry in Node.
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import { nodePlatform } from '../../worker/model/node.ts';
import { nodePlatform as wasmPlatform } from '../../worker/model/wasm/node.ts';
import { serve } from '../../worker/serve.ts';
import { FROM_SOURCE, KERNELS, RUNTIME } from '../paths.ts';
import { runtimeFiles } from '../runtime-files.ts';

/** The package holds one copy of the embedder's engine, the browser's. A checkout has it in node_modules. */
function findOnnxWasm(): string | undefined {
  const file = !FROM_SOURCE && runtimeFiles().find((name) => /\/ort-wasm-simd-threaded-[\w-]+\.wasm$/.test(name));
  return file ? join(RUNTIME, file) : undefined;
}

const { port, folder } = workerData as { port: MessagePort; folder?: string };

serve(port, {
  origin: 'node',
  isolated: true,
  platform: (hooks) => nodePlatform({ ...hooks, folder, wasm: wasmPlatform(KERNELS), onnxWasm: findOnnxWasm() }),
});
