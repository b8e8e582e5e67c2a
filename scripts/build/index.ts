// `npm run build`. --code leaves out the types, which no browser needs. --if-changed keeps what is up to date.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildKernels } from '../build-kernels.ts';
import { DIST, fingerprint, ROOT, SOURCES } from './common.ts';
import { buildLibrary } from './library.ts';
import { buildRuntime } from './runtime.ts';
import { buildSite } from './site.ts';
import { buildTypes, MANIFEST } from './types.ts';

const { values: flags } = parseArgs({ options: { code: { type: 'boolean' }, 'if-changed': { type: 'boolean' } } });
const stamp = join(ROOT, 'build/dist.stamp');
const state = (): string => fingerprint([...SOURCES, 'dist/sayso.js', 'dist/runtime/frame.html', 'dist/site/sw.js']);

if (!flags['if-changed'] || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== state()) {
  const kernels = await buildKernels();
  for (const path of [stamp, DIST]) rmSync(path, { recursive: true, force: true });
  await buildRuntime(kernels);
  await buildLibrary(kernels);
  await buildSite();
  writeFileSync(stamp, state());
}
if (!flags.code && !existsSync(MANIFEST)) buildTypes();
