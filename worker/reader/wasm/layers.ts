import type { Kernels } from '../../engine/wasm/kernels.ts';
import type { Pool } from '../../engine/wasm/pool.ts';
import { BLOCK_COLUMNS, panelsOf } from '../../engine/weights/layout.ts';
import type { Group } from '../network.ts';
import { DISTANCES, find, type MemoryMap, PRODUCT_ROWS, partsOf } from './memory-map.ts';

const HEAD_SIZE = 32;
const DISTANCE_HEAD_SIZE = 64;
const ENCODER_EPSILON = 1e-12;
const MEETING_EPSILON = 1e-5;

/** As `buckets_of` in train/examiner_model.py: distances beyond 128 share rows of the table, by their logarithm. */
function bucketOf(distance: number): number {
  const far = Math.abs(distance) / 128;
  return far <= 1 ? distance : Math.sign(distance) * (128 + Math.ceil((Math.log(far) / Math.log(511 / 128)) * 127));
}

/** Runs one batch that fits the buffers. Results are views of them, which the next call overwrites. */
export class Layers {
  readonly #map: MemoryMap;
  readonly #kernels: Kernels;
  readonly #floats: Float32Array;
  readonly #words: Uint32Array;

  constructor(map: MemoryMap, { kernels, memory }: Pool) {
    this.#map = map;
    this.#kernels = kernels;
    this.#floats = new Float32Array(memory.buffer);
    this.#words = new Uint32Array(memory.buffer);
  }

  encode(sequences: number[][]): Float32Array {
    const { stream, side, scratch } = this.#map;
    const table = find(this.#map, 'embeddings.words.weight', 'table');
    const positions = this.#map.entries.has(DISTANCES) ? undefined : this.tensor('embeddings.positions.weight');
    const width = table.shape[1];
    let rows = 0;
    for (const sequence of sequences) {
      if (positions) this.#write(side + rows * width * 4, positions.subarray(0, sequence.length * width));
      for (const id of sequence) {
        this.#kernels.readRow(
          table.address,
          table.bits,
          width / BLOCK_COLUMNS,
          id,
          1,
          stream + rows++ * width * 4,
          scratch[0],
        );
      }
    }
    this.#describe(sequences);

    this.#norm('embeddings.norm', rows, ENCODER_EPSILON, positions ? side : 0, stream);
    for (const layer of this.#layersOf('encoder')) {
      if (positions) this.#attend(layer, stream, rows, sequences.length);
      else this.#attendByDistance(layer, sequences, rows);
      this.#norm(`${layer}.norm1`, rows, ENCODER_EPSILON, side, stream);
      this.#feedForward(layer, stream, rows);
      this.#norm(`${layer}.norm2`, rows, ENCODER_EPSILON, side, stream);
    }
    return this.#view(stream, rows * width);
  }

  meet(values: Float32Array, groups: Group[]): Float32Array {
    const { stream, side } = this.#map;
    this.#write(stream, values);
    const rows = this.#describe(groups);

    let update = 0;
    for (const layer of this.#layersOf('meeting')) {
      this.#norm(`${layer}.norm1`, rows, MEETING_EPSILON, update, side);
      this.#attend(layer, side, rows, groups.length);
      this.#norm(`${layer}.norm2`, rows, MEETING_EPSILON, side, side);
      this.#feedForward(layer, side, rows);
      update = side;
    }
    this.#norm('meeting_norm', rows, MEETING_EPSILON, update, side);
    return this.#view(side, values.length);
  }

  linear(name: string, values: Float32Array): Float32Array {
    const { stream, products } = this.#map;
    const [outputs, inputs] = find(this.#map, name, 'linear').shape;
    const rows = values.length / inputs;
    this.#write(stream, values);
    this.#multiply(name, stream, rows, products);
    return this.#view(products, rows * outputs);
  }

  /** The rows of the result are padded to a multiple of 4, and `b` must leave room for as many. */
  dots(a: Float32Array, b: Float32Array, width: number): Float32Array {
    const { stream, side, products } = this.#map;
    const rows = a.length / width;
    const columns = Math.ceil(b.length / width / 4) * 4;
    this.#write(stream, a);
    this.#write(side, b);
    this.#kernels.dots(stream, rows, side, columns, width, products);
    return this.#view(products, rows * columns);
  }

  tensor(name: string): Float32Array {
    const { address, shape } = find(this.#map, name, 'floats');
    return this.#view(
      address,
      shape.reduce((size, side) => size * side, 1),
    );
  }

  *#layersOf(stack: string): Generator<string> {
    for (let index = 0; this.#map.entries.has(`${stack}.${index}.qkv`); index++) yield `${stack}.${index}`;
  }

  /** Tells attention which rows belong together, and returns their number. */
  #describe(groups: { length: number; pairs?: Float32Array }[]): number {
    let row = 0;
    let address = this.#map.pairs;
    for (const [index, { length, pairs }] of groups.entries()) {
      this.#words.set([row, length, address], this.#map.groups / 4 + index * 3);
      if (pairs) this.#write(address, pairs);
      row += length;
      address += pairs?.byteLength ?? 0;
    }
    return row;
  }

  /** Leaves its result in `side`. The bias of the pairs' layer is left out, as softmax ignores a constant. */
  #attend(layer: string, source: number, rows: number, groupCount: number): void {
    const { entries, groups, products, side } = this.#map;
    const heads = find(this.#map, `${layer}.out`, 'linear').shape[1] / HEAD_SIZE;
    const pairs = entries.get(`${layer}.bias.weight`);
    this.#multiply(`${layer}.qkv`, source, rows, products);
    this.#kernels.attendInGroups(groups, groupCount, heads, products, pairs?.address ?? 0, pairs?.shape[1] ?? 0, side);
    this.#multiply(`${layer}.out`, side, rows, side);
  }

  /** Leaves its result in `side`. */
  #attendByDistance(layer: string, sequences: number[][], rows: number): void {
    const { stream, products, places, buckets, side } = this.#map;
    const { address, shape } = find(this.#map, DISTANCES, 'floats');
    const [middle, rowBytes] = [shape[0] / 2, shape[1] * 4];
    this.#multiply(`${layer}.qkv`, stream, rows, products);
    let offset = 0;
    for (const { length } of sequences) {
      const reach = bucketOf(length - 1);
      for (let at = 0; at < 2 * length - 1; at++) this.#words[buckets / 4 + at] = reach + bucketOf(at + 1 - length);
      this.#multiply(`${layer}.qkv`, address + (middle - reach) * rowBytes, 2 * reach + 1, places);
      const heads = shape[1] / DISTANCE_HEAD_SIZE;
      this.#kernels.attendByDistance(length, heads, products + 3 * offset, places, buckets, side + offset);
      offset += length * rowBytes;
    }
    this.#multiply(`${layer}.out`, side, rows, side);
  }

  /** Leaves its result in `side`. */
  #feedForward(layer: string, source: number, rows: number): void {
    const { products, side } = this.#map;
    this.#multiply(`${layer}.up`, source, rows, products);
    this.#multiply(`${layer}.down`, products, rows, side, true);
  }

  /** Adds `update` to the stream first, unless it is 0. */
  #norm(name: string, rows: number, epsilon: number, update: number, output: number): void {
    const { address, shape } = find(this.#map, `${name}.weight`, 'floats');
    const bias = find(this.#map, `${name}.bias`, 'floats').address;
    this.#kernels.addAndLayerNorm(this.#map.stream, update, rows, shape[0], address, bias, epsilon, output);
  }

  /** A square layer can work in place, as rows are quantised before their results are written. */
  #multiply(name: string, source: number, rows: number, output: number, activate = false): void {
    const linear = find(this.#map, name, 'linear');
    const [outputs, width] = linear.shape;
    const { centre, gain, bias, panels } = partsOf(linear);
    const { inputs } = this.#map;
    for (let first = 0; first < rows; first += PRODUCT_ROWS) {
      const count = Math.min(PRODUCT_ROWS, rows - first);
      this.#kernels.evenOut(source + first * width * 4, count, width, inputs, centre, gain, activate);
      this.#kernels.multiply(
        panels,
        0,
        panelsOf(outputs),
        width / BLOCK_COLUMNS,
        inputs,
        count,
        output + first * outputs * 4,
        bias,
      );
    }
  }

  #write(address: number, values: Float32Array): void {
    this.#floats.set(values, address / 4);
  }

  #view(address: number, length: number): Float32Array {
    return this.#floats.subarray(address / 4, address / 4 + length);
  }
}
