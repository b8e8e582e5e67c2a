import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Absent, type OpenFile, type Source } from '../store/download/source.ts';
import { diskStore, ifAbsent } from '../store/storage/disk.ts';
import { diskLocks } from '../store/storage/disk-locks.ts';
import type { ModelHooks, Platform } from './platform.ts';

export type NodeParts = ModelHooks &
  Pick<Platform, 'wasm' | 'shipped'> & {
    /** Where models are stored. */
    folder?: string;
    /** onnxruntime-web's ort-wasm-simd-threaded.wasm. By default it is taken from node_modules. */
    onnxWasm?: string | URL;
  };

export function nodePlatform({ folder = defaultFolder(), onnxWasm, ...parts }: NodeParts): Platform {
  const installed = (): string => createRequire(import.meta.url).resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm');
  return {
    ...parts,
    store: diskStore(folder),
    locks: diskLocks(folder),
    readOnnxWasm: () => readFile(onnxWasm ?? installed()),
    openFolder,
  };
}

export function defaultFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'sayso', 'models');
}

async function openFolder(location: string): Promise<Source | undefined> {
  const folder = location.startsWith('file:') ? fileURLToPath(location) : resolve(location);
  const names = await readdir(folder).catch(ifAbsent);
  if (!names) return undefined;
  const locate = (file: string): string => join(folder, file);

  async function stampOf(file: string): Promise<string | undefined> {
    const found = await stat(locate(file)).catch(ifAbsent);
    return found && `${found.size} ${found.mtimeMs}`;
  }

  async function open(file: string, start: number, signal: AbortSignal): Promise<OpenFile> {
    const stamp = await stampOf(file);
    if (!stamp) throw new Absent(`${locate(file)} does not exist.`);
    const stream = createReadStream(locate(file), { start, signal, highWaterMark: 2 ** 20 });
    // Errors reach the reader through the iterator. Closing early raises one that nobody waits for.
    stream.on('error', () => {});
    return { start, stamp, chunks: stream[Symbol.asyncIterator]() };
  }

  const inOnnx = (await readdir(locate('onnx')).catch(ifAbsent)) ?? [];
  const files = [...names, ...inOnnx.map((name) => `onnx/${name}`)];
  const modelFiles = files.filter((name) => /\.(json|jinja|safetensors|onnx)$/.test(name)).sort();
  return {
    identity: folder,
    name: basename(folder),
    edition: (await Promise.all(modelFiles.map(stampOf))).join(),
    locate,
    open,
    size: async (file) => (await stat(locate(file)).catch(ifAbsent))?.size,
  };
}
