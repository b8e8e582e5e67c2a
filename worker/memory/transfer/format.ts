import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { SaysoError } from '../../../core/errors.ts';
import type { Fields } from '../fields.ts';
import type { Embedding } from '../vectors.ts';

/** The first line of an export. Every later release must read every earlier version. */
export const HEADER = { format: 'sayso-memory', version: 1 };
export const HEADER_LINE = `${JSON.stringify(HEADER)}\n`;

/** Vectors are little-endian 32-bit floats, in base64. */
export function encodeEmbedding({ vectors, ...rest }: Embedding): object {
  const bytes = new DataView(new ArrayBuffer(vectors.byteLength));
  for (let index = 0; index < vectors.length; index++) bytes.setFloat32(4 * index, vectors[index], true);
  return { ...rest, vectors: toBase64(new Uint8Array(bytes.buffer)) };
}

function decodeVectors(base64: string): Float32Array<ArrayBuffer> | undefined {
  let bytes: Uint8Array;
  try {
    bytes = fromBase64(base64, { padding: true });
  } catch {
    return undefined;
  }
  if (bytes.length === 0 || bytes.length % 4 !== 0) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const vectors = new Float32Array(bytes.length / 4);
  for (let index = 0; index < vectors.length; index++) {
    vectors[index] = view.getFloat32(4 * index, true);
    if (!(Math.abs(vectors[index]) <= 1.001)) return undefined;
  }
  return vectors;
}

export function decodeEmbedding(fields: Fields): Embedding {
  const vectors = decodeVectors(fields.string('vectors') ?? '') ?? fields.refuse('vectors', 'unit vectors in base64');
  const dimensions = fields.number('dimensions') ?? 0;
  if (!Number.isInteger(dimensions) || dimensions < 1 || vectors.length % dimensions !== 0) {
    fields.refuse('dimensions', 'the length of each vector');
  }
  return {
    model: fields.name('model') ?? fields.refuse('model', 'a string'),
    dimensions,
    vectors,
    embeddedAt: fields.timestamp('embeddedAt') ?? fields.refuse('embeddedAt', 'an RFC 3339 time'),
  };
}

export function checkHeader(header: Fields): void {
  if (header.get('format') !== HEADER.format) {
    throw new SaysoError(
      'invalid_argument',
      `This is not a Sayso export, which begins with ${JSON.stringify(HEADER)}.`,
    );
  }
  const version = header.number('version') ?? 0;
  if (version > HEADER.version) {
    throw new SaysoError('invalid_argument', `The export has version ${version}. Update Sayso to read it.`);
  }
  if (version !== HEADER.version) header.refuse('version', '1');
}
