import type { Embedder } from '../model/types.ts';

/** Enough for 1,000 tools with their parameters, at 1.5 kB each. */
const CAPACITY = 12_000;

/** Embeddings, each computed once. */
export interface Vectors {
  /** Embeds texts that will be needed again after a reload. */
  keep(texts: string[]): Promise<void>;
  /** `result[i][j]` is the cosine between `rows[i]` and `columns[j]`. */
  compare(rows: string[], columns: string[]): Promise<number[][]>;
}

export type VectorCache = Map<string, Float32Array>;

export function cachedVectors(embedder: Embedder, cache: VectorCache, signal?: AbortSignal): Vectors {
  async function vectorOf(text: string): Promise<Float32Array> {
    const vector = cache.get(text) ?? (await embedder.embed([text], signal))[0];
    // A Map keeps insertion order, so its first key is the least recently used.
    cache.delete(text);
    cache.set(text, vector);
    if (cache.size > CAPACITY) cache.delete(cache.keys().next().value as string);
    return vector;
  }

  async function of(texts: string[]): Promise<Float32Array[]> {
    const vectors = [];
    for (const text of texts) vectors.push(await vectorOf(text.toLowerCase()));
    return vectors;
  }

  return {
    async keep(texts) {
      const absent = [...new Set(texts.map((text) => text.toLowerCase()))].filter((text) => !cache.has(text));
      const vectors = absent.length > 0 ? await embedder.embed(absent, signal) : [];
      for (const [i, text] of absent.entries()) cache.set(text, vectors[i]);
    },
    async compare(rows, columns) {
      if (rows.length === 0 || columns.length === 0) return rows.map(() => []);
      const [left, right] = [await of(rows), await of(columns)];
      return left.map((a) => right.map((b) => a.reduce((sum, value, i) => sum + value * b[i], 0)));
    },
  };
}
