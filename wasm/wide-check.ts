// Whether to keep totals in 32-bit lanes, which is up to the processor and to the browser's compiler.

import { INPUT_BYTES, INPUT_SCALE, INPUT_START, WEIGHT_BLOCK_BYTES, WEIGHT_SCALES } from './blocks';
import { addProducts, panelKernel } from './multiply';
import { clear } from './simd';

/** Enough for a whole tile and each kind of remainder. */
const MOST_ROWS: usize = 7;
const SUMS_BYTES: usize = MOST_ROWS * 32;

/** One lane of the dot product of two vectors that each repeat a byte, by which the caller learns how it is done. */
export function probeDot(input: i32, weight: i32, wide: bool): i32 {
  if (!RELAXED) return 0;
  const totals = addProducts(i32x4.splat(0), i8x16.splat(i8(input)), i8x16.splat(i8(weight)), wide);
  return i32x4.extract_lane(wide ? totals : i32x4.extadd_pairwise_i16x8_s(totals), 3);
}

/** Compares the two kernels on a small block. V8 11's baseline compiler gets the wide one wrong. Takes 2 KB of scratch. */
export function wideLanesWork(scratch: usize): bool {
  const weights = scratch;
  const inputs = weights + WEIGHT_BLOCK_BYTES;
  const sums = inputs + MOST_ROWS * INPUT_BYTES;
  for (let at = weights; at < sums; at++) store<u8>(at, u8((at * at) % 13));
  for (let at = weights + WEIGHT_SCALES; at < inputs; at += 4) store<f32>(at, 1);
  for (let input = inputs; input < sums; input += INPUT_BYTES) {
    store<u64>(input, 0, INPUT_START);
    store<f32>(input, 1, INPUT_SCALE);
  }
  for (let rows: usize = 1; rows <= MOST_ROWS; rows++) {
    clear(sums, 2 * SUMS_BYTES);
    call_indirect<void>(panelKernel(false), weights, inputs, inputs, rows, sums);
    call_indirect<void>(panelKernel(true), weights, inputs, inputs, rows, sums + SUMS_BYTES);
    if (memory.compare(sums, sums + SUMS_BYTES, SUMS_BYTES) !== 0) return false;
  }
  return true;
}
