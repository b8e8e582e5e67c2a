import { SaysoError } from '../../../core/errors.ts';
import type { ReadPiece } from '../../engine/types.ts';
import type { Piece } from '../../engine/weights/layout.ts';
import type { WeightShard } from './manifest.ts';
import type { Shelf } from './shelf.ts';

/** Shards follow the file's order and are read in the model's, so a layer may come back to a shard. */
const SHARDS_HELD = 4;

/** Reads and checks one shard ahead of a caller who asks for `pieces` in order. */
export function pieceReader(shelf: Shelf, shards: WeightShard[], pieces: Piece[]): ReadPiece {
  const places = new Map<string, { shard: WeightShard; start: number; bytes: number }>();
  for (const shard of shards) {
    let start = 0;
    for (const [key, bytes] of shard.pieces) {
      places.set(key, { shard, start, bytes });
      start += bytes;
    }
  }
  const held = new Map<WeightShard, Promise<Uint8Array>>();

  function hold(shard: WeightShard): Promise<Uint8Array> {
    const bytes = held.get(shard) ?? shelf.readShard(shard);
    held.delete(shard);
    held.set(shard, bytes);
    for (const oldest of [...held.keys()].slice(0, -SHARDS_HELD)) held.delete(oldest);
    return bytes;
  }

  function readAhead(piece: Piece): void {
    const following = pieces.slice(pieces.findIndex(({ key }) => key === piece.key) + 1);
    const shardsToCome = new Set(following.map(({ key }) => places.get(key)?.shard));
    for (const shard of held.keys()) if (!shardsToCome.has(shard)) held.delete(shard);
    const next = [...shardsToCome].slice(0, 2).find((shard) => shard && !held.has(shard));
    // A failure is reported when the shard's turn comes.
    if (next) hold(next).catch(() => {});
  }

  return async (piece) => {
    const place = places.get(piece.key);
    if (place?.bytes !== piece.storedBytes) {
      throw new SaysoError('unsupported_model', `The weights of ${piece.tensor} do not fit config.json.`);
    }
    const bytes = hold(place.shard);
    readAhead(piece);
    return (await bytes).subarray(place.start, place.start + place.bytes);
  };
}
