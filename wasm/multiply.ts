import {
  INPUT_BYTES,
  INPUT_SCALE,
  INPUT_START,
  INPUT_STEP_BYTES,
  INPUT_WIDE_START,
  PANEL_ROWS,
  STEP_BYTES,
  WEIGHT_BLOCK_BYTES,
  WEIGHT_SCALES,
} from './blocks';
import { ARGUMENTS, inParallel } from './threads';
import { panelAt } from './weights';

/** A thread's scratch holds the sums of up to 128 rows, then a packed matrix's panel in hand. */
const SPARE_PANEL: usize = 4096;

@unmanaged
class Product {
  weights: usize;
  packedBits: usize;
  panels: usize;
  blocks: usize;
  inputs: usize;
  rows: usize;
  bias: usize;
  output: usize;
  kernel: u32;
}

/** Whether totals are kept in 32-bit lanes. Either way they are exact. */
let wideLanes = false;

export function useWideLanes(wide: bool): void {
  wideLanes = wide;
}

/**
 * Multiplies quantised inputs by a matrix, and adds `bias` unless that is 0. Each row of `output` gets a float for
 * each of the matrix's rows.
 */
export function multiply(
  weights: usize,
  packedBits: usize,
  panels: usize,
  blocks: usize,
  inputs: usize,
  rows: usize,
  output: usize,
  bias: usize,
): void {
  const job = changetype<Product>(ARGUMENTS);
  job.weights = weights;
  job.packedBits = packedBits;
  job.panels = panels;
  job.blocks = blocks;
  job.inputs = inputs;
  job.rows = rows;
  job.bias = bias;
  job.output = output;
  job.kernel = panelKernel(wideLanes);
  inParallel(multiplyPanels, panels);
}

function multiplyPanels(first: usize, end: usize, sums: usize): void {
  const job = changetype<Product>(ARGUMENTS);
  const rows = job.rows;
  const panelBytes = job.blocks * WEIGHT_BLOCK_BYTES;
  const outputRowBytes = job.panels * PANEL_ROWS * 4;
  for (let panel = first; panel < end; panel++) {
    const low = job.bias ? v128.load(job.bias + panel * 32) : f32x4.splat(0);
    const high = job.bias ? v128.load(job.bias + panel * 32, 16) : f32x4.splat(0);
    for (let sum = sums; sum < sums + rows * 32; sum += 32) {
      v128.store(sum, low);
      v128.store(sum, high, 16);
    }
    const weights = panelAt(job.weights, job.packedBits, job.blocks, panel, sums + SPARE_PANEL);
    call_indirect<void>(job.kernel, weights, weights + panelBytes, job.inputs, rows, sums);
    let output = job.output + panel * 32;
    for (let sum = sums; sum < sums + rows * 32; sum += 32) {
      v128.store(output, v128.load(sum));
      v128.store(output, v128.load(sum, 16), 16);
      output += outputRowBytes;
    }
  }
}

/** An index for `call_indirect`, which keeps compilers from merging the kernels and running out of registers. */
export function panelKernel(wide: bool): u32 {
  return RELAXED && !wide ? multiplyNarrowPanel.index : multiplyWidePanel.index;
}

function multiplyNarrowPanel(panel: usize, end: usize, inputs: usize, rows: usize, sums: usize): void {
  inline.always(multiplyPanel(panel, end, inputs, rows, sums, false));
}

function multiplyWidePanel(panel: usize, end: usize, inputs: usize, rows: usize, sums: usize): void {
  inline.always(multiplyPanel(panel, end, inputs, rows, sums, true));
}

/** All input rows pass over a block before the next, so weights stream from memory once and at an even pace. */
function multiplyPanel(panel: usize, end: usize, allInputs: usize, rows: usize, sums: usize, wide: bool): void {
  const spare = rows & 3;
  const tiledEnd = sums + (rows - spare) * 32;
  let inputs = allInputs;
  for (let weights = panel; weights < end; weights += WEIGHT_BLOCK_BYTES) {
    for (let sum = sums; sum < tiledEnd; sum += 4 * 32) {
      inline.always(multiplyTile(weights, inputs, sum, 4, wide));
      inputs += 4 * INPUT_BYTES;
    }
    if (spare === 1) inline.always(multiplyTile(weights, inputs, tiledEnd, 1, wide));
    else if (spare === 2) inline.always(multiplyTile(weights, inputs, tiledEnd, 2, wide));
    else if (spare === 3) inline.always(multiplyTile(weights, inputs, tiledEnd, 3, wide));
    inputs += spare * INPUT_BYTES;
  }
}

/** One block by up to four input rows, in eight registers. `rows` and `wide` are constants, so their tests vanish. */
function multiplyTile(weights: usize, inputs: usize, sums: usize, rows: i32, wide: bool): void {
  const starts = inputs + (wide ? INPUT_WIDE_START : INPUT_START);
  let low0 = v128.load32_splat(starts);
  let high0 = low0;
  let low1 = v128.load32_splat(starts, INPUT_BYTES);
  let high1 = low1;
  let low2 = v128.load32_splat(starts, 2 * INPUT_BYTES);
  let high2 = low2;
  let low3 = v128.load32_splat(starts, 3 * INPUT_BYTES);
  let high3 = low3;
  let input = inputs;
  let step = weights;
  do {
    let low = v128.load(step);
    let high = v128.load(step, 16);
    if (!RELAXED) {
      low = v128.and(low, i16x8.splat(255));
      high = v128.and(high, i16x8.splat(255));
    }
    let x = v128.load32_splat(input);
    low0 = inline.always(addProducts(low0, x, low, wide));
    high0 = inline.always(addProducts(high0, x, high, wide));
    if (rows > 1) {
      x = v128.load32_splat(input, INPUT_BYTES);
      low1 = inline.always(addProducts(low1, x, low, wide));
      high1 = inline.always(addProducts(high1, x, high, wide));
    }
    if (rows > 2) {
      x = v128.load32_splat(input, 2 * INPUT_BYTES);
      low2 = inline.always(addProducts(low2, x, low, wide));
      high2 = inline.always(addProducts(high2, x, high, wide));
    }
    if (rows > 3) {
      x = v128.load32_splat(input, 3 * INPUT_BYTES);
      low3 = inline.always(addProducts(low3, x, low, wide));
      high3 = inline.always(addProducts(high3, x, high, wide));
    }
    if (!RELAXED) {
      low = i16x8.shr_u(v128.load(step), 8);
      high = i16x8.shr_u(v128.load(step, 16), 8);
      x = v128.load32_splat(input, 4);
      low0 = inline.always(addProducts(low0, x, low, wide));
      high0 = inline.always(addProducts(high0, x, high, wide));
      if (rows > 1) {
        x = v128.load32_splat(input, INPUT_BYTES + 4);
        low1 = inline.always(addProducts(low1, x, low, wide));
        high1 = inline.always(addProducts(high1, x, high, wide));
      }
      if (rows > 2) {
        x = v128.load32_splat(input, 2 * INPUT_BYTES + 4);
        low2 = inline.always(addProducts(low2, x, low, wide));
        high2 = inline.always(addProducts(high2, x, high, wide));
      }
      if (rows > 3) {
        x = v128.load32_splat(input, 3 * INPUT_BYTES + 4);
        low3 = inline.always(addProducts(low3, x, low, wide));
        high3 = inline.always(addProducts(high3, x, high, wide));
      }
    }
    input += INPUT_STEP_BYTES;
    step += STEP_BYTES;
  } while (step !== weights + WEIGHT_SCALES);

  const lowScales = v128.load(weights, WEIGHT_SCALES);
  const highScales = v128.load(weights, WEIGHT_SCALES + 16);
  let scale = v128.load32_splat(inputs, INPUT_SCALE);
  v128.store(sums, inline.always(addBlock(v128.load(sums, 0), low0, f32x4.mul(lowScales, scale), wide)), 0);
  v128.store(sums, inline.always(addBlock(v128.load(sums, 16), high0, f32x4.mul(highScales, scale), wide)), 16);
  if (rows > 1) {
    scale = v128.load32_splat(inputs, INPUT_BYTES + INPUT_SCALE);
    v128.store(sums, inline.always(addBlock(v128.load(sums, 32), low1, f32x4.mul(lowScales, scale), wide)), 32);
    v128.store(sums, inline.always(addBlock(v128.load(sums, 48), high1, f32x4.mul(highScales, scale), wide)), 48);
  }
  if (rows > 2) {
    scale = v128.load32_splat(inputs, 2 * INPUT_BYTES + INPUT_SCALE);
    v128.store(sums, inline.always(addBlock(v128.load(sums, 64), low2, f32x4.mul(lowScales, scale), wide)), 64);
    v128.store(sums, inline.always(addBlock(v128.load(sums, 80), high2, f32x4.mul(highScales, scale), wide)), 80);
  }
  if (rows > 3) {
    scale = v128.load32_splat(inputs, 3 * INPUT_BYTES + INPUT_SCALE);
    v128.store(sums, inline.always(addBlock(v128.load(sums, 96), low3, f32x4.mul(lowScales, scale), wide)), 96);
    v128.store(sums, inline.always(addBlock(v128.load(sums, 112), high3, f32x4.mul(highScales, scale), wide)), 112);
  }
}

export function addProducts(totals: v128, inputs: v128, weights: v128, wide: bool): v128 {
  if (!RELAXED) return i32x4.add(totals, i32x4.dot_i16x8_s(inputs, weights));
  else if (wide) return i32x4.relaxed_dot_i8x16_i7x16_add_s(inputs, weights, totals);
  else return i16x8.add(totals, i16x8.relaxed_dot_i8x16_i7x16_s(inputs, weights));
}

function addBlock(sums: v128, totals: v128, scales: v128, wide: bool): v128 {
  const widened = wide ? totals : i32x4.extadd_pairwise_i16x8_s(totals);
  return f32x4.add(sums, f32x4.mul(f32x4.convert_i32x4_s(widened), scales));
}
