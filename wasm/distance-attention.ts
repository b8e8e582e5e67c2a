// The examiner's attention, which is DeBERTa's: a score is query · key, plus each of them against their distance.

import { fourDots } from './floats';
import { exponentiate, mix } from './group-attention';
import { copy } from './simd';
import { ARGUMENTS, inParallel } from './threads';

const HEAD_BYTES: usize = 256;
const SCORE_SCALE: f32 = f32(1 / Math.sqrt(3 * 64));

@unmanaged
class Attention {
  length: usize;
  heads: usize;
  projections: usize;
  places: usize;
  buckets: usize;
  output: usize;
}

/**
 * One sequence. Rows of `projections` and `places` hold queries, keys and values. `buckets` gives the row of `places`
 * for each distance from 1 - length to length - 1, rising from 0. Takes 4 bytes of scratch a pair of rows, and 1,600 a row.
 */
export function attendByDistance(
  length: usize,
  heads: usize,
  projections: usize,
  places: usize,
  buckets: usize,
  output: usize,
): void {
  const job = changetype<Attention>(ARGUMENTS);
  job.length = length;
  job.heads = heads;
  job.projections = projections;
  job.places = places;
  job.buckets = buckets;
  job.output = output;
  inParallel(attendHeads, heads);
}

function attendHeads(first: usize, end: usize, scratch: usize): void {
  const job = changetype<Attention>(ARGUMENTS);
  const length = job.length;
  const padded = (length + 3) & ~3;
  const rowBytes = job.heads * HEAD_BYTES;
  const placeCount = usize(load<u32>(job.buckets + (length - 1) * 8)) + 1;
  const keys = scratch;
  const values = keys + padded * HEAD_BYTES;
  const places = values + padded * HEAD_BYTES;
  const byPlace = places + (placeCount + 4) * HEAD_BYTES;
  const scores = byPlace + (placeCount + 4) * 4;
  for (let head = first; head < end; head++) {
    const queries = job.projections + head * HEAD_BYTES;
    gather(keys, queries + rowBytes, length, padded, rowBytes);
    gather(values, queries + 2 * rowBytes, length, padded, rowBytes);

    gather(places, job.places + head * HEAD_BYTES, placeCount, placeCount + 4, rowBytes);
    for (let key: usize = 0; key < length; key++) {
      const buckets = job.buckets + (length - 1 - key) * 4;
      dotPlaces(keys + key * HEAD_BYTES, places, buckets, length, byPlace);
      for (let row: usize = 0; row < length; row++) {
        store<f32>(scores + (row * padded + key) * 4, load<f32>(byPlace + load<u32>(buckets + row * 4) * 4));
      }
    }

    gather(places, job.places + head * HEAD_BYTES + rowBytes, placeCount, placeCount + 4, rowBytes);
    for (let row: usize = 0; row < length; row++) {
      const query = queries + row * 3 * rowBytes;
      const own = scores + row * padded * 4;
      const buckets = job.buckets + row * 4;
      dotPlaces(query, places, buckets, length, byPlace);
      for (let key: usize = 0; key < length; key++) {
        const score = load<f32>(byPlace + load<u32>(buckets + (length - 1 - key) * 4) * 4);
        store<f32>(own + key * 4, load<f32>(own + key * 4) + score);
      }
      for (let key: usize = 0; key < length; key += 4) {
        const four = inline.always(fourDots(query, keys + key * HEAD_BYTES, HEAD_BYTES));
        v128.store(own + key * 4, f32x4.mul(f32x4.add(four, v128.load(own + key * 4)), f32x4.splat(SCORE_SCALE)));
      }
      for (let key = length; key < padded; key++) store<f32>(own + key * 4, -Infinity);
      const total = exponentiate(own, own + padded * 4);
      mix(own, values, HEAD_BYTES, length, 1 / total, job.output + row * rowBytes + head * HEAD_BYTES);
    }
  }
}

/** Lays one head's part of each row side by side, and repeats the last as padding. */
function gather(target: usize, source: usize, count: usize, padded: usize, rowBytes: usize): void {
  for (let row: usize = 0; row < padded; row++) {
    copy(target + row * HEAD_BYTES, source + min(row, count - 1) * 3 * rowBytes, HEAD_BYTES);
  }
}

/** A row against the places that `count` buckets name, each at its own index of `output`. */
function dotPlaces(row: usize, places: usize, buckets: usize, count: usize, output: usize): void {
  const last = usize(load<u32>(buckets + (count - 1) * 4));
  for (let place = usize(load<u32>(buckets)); place <= last; place += 4) {
    v128.store(output + place * 4, inline.always(fourDots(row, places + place * HEAD_BYTES, HEAD_BYTES)));
  }
}
