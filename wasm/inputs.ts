// The steps between matrix products. Each ends by quantising its rows as the next product's inputs.

import {
  BLOCK_COLUMNS,
  INPUT_BYTES,
  INPUT_LENGTH,
  INPUT_SCALE,
  INPUT_START,
  INPUT_WIDE_START,
  scaleOfBlock,
  WEIGHT_ZERO,
} from './blocks';
import { rotateLanes, rotateVectors } from './rotation';
import { exp, gelu, inverse, normalise, roundEight } from './simd';
import { ARGUMENTS, inParallel } from './threads';

@unmanaged
class Rows {
  source: usize;
  rows: usize;
  size: usize;
  inputs: usize;
  weights: usize;
  epsilon: f32;
  update: usize;
  multiplier: f32;
  centre: usize;
  activate: bool;
}

/** Neighbouring rows share cache lines, so a thread takes several. */
const ROWS_A_UNIT: usize = 4;

export function quantise(source: usize, rows: usize, size: usize, inputs: usize): void {
  inParallel(quantiseRows, describe(source, rows, size, inputs));
}

/** Adds `multiplier * update` to the residual stream `source`, unless `update` is 0, then normalises a copy. */
export function addAndNormalise(
  source: usize,
  rows: usize,
  size: usize,
  inputs: usize,
  weights: usize,
  epsilon: f32,
  update: usize,
  multiplier: f32,
): void {
  const job = changetype<Rows>(ARGUMENTS);
  job.weights = weights;
  job.epsilon = epsilon;
  job.update = update;
  job.multiplier = multiplier;
  inParallel(normaliseRows, describe(source, rows, size, inputs));
}

/** SwiGLU. Each row of `source` holds `size` gates, then the `size` values that they gate. */
export function gate(source: usize, rows: usize, size: usize, inputs: usize): void {
  inParallel(gateRows, describe(source, rows, size, inputs));
}

/**
 * Evens rows out as train/pack.py expects: GELU if `activate`, less `centre`, times `gain`, and then each block is
 * rotated. Otherwise an encoder's few large values would leave the others in their block hardly any bits.
 */
export function evenOut(
  source: usize,
  rows: usize,
  size: usize,
  inputs: usize,
  centre: usize,
  gain: usize,
  activate: bool,
): void {
  const job = changetype<Rows>(ARGUMENTS);
  job.centre = centre;
  job.weights = gain;
  job.activate = activate;
  inParallel(evenOutRows, describe(source, rows, size, inputs));
}

/** Returns the number of units. */
function describe(source: usize, rows: usize, size: usize, inputs: usize): usize {
  const job = changetype<Rows>(ARGUMENTS);
  job.source = source;
  job.rows = rows;
  job.size = size;
  job.inputs = inputs;
  return (rows + ROWS_A_UNIT - 1) / ROWS_A_UNIT;
}

function quantiseRows(first: usize, end: usize, _scratch: usize): void {
  const job = changetype<Rows>(ARGUMENTS);
  for (let row = first * ROWS_A_UNIT; row < min(end * ROWS_A_UNIT, job.rows); row++) {
    quantiseRow(job.source + row * job.size * 4, row, job);
  }
}

function normaliseRows(first: usize, end: usize, scratch: usize): void {
  const job = changetype<Rows>(ARGUMENTS);
  const rowBytes = job.size * 4;
  const multiplier = f32x4.splat(job.multiplier);
  for (let row = first * ROWS_A_UNIT; row < min(end * ROWS_A_UNIT, job.rows); row++) {
    const stream = job.source + row * rowBytes;
    if (job.update) {
      const update = job.update + row * rowBytes;
      for (let at: usize = 0; at < rowBytes; at += 16) {
        v128.store(stream + at, f32x4.add(v128.load(stream + at), f32x4.mul(v128.load(update + at), multiplier)));
      }
    }
    normalise(stream, job.weights, scratch, job.size, job.epsilon);
    quantiseRow(scratch, row, job);
  }
}

function gateRows(first: usize, end: usize, scratch: usize): void {
  const job = changetype<Rows>(ARGUMENTS);
  const halfBytes = job.size * 4;
  const one = f32x4.splat(1);
  for (let row = first * ROWS_A_UNIT; row < min(end * ROWS_A_UNIT, job.rows); row++) {
    const gates = job.source + row * 2 * halfBytes;
    for (let at: usize = 0; at < halfBytes; at += 16) {
      const x = v128.load(gates + at);
      const opened = f32x4.div(x, f32x4.add(one, inline.always(exp(f32x4.neg(x)))));
      v128.store(scratch + at, f32x4.mul(opened, v128.load(gates + halfBytes + at)));
    }
    quantiseRow(scratch, row, job);
  }
}

function evenOutRows(first: usize, end: usize, scratch: usize): void {
  const job = changetype<Rows>(ARGUMENTS);
  const rowBytes = job.size * 4;
  const centre = job.centre;
  const gain = job.weights;
  for (let row = first * ROWS_A_UNIT; row < min(end * ROWS_A_UNIT, job.rows); row++) {
    let values = job.source + row * rowBytes;
    if (job.activate) {
      for (let at: usize = 0; at < rowBytes; at += 16)
        v128.store(scratch + at, inline.always(gelu(v128.load(values + at))));
      values = scratch;
    }
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const x = f32x4.mul(f32x4.sub(v128.load(values + at), v128.load(centre + at)), v128.load(gain + at));
      v128.store(scratch + at, inline.always(rotateLanes(x)));
    }
    for (let block = scratch; block < scratch + rowBytes; block += BLOCK_COLUMNS * 4) rotateVectors(block);
    quantiseRow(scratch, row, job);
  }
}

function quantiseRow(values: usize, row: usize, job: Rows): void {
  let input = job.inputs + row * INPUT_BYTES;
  for (let block = values; block < values + job.size * 4; block += BLOCK_COLUMNS * 4) {
    quantiseBlock(block, input);
    input += job.rows * INPUT_BYTES;
  }
}

function quantiseBlock(values: usize, input: usize): void {
  const scale = scaleOfBlock(values, 127, INPUT_LENGTH);
  const factor = f32x4.splat(inverse(scale));
  let totals = i16x8.splat(0);
  for (let part: usize = 0; part < 4; part++) {
    const first = inline.always(roundEight(values + part * 64, factor));
    const second = inline.always(roundEight(values + part * 64 + 32, factor));
    totals = i16x8.add(totals, i16x8.add(first, second));
    if (RELAXED) {
      v128.store(input + part * 16, i8x16.narrow_i16x8_s(first, second));
    } else {
      // The plain kernel takes the even columns of a step, then the odd ones.
      v128.store(input + part * 32, i16x8.shuffle(first, first, 0, 2, 1, 3, 4, 6, 5, 7));
      v128.store(input + part * 32, i16x8.shuffle(second, second, 0, 2, 1, 3, 4, 6, 5, 7), 16);
    }
  }
  const pairs = i32x4.extadd_pairwise_i16x8_s(totals);
  const firstHalf = -WEIGHT_ZERO * (i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 2));
  const secondHalf = -WEIGHT_ZERO * (i32x4.extract_lane(pairs, 1) + i32x4.extract_lane(pairs, 3));
  store<i32>(input, (firstHalf & 0xffff) | (secondHalf << 16), INPUT_START);
  store<i32>(input, firstHalf + secondHalf, INPUT_WIDE_START);
  store<f32>(input, scale, INPUT_SCALE);
}
