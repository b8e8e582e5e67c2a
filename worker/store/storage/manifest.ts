import { SaysoError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { parseObject } from '../../engine/files.ts';
import type { Precision } from '../../engine/weights/layout.ts';

/** A run of bytes, kept in a file that is named after its hash. */
export type Shard = { sha256: string; bytes: number };
/** Converted weights: the pieces listed, by key and size, back to back. */
export type WeightShard = Shard & { pieces: [key: string, bytes: number][] };
export type Weights = { format: number; precision: Precision; shards: WeightShard[] };

/** A language model or an embedder, the same in storage and in a packed folder. */
export type Contents = { name: string; files: Record<string, Shard[]>; weights?: Weights };

export type PackManifest = { format: 'sayso-model'; version: 1; model: Contents; embedder: Contents };

export const PACK_MANIFEST = 'sayso.json';
/** Static hosts cap files at 25 MB. */
export const MAX_SHARD_BYTES = 24_000_000;

export function shardName({ sha256 }: Shard): string {
  return `${sha256}.bin`;
}

/** Each shard once. */
export function shardsOf({ files, weights }: Contents): Shard[] {
  const shards = [...Object.values(files).flat(), ...(weights?.shards ?? [])];
  return [...new Map(shards.map((shard) => [shard.sha256, shard])).values()];
}

export function parsePackManifest(bytes: Uint8Array, location: string): PackManifest {
  const manifest = parseObject(bytes, location);
  if (manifest.format === 'sayso-model' && Number(manifest.version) > 1) throw packedByNewerRelease(location);
  const { format, version, model, embedder } = manifest;
  if (format === 'sayso-model' && version === 1 && isContents(model) && model.weights && isContents(embedder)) {
    return { format, version, model, embedder };
  }
  throw new SaysoError(
    'unsupported_model',
    `${location} is not a manifest that "sayso pack" wrote. Pack the model again.`,
  );
}

export function packedByNewerRelease(location: string): SaysoError {
  return new SaysoError(
    'unsupported_model',
    `${location} was packed by a newer release of Sayso. Update Sayso, or pack the model again with this release.`,
  );
}

export function isContents(value: unknown): value is Contents {
  if (!isRecord(value) || typeof value.name !== 'string' || !isRecord(value.files)) return false;
  const filesAreShards = Object.values(value.files).every((shards) => Array.isArray(shards) && shards.every(isShard));
  return filesAreShards && (value.weights === undefined || isWeights(value.weights));
}

function isWeights(value: unknown): boolean {
  if (!isRecord(value) || !Number.isInteger(value.format) || !Array.isArray(value.shards)) return false;
  return (value.precision === 'standard' || value.precision === 'full') && value.shards.every(isWeightShard);
}

function isWeightShard(value: unknown): boolean {
  if (!isRecord(value) || !Array.isArray(value.pieces)) return false;
  const isPiece = (piece: unknown): boolean => Array.isArray(piece) && typeof piece[0] === 'string' && isSize(piece[1]);
  return value.pieces.every(isPiece) && isShard(value);
}

function isShard(value: unknown): boolean {
  return (
    isRecord(value) && typeof value.sha256 === 'string' && /^[0-9a-f]{64}$/.test(value.sha256) && isSize(value.bytes)
  );
}

function isSize(value: unknown): boolean {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_SHARD_BYTES;
}
