import { SaysoError } from '../../../core/errors.ts';
import { sumOf } from '../../engine/files.ts';
import { type Pool, poolFailure } from '../../engine/wasm/pool.ts';
import type { Group, Network } from '../network.ts';
import { Layers } from './layers.ts';
import { DISTANCES, find, type MemoryMap, MOST_ROWS } from './memory-map.ts';

/** Short sequences go together up to this many rows, whose buffers still fit the second-level cache. */
const BATCH_ROWS = 128;

type Parts = { layers: Layers; stop(): void };

/** Checks each call, as the kernels check nothing, and cuts it into batches. */
export class WasmNetwork implements Network {
  readonly version: string;
  readonly threads: number;
  readonly vocabulary: string[];
  readonly #map: MemoryMap;
  /** Once the network has stopped, the reason. */
  #parts: Parts | SaysoError;

  constructor(map: MemoryMap, pool: Pool, facts: Pick<Network, 'version' | 'vocabulary'>) {
    this.#map = map;
    this.#parts = { layers: new Layers(map, pool), stop: pool.stop };
    this.threads = pool.threads;
    this.version = facts.version;
    this.vocabulary = facts.vocabulary;
  }

  get failure(): SaysoError | undefined {
    return this.#parts instanceof SaysoError ? this.#parts : undefined;
  }

  encode(sequences: number[][]): Float32Array {
    const table = this.#map.entries.has(DISTANCES) ? DISTANCES : 'embeddings.positions.weight';
    const [positions, width] = find(this.#map, table, 'floats').shape;
    for (const sequence of sequences) {
      checkLength(sequence.length, Math.min(positions, MOST_ROWS));
      for (const id of sequence) {
        if (Number.isInteger(id) && id >= 0 && id < this.vocabulary.length) continue;
        throw invalid(`Token ${id} is not in the vocabulary of ${this.vocabulary.length}.`);
      }
    }
    const result = new Float32Array(lengthOf(sequences) * width);
    return this.#run((layers) => {
      for (const { items, first } of batchesOf(sequences)) result.set(layers.encode(items), first * width);
      return result;
    });
  }

  meet(rows: Float32Array, groups: Group[]): Float32Array {
    const [width] = find(this.#map, 'meeting_norm.weight', 'floats').shape;
    const [, features] = find(this.#map, 'meeting.0.bias.weight', 'floats').shape;
    for (const { length, pairs } of groups) {
      checkLength(length, MOST_ROWS);
      if (pairs.length !== length ** 2 * features) {
        throw invalid(`A group of ${length} needs ${length ** 2 * features} features of pairs, not ${pairs.length}.`);
      }
    }
    if (countOf(rows, width) !== lengthOf(groups)) {
      throw invalid(`The groups have ${lengthOf(groups)} rows, not ${rows.length / width}.`);
    }
    const result = new Float32Array(rows.length);
    return this.#run((layers) => {
      for (const { items, first, end } of batchesOf(groups)) {
        result.set(layers.meet(rows.subarray(first * width, end * width), items), first * width);
      }
      return result;
    });
  }

  linear(name: string, rows: Float32Array): Float32Array {
    const [outputs, width] = find(this.#map, name, 'linear').shape;
    const count = countOf(rows, width);
    const result = new Float32Array(count * outputs);
    return this.#run((layers) => {
      for (let first = 0; first < count; first += BATCH_ROWS) {
        result.set(layers.linear(name, rows.subarray(first * width, (first + BATCH_ROWS) * width)), first * outputs);
      }
      return result;
    });
  }

  dots(a: Float32Array, b: Float32Array, width: number): Float32Array {
    const most = Math.min(BATCH_ROWS, Math.floor(this.#map.capacity / width / 4) * 4);
    if (!(width > 0 && width % 32 === 0 && most > 0)) {
      throw invalid(`The width must be a multiple of 32 up to ${this.#map.capacity / 4}, not ${width}.`);
    }
    const [rows, columns] = [countOf(a, width), countOf(b, width)];
    const result = new Float32Array(rows * columns);
    const from = (all: Float32Array, first: number): Float32Array =>
      all.subarray(first * width, (first + most) * width);
    return this.#run((layers) => {
      for (let top = 0; top < rows; top += most) {
        for (let left = 0; left < columns; left += most) {
          const tile = layers.dots(from(a, top), from(b, left), width);
          const [height, wanted] = [Math.min(most, rows - top), Math.min(most, columns - left)];
          for (let row = 0; row < height; row++) {
            const start = (row * tile.length) / height;
            result.set(tile.subarray(start, start + wanted), (top + row) * columns + left);
          }
        }
      }
      return result;
    });
  }

  tensor(name: string): Float32Array {
    return this.#run((layers) => layers.tensor(name).slice());
  }

  async close(): Promise<void> {
    this.#stop(new SaysoError('closed', 'The reader has been closed.'));
  }

  #run(work: (layers: Layers) => Float32Array): Float32Array {
    if (this.#parts instanceof SaysoError) throw this.#parts;
    try {
      return work(this.#parts.layers);
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      this.#stop(poolFailure(cause));
      throw this.#parts;
    }
  }

  #stop(reason: SaysoError): void {
    if (this.#parts instanceof SaysoError) return;
    this.#parts.stop();
    this.#parts = reason;
  }
}

/** Whole items, which cover rows `first` up to `end`. Those without rows are left out. */
function* batchesOf<Item extends { length: number }>(
  all: Item[],
): Generator<{ items: Item[]; first: number; end: number }> {
  let batch = { items: [] as Item[], first: 0, end: 0 };
  for (const item of all.filter(({ length }) => length > 0)) {
    if (batch.items.length > 0 && batch.end - batch.first + item.length > BATCH_ROWS) {
      yield batch;
      batch = { items: [], first: batch.end, end: batch.end };
    }
    batch.items.push(item);
    batch.end += item.length;
  }
  if (batch.items.length > 0) yield batch;
}

function lengthOf(items: { length: number }[]): number {
  return sumOf(items, ({ length }) => length);
}

function countOf(rows: Float32Array, width: number): number {
  if (rows.length % width !== 0) throw invalid(`${rows.length} numbers do not make rows of ${width}.`);
  return rows.length / width;
}

function checkLength(length: number, most: number): void {
  if (!Number.isInteger(length) || length < 0) throw invalid(`${length} is not a number of rows.`);
  if (length > most) throw new SaysoError('limit', `The reader takes up to ${most} rows together, not ${length}.`);
}

function invalid(message: string): SaysoError {
  return new SaysoError('invalid_argument', message);
}
