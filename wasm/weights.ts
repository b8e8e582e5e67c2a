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
 * `inputCount` count as zero. `offset` is added to each output.
 */
function transposeBits(inputs: usize, inputCount: usize, outputs: usize, outputCount: usize, offset: v128): void {
  const lowBit = i8x16.splat(1);
  for (let output: usize = 0; output < outputCount; output++) {
    let gathered = i8x16.splat(0);
    for (let at = inputs + inputCount * 16; at > inputs; at -= 16) {
      const bit = v128.and(i16x8.shr_u(v128.load(at - 16), i32(output)), lowBit);
      gathered = v128.or(i8x16.add(gathered, gathered), bit);
    }
    v128.store(outputs + output * 16, i8x16.add(gathered, offset));
  }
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
        transposeBits(source, bits, target + group * 128, 8, offset);
        source += bits * 16;
      }
      target += WEIGHT_BLOCK_BYTES;
    }
  }
}

/** One row of an expanded matrix as floats, times `multiplier`. */
export function readRow(weights: usize, blocks: usize, row: usize, multiplier: f32, floats: usize): void {
  let target = floats;
  for (let block: usize = 0; block < blocks; block++) {
    const source = rowInBlock(weights, blocks, row, block);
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
