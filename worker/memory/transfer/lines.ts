import { SaysoError } from '../../../core/errors.ts';
import { decoderFor, NOT_TEXT } from '../../../core/text/decode.ts';
import type { Job } from '../../../core/types.ts';

const CHUNK_BYTES = 2 ** 20;
/** A memory of 1 MiB, escaped by STTP and again by JSON, still fits. */
const MAX_LINE_LENGTH = 2 ** 24;

export type Line = { number: number; text: string };

export function badLine(number: number, problem: string, code: SaysoError['code'] = 'invalid_argument'): SaysoError {
  return new SaysoError(code, `Nothing was imported, because of line ${number}. ${problem}`);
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
      decoder ??= decoderFor(bytes);
      try {
        yield decoder.decode(bytes, { stream: loaded < total });
      } catch {
        // Read again leniently, only to name the line.
        const before = new TextDecoder(decoder.encoding).decode(await data.slice(0, loaded).arrayBuffer());
        const number = before.slice(0, before.indexOf('\uFFFD')).split('\n').length;
        throw badLine(number, `It ${NOT_TEXT}`);
      }
    }
    onProgress?.({ stage: 'check', loaded, total });
  }
}

/** The lines of a file however it was saved, a chunk's worth at a time, since an export may outgrow a string. */
export async function* linesOf(data: Blob | string, job: Job): AsyncGenerator<Line[]> {
  let rest = '';
  let count = 0;
  const numbered = (text: string): Line => {
    if (typeof data !== 'string' && text.includes('\0')) throw badLine(count + 1, `It ${NOT_TEXT}`);
    return { number: ++count, text: text.replace(/^\uFEFF/, '') };
  };
  for await (const chunk of chunksOf(data, job)) {
    // A carriage return at the very end waits for the line feed that may follow it.
    const texts = (rest + chunk).split(/\r\n|\n|\r(?!$)/);
    rest = texts.pop() ?? '';
    yield texts.map(numbered);
    if (rest.length > MAX_LINE_LENGTH) throw badLine(count + 1, 'It is too long for one memory.', 'limit');
  }
  yield [numbered(rest)];
}
