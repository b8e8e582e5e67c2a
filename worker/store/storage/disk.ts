import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locks, Release, Store, StoredFile } from '../../models/platform.ts';
import type { Bytes } from '../files.ts';

const HEARTBEAT_MS = 1000;
const ABANDONED_AFTER_MS = 10_000;
const WAIT_MS = 250;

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

/** A lock is a folder, which its holder keeps touching. One left by a process that died goes stale. */
export function diskLocks(root: string): Locks {
  async function tryAcquire(name: string): Promise<Release | undefined> {
    const path = join(root, `${name}.lock`);
    await mkdir(root, { recursive: true });
    try {
      await mkdir(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      const held = await stat(path).catch(ifAbsent);
      if (held && Date.now() - held.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
      else await sleep(WAIT_MS);
      return undefined;
    }
    const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref();
    return () => {
      clearInterval(heartbeat);
      return rm(path, { recursive: true, force: true });
    };
  }
  return { tryAcquire };
}

export function ifAbsent(error: unknown): undefined {
  if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
  throw error;
}
