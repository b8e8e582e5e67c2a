import { sha256 } from '../../../core/hash.ts';
import { sumOf } from '../../engine/files.ts';
import { WEIGHT_FORMAT } from '../../engine/weights/layout.ts';
import {
  PACK_MANIFEST,
  type PackManifest,
  packedByNewerRelease,
  parsePackManifest,
  shardName,
  shardsOf,
} from '../storage/manifest.ts';
import type { Published } from '../storage/shelf.ts';
import type { Download } from './checkout.ts';
import { checkHash, readOptional, readWhole, type Transfer } from './reader.ts';

export type Pack = { manifest: PackManifest; sha256: string };
export type Role = 'model' | 'embedder';

/** Enough to keep the line busy while a shard is hashed and written. */
const PARALLEL_SHARDS = 3;

/** Nothing if the source is not a packed folder. */
export async function findPack(transfer: Transfer, expected: string | undefined): Promise<Pack | undefined> {
  const bytes = await readOptional(transfer, PACK_MANIFEST);
  if (!bytes) return undefined;
  const location = transfer.source.locate(PACK_MANIFEST);
  const hash = await sha256(bytes);
  checkHash(location, hash, expected);
  const manifest = parsePackManifest(bytes, location);
  if (manifest.model.weights?.format !== WEIGHT_FORMAT) throw packedByNewerRelease(location);
  return { manifest, sha256: hash };
}

/** Fetches only the shards that storage lacks, which is also how it resumes, repairs and updates. */
export async function downloadPacked({ transfer, shelf, meter }: Download, pack: Pack, role: Role): Promise<Published> {
  const contents = pack.manifest[role];
  const shards = shardsOf(contents);
  meter.set(
    0,
    sumOf(shards, ({ bytes }) => bytes),
  );
  const failure = new AbortController();
  const signal = AbortSignal.any([transfer.signal, failure.signal]);

  async function fetchRemaining(): Promise<void> {
    for (let shard = shards.shift(); shard && !signal.aborted; shard = shards.shift()) {
      if (await shelf.holds(shard)) meter.add(shard.bytes);
      else await shelf.writeShard(await readWhole({ ...transfer, signal }, shardName(shard), shard), shard.sha256);
    }
  }

  await Promise.all(
    Array.from({ length: PARALLEL_SHARDS }, () => fetchRemaining().catch((error) => failure.abort(error))),
  );
  signal.throwIfAborted();
  return { contents, packed: true, sha256: pack.sha256 };
}
