import { messageOf, SaysoError } from '../../../core/errors.ts';
import { sha256 } from '../../../core/hash.ts';
import { type Bytes, concat } from '../../engine/files.ts';
import { sleep } from '../../waiting.ts';
import type { Pin } from '../pins.ts';
import { Absent, Interrupted, type OpenFile, type Source, Throttled } from './source.ts';

export type Patience = {
  /** How long a server may stay silent. */
  stallMs: number;
  /** The waits between tries that bring no new byte. After the last one, the download fails. */
  retryMs: number[];
  /** The same for a server that wants fewer requests. A wait that it states takes the place of ours. */
  throttledMs: number[];
};
export const PATIENCE: Patience = {
  stallMs: 20_000,
  retryMs: [0, 500, 2000],
  // Together they outlast the five minutes over which Hugging Face counts requests.
  throttledMs: [2000, 10_000, 30_000, 60_000, 90_000, 120_000],
};
/** Nobody would sit through a longer one. */
const LONGEST_STATED_MS = 600_000;

export type Transfer = {
  source: Source;
  signal: AbortSignal;
  patience: Patience;
  onBytes(count: number): void;
  warn(message: string): void;
};

/** What was downloaded before belongs to another version of the file. */
export class Changed extends SaysoError {
  constructor(location: string) {
    super('download', `${location} changed on the server while it was being downloaded. Try again.`);
  }
}

/** The most that a file read whole may hold. */
const MAX_WHOLE_BYTES = 512 * 2 ** 20;
const HTML = /^\s*<(!doctype\s|!--|\?xml|(html|head|body|meta|title|script|h1|div|p)[\s>])/i;
const LFS_POINTER = 'version https://git-lfs';

/** Reads a file front to back, picking up where it was whenever the connection breaks or stalls. */
export class FileReader {
  readonly location: string;
  offset: number;
  stamp: string | undefined;

  readonly #transfer: Transfer;
  readonly #file: string;
  #connection: { file: OpenFile; position: number } | undefined;
  #disconnect = new AbortController();
  #unread: Uint8Array = new Uint8Array(0);

  constructor(transfer: Transfer, file: string, offset = 0, stamp?: string) {
    this.#transfer = transfer;
    this.#file = file;
    this.location = transfer.source.locate(file);
    this.offset = offset;
    this.stamp = stamp;
  }

  /** Fills `target`. A file that ends sooner is an error. */
  async fill(target: Uint8Array): Promise<void> {
    for (let filled = 0; filled < target.length; ) {
      const chunk = await this.next(target.length - filled, true);
      target.set(chunk, filled);
      filled += chunk.length;
    }
  }

  /** Up to `limit` bytes. None means the end of the file. */
  async next(limit: number, required = false): Promise<Uint8Array> {
    if (this.#unread.length === 0) this.#unread = await this.#receiveWithRetries(required);
    const chunk = this.#unread.subarray(0, limit);
    this.#unread = this.#unread.subarray(chunk.length);
    this.offset += chunk.length;
    this.#transfer.onBytes(chunk.length);
    return chunk;
  }

  close(): void {
    this.#disconnect.abort();
    this.#disconnect = new AbortController();
    this.#connection = undefined;
  }

  async #receiveWithRetries(required: boolean): Promise<Uint8Array> {
    const { signal, patience } = this.#transfer;
    const [retries, throttles] = [patience.retryMs.values(), patience.throttledMs.values()];
    for (;;) {
      signal.throwIfAborted();
      try {
        const chunk = await this.#receive();
        if (required && chunk.length === 0) throw new Interrupted(`it ends early, at byte ${this.offset}`);
        return chunk;
      } catch (cause) {
        this.close();
        signal.throwIfAborted();
        if (cause instanceof SaysoError) throw cause;
        const wait = cause instanceof Throttled ? this.#holdOff(cause, throttles.next().value) : retries.next().value;
        if (wait === undefined) {
          const message = `${this.location} could not be downloaded: ${messageOf(cause)}. Try again to resume.`;
          throw new SaysoError('download', message, { cause });
        }
        await sleep(wait, signal);
      }
    }
  }

  #holdOff({ statedMs }: Throttled, ownMs: number | undefined): number | undefined {
    if (ownMs === undefined) return undefined;
    const wait = statedMs ?? ownMs;
    if (wait > LONGEST_STATED_MS) {
      const advice = `Try again in ${Math.ceil(wait / 60_000)} minutes.`;
      throw new SaysoError(
        'download',
        `${this.location} could not be downloaded: the server limits requests. ${advice}`,
      );
    }
    this.#transfer.warn(`The server limits requests, so ${this.location} waits for ${Math.ceil(wait / 1000)} s.`);
    return wait;
  }

  async #receive(): Promise<Uint8Array> {
    this.#connection ??= await this.#connect();
    const connection = this.#connection;
    for (;;) {
      const { done, value } = await this.#unlessStalled(connection.file.chunks.next());
      if (done) return new Uint8Array(0);
      if (connection.position === 0) this.#refuseImpostor(value);
      const alreadyRead = Math.max(0, this.offset - connection.position);
      connection.position += value.length;
      if (value.length > alreadyRead) return value.subarray(alreadyRead);
    }
  }

  async #connect(): Promise<{ file: OpenFile; position: number }> {
    const file = await this.#unlessStalled(
      this.#transfer.source.open(this.#file, this.offset, this.#disconnect.signal),
    );
    if (this.offset > 0 && this.stamp && file.stamp && file.stamp !== this.stamp) throw new Changed(this.location);
    this.stamp = file.stamp;
    return { file, position: file.start };
  }

  #unlessStalled<T>(waiting: Promise<T>): Promise<T> {
    const { signal, patience } = this.#transfer;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        settle();
        reject(new Interrupted(`the server sent nothing for ${patience.stallMs / 1000} s`));
      };
      const timer = setTimeout(giveUp, patience.stallMs);
      const settle = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
      };
      signal.addEventListener('abort', giveUp);
      waiting.finally(settle).then(resolve, reject);
    });
  }

  #refuseImpostor(head: Uint8Array): void {
    const text = new TextDecoder().decode(head.subarray(0, 256));
    if (HTML.test(text)) {
      throw new Absent(
        `${this.location} is an HTML page, not a model file. ` +
          'The path may be wrong, or a sign-in page or proxy may be in the way.',
      );
    }
    if (text.startsWith(LFS_POINTER)) {
      throw new SaysoError('download', `${this.location} is a Git LFS pointer, not the file. Run "git lfs pull".`);
    }
  }
}

/** Checked against `pin` where there is one. */
export async function readWhole(transfer: Transfer, file: string, pin = transfer.source.pins?.[file]): Promise<Bytes> {
  const reader = new FileReader(transfer, file);
  try {
    return pin ? await readPinned(reader, pin) : await readToEnd(reader);
  } finally {
    reader.close();
  }
}

/** A host that answers every unknown path with its front page counts as not having the file. */
export async function readOptional(transfer: Transfer, file: string): Promise<Bytes | undefined> {
  const { pins } = transfer.source;
  if (pins) return pins[file] && readWhole(transfer, file);
  return readWhole(transfer, file).catch((error) => {
    if (error instanceof Absent) return undefined;
    throw error;
  });
}

export function checkHash(location: string, actual: string, expected: string | undefined): void {
  if (expected === undefined || actual === expected) return;
  throw new SaysoError('integrity', `${location} was not used: its SHA-256 is ${actual}, but should be ${expected}.`);
}

async function readPinned(reader: FileReader, pin: Pin): Promise<Bytes> {
  const bytes = new Uint8Array(pin.bytes);
  await reader.fill(bytes);
  checkHash(reader.location, await sha256(bytes), pin.sha256);
  return bytes;
}

async function readToEnd(reader: FileReader): Promise<Bytes> {
  const chunks: Uint8Array[] = [];
  do {
    chunks.push(await reader.next(MAX_WHOLE_BYTES));
    if (reader.offset > MAX_WHOLE_BYTES) throw new SaysoError('limit', `${reader.location} is over 512 MiB.`);
  } while (chunks[chunks.length - 1].length > 0);
  return concat(chunks);
}
