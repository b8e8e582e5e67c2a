// Products that stay in floats, as both of their sides are computed.

import { ARGUMENTS, inParallel } from './threads';

@unmanaged
class Dots {
  a: usize;
  b: usize;
  bRows: usize;
  width: usize;
  output: usize;
}

/** a · bᵀ. `bRows` is a multiple of 4. */
export function dots(a: usize, aRows: usize, b: usize, bRows: usize, width: usize, output: usize): void {
  const job = changetype<Dots>(ARGUMENTS);
  job.a = a;
  job.b = b;
  job.bRows = bRows;
  job.width = width;
  job.output = output;
  inParallel(dotRows, aRows);
}

function dotRows(first: usize, end: usize, _scratch: usize): void {
  const job = changetype<Dots>(ARGUMENTS);
  const rowBytes = job.width * 4;
  for (let other: usize = 0; other < job.bRows; other += 4) {
    const others = job.b + other * rowBytes;
    for (let row = first; row < end; row++) {
      const own = job.a + row * rowBytes;
      const four = inline.always(fourDots(own, others, rowBytes));
      v128.store(job.output + (row * job.bRows + other) * 4, four);
    }
  }
}

/** The dot products of one row with four consecutive others. */
export function fourDots(row: usize, others: usize, rowBytes: usize): v128 {
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let at: usize = 0; at < rowBytes; at += 16) {
    const x = v128.load(row + at);
    a = f32x4.add(a, f32x4.mul(x, v128.load(others + at)));
    b = f32x4.add(b, f32x4.mul(x, v128.load(others + rowBytes + at)));
    c = f32x4.add(c, f32x4.mul(x, v128.load(others + 2 * rowBytes + at)));
    d = f32x4.add(d, f32x4.mul(x, v128.load(others + 3 * rowBytes + at)));
  }
  const first = f32x4.add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7));
  const second = f32x4.add(f32x4.shuffle(c, d, 0, 4, 1, 5), f32x4.shuffle(c, d, 2, 6, 3, 7));
  return f32x4.add(f32x4.shuffle(first, second, 0, 1, 4, 5), f32x4.shuffle(first, second, 2, 3, 6, 7));
}
