/** Unit vectors, end to end: one for each passage of the text. */
export type Embedding = { model: string; dimensions: number; vectors: Float32Array<ArrayBuffer>; embeddedAt: string };

/** A zero vector stays zero. */
export function toUnit(vector: ArrayLike<number>): Float32Array<ArrayBuffer> {
  let squares = 0;
  for (let index = 0; index < vector.length; index++) squares += vector[index] ** 2;
  const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  const unit = new Float32Array(vector.length);
  for (let index = 0; index < vector.length; index++) unit[index] = vector[index] * scale;
  return unit;
}

export function isZero(vector: Float32Array): boolean {
  return vector.every((value) => value === 0);
}

/** Four running sums let the processor overlap the additions. Search spends most of its time here. */
function dot(query: Float32Array, vectors: Float32Array, offset: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let index = 0;
  for (const end = query.length - 3; index < end; index += 4) {
    const at = offset + index;
    a += query[index] * vectors[at];
    b += query[index + 1] * vectors[at + 1];
    c += query[index + 2] * vectors[at + 2];
    d += query[index + 3] * vectors[at + 3];
  }
  for (; index < query.length; index++) a += query[index] * vectors[offset + index];
  return a + b + c + d;
}

/** The cosine between a unit query and the closest passage. */
export function similarity(query: Float32Array, vectors: Float32Array): number {
  let best = -1;
  for (let offset = 0; offset < vectors.length; offset += query.length) {
    best = Math.max(best, dot(query, vectors, offset));
  }
  return Math.min(1, best);
}
