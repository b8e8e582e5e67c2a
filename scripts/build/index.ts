// `npm run build`. --code leaves out the types, which no browser needs. --if-changed keeps what is up to date.
import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildKernels } from '../build-kernels.ts';
import { buildState, DIST, isBuilt, STAMP } from './common.ts';
import { buildLibrary } from './library.ts';
import { buildRuntime } from './runtime.ts';
import { buildSite } from './site.ts';
import { buildTypes, MANIFEST } from './types.ts';

const { values: flags } = parseArgs({ options: { code: { type: 'boolean' }, 'if-changed': { type: 'boolean' } } });

if (!flags['if-changed'] || !isBuilt()) {
  const kernels = await buildKernels();
  for (const path of [STAMP, DIST]) rmSync(path, { recursive: true, force: true });
  await buildRuntime(kernels);
  await buildLibrary(kernels);
  // npm makes the command executable only when it links it, which is not again after a rebuild.
  chmodSync(join(DIST, 'node/cli.js'), 0o755);
  await buildSite();
  writeFileSync(STAMP, buildState());
}
if (!flags.code && !existsSync(MANIFEST)) buildTypes();
