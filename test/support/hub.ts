import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_EMBEDDER, DEFAULT_HUB, DEFAULT_MODEL, PINNED } from '../../worker/store/pins.ts';

export const GRANITE = DEFAULT_MODEL;
export const MINILM = DEFAULT_EMBEDDER;
export const SMOLLM = 'HuggingFaceTB/SmolLM2-135M-Instruct';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sayso', 'hub');
const UNPINNED_FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
];

export function filesOf(id: string): string[] {
  const pinned = PINNED.get(id);
  return pinned ? Object.keys(pinned.files) : UNPINNED_FILES;
}

/** The folder that holds a model's files. Those that it lacks are first fetched from the public hub. */
export async function cachedModel(id: string, files: string[] = filesOf(id)): Promise<string> {
  if (process.env.SAYSO_NO_WRITER && files.includes('model.safetensors'))
    throw new Error(`npm test uses no language model. Move the test that needs ${id} to test/slow/.`);
  const pinned = PINNED.get(id);
  const revision = pinned?.revision ?? 'main';
  const folder = join(CACHE, id, revision);
  for (const file of files.filter((name) => !existsSync(join(folder, name)))) {
    const download = (): Promise<void> =>
      fetchFile(`${DEFAULT_HUB}/${id}/resolve/${revision}/${file}`, join(folder, file), pinned?.files[file]?.sha256);
    await download().catch(download);
  }
  return folder;
}

async function fetchFile(url: string, path: string, sha256?: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}.`);
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}`;
  const hash = createHash('sha256');
  try {
    await pipeline(
      response.body,
      async function* (chunks) {
        for await (const chunk of chunks) {
          hash.update(chunk);
          yield chunk;
        }
      },
      createWriteStream(partial),
    );
    if (sha256 && hash.digest('hex') !== sha256) throw new Error(`${url} does not match its pinned hash.`);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function readModelFiles(folder: string, names: string[]): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
  return new Map(await Promise.all(names.map(async (name) => [name, await readFile(join(folder, name))] as const)));
}

/** Offsets count from the start of the file, whatever range was asked for. */
export type Fault = { file: string; times?: number } & (
  | { kind: 'stall' | 'flip'; at: number }
  /** The connection stays open until `when` resolves. */
  | { kind: 'cut'; at: number; when?: () => Promise<unknown> }
  | { kind: 'status'; status: number; headers?: Record<string, string> }
  | { kind: 'slow'; bytesPerSecond: number }
  | { kind: 'html' | 'ignore-range' }
);
export type HubRequest = {
  model: string;
  file: string;
  method: string;
  start: number;
  sent: number;
  referrer?: string;
  time: number;
};

export interface Hub {
  /** For `HostOptions.hub`. */
  url: string;
  /** The same model as a folder URL, for `HostOptions.model`. */
  folderUrl(id: string): string;
  requests: HubRequest[];
  /** Spoils the next GET of a file, or the next `times`. */
  inject(fault: Fault): void;
  /** Forgets the requests and the faults. */
  reset(): void;
  close(): Promise<void>;
}

/** A hub on loopback. It serves the three real models, and `folders` under the ids given, such as `test/tiny`. */
export async function startHub(folders: Record<string, string> = {}): Promise<Hub> {
  const requests: HubRequest[] = [];
  const faults: (Fault & { times: number })[] = [];

  async function locate(model: string, file: string): Promise<string | undefined> {
    if (folders[model]) return join(folders[model], file);
    if (![GRANITE, MINILM, SMOLLM].includes(model) || !filesOf(model).includes(file)) return undefined;
    return join(await cachedModel(model, [file]), file);
  }

  function takeFault(file: string): Fault | undefined {
    const fault = faults.find((candidate) => candidate.file === file && candidate.times > 0);
    if (fault) fault.times--;
    return fault;
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('Access-Control-Expose-Headers', 'Content-Range, ETag, RateLimit, Retry-After');
    const { pathname } = new URL(request.url ?? '', 'http://hub');
    const [, model = '', file = ''] = /^\/([^/]+\/[^/]+)\/resolve\/[^/]+\/(.+)$/.exec(pathname) ?? [];
    const method = request.method ?? 'GET';
    const fault = method === 'GET' ? takeFault(file) : undefined;
    const range = fault?.kind === 'ignore-range' ? null : /^bytes=(\d+)-$/.exec(request.headers.range ?? '');
    const start = Number(range?.[1] ?? 0);
    const entry = { model, file, method, start, sent: 0, referrer: request.headers.referer, time: performance.now() };
    requests.push(entry);

    if (fault?.kind === 'status') return response.writeHead(fault.status, fault.headers).end();
    if (fault?.kind === 'html') {
      return response.writeHead(200, { 'Content-Type': 'text/html' }).end('<!doctype html><title>Sign in</title>');
    }
    const path = await locate(model, file);
    if (!path || !existsSync(path)) return response.writeHead(404).end();
    const { size, mtimeMs } = await stat(path);
    response.setHeader('ETag', `"${size}-${mtimeMs}"`);
    if (range && entry.start >= size) return response.writeHead(416, { 'Content-Range': `bytes */${size}` }).end();
    if (range) response.setHeader('Content-Range', `bytes ${entry.start}-${size - 1}/${size}`);
    response.writeHead(range ? 206 : 200, { 'Content-Length': size - entry.start });
    return method === 'HEAD' ? response.end() : sendBody(path, entry, response, fault);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    folderUrl: (id) => `${url}/${id}/resolve/main/`,
    requests,
    inject: (fault) => void faults.push({ times: 1, ...fault }),
    reset() {
      requests.length = 0;
      faults.length = 0;
    },
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}

async function sendBody(path: string, entry: HubRequest, response: ServerResponse, fault?: Fault): Promise<void> {
  const stop = fault?.kind === 'cut' || fault?.kind === 'stall' ? fault.at : Number.POSITIVE_INFINITY;
  const highWaterMark = fault?.kind === 'slow' ? Math.ceil(fault.bytesPerSecond / 20) : 1 << 20;
  response.flushHeaders();
  for await (const whole of createReadStream(path, { start: entry.start, highWaterMark })) {
    const offset = entry.start + entry.sent;
    if (offset >= stop || response.destroyed) break;
    const chunk: Buffer = whole.subarray(0, Math.min(whole.length, stop - offset));
    if (fault?.kind === 'flip' && fault.at >= offset && fault.at < offset + chunk.length) chunk[fault.at - offset] ^= 1;
    entry.sent += chunk.length;
    await new Promise((resolve) => response.write(chunk, resolve));
    if (fault?.kind === 'slow') await sleep(50);
  }
  if (fault?.kind === 'cut') {
    await fault.when?.();
    response.socket?.end();
  } else if (fault?.kind !== 'stall') response.end();
}
