import type { Bytes } from '../../engine/files.ts';
import { sleep } from '../../waiting.ts';
import { readFile, writeFile } from './opfs-file.ts';
import type { Durability, Store, StoredFile } from './types.ts';

const ROOT = 'sayso-models';
/** Browsers differ in which of these they throw for a locked file. */
const LOCKED = ['NoModificationAllowedError', 'InvalidStateError'];
const LOCK_WAITS_MS = [10, 50, 200, 500, 1000, 2000];

/**
 * The origin's private file system. The Cache API would not do: where the runtime shares the page's origin, the
 * page's service worker is likely to delete every cache that it does not know.
 */
export function opfsStore(): Store {
  async function open(folder?: string, create = false): Promise<FileSystemDirectoryHandle> {
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle(ROOT, { create });
    return folder ? root.getDirectoryHandle(folder, { create }) : root;
  }

  async function read(folder: string, name: string): Promise<Bytes> {
    return readFile(await (await open(folder)).getFileHandle(name));
  }

  async function write(folder: string, name: string, bytes: Bytes): Promise<void> {
    await writeFile(await (await open(folder, true)).getFileHandle(name, { create: true }), bytes);
  }

  async function list(folder: string): Promise<StoredFile[]> {
    const files: Promise<File | undefined>[] = [];
    for await (const handle of (await open(folder)).values()) {
      if (handle.kind === 'file') files.push(handle.getFile().catch(ifAbsent));
    }
    return (await Promise.all(files)).flatMap((file) => (file ? { name: file.name, bytes: file.size } : []));
  }

  async function remove(folder: string, name?: string): Promise<void> {
    const parent = await open(name ? folder : undefined);
    await parent.removeEntry(name ?? folder, { recursive: true });
  }

  return {
    async durability(): Promise<Durability> {
      await navigator.storage.getDirectory();
      return (await navigator.storage.persisted()) ? 'persistent' : 'evictable';
    },
    read: (folder, name) => whenFree(() => read(folder, name)).catch(ifAbsent),
    write: (folder, name, bytes) => whenFree(() => write(folder, name, bytes)),
    list: async (folder) => (await whenFree(() => list(folder)).catch(ifAbsent)) ?? [],
    remove: (folder, name) => whenFree(() => remove(folder, name)).catch(ifAbsent),
  };
}

/** Another tab locks a file for as long as one read or write takes. That is no sign of broken storage. */
async function whenFree<T>(work: () => Promise<T>): Promise<T> {
  for (const wait of LOCK_WAITS_MS) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DOMException && LOCKED.includes(error.name))) throw error;
      await sleep(wait);
    }
  }
  return work();
}

/** A file is unreadable when another tab replaced it between opening and reading. */
function ifAbsent(error: unknown): undefined {
  if (error instanceof DOMException && ['NotFoundError', 'NotReadableError'].includes(error.name)) return undefined;
  throw error;
}
