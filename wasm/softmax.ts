import { exp, largestLane } from './simd';
import { ARGUMENTS, inParallel } from './threads';

@unmanaged
class Logits {
  start: usize;
  size: usize;
  paddedSize: usize;
  multiplier: f32;
}

/** Turns rows of logits, times a positive `multiplier`, into log-probabilities in place. */
export function logSoftmax(start: usize, rows: usize, size: usize, paddedSize: usize, multiplier: f32): void {
  const job = changetype<Logits>(ARGUMENTS);
  job.start = start;
  job.size = size;
  job.paddedSize = paddedSize;
  job.multiplier = multiplier;
  inParallel(logSoftmaxRows, rows);
}

function logSoftmaxRows(first: usize, end: usize, _scratch: usize): void {
  const job = changetype<Logits>(ARGUMENTS);
  const multiplier = f32x4.splat(job.multiplier);
  for (let row = first; row < end; row++) {
    const start = job.start + row * job.paddedSize * 4;
    const stop = start + job.paddedSize * 4;
    for (let at = start + job.size * 4; at < stop; at += 4) store<f32>(at, -Infinity);

    let best = f32x4.splat(-Infinity);
    for (let at = start; at < stop; at += 32) best = f32x4.pmax(best, f32x4.pmax(v128.load(at), v128.load(at, 16)));
    best = f32x4.splat(largestLane(best));

    // In single precision, the many small terms would vanish beside the largest.
    let totals = f64x2.splat(0);
    for (let at = start; at < stop; at += 16) {
      const shifted = f32x4.mul(f32x4.sub(v128.load(at), best), multiplier);
      v128.store(at, shifted);
      const odds = inline.always(exp(shifted));
      totals = f64x2.add(totals, f64x2.promote_low_f32x4(f32x4.add(odds, f32x4.shuffle(odds, odds, 2, 3, 0, 1))));
    }
    const logTotal = f32x4.splat(Mathf.log(f32(f64x2.extract_lane(totals, 0) + f64x2.extract_lane(totals, 1))));
    for (let at = start; at < stop; at += 16) v128.store(at, f32x4.sub(v128.load(at), logTotal));
  }
}
