import { sha256 } from '../../../core/hash.ts';
import { isRecord } from '../../../core/json.ts';
import { type Bytes, concat, encodeJson, type ModelFiles, sumOf } from '../../engine/files.ts';
import { type Contents, isContents, MAX_SHARD_BYTES, type Shard, shardName, shardsOf } from './manifest.ts';
import type { Store } from './types.ts';

/** A model that was downloaded whole and checked. `sha256` is of its safetensors file or its pack's manifest. */
export type Published = { contents: Contents; packed: boolean; sha256?: string; edition?: string };

/** The model is not in storage, or part of it was evicted or damaged. */
export class NotStored extends Error {}

const PUBLISHED = 'published';
const VERSION = 1;

/** One model's folder in the store. Shards are named by hash, so a new version never overwrites the one in use. */
export class Shelf {
  readonly folder: string;
  readonly #store: Store;

  constructor(store: Store, folder: string) {
    this.#store = store;
    this.folder = folder;
  }

  /** Nothing unless every shard is there. Their bytes are checked as they are read. */
  async published(): Promise<Published | undefined> {
    const published = await this.readNote<Published>(PUBLISHED);
    if (!isContents(published?.contents)) return undefined;
    return (await this.missing(shardsOf(published.contents))).length === 0 ? published : undefined;
  }

  async publish(published: Published): Promise<void> {
    await this.writeNote(PUBLISHED, published);
    await this.sweep();
  }

  /** Deletes whatever the published model does not need: older versions, and downloads that were given up. */
  async sweep(): Promise<void> {
    const published = await this.readNote<Published>(PUBLISHED);
    const shards = isContents(published?.contents) ? shardsOf(published.contents) : [];
    const needed = new Set([`${PUBLISHED}.json`, ...shards.map(shardName)]);
    for (const { name } of await this.#store.list(this.folder)) {
      // A file that another tab has open stays until the next sweep.
      if (!needed.has(name)) await this.#store.remove(this.folder, name).catch(() => {});
    }
  }

  async missing(shards: Shard[]): Promise<Shard[]> {
    const sizes = new Map((await this.#store.list(this.folder)).map(({ name, bytes }) => [name, bytes]));
    return shards.filter((shard) => sizes.get(shardName(shard)) !== shard.bytes);
  }

  /** A damaged shard is deleted, so that it counts as missing from then on. */
  async readShard(shard: Shard): Promise<Bytes> {
    const bytes = await this.#store.read(this.folder, shardName(shard));
    if (bytes && (await sha256(bytes)) === shard.sha256) return bytes;
    if (bytes) await this.#store.remove(this.folder, shardName(shard));
    throw new NotStored();
  }

  async holds(shard: Shard): Promise<boolean> {
    try {
      await this.readShard(shard);
      return true;
    } catch (error) {
      if (error instanceof NotStored) return false;
      throw error;
    }
  }

  /** `hash` saves hashing again what the caller has just checked. */
  async writeShard(bytes: Bytes, hash?: string): Promise<Shard> {
    const shard = { sha256: hash ?? (await sha256(bytes)), bytes: bytes.length };
    await this.#store.write(this.folder, shardName(shard), bytes);
    return shard;
  }

  async readFiles(contents: Contents): Promise<ModelFiles> {
    const files = new Map<string, Bytes>();
    for (const [name, shards] of Object.entries(contents.files)) {
      const parts = await Promise.all(shards.map((shard) => this.readShard(shard)));
      files.set(name, parts.length === 1 ? parts[0] : concat(parts));
    }
    return files;
  }

  async writeFiles(files: ModelFiles): Promise<Contents['files']> {
    const written: Contents['files'] = {};
    for (const [name, bytes] of files) {
      written[name] = [];
      for (let start = 0; start < bytes.length; start += MAX_SHARD_BYTES) {
        written[name].push(await this.writeShard(bytes.subarray(start, start + MAX_SHARD_BYTES)));
      }
    }
    return written;
  }

  /** A small record. One that is damaged, or of another version, reads as absent. */
  async readNote<T>(name: string): Promise<T | undefined> {
    const bytes = await this.#store.read(this.folder, `${name}.json`);
    let note: unknown;
    try {
      note = JSON.parse(new TextDecoder().decode(bytes));
    } catch {
      return undefined;
    }
    if (!isRecord(note) || note.version !== VERSION) return undefined;
    return note.sha256 === (await sha256(encodeJson(note.value))) ? (note.value as T) : undefined;
  }

  async writeNote(name: string, value: unknown): Promise<void> {
    const note = { version: VERSION, sha256: await sha256(encodeJson(value)), value };
    await this.#store.write(this.folder, `${name}.json`, encodeJson(note));
  }

  async bytes(): Promise<number> {
    return sumOf(await this.#store.list(this.folder), (file) => file.bytes);
  }

  clear(): Promise<void> {
    return this.#store.remove(this.folder);
  }
}
