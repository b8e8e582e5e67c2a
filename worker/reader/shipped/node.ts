import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import { fileIn, isIntact, type Manifest, type ReaderWeights, sizeOf } from './weights.ts';

/** Reads in place a folder that train/pack.py wrote. */
export function diskWeights(folder: string): ReaderWeights {
  async function readBytes(name: string): Promise<Buffer<ArrayBuffer>> {
    try {
      return await readFile(join(folder, name));
    } catch (cause) {
      const message = `The model's weights could not be read (${messageOf(cause)}). Install Sayso again.`;
      throw new SaysoError('runtime', message, { cause });
    }
  }

  async function readManifest(): Promise<Manifest> {
    const text = String(await readBytes('manifest.json'));
    try {
      return JSON.parse(text);
    } catch {
      throw damaged(join(folder, 'manifest.json'));
    }
  }

  return {
    status: async () => ({ stored: true, downloadBytes: 0, storedBytes: sizeOf((await readManifest()).files) }),
    async read() {
      const manifest = await readManifest();
      return {
        version: manifest.version,
        async bytesOf(name) {
          const file = fileIn(manifest, name);
          const bytes = await readBytes(name);
          if (!(await isIntact(file, bytes))) throw damaged(join(folder, name));
          return bytes;
        },
      };
    },
    remove: async () => {},
  };
}

function damaged(path: string): SaysoError {
  return new SaysoError('integrity', `${path} is damaged or cut short. Install Sayso again.`);
}
