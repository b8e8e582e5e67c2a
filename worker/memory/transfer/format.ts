import { SaysoError } from '../../../core/errors.ts';
import type { Fields } from '../fields.ts';
import type { Embedding } from '../vectors.ts';

/** The first line of an export. Every later release must read every earlier version. */
export const HEADER = { format: 'sayso-memory', version: 1 };
export const HEADER_LINE = `${JSON.stringify(HEADER)}\n`;

/** Vectors are little-endian 32-bit floats, in base64. */
export function encodeEmbedding({ vectors, ...rest }: Embedding): object {
  const bytes = new DataView(new ArrayBuffer(vectors.byteLength));
  for (const [index, value] of vectors.entries()) bytes.setFloat32(4 * index, value, true);
  let binary = '';
  for (let start = 0; start < bytes.byteLength; start += 4096) {
    binary += String.fromCharCode.apply(null, [...new Uint8Array(bytes.buffer.slice(start, start + 4096))]);
  }
  return { ...rest, vectors: btoa(binary) };
}

function decodeVectors(base64: string): Float32Array<ArrayBuffer> | undefined {
  if (base64.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(base64)) return undefined;
  const binary = atob(base64);
  if (binary.length % 4 !== 0) return undefined;
  const bytes = new DataView(new ArrayBuffer(binary.length));
  for (let index = 0; index < binary.length; index++) bytes.setUint8(index, binary.charCodeAt(index));
  const vectors = new Float32Array(binary.length / 4);
  for (let index = 0; index < vectors.length; index++) vectors[index] = bytes.getFloat32(4 * index, true);
  return vectors.every((value) => Math.abs(value) <= 1.001) ? vectors : undefined;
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
