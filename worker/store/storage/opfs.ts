import type { Durability, Store, StoredFile } from '../../models/platform.ts';
import type { Bytes } from '../files.ts';
import { readFile, writeFile } from './opfs-file.ts';

const ROOT = 'sayso-models';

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
    return (await Promise.all(files)).flatMap((file) =>
      file ? { name: file.name, bytes: file.size, modified: file.lastModified } : [],
    );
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
    read: (folder, name) => read(folder, name).catch(ifAbsent),
    write,
    list: async (folder) => (await list(folder).catch(ifAbsent)) ?? [],
    remove: (folder, name) => remove(folder, name).catch(ifAbsent),
  };
}

/** A file is unreadable when another tab replaced it between opening and reading. */
function ifAbsent(error: unknown): undefined {
  if (error instanceof DOMException && ['NotFoundError', 'NotReadableError'].includes(error.name)) return undefined;
  throw error;
}
