import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shippedWeights } from '../../node/runtime-files.ts';
import { buildKernels } from '../../scripts/build-kernels.ts';
import { createTokenizer } from '../../worker/engine/tokenizer.ts';
import type { Tokenizer } from '../../worker/engine/types.ts';
import { nodePlatform as wasmPlatform } from '../../worker/engine/wasm/node.ts';
import { createEmbedder, type LoadedEmbedder } from '../../worker/models/embedder.ts';
import { openModels } from '../../worker/models/index.ts';
import { nodePlatform } from '../../worker/models/node.ts';
import type { ModelOptions, Models } from '../../worker/models/platform.ts';
import { fingerprint } from './build.ts';
import { cachedModel, filesOf, GRANITE, MINILM, readModelFiles } from './hub.ts';

export async function loadTokenizer(id: string = GRANITE): Promise<Tokenizer> {
  const names = filesOf(id).filter((name) => name !== 'model.safetensors');
  return createTokenizer(await readModelFiles(await cachedModel(id, names), names));
}

export function readOnnxWasm(): Promise<Uint8Array> {
  return readFile(createRequire(import.meta.url).resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm'));
}

export async function loadEmbedder(): Promise<LoadedEmbedder> {
  const files = await readModelFiles(await cachedModel(MINILM), filesOf(MINILM));
  return createEmbedder(MINILM, files, await readOnnxWasm());
}

/** The default models in this process, with the writer that `options` name. They are converted once for each version of the engine's source. */
export async function openRealModels(options: ModelOptions = {}): Promise<Models> {
  const folder = join(tmpdir(), `sayso-converted-${fingerprint(['wasm', 'worker/engine/weights'])}`);
  const platform = nodePlatform({
    wasm: wasmPlatform(await buildKernels()),
    shipped: shippedWeights,
    warn: console.warn,
    folder,
  });
  return openModels({ embedder: await cachedModel(MINILM), ...options }, platform);
}
