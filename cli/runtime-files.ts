import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { RUNTIME } from './paths.ts';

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
