import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isWeights, type Shipped, weightsPrefix } from '../core/runtime-cache.ts';
import { diskWeights } from '../worker/reader/shipped/node.ts';
import type { ReaderWeights } from '../worker/reader/shipped/weights.ts';
import { FROM_SOURCE, RUNTIME, weightsFolder } from './paths.ts';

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

/** The package holds one copy of each model's weights, the browser's. */
export function shippedWeights(model: Shipped): ReaderWeights {
  if (FROM_SOURCE) return diskWeights(weightsFolder(model));
  return diskWeights(
    dirname(join(RUNTIME, runtimeFiles().find((file) => isWeights(file, [model])) ?? weightsPrefix(model))),
  );
}
