import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type ErrorCode, SaysoError } from '../errors.ts';

export const NOT_TEXT = 'is not text in UTF-8, or in UTF-16 with a byte order mark. If it is text, save it as UTF-8.';

/** For the file that starts with these bytes. It drops a byte order mark, and throws on what it cannot read. */
export function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true });
}

/** A file's text. `subject` starts the message. */
export function decodeText(bytes: Uint8Array, subject: string, code: ErrorCode = 'invalid_argument'): string {
  let cause: unknown;
  try {
    const text = decoderFor(bytes).decode(bytes);
    // Zero bytes are valid UTF-8, but no text has them.
    if (!text.includes('\0')) return text;
  } catch (error) {
    cause = error;
  }
  throw new SaysoError(code, `${subject} ${NOT_TEXT}`, { cause });
}
