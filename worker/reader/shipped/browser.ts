import { messageOf, SaysoError } from '../../../core/errors.ts';
import { READER_PREFIX, runtimeCacheName } from '../../../core/runtime-cache.ts';
import { PATIENCE, readWhole } from '../../store/download/reader.ts';
import { Absent, httpSource } from '../../store/download/source.ts';
import type { Bytes } from '../../store/files.ts';
import { isIntact, type Manifest, type ReaderWeights, type Reading, sizeOf, type WeightFile } from './weights.ts';

/** Keeps the files in the runtime's cache, where the frame renews them with a release and drops the old ones. */
export function cachedWeights(runtime: URL, manifest: Manifest, warn: (message: string) => void): ReaderWeights {
  const folder = new URL(READER_PREFIX + manifest.version, runtime).href;
  const source = httpSource(folder, { identity: folder, name: 'reader' });
  const urlOf = (file: WeightFile): string => source.locate(file.name);

  async function openCache(): Promise<Cache | undefined> {
    try {
      return await caches.open(runtimeCacheName(runtime));
    } catch {
      return undefined;
    }
  }

  const find = async (cache: Cache | undefined, file: WeightFile): Promise<Response | undefined> =>
    cache?.match(urlOf(file), { ignoreVary: true }).catch(() => undefined);

  async function readStored(cache: Cache | undefined, file: WeightFile): Promise<Bytes | undefined> {
    const response = await find(cache, file);
    if (!response) return undefined;
    const bytes = new Uint8Array(await response.arrayBuffer().catch(() => new ArrayBuffer(0)));
    if (await isIntact(file, bytes)) return bytes;
    await cache?.delete(urlOf(file));
    return undefined;
  }

  async function read({ signal, onDownload }: Reading): ReturnType<ReaderWeights['read']> {
    const cache = await openCache();
    const stored = await Promise.all(manifest.files.map((file) => readStored(cache, file)));
    const total = sizeOf(manifest.files.filter((_, index) => !stored[index]));
    const ending = new AbortController();
    let loaded = 0;
    let refusal: unknown;

    function onBytes(count: number): void {
      loaded += count;
      onDownload?.(loaded, total);
    }

    async function fetchAndKeep(file: WeightFile): Promise<Bytes> {
      const bytes = await readWhole(
        { source, signal: ending.signal, patience: PATIENCE, onBytes, warn },
        file.name,
        file,
      );
      await cache?.put(urlOf(file), new Response(bytes)).catch((error) => {
        refusal = error;
      });
      return bytes;
    }

    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => ending.abort(), { signal: ending.signal });
    try {
      if (total > 0) onDownload?.(0, total);
      const all = await Promise.all(manifest.files.map((file, index) => stored[index] ?? fetchAndKeep(file)));
      if (refusal)
        warn(`Sayso could not store its reader (${messageOf(refusal)}), so the next visit fetches it again.`);
      return { version: manifest.version, files: new Map(manifest.files.map(({ name }, index) => [name, all[index]])) };
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof Absent)) throw error;
      const message = `The reader's weights are missing from ${folder}/. Check that the whole runtime folder is served.`;
      throw new SaysoError('download', message, { cause: error });
    } finally {
      ending.abort();
    }
  }

  return {
    read,
    async status() {
      const cache = await openCache();
      const found = await Promise.all(manifest.files.map((file) => find(cache, file)));
      const storedBytes = sizeOf(manifest.files.filter((_, index) => found[index]));
      return { stored: found.every(Boolean), downloadBytes: sizeOf(manifest.files) - storedBytes, storedBytes };
    },
    async remove() {
      const cache = await openCache();
      // Those of the release before too, or the frame would take the reader to be in use, and fetch the next unasked.
      const ours = (await cache?.keys())?.filter(({ url }) => url.startsWith(`${runtime}${READER_PREFIX}`)) ?? [];
      await Promise.all(ours.map((request) => cache?.delete(request)));
    },
  };
}
