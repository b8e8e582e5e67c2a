// Keys and values live in pages of 8 tokens. Each layer's key-value head has a plane with a slot for every page, so
// that attention reads consecutive pages from consecutive memory.
//
// A slot holds 16-bit keys as [dimension pair][token][2], 16-bit values as [8 dimensions][token pair][dimension][2],
// then a float scale for each key and each value. Both orders put the terms of a dot product side by side.

import { clear, copy, inverse, largestMagnitude, normalise, roundEight, sumOfSquares } from './simd';
import { ARGUMENTS, CACHE_SHAPE, inParallel } from './threads';

export const PAGE_TOKENS: usize = 8;
/** Queries and keys are scaled to this length, so their product fits in 32 bits. */
const KEY_LENGTH: f32 = 32700;
/** Values keep 12 bits, which leaves 20 for the sum of their attention weights. */
const LARGEST_VALUE: f32 = 2047;

@unmanaged
class Cache {
  base: usize;
  pages: usize;
  slotBytes: usize;
  layers: usize;
  heads: usize;
  keyValueHeads: usize;
  headSize: usize;
  epsilon: f32;
  attentionMultiplier: f32;
}

/** A token of the batch. */
@unmanaged
class Row {
  position: usize;
  /** The 32-bit numbers of its state's pages, in order. */
  pageTable: usize;
  /** Half a head of cosines, then half a head of sines. */
  rotation: usize;
}

/** One layer's step from projections to attention. Addresses of what a model lacks are 0. */
@unmanaged
class LayerStep {
  layer: usize;
  rows: usize;
  rowCount: usize;
  /** For each row: queries, keys and values. */
  projections: usize;
  bias: usize;
  /** The query's norm weights, then the key's. */
  headNorms: usize;
  output: usize;
}

export function cacheShape(): Cache {
  return changetype<Cache>(CACHE_SHAPE);
}

export function layerStep(): LayerStep {
  return changetype<LayerStep>(ARGUMENTS);
}

export function describeCache(
  base: usize,
  pages: usize,
  slotBytes: usize,
  layers: usize,
  heads: usize,
  keyValueHeads: usize,
  headSize: usize,
  epsilon: f32,
  attentionMultiplier: f32,
): void {
  const cache = cacheShape();
  cache.base = base;
  cache.pages = pages;
  cache.slotBytes = slotBytes;
  cache.layers = layers;
  cache.heads = heads;
  cache.keyValueHeads = keyValueHeads;
  cache.headSize = headSize;
  cache.epsilon = epsilon;
  cache.attentionMultiplier = attentionMultiplier;
}

/** Starts `page` as a copy of page `source`, or blank if that is negative. */
export function startPage(page: usize, source: i32): void {
  const cache = cacheShape();
  for (let plane: usize = 0; plane < cache.layers * cache.keyValueHeads; plane++) {
    const slots = cache.base + plane * cache.pages * cache.slotBytes;
    if (source < 0) clear(slots + page * cache.slotBytes, cache.slotBytes);
    else copy(slots + page * cache.slotBytes, slots + usize(source) * cache.slotBytes, cache.slotBytes);
  }
}

export function planeOf(layer: usize, keyValueHead: usize): usize {
  const cache = cacheShape();
  return cache.base + (layer * cache.keyValueHeads + keyValueHead) * cache.pages * cache.slotBytes;
}

export function rowAt(index: usize): Row {
  return changetype<Row>(layerStep().rows + index * offsetof<Row>());
}

/** Files the keys and values of the `LayerStep` in hand. */
export function storeKeysAndValues(): void {
  inParallel(storeHeads, cacheShape().keyValueHeads);
}

function storeHeads(first: usize, end: usize, scratch: usize): void {
  const cache = cacheShape();
  const step = layerStep();
  const size = cache.headSize;
  for (let head = first; head < end; head++) {
    for (let index: usize = 0; index < step.rowCount; index++) {
      const row = rowAt(index);
      const page = load<usize>(row.pageTable + (row.position / PAGE_TOKENS) * 4);
      const slot = planeOf(step.layer, head) + page * cache.slotBytes;
      const token = row.position % PAGE_TOKENS;
      const scales = slot + size * 32 + token * 4;

      store<f32>(scales, rotateAndRound(index, cache.heads + head, scratch));
      for (let pair: usize = 0; pair < size / 2; pair++) {
        store<u32>(slot + pair * 32 + token * 4, load<u32>(scratch + pair * 4));
      }

      const value = projectionOf(index, cache.heads + cache.keyValueHeads + head);
      const valueScale = largestMagnitude(value, size) / LARGEST_VALUE;
      store<f32>(scales, valueScale, 32);
      roundHead(value, valueScale, scratch);
      const values = slot + size * 16 + (token / 2) * 32 + (token % 2) * 2;
      for (let dimension: usize = 0; dimension < size; dimension++) {
        store<u16>(values + (dimension / 8) * 128 + (dimension % 8) * 4, load<u16>(scratch + dimension * 2));
      }
    }
  }
}

/** Finishes a query or a key, writes it as 16-bit integers, and returns their scale. Call it once for each. */
export function rotateAndRound(index: usize, head: usize, integers: usize): f32 {
  const cache = cacheShape();
  const headNorms = layerStep().headNorms;
  const size = cache.headSize;
  const values = projectionOf(index, head);
  if (headNorms) normalise(values, headNorms + (head < cache.heads ? 0 : size * 4), values, size, cache.epsilon);

  const rotation = rowAt(index).rotation;
  const halfBytes = size * 2;
  for (let at: usize = 0; at < halfBytes; at += 16) {
    const cosine = v128.load(rotation + at);
    const sine = v128.load(rotation + halfBytes + at);
    const x = v128.load(values + at);
    const y = v128.load(values + halfBytes + at);
    v128.store(values + at, f32x4.sub(f32x4.mul(x, cosine), f32x4.mul(y, sine)));
    v128.store(values + halfBytes + at, f32x4.add(f32x4.mul(y, cosine), f32x4.mul(x, sine)));
  }
  const scale = sqrt<f32>(sumOfSquares(values, size)) / KEY_LENGTH;
  roundHead(values, scale, integers);
  return scale;
}

/** Adds the bias in place. `head` counts through queries, keys and values. */
function projectionOf(index: usize, head: usize): usize {
  const cache = cacheShape();
  const step = layerStep();
  const headBytes = cache.headSize * 4;
  const values = step.projections + (index * (cache.heads + 2 * cache.keyValueHeads) + head) * headBytes;
  if (step.bias) {
    for (let at: usize = 0; at < headBytes; at += 16) {
      v128.store(values + at, f32x4.add(v128.load(values + at), v128.load(step.bias + head * headBytes + at)));
    }
  }
  return values;
}

function roundHead(values: usize, scale: f32, integers: usize): void {
  const factor = f32x4.splat(inverse(scale));
  const size = cacheShape().headSize;
  for (let at: usize = 0; at < size; at += 8) {
    v128.store(integers + at * 2, inline.always(roundEight(values + at * 4, factor)));
  }
}
