import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { createEmbedder, type LoadedEmbedder } from '../../worker/model/embedder.ts';
import { createTokenizer } from '../../worker/model/tokenizer.ts';
import type { Tokenizer } from '../../worker/model/types.ts';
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
