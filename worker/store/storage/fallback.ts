import { messageOf } from '../../../core/errors.ts';
import type { Bytes } from '../../engine/files.ts';
import type { Store, StoredFile } from './types.ts';

/**
 * Keeps working when storage is blocked or full. After the first failure every write goes to memory, so that what
 * is on disk never refers to a file that is not.
 */
export function withMemoryFallback(store: Store, onFallback: (warning: string) => void): Store {
  const memory = new Map<string, Map<string, Bytes>>();
  let failed = false;

  function fallBack(error: unknown): undefined {
    if (failed) return;
    failed = true;
    onFallback(
      `Storage is full or blocked (${messageOf(error)}). Sayso keeps its models in memory, ` +
        'and will have to download them again next time.',
    );
  }

  async function write(folder: string, name: string, bytes: Bytes): Promise<void> {
    if (!failed) await store.write(folder, name, bytes).catch(fallBack);
    // Copied, because writers reuse their buffers.
    if (failed) memory.set(folder, (memory.get(folder) ?? new Map()).set(name, new Uint8Array(bytes)));
  }

  async function list(folder: string): Promise<StoredFile[]> {
    const held = memory.get(folder) ?? new Map<string, Bytes>();
    const onDisk = (await store.list(folder).catch(fallBack)) ?? [];
    return [
      ...onDisk.filter(({ name }) => !held.has(name)),
      ...Array.from(held, ([name, bytes]) => ({ name, bytes: bytes.length })),
    ];
  }

  async function remove(folder: string, name?: string): Promise<void> {
    if (name) memory.get(folder)?.delete(name);
    else memory.delete(folder);
    await store.remove(folder, name).catch((error) => {
      if (!failed) throw error;
    });
  }

  // Half a model would fill the quota that memories and the page's own data need.
  async function vacate(folder: string): Promise<void> {
    const held = memory.get(folder);
    if (!held) return;
    for (const { name } of await list(folder)) {
      const bytes = held.get(name) ?? (await store.read(folder, name).catch(fallBack));
      if (bytes) held.set(name, bytes);
    }
    await store.remove(folder).catch(fallBack);
  }

  return {
    async durability() {
      const durability = await store.durability().catch(fallBack);
      return durability && !failed ? durability : 'session';
    },
    read: async (folder, name) => memory.get(folder)?.get(name) ?? store.read(folder, name).catch(fallBack),
    write,
    list,
    remove,
    vacate,
  };
}
