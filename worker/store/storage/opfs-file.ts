// Chromium keeps any buffer that one of its APIs has seen until a full collection, and a hundred megabytes of them
// pile up. So a large file passes through one small buffer.
import type { Bytes } from '../../engine/files.ts';

const CHUNK_BYTES = 2 ** 20;

interface Access {
  read(into: Bytes, options: { at: number }): number;
  write(from: Bytes, options: { at: number }): number;
  getSize(): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}

const chunk = new Uint8Array(CHUNK_BYTES);

function openAccess(handle: FileSystemFileHandle, options?: { mode: 'read-only' }): Promise<Access> {
  return (
    handle as unknown as { createSyncAccessHandle(given: typeof options): Promise<Access> }
  ).createSyncAccessHandle(options);
}

/** Where `mode` is unknown, a handle would lock other tabs out of the file. */
function sharedAccess(handle: FileSystemFileHandle): Promise<Access | undefined> | undefined {
  const prototype = Reflect.get(globalThis, 'FileSystemSyncAccessHandle')?.prototype;
  if (!prototype || !('mode' in prototype)) return undefined;
  return openAccess(handle, { mode: 'read-only' }).catch(() => undefined);
}

export async function readFile(handle: FileSystemFileHandle): Promise<Bytes> {
  const file = await handle.getFile();
  const access = file.size > CHUNK_BYTES ? await sharedAccess(handle) : undefined;
  if (!access) return new Uint8Array(await file.arrayBuffer());
  try {
    const bytes = new Uint8Array(access.getSize());
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      bytes.set(chunk.subarray(0, access.read(chunk, { at })), at);
    }
    return bytes;
  } finally {
    access.close();
  }
}

/** Not with `createWritable`, which Safari has only from version 26. */
export async function writeFile(handle: FileSystemFileHandle, bytes: Bytes): Promise<void> {
  const access = await openAccess(handle);
  try {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      const part = bytes.subarray(at, at + CHUNK_BYTES);
      chunk.set(part);
      if (access.write(chunk.subarray(0, part.length), { at }) < part.length) throw new Error('a write was cut short');
    }
    // Last, so that a download's checkpoint is never empty while it is replaced.
    access.truncate(bytes.length);
    access.flush();
  } finally {
    access.close();
  }
}
