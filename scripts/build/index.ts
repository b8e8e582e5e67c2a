// `npm run build`. With --code it leaves out the types and the manifest, which no browser needs.
import { rmSync } from 'node:fs';
import { buildKernels } from '../build-kernels.ts';
import { DIST } from './common.ts';
import { buildLibrary } from './library.ts';
import { buildRuntime } from './runtime.ts';
import { buildSite } from './site.ts';
import { buildTypes } from './types.ts';

const kernels = await buildKernels();
rmSync(DIST, { recursive: true, force: true });
await buildRuntime(kernels);
await buildLibrary(kernels);
await buildSite();
if (!process.argv.includes('--code')) buildTypes();
