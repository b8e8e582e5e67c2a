import { fileURLToPath } from 'node:url';
import type { Shipped } from '../core/runtime-cache.ts';

/** Whether this is TypeScript in a checkout, rather than the build, whose Node code all lies in dist/node/. */
export const FROM_SOURCE: boolean = import.meta.url.endsWith('.ts');

const locate = (inSource: string, inBuild: string): URL => new URL(FROM_SOURCE ? inSource : inBuild, import.meta.url);

export const DIST: string = fileURLToPath(locate('../dist/', '../'));
export const RUNTIME: string = fileURLToPath(locate('../dist/runtime/', '../runtime/'));
export const KERNELS: URL = locate('../build/kernels/', 'kernels/');
/** Where train/pack.py writes. The build copies it into the runtime folder. */
export const weightsFolder = (model: Shipped): string =>
  fileURLToPath(new URL(`../worker/${model}/weights/`, import.meta.url));
export const NODE_WORKER: URL = locate('../node/worker-from-source.mjs', 'worker.js');
