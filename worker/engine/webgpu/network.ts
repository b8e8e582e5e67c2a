import { env, InferenceSession, Tensor } from 'onnxruntime-web/jspi';
import { fetchWasm } from '../assets.ts';
import type { ModelConfig } from '../config.ts';
import { type GraphParts, layersGraph, vocabularyGraph } from './graphs.ts';
import type { OnnxModel } from './onnx.ts';

/** The keys and values of every token so far: two tensors a layer, each [1, heads, length, headSize]. */
export type Cache = { length: number; tensors: Tensor[] };

/** The model's arithmetic on a device. One call at a time. */
export class Network {
  readonly emptyCache: Cache;
  readonly #config: ModelConfig;
  readonly #vocabulary: InferenceSession;
  readonly #layers: InferenceSession;

  static async create(device: GPUDevice, parts: GraphParts): Promise<Network> {
    env.wasm.numThreads = 1;
    env.wasm.wasmBinary = await fetchWasm(new URL('onnxruntime-web/ort-wasm-simd-threaded.jspi.wasm', import.meta.url));
    const presents = Array.from({ length: 2 * parts.config.layers }, (_, slot) => `present.${slot}`);
    const vocabulary = await createSession(device, vocabularyGraph(parts), ['embeddings']);
    env.wasm.wasmBinary = undefined;
    return new Network(parts.config, vocabulary, await createSession(device, layersGraph(parts), presents));
  }

  private constructor(config: ModelConfig, vocabulary: InferenceSession, layers: InferenceSession) {
    this.#config = config;
    this.#vocabulary = vocabulary;
    this.#layers = layers;
    const empty = (): Tensor => new Tensor('float32', [], this.#cacheShape(0));
    this.emptyCache = { length: 0, tensors: Array.from({ length: 2 * config.layers }, empty) };
  }

  /** Leaves `past` as it is, so it can be extended again. */
  async forward(past: Cache, tokens: number[]): Promise<{ cache: Cache; hidden: Float32Array }> {
    const length = past.length + tokens.length;
    const { embeddings } = await this.#runVocabulary(tokens, new Float32Array(0));
    const outputs = await this.#layers.run({
      embeddings,
      last_index: new Tensor('int32', [length - 1]),
      total_length: new Tensor('int32', [length]),
      ...Object.fromEntries(past.tensors.map((tensor, slot) => [`past.${slot}`, tensor])),
    });
    embeddings.dispose();
    const tensors = past.tensors.map((_, slot) => outputs[`present.${slot}`]);
    return { cache: { length, tensors }, hidden: outputs.hidden.data as Float32Array };
  }

  async logits(hidden: Float32Array): Promise<Float32Array> {
    const { logits, embeddings } = await this.#runVocabulary([], hidden);
    embeddings.dispose();
    return logits.data as Float32Array;
  }

  get floatsPerToken(): number {
    return 2 * this.#config.layers * this.#config.keyValueHeads * this.#config.headSize;
  }

  dispose(cache: Cache): void {
    if (cache.length > 0) for (const tensor of cache.tensors) tensor.dispose();
  }

  async close(): Promise<void> {
    await this.#layers.release();
    await this.#vocabulary.release();
  }

  #runVocabulary(tokens: number[], hidden: Float32Array): Promise<InferenceSession.ReturnType> {
    const { hiddenSize } = this.#config;
    return this.#vocabulary.run({
      tokens: new Tensor('int32', tokens),
      hidden: new Tensor('float32', hidden, [hidden.length / hiddenSize, hiddenSize]),
    });
  }

  #cacheShape(length: number): number[] {
    return [1, this.#config.keyValueHeads, length, this.#config.headSize];
  }
}

function createSession(
  device: GPUDevice,
  { bytes, externalData }: OnnxModel,
  keptOnGpu: string[],
): Promise<InferenceSession> {
  return InferenceSession.create(bytes, {
    executionProviders: [{ name: 'webgpu', device }],
    preferredOutputLocation: Object.fromEntries(keptOnGpu.map((name) => [name, 'gpu-buffer'] as const)),
    externalData,
    logSeverityLevel: 3,
  });
}
