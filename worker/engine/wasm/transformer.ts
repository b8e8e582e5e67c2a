import type { ModelConfig } from '../config.ts';
import { PANEL_ROWS } from '../weights/layout.ts';
import type { Kernels } from './kernels.ts';
import { type Matrix, type MemoryMap, PAGE_TOKENS } from './memory-map.ts';

/** A position within a state's pages. */
export type Place = { pages: number[]; position: number };
export type Row = Place & { token: number };

/** Running totals since the model loaded. `matrixMs` leaves out the head. */
export type Counters = { matrixMs: number; tokens: number };

/** The model's arithmetic, as calls to the kernels. */
export class Transformer {
  readonly counters: Counters = { matrixMs: 0, tokens: 0 };
  readonly #config: ModelConfig;
  readonly #map: MemoryMap;
  readonly #kernels: Kernels;
  readonly #floats: Float32Array;
  readonly #words: Uint32Array;

  constructor(config: ModelConfig, map: MemoryMap, kernels: Kernels, memory: WebAssembly.Memory) {
    this.#config = config;
    this.#map = map;
    this.#kernels = kernels;
    this.#floats = new Float32Array(memory.buffer);
    this.#words = new Uint32Array(memory.buffer);
    const { address, pages, slotBytes } = map.cache;
    const { layers, heads, keyValueHeads, headSize, normEpsilon, attentionMultiplier } = config;
    kernels.describeCache(
      address,
      pages,
      slotBytes,
      layers,
      heads,
      keyValueHeads,
      headSize,
      normEpsilon,
      attentionMultiplier,
    );
  }

  /** Fills the rows' places in their pages. It pauses after each layer, and may be dropped there. */
  *pass(rows: Row[]): Generator<void> {
    const { hiddenSize, mlpSize, heads, headSize } = this.#config;
    const map = this.#map;
    const kernels = this.#kernels;
    const count = rows.length;
    this.#describe(rows);

    for (const [index, layer] of map.layers.entries()) {
      this.#normalise(count, layer.attentionNorm, index === 0 ? 0 : map.products);
      this.#multiply(layer.queryKeyValue, count);
      kernels.attend(index, map.rows, count, map.products, layer.bias, layer.headNorms, map.attended);
      kernels.quantise(map.attended, count, heads * headSize, map.inputs);
      this.#multiply(layer.attentionOutput, count);

      this.#normalise(count, layer.mlpNorm, map.products);
      this.#multiply(layer.gateUp, count);
      kernels.gate(map.products, count, mlpSize, map.inputs);
      this.#multiply(layer.down, count);
      yield;
    }

    this.#normalise(count, map.finalNorm, map.products);
    for (const [index, row] of rows.entries()) {
      const from = map.stream / 4 + index * hiddenSize;
      this.#floats.copyWithin(this.#outputIndex(row), from, from + hiddenSize);
    }
    this.counters.tokens += count;
  }

  /** The log-probabilities of what follows each place. */
  read(places: Place[]): Float32Array[] {
    const { hiddenSize, vocabularySize, logitsDivisor } = this.#config;
    const { stream, finalNorm, head, inputs, logits } = this.#map;
    for (const [index, place] of places.entries()) {
      const from = this.#outputIndex(place);
      this.#floats.copyWithin(stream / 4 + index * hiddenSize, from, from + hiddenSize);
    }
    this.#normalise(places.length, finalNorm, 0);
    const paddedSize = head.panels * PANEL_ROWS;
    this.#kernels.multiply(head.address, head.packedBits, head.panels, head.blocks, inputs, places.length, logits, 0);
    this.#kernels.logSoftmax(logits, places.length, vocabularySize, paddedSize, 1 / logitsDivisor);
    const results = places.map((_, index) => {
      const from = logits / 4 + index * paddedSize;
      return this.#floats.slice(from, from + vocabularySize);
    });
    return results;
  }

  /** Writes each row's embedding, page table and rotation where the kernels expect them. */
  #describe(rows: Row[]): void {
    const { hiddenSize, headSize, ropeFrequencies, embeddingMultiplier } = this.#config;
    const { embedding, stream, pageTables, rotations, cache, scratch } = this.#map;
    const { address, packedBits, blocks } = embedding;
    let pageTable = pageTables;
    for (const [index, { token, pages, position }] of rows.entries()) {
      const vector = stream + index * hiddenSize * 4;
      this.#kernels.readRow(address, packedBits, blocks, token, embeddingMultiplier, vector, scratch[0]);
      if (pages !== rows[index - 1]?.pages) {
        pageTable = pageTables + index * cache.pages * 4;
        this.#words.set(pages, pageTable / 4);
      }
      const rotation = rotations + index * headSize * 4;
      for (const [pair, frequency] of ropeFrequencies.entries()) {
        this.#floats[rotation / 4 + pair] = Math.cos(position * frequency);
        this.#floats[rotation / 4 + headSize / 2 + pair] = Math.sin(position * frequency);
      }
      this.#words.set([position, pageTable, rotation], this.#map.rows / 4 + index * 3);
    }
  }

  #normalise(rows: number, weights: number, update: number): void {
    const { hiddenSize, normEpsilon, residualMultiplier } = this.#config;
    const { stream, inputs } = this.#map;
    this.#kernels.addAndNormalise(stream, rows, hiddenSize, inputs, weights, normEpsilon, update, residualMultiplier);
  }

  #multiply({ address, packedBits, panels, blocks }: Matrix, rows: number): void {
    const start = performance.now();
    this.#kernels.multiply(address, packedBits, panels, blocks, this.#map.inputs, rows, this.#map.products, 0);
    this.counters.matrixMs += performance.now() - start;
  }

  #outputIndex({ pages, position }: Place): number {
    const token = pages[Math.floor(position / PAGE_TOKENS)] * PAGE_TOKENS + (position % PAGE_TOKENS);
    return this.#map.outputs / 4 + token * this.#config.hiddenSize;
  }
}
