import { Tokenizer } from '@huggingface/tokenizers';
import type { InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { timeSlices } from '../../core/time-slices.ts';
import { type ModelFiles, optionalObject, parseObject, requireFile } from '../engine/files.ts';
import { loadPart } from '../parts.ts';
import { EMBEDDER_GRAPHS } from '../store/pins.ts';
import type { Embedder } from './types.ts';

export type LoadedEmbedder = Embedder & { close(): Promise<void> };

/** Sentence encoders are trained on short texts. What follows this many tokens is not read. */
const MAX_TOKENS = 256;
const MAX_CHARACTERS = MAX_TOKENS * 16;
/** A long batch lets messages in this often, so that an abort or a request is heard. */
const PAUSE_EVERY_MS = 50;

/**
 * Runs a BERT-style ONNX encoder with mean pooling. The caller fetches `wasm`, because onnxruntime-web never
 * recovers from a failed fetch of its own.
 */
export async function createEmbedder(model: string, files: ModelFiles, wasm: Uint8Array): Promise<LoadedEmbedder> {
  const ort = await loadPart(import('onnxruntime-web/wasm'));
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = wasm;

  const definition = parseObject(requireFile(files, 'tokenizer.json'), 'tokenizer.json');
  const tokenizer = new Tokenizer({ ...definition, added_tokens: [] }, optionalObject(files, 'tokenizer_config.json'));
  const graph = graphIn(files);
  let session: InferenceSession;
  try {
    session = await ort.InferenceSession.create(graph, { executionProviders: ['wasm'], logSeverityLevel: 3 });
  } catch (cause) {
    throw new SaysoError('runtime', `The embedder ${model} could not start: ${messageOf(cause)}`, { cause });
  } finally {
    ort.env.wasm.wasmBinary = undefined;
  }

  // One text a run: the 8-bit graph scales its activations over the whole batch, so neighbours would shift a vector.
  async function embedOne(text: string): Promise<Float32Array> {
    const { ids } = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const inputs: Record<string, BigInt64Array> = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
      token_type_ids: new BigInt64Array(ids.length),
    };
    const feeds = session.inputNames.map((name) => [name, new ort.Tensor('int64', inputs[name], [1, ids.length])]);
    const outputs = await session.run(Object.fromEntries(feeds));
    return unitMean(outputs[session.outputNames[0]]);
  }

  async function embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    const pause = timeSlices(PAUSE_EVERY_MS);
    for (const text of texts) {
      await pause();
      signal?.throwIfAborted();
      vectors.push(await embedOne(text));
    }
    return vectors;
  }

  return { model, embed, close: (): Promise<void> => session.release() };
}

/** Apart from `createEmbedder`, whose closures would otherwise keep the files alive. */
function graphIn(files: ModelFiles): Uint8Array {
  return requireFile(files, EMBEDDER_GRAPHS.find((name) => files.has(name)) ?? EMBEDDER_GRAPHS[0]);
}

function unitMean(states: Tensor): Float32Array {
  const values = states.data as Float32Array;
  const width = states.dims[states.dims.length - 1];
  const sum = new Float32Array(width);
  for (let row = 0; row < values.length; row += width) {
    for (let i = 0; i < width; i++) sum[i] += values[row + i];
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}
