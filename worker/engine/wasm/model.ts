import { SaysoError } from '../../../core/errors.ts';
import type { ModelConfig } from '../config.ts';
import type { Branch, LanguageModel, Read, State } from '../types.ts';
import { BLOCK_COLUMNS, checkStoredSize, type Piece, type Precision, panelsOf, tensorsOf } from '../weights/layout.ts';
import type { Kernels, Simd } from './kernels.ts';
import { HEAD_ROWS, type MemoryMap, mapMemory, PASS_ROWS, staysAsStored } from './memory-map.ts';
import type { WasmPlatform } from './platform.ts';
import { poolFailure, startPool } from './pool.ts';
import { States } from './states.ts';
import { type Counters, type Place, type Row, Transformer } from './transformer.ts';
import { Turns } from './turns.ts';

/** A layer's smallest product is too little work to split further. */
const MOST_THREADS = 16;

export type WasmModelOptions = {
  config: ModelConfig;
  platform: WasmPlatform;
  /** Called once for each piece, in the order of `tensorsOf`. */
  read(piece: Piece): Promise<Uint8Array>;
  /** At most `platform.cores`, which is the default. */
  threads?: number;
  /** The memory that all live states share. */
  stateBytes?: number;
  precision?: Precision;
  /** By default, the fastest that works here. */
  simd?: Simd;
  signal?: AbortSignal;
};

export interface WasmModel extends LanguageModel {
  readonly simd: Simd;
  readonly counters: Readonly<Counters>;
}

export async function loadWasmModel(options: WasmModelOptions): Promise<WasmModel> {
  const { config, platform, stateBytes, precision } = options;
  const threads = Math.max(1, Math.min(options.threads ?? Infinity, platform.cores, MOST_THREADS));
  const map = mapMemory(config, { threads, stateBytes, precision });
  const simd = precision === 'full' ? 'plain' : options.simd;
  const pool = await startPool(platform, { ...map, simd }, (kernels, memory) =>
    loadWeights(options, map, kernels, memory),
  );
  const { kernels, memory, stop } = pool;

  const states = new States(kernels, map.cache, config.maxPositions);
  const transformer = new Transformer(config, map, kernels, memory);
  return new Model(
    { states, transformer, stop },
    { simd: pool.simd, threads: pool.threads, vocabularySize: config.vocabularySize },
  );
}

async function loadWeights(
  { config, precision, read, signal }: WasmModelOptions,
  map: MemoryMap,
  kernels: Kernels,
  memory: WebAssembly.Memory,
): Promise<void> {
  const bytes = new Uint8Array(memory.buffer);
  const turns = new Turns();
  for (const piece of tensorsOf(config, precision).flatMap((tensor) => tensor.pieces)) {
    await turns.breathe();
    signal?.throwIfAborted();
    const stored = await read(piece);
    checkStoredSize(piece, stored);
    const address = map.pieces.get(piece.key) as number;
    if (staysAsStored(piece)) {
      bytes.set(stored, address);
    } else {
      bytes.set(stored, map.logits);
      kernels.expandPanels(map.logits, panelsOf(piece.rows), piece.columns / BLOCK_COLUMNS, piece.bits, address);
    }
  }
}

/** Everything that holds the model's memory, so that closing can let go of it. */
type Parts = { states: States; transformer: Transformer; stop(): void };

class Model implements WasmModel {
  readonly backend = 'wasm';
  readonly simd: Simd;
  readonly threads: number;
  readonly vocabularySize: number;
  readonly contextLength: number;
  readonly empty: State;
  readonly counters: Counters;
  readonly #turns = new Turns();
  /** Once the model has stopped, the reason. */
  #parts: Parts | SaysoError;

  constructor(parts: Parts, facts: Pick<WasmModel, 'simd' | 'threads' | 'vocabularySize'>) {
    this.#parts = parts;
    this.simd = facts.simd;
    this.threads = facts.threads;
    this.vocabularySize = facts.vocabularySize;
    this.contextLength = parts.states.contextLength;
    this.empty = parts.states.empty;
    this.counters = parts.transformer.counters;
  }

  extend(branches: Branch[], signal?: AbortSignal): Promise<State[]> {
    return this.#inTurn(async ({ states, transformer }) => {
      const opened: State[] = [];
      try {
        const rows = branches.flatMap(({ state, tokens }): Row[] => {
          if (tokens.length === 0) throw new SaysoError('invalid_argument', 'A branch needs at least one token.');
          this.#checkTokens(tokens);
          const child = states.open(state, tokens.length);
          opened.push(child);
          const { pages, start } = states.find(child);
          return tokens.map((token, index) => ({ token, pages, position: start + index }));
        });
        for (const batch of evenBatches(rows, PASS_ROWS)) {
          for (const _layer of transformer.pass(batch)) await this.#breathe(signal);
        }
        return opened;
      } catch (error) {
        for (const state of opened) states.release(state);
        throw error;
      }
    }, signal);
  }

  logprobs(reads: Read[]): Promise<Float32Array[]> {
    return this.#inTurn(async ({ states, transformer }) => {
      const places = reads.map((read) => this.#locate(read, states));
      const results: Float32Array[] = [];
      for (const batch of evenBatches(places, HEAD_ROWS)) {
        await this.#breathe();
        results.push(...transformer.read(batch));
      }
      return results;
    });
  }

  release(state: State): void {
    // In turn, as an earlier call may still need the state. It fails only once there is nothing left to release.
    this.#inTurn(({ states }) => states.release(state)).catch(() => {});
  }

  async close(): Promise<void> {
    this.#stop(new SaysoError('closed', 'The model has been closed.'));
  }

  #inTurn<T>(work: (parts: Parts) => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#turns.take(async () => {
      try {
        return await work(this.#running());
      } catch (cause) {
        if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
        this.#stop(poolFailure(cause));
        throw this.#parts;
      }
    }, signal);
  }

  async #breathe(signal?: AbortSignal): Promise<void> {
    await this.#turns.breathe();
    signal?.throwIfAborted();
    this.#running();
  }

  #running(): Parts {
    if (this.#parts instanceof SaysoError) throw this.#parts;
    return this.#parts;
  }

  #stop(reason: SaysoError): void {
    if (this.#parts instanceof SaysoError) return;
    this.#parts.stop();
    this.#parts = reason;
  }

  #checkTokens(tokens: number[]): void {
    for (const token of tokens) {
      if (Number.isInteger(token) && token >= 0 && token < this.vocabularySize) continue;
      throw new SaysoError('invalid_argument', `Token ${token} is not in the vocabulary of ${this.vocabularySize}.`);
    }
  }

  #locate({ state, position }: Read, states: States): Place {
    const { pages, start, length } = states.find(state);
    if (!Number.isInteger(position) || position < 0 || position >= length - start) {
      const message = `Position ${position} is outside an extension of ${length - start} tokens.`;
      throw new SaysoError('invalid_argument', message);
    }
    return { pages, position: start + position };
  }
}

/** A last batch of one would read all the weights for a single row. Sizes are multiples of the kernels' tile of 4. */
function* evenBatches<T>(items: T[], most: number): Generator<T[]> {
  const size = Math.ceil(items.length / Math.ceil(items.length / most) / 4) * 4;
  for (let first = 0; first < items.length; first += size) yield items.slice(first, first + size);
}
