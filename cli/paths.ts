import { fileURLToPath } from 'node:url';

/** Whether this is TypeScript in a checkout, rather than the build, whose Node code all lies in dist/node/. */
export const FROM_SOURCE: boolean = import.meta.url.endsWith('.ts');

const locate = (inSource: string, inBuild: string): URL => new URL(FROM_SOURCE ? inSource : inBuild, import.meta.url);

export const DIST: string = fileURLToPath(locate('../dist/', '../'));
export const RUNTIME: string = fileURLToPath(locate('../dist/runtime/', '../runtime/'));
export const KERNELS: URL = locate('../build/kernels/', 'kernels/');
export const NODE_WORKER: URL = locate('../node/worker-from-source.mjs', 'worker.js');
