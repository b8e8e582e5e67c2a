import { SaysoError } from '../../core/errors.ts';
import type { MemoryOptions, WorkerMemory } from './types.ts';

export type { Example, MemoryOptions, WorkerMemory } from './types.ts';

/** Opens nothing until the first call. */
export function openMemory(_options: MemoryOptions): WorkerMemory {
  return new Proxy({} as WorkerMemory, {
    get: (_, name) =>
      name === 'then'
        ? undefined
        : async () => {
            if (name !== 'close') throw new SaysoError('storage', 'Memory has no store yet.');
          },
  });
}
