import { abortable } from '../../../core/abortable.ts';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { ModelConfig } from '../config.ts';
import { sumOf } from '../files.ts';
import type { Branch, LanguageModel, ModelParts, Read, State } from '../types.ts';
import type { WasmPlatform } from '../wasm/platform.ts';
import { layoutOf } from '../weights/layout.ts';
import { createCodec } from '../weights/layout-codec.ts';
import { type Cache, Network } from './network.ts';
import { unpackWeights } from './weights.ts';

const MAX_CONTEXT = 6144;
const CACHE_BYTES = 512 * 2 ** 20;
/** Bounds one pass's memory and time. A driver resets a GPU that is busy for too long. */
const PASS_TOKENS = 256;
/** With narrower subgroups, onnxruntime-web's attention shader for long inputs gives wrong results. */
const MIN_SUBGROUP = 8;
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
] as const;

/** `hidden` has a row for each token, from when it is computed until it is released. */
class GpuState implements State {
  readonly length: number;
  readonly parent: GpuState | undefined;
  readonly tokens: number[];
  hidden: Float32Array | undefined;
  released = false;

  constructor(parent?: GpuState, tokens: number[] = []) {
    this.parent = parent;
    this.tokens = [...tokens];
    this.length = (parent?.length ?? 0) + tokens.length;
  }
}

export async function loadGpuModel(adapter: GPUAdapter, parts: ModelParts, wasm: WasmPlatform): Promise<LanguageModel> {
  const { config, precision } = parts;
  const weights = await unpackWeights(parts, await createCodec(wasm));
  const useSubgroups = adapter.features.has('subgroups') && (adapter.info.subgroupMinSize ?? 0) >= MIN_SUBGROUP;
  const device = await adapter.requestDevice({
    requiredFeatures: useSubgroups ? ['subgroups'] : [],
    requiredLimits: Object.fromEntries(LIMITS.map((limit) => [limit, adapter.limits[limit]])),
  });
  const broken = watchDevice(device);
  const contextLength = Math.min(config.maxPositions, MAX_CONTEXT);
  try {
    const creating = Network.create(device, { config, layout: layoutOf(config, precision), weights, contextLength });
    return new GpuModel({
      device,
      broken,
      network: await abortable(creating, broken),
      config,
      contextLength,
    });
  } catch (error) {
    device.destroy();
    throw error;
  }
}

/** Aborts when the device can no longer be trusted. After an error, such as no memory, it would go on giving zeros. */
function watchDevice(device: GPUDevice): AbortSignal {
  const controller = new AbortController();
  void device.lost.then(({ message }) => controller.abort(gpuFailure(message || 'the device was lost')));
  device.addEventListener('uncapturederror', ({ error }) => controller.abort(gpuFailure(error.message)));
  return controller.signal;
}

function gpuFailure(reason: string): SaysoError {
  return new SaysoError('runtime', `The GPU stopped working (${reason}).`);
}

type Setup = {
  device: GPUDevice;
  broken: AbortSignal;
  network: Network;
  config: ModelConfig;
  contextLength: number;
};

/**
 * Every pass returns a whole new cache, so forks of a long prompt would soon fill the GPU. Caches are therefore
 * dropped, least recently used first, and computed again from the state's tokens in the rare case that one is needed.
 */
class GpuModel implements LanguageModel {
  readonly backend = 'webgpu';
  readonly threads = 1;
  readonly vocabularySize: number;
  readonly contextLength: number;
  readonly empty = new GpuState();

  readonly #setup: Setup;
  readonly #network: Network;
  /** Least recently used first. */
  readonly #caches = new Map<GpuState, Cache>();
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#network = setup.network;
    this.vocabularySize = setup.config.vocabularySize;
    this.contextLength = setup.contextLength;
  }

  async extend(branches: Branch[], signal?: AbortSignal): Promise<State[]> {
    const states = branches.map(({ state, tokens }) => this.#child(state, tokens));
    try {
      await this.#serve(async () => {
        for (const state of states) state.hidden = await this.#compute(state, signal);
      }, signal);
      return states;
    } catch (error) {
      for (const state of states) this.release(state);
      throw error;
    }
  }

  async logprobs(reads: Read[]): Promise<Float32Array[]> {
    if (reads.length === 0) return [];
    const { hiddenSize } = this.#setup.config;
    const rows = new Float32Array(reads.length * hiddenSize);
    for (const [i, { state, position }] of reads.entries()) {
      const { hidden, tokens } = this.#own(state);
      if (!hidden || tokens[position] === undefined) {
        throw new SaysoError('invalid_argument', `This state has no position ${position} to read.`);
      }
      rows.set(hidden.subarray(position * hiddenSize, (position + 1) * hiddenSize), i * hiddenSize);
    }
    const logits = await this.#serve(() => this.#network.logits(rows));
    return reads.map((_, i) => logSoftmax(logits.subarray(i * this.vocabularySize, (i + 1) * this.vocabularySize)));
  }

  release(state: State): void {
    if (!(state instanceof GpuState) || state === this.empty) return;
    state.released = true;
    state.hidden = undefined;
    this.#serve(async () => this.#drop(state)).catch(() => {});
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    const closing = this.#serve(async () => {
      for (const state of [...this.#caches.keys()]) this.#drop(state);
      await this.#network.close();
    });
    this.#closed = true;
    await closing.catch(() => {});
    this.#setup.device.destroy();
  }

  /** One job at a time. A job on a lost device may never end, so it is not waited for. */
  async #serve<T>(job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { broken } = this.#setup;
    broken.throwIfAborted();
    if (this.#closed) throw new SaysoError('closed', 'The model is closed.');
    const result = this.#queue.then(() => {
      broken.throwIfAborted();
      return abortable(job(), broken);
    });
    this.#queue = result.catch(() => {});
    try {
      return await result;
    } catch (error) {
      throw error instanceof SaysoError || error === signal?.reason ? error : gpuFailure(messageOf(error));
    }
  }

  #own(state: State): GpuState {
    if (state instanceof GpuState && !state.released) return state;
    throw new SaysoError('invalid_argument', 'This state was released, or belongs to another model.');
  }

  #child(parent: State, tokens: number[]): GpuState {
    const isToken = (token: number): boolean => Number.isInteger(token) && token >= 0 && token < this.vocabularySize;
    if (tokens.length === 0 || !tokens.every(isToken)) {
      throw new SaysoError('invalid_argument', `A branch needs one or more tokens, each below ${this.vocabularySize}.`);
    }
    const state = new GpuState(this.#own(parent), tokens);
    if (state.length <= this.contextLength) return state;
    throw new SaysoError('limit', `${state.length} tokens are more than the model's context of ${this.contextLength}.`);
  }

  async #cacheOf(state: GpuState | undefined, signal?: AbortSignal): Promise<Cache> {
    if (!state || state === this.empty) return this.#network.emptyCache;
    if (!this.#caches.has(state)) await this.#compute(state, signal);
    const cache = this.#caches.get(state) as Cache;
    this.#caches.delete(state);
    this.#caches.set(state, cache);
    return cache;
  }

  /** Gives `state` its cache, and returns the hidden rows of its tokens. */
  async #compute(state: GpuState, signal?: AbortSignal): Promise<Float32Array> {
    const { hiddenSize } = this.#setup.config;
    const { tokens } = state;
    const hidden = new Float32Array(tokens.length * hiddenSize);
    const past = await this.#cacheOf(state.parent, signal);
    let cache = past;
    for (let start = 0; start < tokens.length; start += PASS_TOKENS) {
      const before = cache;
      try {
        signal?.throwIfAborted();
        const pass = await this.#network.forward(before, tokens.slice(start, start + PASS_TOKENS));
        hidden.set(pass.hidden, start * hiddenSize);
        cache = pass.cache;
      } finally {
        if (before !== past) this.#network.dispose(before);
      }
    }
    this.#keep(state, cache);
    return hidden;
  }

  /** The parent's cache is spared, since the next fork is likely to start from it too. */
  #keep(state: GpuState, cache: Cache): void {
    const maxTokens = CACHE_BYTES / (4 * this.#network.floatsPerToken);
    for (const other of [...this.#caches.keys()]) {
      const isFull = cache.length + sumOf(this.#caches.values(), ({ length }) => length) > maxTokens;
      if (isFull && other !== state.parent) this.#drop(other);
    }
    this.#caches.set(state, cache);
  }

  #drop(state: GpuState): void {
    const cache = this.#caches.get(state);
    this.#caches.delete(state);
    if (cache) this.#network.dispose(cache);
  }
}

function logSoftmax(logits: Float32Array): Float32Array {
  let highest = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < logits.length; i++) if (logits[i] > highest) highest = logits[i];
  let sum = 0;
  for (let i = 0; i < logits.length; i++) sum += Math.exp(logits[i] - highest);
  const offset = highest + Math.log(sum);
  const logprobs = new Float32Array(logits.length);
  for (let i = 0; i < logits.length; i++) logprobs[i] = logits[i] - offset;
  return logprobs;
}
