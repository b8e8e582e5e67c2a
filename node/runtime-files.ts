import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { READER_PREFIX } from '../core/runtime-cache.ts';
import { FROM_SOURCE, READER_WEIGHTS, RUNTIME } from './paths.ts';

/** Every file under a folder, as relative URL paths. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.split(sep).join('/'))
    .sort();
}

export function runtimeFiles(): string[] {
  if (!existsSync(RUNTIME)) throw new Error(`${RUNTIME} is missing. Run \`npm run build\` in Sayso's folder.`);
  return filesIn(RUNTIME);
}

/** The package holds one copy of the reader's weights, the browser's. */
export function readerFolder(): string {
  if (FROM_SOURCE) return READER_WEIGHTS;
  return dirname(join(RUNTIME, runtimeFiles().find((file) => file.startsWith(READER_PREFIX)) ?? READER_PREFIX));
}
