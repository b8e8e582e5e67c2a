import type { Embedder } from '../models/types.ts';
import { Memo } from './memo.ts';

/** Enough for 1,000 tools with several examples each, at 1.5 kB a vector. */
const CAPACITY = 12_000;

/** Embeddings, each computed once. */
export interface Vectors {
  /** Embeds and stores texts that will be needed again after a reload. Never for the person's words. */
  keep(texts: string[]): Promise<void>;
  /** `result[i][j]` is the cosine between `rows[i]` and `columns[j]`. */
  compare(rows: string[], columns: string[]): Promise<number[][]>;
}

export function vectorCache(): Memo<Float32Array> {
  return new Memo(CAPACITY);
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function cachedVectors(embedder: Embedder, cache: Memo<Float32Array>, signal?: AbortSignal): Vectors {
  async function vectorsOf(texts: string[], store = false): Promise<Float32Array[]> {
    const keys = texts.map((text) => text.toLowerCase());
    const found = new Map(keys.map((key) => [key, cache.get(key)]));
    const absent = [...found.keys()].filter((key) => !found.get(key));
    const vectors = absent.length > 0 ? await embedder.embed(absent, signal, { store }) : [];
    for (const [i, key] of absent.entries()) found.set(key, cache.set(key, vectors[i]));
    return keys.map((key) => found.get(key) as Float32Array);
  }

  return {
    async keep(texts) {
      await vectorsOf(texts, true);
    },
    async compare(rows, columns) {
      if (rows.length === 0 || columns.length === 0) return rows.map(() => []);
      const [left, right] = [await vectorsOf(rows), await vectorsOf(columns)];
      return left.map((a) => right.map((b) => dot(a, b)));
    },
  };
}
