import {
  INPUT_BYTES,
  INPUT_SCALE,
  INPUT_START,
  PANEL_ROWS,
  STEP_BYTES,
  WEIGHT_BLOCK_BYTES,
  WEIGHT_SCALES,
} from './blocks';
import { clear } from './simd';
import { ARGUMENTS, inParallel } from './threads';

@unmanaged
class Product {
  weights: usize;
  panels: usize;
  blocks: usize;
  inputs: usize;
  rows: usize;
  output: usize;
}

/** Multiplies quantised inputs by a matrix. Each row of `output` gets a float for each of the matrix's rows. */
export function multiply(
  weights: usize,
  panels: usize,
  blocks: usize,
  inputs: usize,
  rows: usize,
  output: usize,
): void {
  const job = changetype<Product>(ARGUMENTS);
  job.weights = weights;
  job.panels = panels;
  job.blocks = blocks;
  job.inputs = inputs;
  job.rows = rows;
  job.output = output;
  inParallel(multiplyPanels, panels);
}

/** All input rows pass over a block before the next, so weights stream from memory once and at an even pace. */
function multiplyPanels(first: usize, end: usize, sums: usize): void {
  const job = changetype<Product>(ARGUMENTS);
  const rows = job.rows;
  const panelBytes = job.blocks * WEIGHT_BLOCK_BYTES;
  const outputRowBytes = job.panels * PANEL_ROWS * 4;
  for (let panel = first; panel < end; panel++) {
    clear(sums, rows * 32);
    const weights = job.weights + panel * panelBytes;
    multiplyPanel(weights, weights + panelBytes, job.inputs, rows, sums);
    let output = job.output + panel * 32;
    for (let sum = sums; sum < sums + rows * 32; sum += 32) {
      v128.store(output, v128.load(sum));
      v128.store(output, v128.load(sum, 16), 16);
      output += outputRowBytes;
    }
  }
}

function multiplyPanel(panel: usize, end: usize, allInputs: usize, rows: usize, sums: usize): void {
  const spare = rows & 3;
  const tiledEnd = sums + (rows - spare) * 32;
  let inputs = allInputs;
  for (let weights = panel; weights < end; weights += WEIGHT_BLOCK_BYTES) {
    for (let sum = sums; sum < tiledEnd; sum += 4 * 32) {
      inline.always(multiplyTile(weights, inputs, sum, 4));
      inputs += 4 * INPUT_BYTES;
    }
    if (spare === 1) inline.always(multiplyTile(weights, inputs, tiledEnd, 1));
    else if (spare === 2) inline.always(multiplyTile(weights, inputs, tiledEnd, 2));
    else if (spare === 3) inline.always(multiplyTile(weights, inputs, tiledEnd, 3));
    inputs += spare * INPUT_BYTES;
  }
}

/** One block by up to four input rows, in eight registers. `rows` is a constant, so its tests compile away. */
function multiplyTile(weights: usize, inputs: usize, sums: usize, rows: i32): void {
  let low0 = v128.load32_splat(inputs, INPUT_START);
  let high0 = low0;
  let low1 = v128.load32_splat(inputs, INPUT_BYTES + INPUT_START);
  let high1 = low1;
  let low2 = v128.load32_splat(inputs, 2 * INPUT_BYTES + INPUT_START);
  let high2 = low2;
  let low3 = v128.load32_splat(inputs, 3 * INPUT_BYTES + INPUT_START);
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
    low0 = addProducts(low0, x, low);
    high0 = addProducts(high0, x, high);
    if (rows > 1) {
      x = v128.load32_splat(input, INPUT_BYTES);
      low1 = addProducts(low1, x, low);
      high1 = addProducts(high1, x, high);
    }
    if (rows > 2) {
      x = v128.load32_splat(input, 2 * INPUT_BYTES);
      low2 = addProducts(low2, x, low);
      high2 = addProducts(high2, x, high);
    }
    if (rows > 3) {
      x = v128.load32_splat(input, 3 * INPUT_BYTES);
      low3 = addProducts(low3, x, low);
      high3 = addProducts(high3, x, high);
    }
    if (!RELAXED) {
      low = i16x8.shr_u(v128.load(step), 8);
      high = i16x8.shr_u(v128.load(step, 16), 8);
      x = v128.load32_splat(input, 4);
      low0 = addProducts(low0, x, low);
      high0 = addProducts(high0, x, high);
      if (rows > 1) {
        x = v128.load32_splat(input, INPUT_BYTES + 4);
        low1 = addProducts(low1, x, low);
        high1 = addProducts(high1, x, high);
      }
      if (rows > 2) {
        x = v128.load32_splat(input, 2 * INPUT_BYTES + 4);
        low2 = addProducts(low2, x, low);
        high2 = addProducts(high2, x, high);
      }
      if (rows > 3) {
        x = v128.load32_splat(input, 3 * INPUT_BYTES + 4);
        low3 = addProducts(low3, x, low);
        high3 = addProducts(high3, x, high);
      }
    }
    input += RELAXED ? 4 : 8;
    step += STEP_BYTES;
  } while (step !== weights + WEIGHT_SCALES);
  inline.always(addBlock(sums, low0, high0, weights, inputs));
  if (rows > 1) inline.always(addBlock(sums + 32, low1, high1, weights, inputs + INPUT_BYTES));
  if (rows > 2) inline.always(addBlock(sums + 64, low2, high2, weights, inputs + 2 * INPUT_BYTES));
  if (rows > 3) inline.always(addBlock(sums + 96, low3, high3, weights, inputs + 3 * INPUT_BYTES));
}

function addProducts(totals: v128, inputs: v128, weights: v128): v128 {
  if (RELAXED) return i16x8.add(totals, i16x8.relaxed_dot_i8x16_i7x16_s(inputs, weights));
  return i32x4.add(totals, i32x4.dot_i16x8_s(inputs, weights));
}

function addBlock(sums: usize, low: v128, high: v128, weights: usize, input: usize): void {
  const inputScale = v128.load32_splat(input, INPUT_SCALE);
  const lowScales = f32x4.mul(v128.load(weights, WEIGHT_SCALES), inputScale);
  v128.store(sums, f32x4.add(v128.load(sums), f32x4.mul(toFloats(low), lowScales)));
  const highScales = f32x4.mul(v128.load(weights, WEIGHT_SCALES + 16), inputScale);
  v128.store(sums, f32x4.add(v128.load(sums, 16), f32x4.mul(toFloats(high), highScales)), 16);
}

function toFloats(totals: v128): v128 {
  return f32x4.convert_i32x4_s(RELAXED ? i32x4.extadd_pairwise_i16x8_s(totals) : totals);
}

/** Drafts of relaxed SIMD gave the dot's opcode other meanings. Pass 127, so that the compiler cannot work it out. */
export function dotWorks(weight: i32): bool {
  if (!RELAXED) return true;
  const totals = addProducts(i16x8.splat(0), i8x16.splat(i8(-weight)), i8x16.splat(i8(weight)));
  return i16x8.extract_lane_s(totals, 7) === -2 * weight * weight;
}
