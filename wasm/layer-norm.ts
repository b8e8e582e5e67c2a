import { sumLanes, sumOfSquares } from './simd';
import { ARGUMENTS, inParallel } from './threads';

@unmanaged
class Norm {
  stream: usize;
  update: usize;
  size: usize;
  weights: usize;
  bias: usize;
  epsilon: f32;
  output: usize;
}

/** Adds `update` to `stream`, unless it is 0, then writes the layer norm of each row. `output` may be either. */
export function addAndLayerNorm(
  stream: usize,
  update: usize,
  rows: usize,
  size: usize,
  weights: usize,
  bias: usize,
  epsilon: f32,
  output: usize,
): void {
  const job = changetype<Norm>(ARGUMENTS);
  job.stream = stream;
  job.update = update;
  job.size = size;
  job.weights = weights;
  job.bias = bias;
  job.epsilon = epsilon;
  job.output = output;
  inParallel(normRows, rows);
}

function normRows(first: usize, end: usize, _scratch: usize): void {
  const job = changetype<Norm>(ARGUMENTS);
  const rowBytes = job.size * 4;
  const weights = job.weights;
  const bias = job.bias;
  for (let row = first; row < end; row++) {
    const stream = job.stream + row * rowBytes;
    const update = job.update ? job.update + row * rowBytes : 0;
    const output = job.output + row * rowBytes;
    let total = f32x4.splat(0);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      if (update) v128.store(stream + at, f32x4.add(v128.load(stream + at), v128.load(update + at)));
      total = f32x4.add(total, v128.load(stream + at));
    }
    const mean = f32x4.splat(sumLanes(total) / f32(job.size));
    for (let at: usize = 0; at < rowBytes; at += 16) v128.store(output + at, f32x4.sub(v128.load(stream + at), mean));
    const scale = f32x4.splat(1 / sqrt<f32>(sumOfSquares(output, job.size) / f32(job.size) + job.epsilon));
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const scaled = f32x4.mul(f32x4.mul(v128.load(output + at), scale), v128.load(weights + at));
      v128.store(output + at, f32x4.add(scaled, v128.load(bias + at)));
    }
  }
}
