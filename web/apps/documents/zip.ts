import { Inflate, type Zippable, zipSync } from 'fflate';
import { SaysoError } from '../../../core/errors.ts';
import { checkLimit } from '../../../core/limits.ts';
import { refuse } from '../shared/refuse.ts';
import type { Bytes } from '../shared/text.ts';
import { DOCUMENT_LIMITS } from './limits.ts';

export type Archive = Map<string, Bytes>;
type Entry = { name: string; method: number; checksum: number; size: number; packed: Uint8Array };

const END_RECORD = 0x06054b50;
const DIRECTORY_RECORD = 0x02014b50;
const STORED = 0;
const DEFLATED = 8;
/** Deflate grows data about a thousandfold at most, so this much input stays under 20 MB. */
const INFLATE_STEP = 16 * 1024;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = CRC_TABLE[(crc ^ bytes[index]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

/** Stops as soon as the output passes `most` bytes, whatever a header claims. */
export function inflate(packed: Uint8Array, most: number, subject: string): Bytes {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate((chunk) => {
    size += chunk.length;
    checkLimit(`${subject}, unpacked,`, size, most, 'bytes or more');
    chunks.push(chunk);
  });
  for (let start = 0; start < packed.length; start += INFLATE_STEP) {
    stream.push(packed.subarray(start, start + INFLATE_STEP), start + INFLATE_STEP >= packed.length);
  }
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/** fflate's own reader trusts the declared sizes and ignores checksums, so it would pass damage and bombs. */
export function readZip(bytes: Uint8Array, subject: string): Archive {
  try {
    const entries = listEntries(bytes, subject);
    const total = entries.reduce((sum, { size }) => sum + size, 0);
    checkLimit(`${subject}, unpacked,`, total, DOCUMENT_LIMITS.unpackedBytes, 'bytes');
    return new Map(entries.map((entry) => [entry.name, unpack(entry, subject)]));
  } catch (error) {
    if (error instanceof SaysoError) throw error;
    return refuse(`${subject} is a damaged archive: it is cut short, or its contents cannot be unpacked.`, error);
  }
}

function listEntries(bytes: Uint8Array, subject: string): Entry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const u16 = (offset: number): number => view.getUint16(offset, true);
  const u32 = (offset: number): number => view.getUint32(offset, true);
  let end = bytes.length - 22;
  while (u32(end) !== END_RECORD) end--;
  checkLimit(subject, u16(end + 10), DOCUMENT_LIMITS.archiveEntries, 'entries');

  const entries: Entry[] = [];
  let record = u32(end + 16);
  while (entries.length < u16(end + 10)) {
    if (u32(record) !== DIRECTORY_RECORD) throw new RangeError('No directory record');
    if (u16(record + 8) & 1) refuse(`${subject} is protected by a password. Save a copy without one.`);
    const header = u32(record + 42);
    const start = header + 30 + u16(header + 26) + u16(header + 28);
    entries.push({
      name: new TextDecoder().decode(bytes.subarray(record + 46, record + 46 + u16(record + 28))),
      method: u16(record + 10),
      checksum: u32(record + 16),
      size: u32(record + 24),
      packed: bytes.subarray(start, start + u32(record + 20)),
    });
    record += 46 + u16(record + 28) + u16(record + 30) + u16(record + 32);
  }
  return entries;
}

function unpack({ name, method, checksum, size, packed }: Entry, subject: string): Bytes {
  if (method !== STORED && method !== DEFLATED) refuse(`${subject} packs ${name} by a method other than deflate.`);
  const content = method === STORED ? Uint8Array.from(packed) : inflate(packed, size, `${name} in ${subject}`);
  if (content.length !== size || crc32(content) !== checksum) {
    refuse(`${subject} is a damaged archive: ${name} does not match its checksum.`);
  }
  return content;
}

/** OpenDocument wants `mimetype` first and stored. */
export function writeZip(archive: Archive): Bytes {
  const files: Zippable = Object.create(null);
  const mimetype = archive.get('mimetype');
  if (mimetype) files.mimetype = [mimetype, { level: 0 }];
  for (const [name, content] of archive) files[name] ??= [content, { level: content.length > 0 ? 6 : 0 }];
  return zipSync(files) as Bytes;
}
