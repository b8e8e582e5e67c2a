// A stored panel is a float for each of its 8 rows, then its blocks. A stored block is a byte for each row, which
// times the row's float is the block's scale, then the weights as bit planes: each 8 vectors become `bits` vectors.

import {
  BLOCK_COLUMNS,
  PANEL_ROWS,
  STEP_BYTES,
  scaleOfBlock,
  WEIGHT_BLOCK_BYTES,
  WEIGHT_LENGTH,
  WEIGHT_SCALES,
  WEIGHT_ZERO,
} from './blocks';
import { inverse, roundToIntegers } from './simd';

const BF16 = 0;
const F16 = 1;
const ROW_SCALES_BYTES: usize = PANEL_ROWS * 4;
/** A square of bits is transposed by swapping its corners of 4 by 4, then those of 2 by 2, then single bits. */
const SWAP_MASKS = memory.data<u32>([0x0f0f0f0f, 0x33333333, 0x55555555]);

/** Widens `count` numbers, a multiple of 4, to floats. `dtype` is 0 for BF16, 1 for F16 and 2 for F32. */
export function widen(source: usize, dtype: i32, count: usize, floats: usize): void {
  if (dtype === BF16) {
    for (let at: usize = 0; at < count; at += 4) {
      v128.store(floats + at * 4, i32x4.shl(v128.load16x4_u(source + at * 2), 16));
    }
  } else if (dtype === F16) {
    for (let at: usize = 0; at < count; at += 4)
      v128.store(floats + at * 4, widenHalves(v128.load16x4_u(source + at * 2)));
  } else {
    memory.copy(floats, source, count * 4);
  }
}

function widenHalves(halves: v128): v128 {
  const magnitudes = v128.and(halves, i32x4.splat(0x7fff));
  // Multiplying by 2^112 corrects the exponent's bias, for subnormal numbers too.
  const finite = f32x4.mul(i32x4.shl(magnitudes, 13), i32x4.splat(0x77800000));
  const special = v128.and(i32x4.ge_s(magnitudes, i32x4.splat(0x7c00)), i32x4.splat(0x7f800000));
  return v128.or(v128.or(finite, special), i32x4.shl(v128.xor(halves, magnitudes), 16));
}

/** Quantises 8 rows of floats into a stored panel. False if one of them is not finite. */
export function packPanel(floats: usize, blocks: usize, bits: usize, stored: usize, scratch: usize): bool {
  const rowBytes = blocks * BLOCK_COLUMNS * 4;
  const blockBytes = PANEL_ROWS + bits * BLOCK_COLUMNS;
  for (let row: usize = 0; row < PANEL_ROWS; row++) {
    const shares = stored + ROW_SCALES_BYTES + row;
    const rowScale = chooseScales(floats + row * rowBytes, blocks, bits, shares, scratch);
    if (!(rowScale < Infinity)) return false;
    store<f32>(stored + row * 4, rowScale);
  }
  const zero = zeroOf(bits);
  for (let block: usize = 0; block < blocks; block++) {
    const target = stored + ROW_SCALES_BYTES + block * blockBytes;
    for (let row: usize = 0; row < PANEL_ROWS; row += 4) {
      const values = floats + row * rowBytes + block * BLOCK_COLUMNS * 4;
      roundFourRows(values, rowBytes, scalesOf(stored + row * 4, target + row), zero, scratch + row * 4);
    }
    for (let group: usize = 0; group < 4; group++) {
      transposeBits(scratch + group * 128, 8, target + PANEL_ROWS + group * bits * 16, bits, i8x16.splat(0));
    }
  }
  return true;
}

/** Writes each block's share of the row's scale, rounded up, and returns that scale. */
function chooseScales(row: usize, blocks: usize, bits: usize, shares: usize, scratch: usize): f32 {
  const largest = f32((1 << (i32(bits) - 1)) - 1);
  // Eight-bit weights never meet 16-bit lanes, so their length is free.
  const length: f32 = bits === 8 ? Infinity : WEIGHT_LENGTH;
  let widest: f32 = 0;
  for (let block: usize = 0; block < blocks; block++) {
    const scale = scaleOfBlock(row + block * BLOCK_COLUMNS * 4, largest, length);
    store<f32>(scratch + block * 4, scale);
    widest = max(widest, scale);
  }
  const rowScale = widest / 255;
  for (let block: usize = 0; block < blocks; block++) {
    const share = min<f32>(255, ceil(load<f32>(scratch + block * 4) * inverse(rowScale)));
    store<u8>(shares + block * (PANEL_ROWS + bits * BLOCK_COLUMNS), u8(share));
  }
  return rowScale;
}

/** The stored code for zero, in every lane. */
function zeroOf(bits: usize): v128 {
  return i8x16.shl(i8x16.splat(1), i32(bits) - 1);
}

function scalesOf(rowScales: usize, shares: usize): v128 {
  const widened = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(shares)));
  return f32x4.mul(v128.load(rowScales), f32x4.convert_i32x4_s(widened));
}

function roundFourRows(values: usize, rowBytes: usize, scales: v128, zero: v128, steps: usize): void {
  const factor0 = f32x4.splat(inverse(f32x4.extract_lane(scales, 0)));
  const factor1 = f32x4.splat(inverse(f32x4.extract_lane(scales, 1)));
  const factor2 = f32x4.splat(inverse(f32x4.extract_lane(scales, 2)));
  const factor3 = f32x4.splat(inverse(f32x4.extract_lane(scales, 3)));
  for (let step: usize = 0; step < 16; step++) {
    const at = values + step * 16;
    const row0 = roundToIntegers(f32x4.mul(v128.load(at), factor0));
    const row1 = roundToIntegers(f32x4.mul(v128.load(at + rowBytes), factor1));
    const row2 = roundToIntegers(f32x4.mul(v128.load(at + 2 * rowBytes), factor2));
    const row3 = roundToIntegers(f32x4.mul(v128.load(at + 3 * rowBytes), factor3));
    const signed = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(row0, row1), i16x8.narrow_i32x4_s(row2, row3));
    v128.store(steps + step * STEP_BYTES, i8x16.add(signed, zero));
  }
}

/**
 * In every byte lane, bit `i` of output `j` is bit `j` of input `i`, so this is its own inverse. Inputs past
 * `inputCount` count as zero. Both counts are 5 to 8. `offset` is added to each output.
 * The swaps are written out so that the eight vectors stay in registers: a helper could not return two of them.
 */
function transposeBits(inputs: usize, inputCount: usize, outputs: usize, outputCount: usize, offset: v128): void {
  let a = v128.load(inputs);
  let b = v128.load(inputs, 16);
  let c = v128.load(inputs, 32);
  let d = v128.load(inputs, 48);
  let e = v128.load(inputs, 64);
  let f = inputCount > 5 ? v128.load(inputs, 80) : i8x16.splat(0);
  let g = inputCount > 6 ? v128.load(inputs, 96) : i8x16.splat(0);
  let h = inputCount > 7 ? v128.load(inputs, 112) : i8x16.splat(0);

  let mask = v128.load32_splat(SWAP_MASKS, 0);
  let swap = v128.and(v128.xor(i16x8.shr_u(a, 4), e), mask);
  a = v128.xor(a, i16x8.shl(swap, 4));
  e = v128.xor(e, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(b, 4), f), mask);
  b = v128.xor(b, i16x8.shl(swap, 4));
  f = v128.xor(f, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(c, 4), g), mask);
  c = v128.xor(c, i16x8.shl(swap, 4));
  g = v128.xor(g, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(d, 4), h), mask);
  d = v128.xor(d, i16x8.shl(swap, 4));
  h = v128.xor(h, swap);

  mask = v128.load32_splat(SWAP_MASKS, 4);
  swap = v128.and(v128.xor(i16x8.shr_u(a, 2), c), mask);
  a = v128.xor(a, i16x8.shl(swap, 2));
  c = v128.xor(c, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(b, 2), d), mask);
  b = v128.xor(b, i16x8.shl(swap, 2));
  d = v128.xor(d, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(e, 2), g), mask);
  e = v128.xor(e, i16x8.shl(swap, 2));
  g = v128.xor(g, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(f, 2), h), mask);
  f = v128.xor(f, i16x8.shl(swap, 2));
  h = v128.xor(h, swap);

  mask = v128.load32_splat(SWAP_MASKS, 8);
  swap = v128.and(v128.xor(i16x8.shr_u(a, 1), b), mask);
  a = v128.xor(a, i16x8.shl(swap, 1));
  b = v128.xor(b, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(c, 1), d), mask);
  c = v128.xor(c, i16x8.shl(swap, 1));
  d = v128.xor(d, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(e, 1), f), mask);
  e = v128.xor(e, i16x8.shl(swap, 1));
  f = v128.xor(f, swap);
  swap = v128.and(v128.xor(i16x8.shr_u(g, 1), h), mask);
  g = v128.xor(g, i16x8.shl(swap, 1));
  h = v128.xor(h, swap);

  v128.store(outputs, i8x16.add(a, offset), 0);
  v128.store(outputs, i8x16.add(b, offset), 16);
  v128.store(outputs, i8x16.add(c, offset), 32);
  v128.store(outputs, i8x16.add(d, offset), 48);
  v128.store(outputs, i8x16.add(e, offset), 64);
  if (outputCount > 5) v128.store(outputs, i8x16.add(f, offset), 80);
  if (outputCount > 6) v128.store(outputs, i8x16.add(g, offset), 96);
  if (outputCount > 7) v128.store(outputs, i8x16.add(h, offset), 112);
}

/** Turns stored panels into the form that `multiply` reads. */
export function expandPanels(stored: usize, panels: usize, blocks: usize, bits: usize, weights: usize): void {
  const offset = i8x16.sub(i8x16.splat(i8(WEIGHT_ZERO)), zeroOf(bits));
  let source = stored;
  let target = weights;
  for (let panel: usize = 0; panel < panels; panel++) {
    const rowScales = source;
    source += ROW_SCALES_BYTES;
    for (let block: usize = 0; block < blocks; block++) {
      v128.store(target, scalesOf(rowScales, source), WEIGHT_SCALES);
      v128.store(target, scalesOf(rowScales + 16, source + 4), WEIGHT_SCALES + 16);
      source += PANEL_ROWS;
      for (let group: usize = 0; group < 4; group++) {
        inline.always(transposeBits(source, bits, target + group * 128, 8, offset));
        source += bits * 16;
      }
      target += WEIGHT_BLOCK_BYTES;
    }
  }
}

/** Where one panel of a matrix can be read. With `packedBits`, the matrix is as stored, and `spare` gets the panel. */
export function panelAt(weights: usize, packedBits: usize, blocks: usize, panel: usize, spare: usize): usize {
  if (!packedBits) return weights + panel * blocks * WEIGHT_BLOCK_BYTES;
  const storedBytes = ROW_SCALES_BYTES + blocks * (PANEL_ROWS + packedBits * BLOCK_COLUMNS);
  expandPanels(weights + panel * storedBytes, 1, blocks, packedBits, spare);
  return spare;
}

/** One row of a matrix as floats, times `multiplier`. */
export function readRow(
  weights: usize,
  packedBits: usize,
  blocks: usize,
  row: usize,
  multiplier: f32,
  floats: usize,
  scratch: usize,
): void {
  const panel = panelAt(weights, packedBits, blocks, row / PANEL_ROWS, scratch);
  let target = floats;
  for (let block: usize = 0; block < blocks; block++) {
    const source = rowInBlock(panel, blocks, row % PANEL_ROWS, block);
    const scale = f32x4.splat(load<f32>(source, WEIGHT_SCALES) * multiplier);
    for (let step = source; step < source + WEIGHT_SCALES; step += STEP_BYTES) {
      const codes = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(step)));
      v128.store(target, f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(codes, i32x4.splat(WEIGHT_ZERO))), scale));
      target += 16;
    }
  }
}

/** An expanded matrix row by row: bytes around 128, and a scale for every 32 of them. */
export function exportRows(weights: usize, blocks: usize, rows: usize, codes: usize, scales: usize): void {
  for (let index: usize = 0; index < rows * blocks; index++) {
    const source = rowInBlock(weights, blocks, index / blocks, index % blocks);
    v128.store64_lane(scales + index * 8, v128.load32_splat(source, WEIGHT_SCALES), 0);
    for (let step: usize = 0; step < 16; step++) {
      const four = load<u32>(source + step * STEP_BYTES) + u32(128 - WEIGHT_ZERO) * 0x01010101;
      store<u32>(codes + index * BLOCK_COLUMNS + step * 4, four);
    }
  }
}

function rowInBlock(weights: usize, blocks: usize, row: usize, block: usize): usize {
  return weights + ((row / PANEL_ROWS) * blocks + block) * WEIGHT_BLOCK_BYTES + (row % PANEL_ROWS) * 4;
}
