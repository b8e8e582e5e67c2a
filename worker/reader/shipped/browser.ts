import { messageOf, SaysoError } from '../../../core/errors.ts';
import { isWeights, runtimeCacheName, type Shipped, weightsPrefix } from '../../../core/runtime-cache.ts';
import type { Bytes } from '../../engine/files.ts';
import { PATIENCE, readWhole } from '../../store/download/reader.ts';
import { Absent, httpSource } from '../../store/download/source.ts';
import {
  fileIn,
  isIntact,
  type Manifest,
  type ReaderWeights,
  type Reading,
  sizeOf,
  type WeightFile,
  type WeightFiles,
} from './weights.ts';

/** Keeps the files in the runtime's cache, where the frame renews them with a release and drops the old ones. */
export function cachedWeights(
  runtime: URL,
  model: Shipped,
  manifest: Manifest,
  warn: (message: string) => void,
): ReaderWeights {
  const folder = new URL(weightsPrefix(model) + manifest.version, runtime).href;
  const source = httpSource(folder, { identity: folder, name: model });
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

  async function absentFrom(cache: Cache | undefined): Promise<WeightFile[]> {
    const found = await Promise.all(manifest.files.map((file) => find(cache, file)));
    return manifest.files.filter((_, index) => !found[index]);
  }

  async function read({ signal = new AbortController().signal, onDownload }: Reading): Promise<WeightFiles> {
    const cache = await openCache();
    const fetched = new Set(await absentFrom(cache));
    let loaded = 0;

    function onBytes(count: number): void {
      loaded += count;
      onDownload?.(loaded, sizeOf([...fetched]));
    }

    async function fetchAndKeep(file: WeightFile): Promise<Bytes> {
      fetched.add(file);
      onBytes(0);
      const bytes = await readWhole({ source, signal, patience: PATIENCE, onBytes, warn }, file.name, file).catch(
        (cause) => {
          if (!(cause instanceof Absent)) throw cause;
          throw new SaysoError(
            'download',
            `${urlOf(file)} is missing. Check that the whole runtime folder is served.`,
            { cause },
          );
        },
      );
      await cache?.put(urlOf(file), new Response(bytes)).catch((error) => {
        warn(`Sayso could not store ${urlOf(file)} (${messageOf(error)}), so the next visit fetches it again.`);
      });
      return bytes;
    }

    return {
      version: manifest.version,
      async bytesOf(name) {
        const file = fileIn(manifest, name);
        const stored = await readStored(cache, file);
        // The frame may have stored it meanwhile.
        if (stored && fetched.has(file)) onBytes(file.bytes);
        return stored ?? fetchAndKeep(file);
      },
    };
  }

  return {
    read,
    async status() {
      const downloadBytes = sizeOf(await absentFrom(await openCache()));
      return { stored: downloadBytes === 0, downloadBytes, storedBytes: sizeOf(manifest.files) - downloadBytes };
    },
    async remove() {
      const cache = await openCache();
      // Those of the release before too, or the frame would take the model to be in use, and fetch the next unasked.
      const ours = (await cache?.keys())?.filter(({ url }) => isWeights(url.slice(runtime.href.length), [model])) ?? [];
      await Promise.all(ours.map((request) => cache?.delete(request)));
    },
  };
}
