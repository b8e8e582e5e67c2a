import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildKernels } from '../../scripts/build-kernels.ts';
import { createEmbedder, type LoadedEmbedder } from '../../worker/model/embedder.ts';
import { openModels } from '../../worker/model/index.ts';
import { nodePlatform } from '../../worker/model/node.ts';
import type { ModelOptions, Models } from '../../worker/model/platform.ts';
import { createTokenizer } from '../../worker/model/tokenizer.ts';
import type { Tokenizer } from '../../worker/model/types.ts';
import { nodePlatform as wasmPlatform } from '../../worker/model/wasm/node.ts';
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

/** The default models in this process. They are converted once for each version of the engine's source. */
export async function openRealModels(options: ModelOptions = {}): Promise<Models> {
  const folder = join(tmpdir(), `sayso-converted-${fingerprint(['wasm', 'worker/model/weights'])}`);
  const platform = nodePlatform({ wasm: wasmPlatform(await buildKernels()), warn: console.warn, folder });
  return openModels({ model: await cachedModel(GRANITE), embedder: await cachedModel(MINILM), ...options }, platform);
}
