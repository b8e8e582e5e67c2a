import { fileURLToPath } from 'node:url';

/** Whether this is TypeScript in a checkout, rather than the build, whose Node code all lies in dist/node/. */
export const FROM_SOURCE: boolean = import.meta.url.endsWith('.ts');

const locate = (inSource: string, inBuild: string): URL => new URL(FROM_SOURCE ? inSource : inBuild, import.meta.url);

export const DIST: string = fileURLToPath(locate('../dist/', '../'));
export const RUNTIME: string = fileURLToPath(locate('../dist/runtime/', '../runtime/'));
export const KERNELS: URL = locate('../build/kernels/', 'kernels/');
/** Where train/pack.py writes. The build copies it into the runtime folder. */
export const READER_WEIGHTS: string = fileURLToPath(new URL('../worker/reader/weights/', import.meta.url));
export const NODE_WORKER: URL = locate('../node/worker-from-source.mjs', 'worker.js');
