// The integer formats of a matrix product.
//
// A matrix is a run of panels of 8 rows. A panel is a run of blocks of 64 columns. A block is 16 steps, then a float
// scale for each row. A step is 32 bytes: four columns of each row, one unsigned byte a weight.
//
// The relaxed dot adds neighbouring products into 16-bit lanes, so each row has two lanes, and each lane receives
// half of a block: the first two columns of every step, or the last two. Widening the lanes is as dear as the dot
// itself, so we do it once a block. That is exact, because scales are chosen to bound the Euclidean length of each
// half, and by Cauchy-Schwarz no lane's total can then exceed WEIGHT_LENGTH * INPUT_LENGTH, which is below 2^15.
// Partial totals may wrap around, harmlessly.

import { largestLane } from './simd';

export const PANEL_ROWS: usize = 8;
export const BLOCK_COLUMNS: usize = 64;
export const STEP_BYTES: usize = 32;
export const WEIGHT_SCALES: usize = 512;
export const WEIGHT_BLOCK_BYTES: usize = 544;
/** The byte that stands for zero. The relaxed dot takes only seven bits on its unsigned side. */
export const WEIGHT_ZERO: i32 = RELAXED ? 64 : 128;

// Inputs are stored block by block, and within that row by row: 64 signed integers (bytes for the relaxed dot, else
// 16 bits), the starting values of 16-bit and of 32-bit lanes, which cancel WEIGHT_ZERO, and a float scale.
export const INPUT_STEP_BYTES: usize = RELAXED ? 4 : 8;
export const INPUT_START: usize = 16 * INPUT_STEP_BYTES;
export const INPUT_WIDE_START: usize = INPUT_START + 4;
export const INPUT_SCALE: usize = INPUT_START + 8;
export const INPUT_BYTES: usize = INPUT_START + 12;

export const WEIGHT_LENGTH: f32 = 152;
export const INPUT_LENGTH: f32 = 215;
/** Rounding 32 values adds at most half the root of 32 to their length. */
const ROUNDING_SLACK: f32 = 2.9;

/** The smallest scale at which a block of floats rounds to at most `largest`, with halves no longer than `length`. */
export function scaleOfBlock(values: usize, largest: f32, length: f32): f32 {
  let magnitudes = f32x4.splat(0);
  let squares = f32x4.splat(0);
  for (let at = values; at < values + BLOCK_COLUMNS * 4; at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    magnitudes = f32x4.pmax(magnitudes, f32x4.pmax(f32x4.abs(first), f32x4.abs(second)));
    squares = f32x4.add(squares, f32x4.add(f32x4.mul(first, first), f32x4.mul(second, second)));
  }
  const halves = f32x4.add(squares, f32x4.shuffle(squares, squares, 1, 0, 3, 2));
  const longest = sqrt<f32>(max(f32x4.extract_lane(halves, 0), f32x4.extract_lane(halves, 2)));
  return max(largestLane(magnitudes) / (largest + 0.49), longest / (length - ROUNDING_SLACK));
}
