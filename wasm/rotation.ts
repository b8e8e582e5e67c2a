// The Hadamard transform of a block of 64 floats, which spreads an outlier over all of them.

const SIGNS = memory.data<f32>([1, -1, 1, -1, 1, 1, -1, -1], 16);

/** The two rounds that stay within a vector. */
export function rotateLanes(x: v128): v128 {
  const pairs = f32x4.add(f32x4.mul(x, v128.load(SIGNS)), f32x4.shuffle(x, x, 1, 0, 3, 2));
  return f32x4.add(f32x4.mul(pairs, v128.load(SIGNS, 16)), f32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
}

/** The other four, in place. */
export function rotateVectors(block: usize): void {
  for (let at = block; at < block + 256; at += 64) inline.always(rotateFour(at, 16));
  for (let at = block; at < block + 64; at += 16) inline.always(rotateFour(at, 64));
}

function rotateFour(at: usize, stride: usize): void {
  const a = v128.load(at);
  const b = v128.load(at + stride);
  const c = v128.load(at + 2 * stride);
  const d = v128.load(at + 3 * stride);
  const firstSum = f32x4.add(a, b);
  const firstDifference = f32x4.sub(a, b);
  const secondSum = f32x4.add(c, d);
  const secondDifference = f32x4.sub(c, d);
  v128.store(at, f32x4.add(firstSum, secondSum));
  v128.store(at + stride, f32x4.add(firstDifference, secondDifference));
  v128.store(at + 2 * stride, f32x4.sub(firstSum, secondSum));
  v128.store(at + 3 * stride, f32x4.sub(firstDifference, secondDifference));
}
