import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { Pin } from '../pins.ts';
import { statedWait } from './stated-wait.ts';

export type OpenFile = {
  /** Where the chunks begin: the offset asked for, or 0 if the server ignores ranges. */
  start: number;
  /** Changes when the file does, if the source can tell. */
  stamp?: string;
  chunks: AsyncIterator<Uint8Array>;
};

/** A folder that a model is read from. */
export interface Source {
  /** Equal for sources that hold the same model. */
  readonly identity: string;
  /** Names the model in a pack that may be published, so it holds no local path and no query. */
  readonly name: string;
  /** Changes when the files do. Only a folder on this machine can tell without a request. */
  readonly edition?: string;
  /** Present for the default models. */
  readonly pins?: Record<string, Pin>;
  /** The file's URL or path, for messages. */
  locate(file: string): string;
  /** Throws `Absent` for a missing file, and `Interrupted` where another try may succeed. */
  open(file: string, offset: number, signal: AbortSignal): Promise<OpenFile>;
  size(file: string, signal: AbortSignal): Promise<number | undefined>;
}

export class Absent extends SaysoError {
  constructor(message: string) {
    super('download', message);
  }
}

export class Interrupted extends Error {}

/** The server wants fewer requests. */
export class Throttled extends Interrupted {
  readonly statedMs?: number;

  constructor(status: number, statedMs?: number) {
    super(`the server answered ${status}`);
    this.statedMs = statedMs;
  }
}

export function httpSource(folder: string, labels: Pick<Source, 'identity' | 'name' | 'pins'>): Source {
  const base = new URL(folder);
  if (!base.pathname.endsWith('/')) base.pathname += '/';

  function locate(file: string): string {
    return new URL(file, base).href;
  }

  // The hub refuses some referrers, and the HTTP cache would keep a second copy of the weights.
  function request(file: string, init: RequestInit): Promise<Response> {
    return fetch(locate(file) + base.search, { ...init, referrerPolicy: 'no-referrer', cache: 'no-store' });
  }

  async function open(file: string, offset: number, signal: AbortSignal): Promise<OpenFile> {
    // A plain range needs no preflight request, unlike If-Range.
    const headers: HeadersInit = offset > 0 ? { Range: `bytes=${offset}-` } : {};
    const response = await request(file, { headers, signal }).catch((error) => {
      throw new Interrupted(`${messageOf(error)}; the network may be down, or the server may not allow CORS`);
    });
    if (!response.ok || !response.body) throw refusal(response, locate(file));
    const reader = response.body.getReader();
    return {
      start: response.status === 206 ? offset : 0,
      stamp: response.headers.get('Last-Modified') ?? response.headers.get('ETag')?.replace(/^W\//, ''),
      chunks: { next: () => reader.read() as Promise<IteratorResult<Uint8Array>> },
    };
  }

  async function size(file: string, signal: AbortSignal): Promise<number | undefined> {
    const { ok, headers } = await request(file, { method: 'HEAD', signal });
    const isFile = ok && !headers.get('Content-Type')?.startsWith('text/html');
    return isFile ? Number(headers.get('Content-Length')) : undefined;
  }

  return { ...labels, locate, open, size };
}

function refusal({ status, headers }: Response, url: string): Error {
  if (status === 429 || (status === 503 && headers.has('Retry-After')))
    return new Throttled(status, statedWait(headers));
  if (status === 408 || status >= 500) return new Interrupted(`the server answered ${status}`);
  if (status === 416) return new SaysoError('integrity', `${url} is cut short on the server. Upload it again.`);
  // Object stores and the hub answer 401 or 403 for what does not exist.
  if ([401, 403, 404, 410].includes(status)) {
    return new Absent(`${url} is missing or not public (HTTP ${status}). Check the model's id or URL.`);
  }
  return new SaysoError('download', `${url} could not be downloaded: the server answered ${status}.`);
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}
