import type { ModelParts } from '../types.ts';
import { type Tensor, tensorsOf } from '../weights/layout.ts';
import type { Codec } from '../weights/layout-codec.ts';

export const BLOCK = 32;

/** A matrix has bytes around a zero point of 128, and a float for each block of them. A vector has floats only. */
export type GpuTensor = { blocks: Uint8Array; floats: Float32Array };
export type GpuWeights = (tensor: Tensor) => GpuTensor;

/** Widens the stored weights to the 8-bit blocks that onnxruntime-web multiplies. */
export async function unpackWeights(
  { config, precision, read, signal }: ModelParts,
  codec: Codec,
): Promise<GpuWeights> {
  const unpacked: Record<string, GpuTensor> = {};
  for (const { name, shape, pieces } of tensorsOf(config, precision)) {
    signal?.throwIfAborted();
    if (shape.length === 1) {
      const bytes = new Uint8Array(await read(pieces[0]));
      unpacked[name] = { blocks: new Uint8Array(0), floats: new Float32Array(bytes.buffer) };
      continue;
    }
    const size = shape[0] * shape[1];
    unpacked[name] = { blocks: new Uint8Array(size), floats: new Float32Array(size / BLOCK) };
    for (const piece of pieces) {
      const { blocks, scales } = codec.unpack(piece, await read(piece));
      const start = piece.firstRow * piece.columns;
      unpacked[name].blocks.set(blocks, start);
      unpacked[name].floats.set(scales, start / BLOCK);
    }
  }
  return ({ name }) => unpacked[name];
}
