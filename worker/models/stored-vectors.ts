import { concat, encodeJson } from '../store/files.ts';
import type { CacheFiles } from '../store/storage/cache-files.ts';
import type { LoadedEmbedder } from './embedder.ts';
import type { Embedder } from './types.ts';

/** Least recently used first. */
type Vectors = Map<string, Float32Array>;

/** Changes whenever the file's layout does, or the way that a text becomes a vector. */
export const VECTOR_FORMAT = 1;

const MAX_VECTORS = 12_000;
/** Tools tend to arrive in a burst, which then costs one write. */
const WRITE_AFTER_MS = 200;

/** Gives an embedder the `store` option. All its stored vectors are in the one file `key`. */
export function withStoredVectors(embedder: LoadedEmbedder, files: CacheFiles, key: string): LoadedEmbedder {
  const read = async (): Promise<Vectors> => decode(await files.read(key));
  let known: Promise<Vectors> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let writes = Promise.resolve();

  function flush(): Promise<void> {
    if (timer === undefined) return writes;
    clearTimeout(timer);
    timer = undefined;
    writes = writes.then(async () => {
      // Another tab, with other tools, may have written since.
      const merged = await read();
      for (const [text, vector] of (await known) ?? []) remember(merged, text, vector);
      await files.write(key, encode(merged));
    });
    return writes;
  }

  const embed: Embedder['embed'] = async (texts, signal, { store = false } = {}) => {
    if (!store) return embedder.embed(texts, signal);
    known ??= read();
    const stored = await known;
    const found = new Map(texts.map((text) => [text, stored.get(text)]));
    const absent = [...found.keys()].filter((text) => !found.get(text));
    const computed = absent.length > 0 ? await embedder.embed(absent, signal) : [];
    for (const [i, vector] of computed.entries()) found.set(absent[i], vector);
    for (const [text, vector] of found) remember(stored, text, vector as Float32Array);
    if (absent.length > 0) timer ??= setTimeout(flush, WRITE_AFTER_MS);
    return texts.map((text) => found.get(text) as Float32Array);
  };

  return { model: embedder.model, embed, close: () => flush().finally(embedder.close) };
}

function remember(vectors: Vectors, text: string, vector: Float32Array): void {
  vectors.delete(text);
  vectors.set(text, vector);
  if (vectors.size > MAX_VECTORS) vectors.delete(vectors.keys().next().value as string);
}

/** The length of a JSON list of the texts, that list, then the vectors. */
function encode(vectors: Vectors): Uint8Array {
  const texts = encodeJson([...vectors.keys()]);
  const parts = [Uint32Array.of(texts.length), texts, ...vectors.values()];
  return concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
}

function decode(file: Uint8Array | undefined): Vectors {
  if (!file) return new Map();
  const start = 4 + new DataView(file.buffer, file.byteOffset).getUint32(0, true);
  const texts: string[] = JSON.parse(new TextDecoder().decode(file.subarray(4, start)));
  const floats = new Float32Array(new Uint8Array(file.subarray(start)).buffer);
  const width = floats.length / texts.length;
  return new Map(texts.map((text, i) => [text, floats.slice(i * width, (i + 1) * width)]));
}
