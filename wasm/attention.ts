// Attention in integers. Their sums are exact, so a result does not depend on how tokens were batched or forked.

import { cacheShape, layerStep, PAGE_TOKENS, planeOf, rotateAndRound, rowAt, storeKeysAndValues } from './cache';
import { exp, inverse, largestLane, roundEight, sumLanes } from './simd';
import { inParallel } from './threads';

/** Up to this many queries that share a key-value head are served by one reading of it. */
const GROUP: usize = 4;
const LARGEST_WEIGHT: f32 = 32767;
/** Half of what would overflow a sum of values, as rounding can at most double a weight. */
const LARGEST_WEIGHT_SUM: f32 = 524288;

// A thread's scratch: the group's queries, a scale for each, then a record for each page. A record holds 8 float
// scores for each query, 8 integer weights for each query, and the address of the page's slot.
const QUERY_BYTES: usize = 512;
const SCALES: usize = GROUP * QUERY_BYTES;
const RECORDS: usize = SCALES + 64;
const RECORD_WEIGHTS: usize = 128;
const RECORD_SLOT: usize = 192;
const RECORD_BYTES: usize = 208;

/** Adds a batch's keys and values to one layer's cache, then writes what each of its rows attends to. */
export function attend(
  layer: usize,
  rows: usize,
  rowCount: usize,
  projections: usize,
  bias: usize,
  headNorms: usize,
  output: usize,
): void {
  const step = layerStep();
  step.layer = layer;
  step.rows = rows;
  step.rowCount = rowCount;
  step.projections = projections;
  step.bias = bias;
  step.headNorms = headNorms;
  step.output = output;
  storeKeysAndValues();
  inParallel(attendUnits, cacheShape().keyValueHeads * rowCount);
}

function attendUnits(first: usize, end: usize, scratch: usize): void {
  const cache = cacheShape();
  const step = layerStep();
  const sharing = cache.heads / cache.keyValueHeads;
  for (let unit = first; unit < end; unit++) {
    const keyValueHead = unit / step.rowCount;
    const index = unit % step.rowCount;
    const row = rowAt(index);
    const plane = planeOf(step.layer, keyValueHead);
    const pages = row.position / PAGE_TOKENS + 1;
    for (let page: usize = 0; page < pages; page++) {
      const slot = plane + load<usize>(row.pageTable + page * 4) * cache.slotBytes;
      store<usize>(scratch + RECORDS + page * RECORD_BYTES, slot, RECORD_SLOT);
    }
    const recordsEnd = scratch + RECORDS + pages * RECORD_BYTES;
    for (let done: usize = 0; done < sharing; done += GROUP) {
      const head = keyValueHead * sharing + done;
      if (sharing - done === 1) inline.always(attendGroup(index, head, scratch, recordsEnd, 1));
      else if (sharing - done === 2) inline.always(attendGroup(index, head, scratch, recordsEnd, 2));
      else if (sharing - done === 3) inline.always(attendGroup(index, head, scratch, recordsEnd, 3));
      else inline.always(attendGroup(index, head, scratch, recordsEnd, 4));
    }
  }
}

/** `heads` is a constant, so its tests compile away. */
function attendGroup(index: usize, firstHead: usize, scratch: usize, recordsEnd: usize, heads: usize): void {
  const cache = cacheShape();
  const size = cache.headSize;
  for (let head: usize = 0; head < heads; head++) {
    const scale = rotateAndRound(index, firstHead + head, scratch + head * QUERY_BYTES);
    store<f32>(scratch + head * 4, scale * cache.attentionMultiplier, SCALES);
  }
  for (let record = scratch + RECORDS; record < recordsEnd; record += RECORD_BYTES) {
    inline.always(scorePage(scratch, record, size, heads));
  }
  for (let head: usize = 0; head < heads; head++) {
    const scale = weigh(scratch + RECORDS, recordsEnd, head, rowAt(index).position % PAGE_TOKENS, size);
    store<f32>(scratch + head * 4, scale, SCALES);
  }
  const output = layerStep().output + (index * cache.heads + firstHead) * size * 4;
  for (let dimension: usize = 0; dimension < size; dimension += 8) {
    inline.always(mixValues(scratch, recordsEnd, (size + dimension) * 16, output + dimension * 4, size * 4, heads));
  }
}

function scorePage(scratch: usize, record: usize, size: usize, heads: usize): void {
  let low0 = i32x4.splat(0);
  let high0 = low0;
  let low1 = i32x4.splat(0);
  let high1 = low1;
  let low2 = i32x4.splat(0);
  let high2 = low2;
  let low3 = i32x4.splat(0);
  let high3 = low3;
  const slot = load<usize>(record, RECORD_SLOT);
  const keysEnd = slot + size * 16;
  let queries = scratch;
  let keys = slot;
  do {
    const low = v128.load(keys);
    const high = v128.load(keys, 16);
    let x = v128.load32_splat(queries);
    low0 = i32x4.add(low0, i32x4.dot_i16x8_s(x, low));
    high0 = i32x4.add(high0, i32x4.dot_i16x8_s(x, high));
    if (heads > 1) {
      x = v128.load32_splat(queries, QUERY_BYTES);
      low1 = i32x4.add(low1, i32x4.dot_i16x8_s(x, low));
      high1 = i32x4.add(high1, i32x4.dot_i16x8_s(x, high));
    }
    if (heads > 2) {
      x = v128.load32_splat(queries, 2 * QUERY_BYTES);
      low2 = i32x4.add(low2, i32x4.dot_i16x8_s(x, low));
      high2 = i32x4.add(high2, i32x4.dot_i16x8_s(x, high));
    }
    if (heads > 3) {
      x = v128.load32_splat(queries, 3 * QUERY_BYTES);
      low3 = i32x4.add(low3, i32x4.dot_i16x8_s(x, low));
      high3 = i32x4.add(high3, i32x4.dot_i16x8_s(x, high));
    }
    queries += 4;
    keys += 32;
  } while (keys !== keysEnd);
  const keyScales = slot + size * 32;
  inline.always(storeScores(record, low0, high0, scratch + SCALES, keyScales));
  if (heads > 1) inline.always(storeScores(record + 32, low1, high1, scratch + SCALES + 4, keyScales));
  if (heads > 2) inline.always(storeScores(record + 64, low2, high2, scratch + SCALES + 8, keyScales));
  if (heads > 3) inline.always(storeScores(record + 96, low3, high3, scratch + SCALES + 12, keyScales));
}

function storeScores(scores: usize, low: v128, high: v128, queryScale: usize, keyScales: usize): void {
  const scale = v128.load32_splat(queryScale);
  v128.store(scores, f32x4.mul(f32x4.convert_i32x4_s(low), f32x4.mul(scale, v128.load(keyScales))));
  v128.store(scores, f32x4.mul(f32x4.convert_i32x4_s(high), f32x4.mul(scale, v128.load(keyScales, 16))), 16);
}

/** Softmax. Writes one query's integer weights, with the values' scales folded in, and returns their scale. */
function weigh(records: usize, recordsEnd: usize, head: usize, lastToken: usize, size: usize): f32 {
  const scores = head * 32;
  for (let token = lastToken + 1; token < PAGE_TOKENS; token++) {
    store<f32>(recordsEnd - RECORD_BYTES + scores + token * 4, -Infinity);
  }
  let best = f32x4.splat(-Infinity);
  for (let at = records + scores; at < recordsEnd; at += RECORD_BYTES) {
    best = f32x4.pmax(best, f32x4.pmax(v128.load(at), v128.load(at, 16)));
  }
  best = f32x4.splat(largestLane(best));

  let total = f32x4.splat(0);
  let weightSum = total;
  let heaviest = total;
  for (let record = records; record < recordsEnd; record += RECORD_BYTES) {
    const valueScales = load<usize>(record, RECORD_SLOT) + size * 32 + 32;
    for (let half: usize = 0; half < 32; half += 16) {
      const odds = inline.always(exp(f32x4.sub(v128.load(record + scores + half), best)));
      const weights = f32x4.mul(odds, v128.load(valueScales + half));
      v128.store(record + scores + half, weights);
      total = f32x4.add(total, odds);
      weightSum = f32x4.add(weightSum, weights);
      heaviest = f32x4.pmax(heaviest, weights);
    }
  }

  const scale = max(largestLane(heaviest) / LARGEST_WEIGHT, sumLanes(weightSum) / LARGEST_WEIGHT_SUM);
  const factor = f32x4.splat(inverse(scale));
  for (let record = records; record < recordsEnd; record += RECORD_BYTES) {
    v128.store(record + head * 16, inline.always(roundEight(record + scores, factor)), RECORD_WEIGHTS);
  }
  return scale / sumLanes(total);
}

/** Eight dimensions of the weighted sum. `offset` finds them within a slot. */
function mixValues(
  scratch: usize,
  recordsEnd: usize,
  offset: usize,
  output: usize,
  headBytes: usize,
  heads: usize,
): void {
  let low0 = i32x4.splat(0);
  let high0 = low0;
  let low1 = i32x4.splat(0);
  let high1 = low1;
  let low2 = i32x4.splat(0);
  let high2 = low2;
  let low3 = i32x4.splat(0);
  let high3 = low3;
  for (let record = scratch + RECORDS; record < recordsEnd; record += RECORD_BYTES) {
    let values = load<usize>(record, RECORD_SLOT) + offset;
    let weights = record + RECORD_WEIGHTS;
    do {
      const low = v128.load(values);
      const high = v128.load(values, 16);
      let x = v128.load32_splat(weights);
      low0 = i32x4.add(low0, i32x4.dot_i16x8_s(x, low));
      high0 = i32x4.add(high0, i32x4.dot_i16x8_s(x, high));
      if (heads > 1) {
        x = v128.load32_splat(weights, 16);
        low1 = i32x4.add(low1, i32x4.dot_i16x8_s(x, low));
        high1 = i32x4.add(high1, i32x4.dot_i16x8_s(x, high));
      }
      if (heads > 2) {
        x = v128.load32_splat(weights, 2 * 16);
        low2 = i32x4.add(low2, i32x4.dot_i16x8_s(x, low));
        high2 = i32x4.add(high2, i32x4.dot_i16x8_s(x, high));
      }
      if (heads > 3) {
        x = v128.load32_splat(weights, 3 * 16);
        low3 = i32x4.add(low3, i32x4.dot_i16x8_s(x, low));
        high3 = i32x4.add(high3, i32x4.dot_i16x8_s(x, high));
      }
      values += 32;
      weights += 4;
    } while (weights !== record + RECORD_WEIGHTS + 16);
  }
  inline.always(storeMix(output, low0, high0, scratch + SCALES));
  if (heads > 1) inline.always(storeMix(output + headBytes, low1, high1, scratch + SCALES + 4));
  if (heads > 2) inline.always(storeMix(output + 2 * headBytes, low2, high2, scratch + SCALES + 8));
  if (heads > 3) inline.always(storeMix(output + 3 * headBytes, low3, high3, scratch + SCALES + 12));
}

function storeMix(output: usize, low: v128, high: v128, scale: usize): void {
  v128.store(output, f32x4.mul(f32x4.convert_i32x4_s(low), v128.load32_splat(scale)));
  v128.store(output, f32x4.mul(f32x4.convert_i32x4_s(high), v128.load32_splat(scale)), 16);
}
