import { createXXHash32, type IHasher } from 'hash-wasm';
import type { Store } from '../../models/platform.ts';
import { discard, sumOf } from '../files.ts';

type Usage = { bytes: number; usedAt: number };

const CHECKSUM_BYTES = 8;
const MAX_BYTES = 2 ** 30;

/** Saved states or vectors in storage. They can always be computed again, so a failure here costs time and nothing else. */
export class CacheFiles {
  readonly #store: Store;
  readonly #folder: string;
  #maxBytes: number;
  #usage: Promise<Map<string, Usage>> | undefined;
  #hasher: Promise<IHasher> | undefined;

  constructor(store: Store, folder: string, maxBytes: number = MAX_BYTES) {
    this.#store = store;
    this.#folder = folder;
    this.#maxBytes = maxBytes;
  }

  async read(key: string): Promise<Uint8Array | undefined> {
    const file = await this.#store.read(this.#folder, key).catch(() => undefined);
    if (!file) return undefined;
    const saved = file.subarray(0, -CHECKSUM_BYTES);
    if (new TextDecoder().decode(file.subarray(-CHECKSUM_BYTES)) !== (await this.#checksum(saved))) return undefined;
    const bytes = file.length;
    void this.#listing().then((usage) => usage.set(key, { bytes, usedAt: Date.now() }));
    return saved;
  }

  async write(key: string, saved: Uint8Array): Promise<void> {
    const file = new Uint8Array(saved.length + CHECKSUM_BYTES);
    if (file.length > this.#maxBytes) return;
    file.set(saved);
    file.set(new TextEncoder().encode(await this.#checksum(saved)), saved.length);
    const usage = await this.#listing();
    usage.delete(key);
    await this.#evictTo(this.#maxBytes - file.length, usage);
    try {
      await this.#store.write(this.#folder, key, file);
      usage.set(key, { bytes: file.length, usedAt: Date.now() });
    } catch {
      // Storage is full. Memories and the page's own data need it more than we do.
      this.#maxBytes = sumOf(usage.values(), ({ bytes }) => bytes) / 2;
      await this.#evictTo(this.#maxBytes, usage);
    }
    discard(file);
  }

  /** Makes `key` the last to be evicted. */
  async touch(key: string): Promise<void> {
    const usage = (await this.#listing()).get(key);
    if (usage) usage.usedAt = Date.now();
  }

  async #evictTo(maxBytes: number, usage: Map<string, Usage>): Promise<void> {
    let total = sumOf(usage.values(), ({ bytes }) => bytes);
    for (const [key, { bytes }] of [...usage].sort(([, a], [, b]) => a.usedAt - b.usedAt)) {
      if (total <= maxBytes) return;
      usage.delete(key);
      total -= bytes;
      await this.#store.remove(this.#folder, key).catch(() => {});
    }
  }

  #listing(): Promise<Map<string, Usage>> {
    this.#usage ??= this.#store
      .list(this.#folder)
      .catch(() => [])
      .then((files) => new Map(files.map(({ name, bytes, modified }) => [name, { bytes, usedAt: modified }])));
    return this.#usage;
  }

  /** Not SHA-256: this runs while a request waits, and guards against damage only. */
  async #checksum(bytes: Uint8Array): Promise<string> {
    this.#hasher ??= createXXHash32();
    return (await this.#hasher).init().update(bytes).digest();
  }
}
