// The reader's attention: each row sees its whole group, nothing is cached, and a head has 32 dimensions.

import { fourDots } from './floats';
import { copy, exp, largestLane, sumLanes } from './simd';
import { ARGUMENTS, inParallel } from './threads';

const HEAD_BYTES: usize = 128;
const SCORE_SCALE: f32 = f32(1 / Math.sqrt(32));

@unmanaged
class Group {
  firstRow: usize;
  length: usize;
  /** The features of each pair of its rows. */
  pairs: usize;
}

@unmanaged
class Attention {
  groups: usize;
  heads: usize;
  projections: usize;
  pairWeights: usize;
  pairFeatures: usize;
  output: usize;
}

/**
 * Each row of `projections` holds queries, keys and values. A head adds to each score the pair's features times its
 * row of `pairWeights`, unless `pairFeatures` is 0. Takes 260 bytes of scratch a row, counting rows in fours.
 */
export function attendInGroups(
  groups: usize,
  groupCount: usize,
  heads: usize,
  projections: usize,
  pairWeights: usize,
  pairFeatures: usize,
  output: usize,
): void {
  const job = changetype<Attention>(ARGUMENTS);
  job.groups = groups;
  job.heads = heads;
  job.projections = projections;
  job.pairWeights = pairWeights;
  job.pairFeatures = pairFeatures;
  job.output = output;
  inParallel(attendHeads, groupCount * heads);
}

function attendHeads(first: usize, end: usize, scratch: usize): void {
  const job = changetype<Attention>(ARGUMENTS);
  const rowBytes = job.heads * HEAD_BYTES;
  const pairBytes = job.pairFeatures * 4;
  const scale = f32x4.splat(SCORE_SCALE);
  for (let unit = first; unit < end; unit++) {
    const group = changetype<Group>(job.groups + (unit / job.heads) * offsetof<Group>());
    const head = unit % job.heads;
    const length = group.length;
    const padded = (length + 3) & ~3;
    const queries = job.projections + group.firstRow * 3 * rowBytes + head * HEAD_BYTES;
    const pairWeights = job.pairWeights + head * pairBytes;

    // Where they lie, a head's rows would all compete for the same few lines of the processor's cache.
    const keys = scratch;
    const values = keys + padded * HEAD_BYTES;
    const scores = values + padded * HEAD_BYTES;
    for (let row: usize = 0; row < padded; row++) {
      const source = queries + min(row, length - 1) * 3 * rowBytes;
      copy(keys + row * HEAD_BYTES, source + rowBytes, HEAD_BYTES);
      copy(values + row * HEAD_BYTES, source + 2 * rowBytes, HEAD_BYTES);
    }

    for (let row: usize = 0; row < length; row++) {
      const query = queries + row * 3 * rowBytes;
      const pairs = group.pairs + row * length * pairBytes;
      for (let other: usize = 0; other < length; other += 4) {
        let four = f32x4.mul(inline.always(fourDots(query, keys + other * HEAD_BYTES, HEAD_BYTES)), scale);
        if (pairBytes)
          four = f32x4.add(four, inline.always(fourDots(pairWeights, pairs + other * pairBytes, pairBytes)));
        v128.store(scores + other * 4, four);
      }
      for (let other = length; other < padded; other++) store<f32>(scores + other * 4, -Infinity);
      const total = exponentiate(scores, scores + padded * 4);
      mix(
        scores,
        values,
        HEAD_BYTES,
        length,
        1 / total,
        job.output + (group.firstRow + row) * rowBytes + head * HEAD_BYTES,
      );
    }
  }
}

/** Turns scores into odds, and returns their total. */
export function exponentiate(scores: usize, end: usize): f32 {
  let best = f32x4.splat(-Infinity);
  for (let at = scores; at < end; at += 16) best = f32x4.pmax(best, v128.load(at));
  best = f32x4.splat(largestLane(best));
  let total = f32x4.splat(0);
  for (let at = scores; at < end; at += 16) {
    const odds = inline.always(exp(f32x4.sub(v128.load(at), best)));
    v128.store(at, odds);
    total = f32x4.add(total, odds);
  }
  return sumLanes(total);
}

/** The weighted sum of the values, 16 dimensions at a time. */
export function mix(odds: usize, values: usize, headBytes: usize, length: usize, scale: f32, output: usize): void {
  const factor = f32x4.splat(scale);
  for (let part: usize = 0; part < headBytes; part += 64) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let other: usize = 0; other < length; other++) {
      const weight = v128.load32_splat(odds + other * 4);
      const value = values + other * headBytes + part;
      a = f32x4.add(a, f32x4.mul(weight, v128.load(value)));
      b = f32x4.add(b, f32x4.mul(weight, v128.load(value, 16)));
      c = f32x4.add(c, f32x4.mul(weight, v128.load(value, 32)));
      d = f32x4.add(d, f32x4.mul(weight, v128.load(value, 48)));
    }
    v128.store(output + part, f32x4.mul(a, factor));
    v128.store(output + part, f32x4.mul(b, factor), 16);
    v128.store(output + part, f32x4.mul(c, factor), 32);
    v128.store(output + part, f32x4.mul(d, factor), 48);
  }
}
