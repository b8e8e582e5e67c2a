import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bytes } from '../../engine/files.ts';
import type { Store, StoredFile } from './types.ts';

export function diskStore(root: string): Store {
  async function write(folder: string, name: string, bytes: Bytes): Promise<void> {
    await mkdir(join(root, folder), { recursive: true });
    const draft = join(root, folder, `${randomUUID()}.draft`);
    try {
      await writeFile(draft, bytes);
      await rename(draft, join(root, folder, name));
    } finally {
      await rm(draft, { force: true });
    }
  }

  async function list(folder: string): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    for (const name of (await readdir(join(root, folder)).catch(ifAbsent)) ?? []) {
      const found = await stat(join(root, folder, name)).catch(ifAbsent);
      if (found) files.push({ name, bytes: found.size });
    }
    return files;
  }

  return {
    durability: async () => 'persistent',
    read: (folder, name) => readFile(join(root, folder, name)).catch(ifAbsent),
    write,
    list,
    remove: (folder, name = '') => rm(join(root, folder, name), { recursive: true, force: true }),
  };
}

export function ifAbsent(error: unknown): undefined {
  if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
  throw error;
}
