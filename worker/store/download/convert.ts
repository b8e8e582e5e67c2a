import { createSHA256, type IHasher } from 'hash-wasm';
import { SaysoError } from '../../../core/errors.ts';
import { sumOf } from '../../engine/files.ts';
import type { Piece, Tensor } from '../../engine/weights/layout.ts';
import { type Codec, isDtype } from '../../engine/weights/layout-codec.ts';
import type { WeightShard } from '../storage/manifest.ts';
import type { Shelf } from '../storage/shelf.ts';
import { Changed, FileReader, type Transfer } from './reader.ts';
import { readHeader, type TensorEntry } from './safetensors.ts';

/** How far one safetensors file has been read: everything before `offset` is hashed, and its pieces are in `shards`. */
export type Bookmark = {
  entries: TensorEntry[];
  offset: number;
  hashState: number[];
  stamp?: string;
  shards: WeightShard[];
};

export type Conversion = {
  transfer: Transfer;
  shelf: Shelf;
  codec: Codec;
  tensors: Tensor[];
  /** Converted bytes between bookmarks, and so the most that a closed tab loses. */
  shardBytes: number;
  /** Called once the header is known, and after each shard is stored. */
  onBookmark(bookmark: Bookmark): Promise<void>;
};

type Step = { piece: Piece; dtype: Parameters<Codec['convert']>[1]; start: number; bytes: number };

const DTYPE_BYTES = { BF16: 2, F16: 2, F32: 4 };

/** Streams a safetensors file into shards, holding one piece and one shard at a time. */
export async function convertFile(
  conversion: Conversion,
  file: string,
  resumed: Bookmark | undefined,
): Promise<{ shards: WeightShard[]; sha256: string }> {
  const reader = new FileReader(conversion.transfer, file, resumed?.offset, resumed?.stamp);
  const hash = await resumeHash(resumed, reader.location);
  const shards = [...(resumed?.shards ?? [])];
  let buffer = new Uint8Array(0);

  async function read(length: number): Promise<Uint8Array> {
    if (buffer.length < length) buffer = new Uint8Array(length);
    const bytes = buffer.subarray(0, length);
    await reader.fill(bytes);
    hash.update(bytes);
    return bytes;
  }

  async function skipTo(offset: number): Promise<void> {
    while (reader.offset < offset) hash.update(await reader.next(offset - reader.offset, true));
  }

  try {
    const entries = resumed?.entries ?? (await readHeader(read, reader.location));
    const steps = stepsOf(entries, conversion.tensors, reader.location).filter(({ start }) => start >= reader.offset);
    const bookmark = (): Promise<void> =>
      conversion.onBookmark({
        entries,
        offset: reader.offset,
        hashState: [...hash.save()],
        stamp: reader.stamp,
        shards,
      });
    await bookmark();

    const groups = groupBySize(steps, conversion.shardBytes);
    const output = new Uint8Array(Math.max(0, ...groups.map(storedBytesOf)));
    for (const group of groups) {
      let filled = 0;
      for (const { piece, dtype, start, bytes } of group) {
        await skipTo(start);
        output.set(conversion.codec.convert(piece, dtype, await read(bytes)), filled);
        filled += piece.storedBytes;
      }
      const shard = await conversion.shelf.writeShard(output.subarray(0, filled));
      shards.push({ ...shard, pieces: group.map(({ piece }) => [piece.key, piece.storedBytes]) });
      await bookmark();
    }
    await skipTo(endOf(entries));
    return { shards, sha256: hash.digest() };
  } finally {
    reader.close();
  }
}

export function endOf(entries: TensorEntry[]): number {
  return entries[entries.length - 1].end;
}

async function resumeHash(bookmark: Bookmark | undefined, location: string): Promise<IHasher> {
  const hash = (await createSHA256()).init();
  try {
    return bookmark ? hash.load(Uint8Array.from(bookmark.hashState)) : hash;
  } catch {
    // Another release's hash state is as useless as another file's.
    throw new Changed(location);
  }
}

/** The wanted pieces of a file, in the order that they arrive. */
function stepsOf(entries: TensorEntry[], tensors: Tensor[], location: string): Step[] {
  const wanted = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  return entries.flatMap(({ name, dtype, shape, start, end }) => {
    const tensor = wanted.get(name);
    if (!tensor) return [];
    const refuse = (reason: string): SaysoError =>
      new SaysoError('unsupported_model', `${name} in ${location} ${reason}.`);
    if (!isDtype(dtype)) throw refuse(`is ${dtype}. Only BF16, F16 and F32 weights are supported`);
    if (shape.join() !== tensor.shape.join())
      throw refuse(`has shape [${shape}], but config.json implies [${tensor.shape}]`);
    const rowBytes = shape[shape.length - 1] * DTYPE_BYTES[dtype];
    if (end - start !== rowBytes * sumOf(tensor.pieces, ({ rows }) => rows))
      throw refuse('has the wrong size for its shape');
    return tensor.pieces.map((piece) => ({
      piece,
      dtype,
      start: start + piece.firstRow * rowBytes,
      bytes: piece.rows * rowBytes,
    }));
  });
}

function groupBySize(steps: Step[], shardBytes: number): Step[][] {
  const groups: Step[][] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (last && storedBytesOf(last) + step.piece.storedBytes <= shardBytes) last.push(step);
    else groups.push([step]);
  }
  return groups;
}

function storedBytesOf(steps: Step[]): number {
  return sumOf(steps, ({ piece }) => piece.storedBytes);
}
