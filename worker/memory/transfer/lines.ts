import { SaysoError } from '../../../core/errors.ts';
import type { Job } from '../../../core/types.ts';

const CHUNK_BYTES = 2 ** 20;
/** A memory of 1 MiB, escaped by STTP and again by JSON, still fits. */
const MAX_LINE_LENGTH = 2 ** 24;

export type Line = { number: number; text: string };

export function badLine(number: number, problem: string, code: SaysoError['code'] = 'invalid_argument'): SaysoError {
  return new SaysoError(code, `Nothing was imported, because of line ${number}. ${problem}`);
}

/** By the byte order mark, or by how the first character of JSON or STTP (`{`, `⊕`, a space) looks without one. */
function encodingOf([first, second]: Uint8Array): string {
  const pair = (first << 8) | second;
  if (pair === 0xfffe || pair === 0x9522 || second === 0) return 'utf-16le';
  return pair === 0xfeff || pair === 0x2295 || first === 0 ? 'utf-16be' : 'utf-8';
}

async function* chunksOf(data: Blob | string, { signal, onProgress }: Job): AsyncGenerator<string> {
  const total = typeof data === 'string' ? data.length : data.size;
  let decoder: TextDecoder | undefined;
  for (let start = 0; start < total; start += CHUNK_BYTES) {
    signal?.throwIfAborted();
    const loaded = Math.min(total, start + CHUNK_BYTES);
    if (typeof data === 'string') yield data.slice(start, loaded);
    else {
      const bytes = new Uint8Array(await data.slice(start, loaded).arrayBuffer());
      decoder ??= new TextDecoder(encodingOf(bytes), { fatal: true });
      try {
        yield decoder.decode(bytes, { stream: loaded < total });
      } catch {
        // Read again leniently, only to name the line.
        const before = new TextDecoder(decoder.encoding).decode(await data.slice(0, loaded).arrayBuffer());
        const number = before.slice(0, before.indexOf('\uFFFD')).split('\n').length;
        throw badLine(number, 'It is not UTF-8 or UTF-16 text. Choose an export, or save the file as UTF-8.');
      }
    }
    onProgress?.({ stage: 'check', loaded, total });
  }
}

/** The lines of a file however it was saved, a chunk's worth at a time, since an export may outgrow a string. */
export async function* linesOf(data: Blob | string, job: Job): AsyncGenerator<Line[]> {
  let rest = '';
  let count = 0;
  const numbered = (text: string): Line => ({ number: ++count, text: text.replace(/^\uFEFF/, '') });
  for await (const chunk of chunksOf(data, job)) {
    // A carriage return at the very end waits for the line feed that may follow it.
    const texts = (rest + chunk).split(/\r\n|\n|\r(?!$)/);
    rest = texts.pop() ?? '';
    yield texts.map(numbered);
    if (rest.length > MAX_LINE_LENGTH) throw badLine(count + 1, 'It is too long for one memory.', 'limit');
  }
  yield [numbered(rest)];
}
