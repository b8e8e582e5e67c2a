// Chromium keeps any buffer that one of its APIs has seen until a full collection, and a hundred megabytes of them
// pile up. So a large file passes through one small buffer, and its own bytes stay ours to `discard`.
import type { Bytes } from '../files.ts';

const CHUNK_BYTES = 2 ** 20;

type SharedAccess = { read(into: Bytes, options: { at: number }): number; getSize(): number; close(): void };
type Shareable = { createSyncAccessHandle(options: { mode: 'read-only' }): Promise<SharedAccess> };

const readChunk = new Uint8Array(CHUNK_BYTES);

/** Where `mode` is unknown, a handle would lock other tabs out of the file. */
function sharedAccess(handle: FileSystemFileHandle): Promise<SharedAccess | undefined> | undefined {
  const prototype = Reflect.get(globalThis, 'FileSystemSyncAccessHandle')?.prototype;
  if (!prototype || !('mode' in prototype)) return undefined;
  return (handle as unknown as Shareable).createSyncAccessHandle({ mode: 'read-only' }).catch(() => undefined);
}

export async function readFile(handle: FileSystemFileHandle): Promise<Bytes> {
  const file = await handle.getFile();
  const access = file.size > CHUNK_BYTES ? await sharedAccess(handle) : undefined;
  if (!access) return new Uint8Array(await file.arrayBuffer());
  try {
    const bytes = new Uint8Array(access.getSize());
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      bytes.set(readChunk.subarray(0, access.read(readChunk, { at })), at);
    }
    return bytes;
  } finally {
    access.close();
  }
}

export async function writeFile(handle: FileSystemFileHandle, bytes: Bytes): Promise<void> {
  const stream = await handle.createWritable();
  const chunk = new Uint8Array(Math.min(bytes.length, CHUNK_BYTES));
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const part = bytes.subarray(at, at + CHUNK_BYTES);
    chunk.set(part);
    await stream.write(chunk.subarray(0, part.length));
  }
  await stream.close();
}
