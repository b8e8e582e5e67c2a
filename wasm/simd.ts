// No kernel fuses a multiply with an add, so every build gives the same bits on every processor.

export function sumLanes(x: v128): f32 {
  const pairs = f32x4.add(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function largestLane(x: v128): f32 {
  const pairs = f32x4.pmax(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2)), 0);
}

/** Adding this to a float leaves its nearest integer in the low bits. */
const ROUNDER: f32 = 12582912;

// Browsers rebuild a vector constant at each use, in several instructions. Loading one takes a single instruction.
// After the first five come the coefficients of a polynomial for 2^x on [-0.5, 0.5], highest first.
const CONSTANTS = memory.data<f32>(
  [ROUNDER, f32(Math.LOG2E), -80, 100, 1, 0.001326472, 0.009671513, 0.055507336, 0.240222421, 0.693146978],
  16,
);

/** The nearest integers, for floats below 2^22. Faster than the saturating conversion. */
export function roundToIntegers(x: v128): v128 {
  const rounder = v128.load32_splat(CONSTANTS);
  return i32x4.sub(f32x4.add(x, rounder), rounder);
}

/** Eight floats times `factor`, as 16-bit integers. */
export function roundEight(values: usize, factor: v128): v128 {
  return i16x8.narrow_i32x4_s(
    roundToIntegers(f32x4.mul(v128.load(values), factor)),
    roundToIntegers(f32x4.mul(v128.load(values, 16), factor)),
  );
}

/** e^x to six digits. Results below 2^-80 are zero, which keeps slow subnormal numbers out of what follows. */
export function exp(x: v128): v128 {
  const power = f32x4.pmin(f32x4.mul(x, v128.load32_splat(CONSTANTS, 4)), v128.load32_splat(CONSTANTS, 12));
  const rounder = v128.load32_splat(CONSTANTS);
  const whole = f32x4.add(power, rounder);
  const fraction = f32x4.sub(power, f32x4.sub(whole, rounder));
  let series = v128.load32_splat(CONSTANTS, 20);
  series = f32x4.add(f32x4.mul(series, fraction), v128.load32_splat(CONSTANTS, 24));
  series = f32x4.add(f32x4.mul(series, fraction), v128.load32_splat(CONSTANTS, 28));
  series = f32x4.add(f32x4.mul(series, fraction), v128.load32_splat(CONSTANTS, 32));
  series = f32x4.add(f32x4.mul(series, fraction), v128.load32_splat(CONSTANTS, 36));
  series = f32x4.add(f32x4.mul(series, fraction), v128.load32_splat(CONSTANTS, 16));
  return v128.and(i32x4.add(series, i32x4.shl(whole, 23)), f32x4.gt(power, v128.load32_splat(CONSTANTS, 8)));
}

// A bound on x², then the coefficients of a polynomial in it, highest first, and 1.
const GELU = memory.data<f32>([49, 0.000703033578, -0.074011292, -1.595015768, 1], 16);

/** GELU, as a logistic curve that is within 0.00003 of the form with erf. */
export function gelu(x: v128): v128 {
  const square = f32x4.pmin(f32x4.mul(x, x), v128.load32_splat(GELU));
  let series = f32x4.add(f32x4.mul(square, v128.load32_splat(GELU, 4)), v128.load32_splat(GELU, 8));
  series = f32x4.add(f32x4.mul(series, square), v128.load32_splat(GELU, 12));
  return f32x4.div(x, f32x4.add(v128.load32_splat(GELU, 16), inline.always(exp(f32x4.mul(series, x)))));
}

export function sumOfSquares(values: usize, count: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at = values; at < values + count * 4; at += 16) {
    const x = v128.load(at);
    sum = f32x4.add(sum, f32x4.mul(x, x));
  }
  return sumLanes(sum);
}

export function largestMagnitude(values: usize, count: usize): f32 {
  let largest = f32x4.splat(0);
  for (let at = values; at < values + count * 4; at += 16) largest = f32x4.pmax(largest, f32x4.abs(v128.load(at)));
  return largestLane(largest);
}

/** RMS normalisation. `output` may be `input`. */
export function normalise(input: usize, weights: usize, output: usize, count: usize, epsilon: f32): void {
  const scale = f32x4.splat(1 / sqrt<f32>(sumOfSquares(input, count) / f32(count) + epsilon));
  for (let at: usize = 0; at < count * 4; at += 16) {
    v128.store(output + at, f32x4.mul(f32x4.mul(v128.load(input + at), scale), v128.load(weights + at)));
  }
}

/** Zero for a scale that is too small to divide by. */
export function inverse(scale: f32): f32 {
  return scale > 1e-30 ? 1 / scale : 0;
}

// On shared memory, `memory.copy` and `memory.fill` leave WASM for a slow, atomic routine.
export function copy(to: usize, from: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
}

export function clear(to: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, i32x4.splat(0));
}
