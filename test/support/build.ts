import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'vite';
import { DIST, fingerprint, ROOT, SOURCES } from '../../scripts/build/common.ts';

export { fingerprint, ROOT };

/** Runs `make` unless it already ran on the same sources. */
async function cached(name: string, paths: string[], make: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(ROOT, 'build/test', name);
  const stamp = `${folder}.stamp`;
  const current = fingerprint([...SOURCES, ...paths]);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return folder;
  rmSync(stamp, { force: true });
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await make(folder);
  writeFileSync(stamp, current);
  return folder;
}

const BUNDLE_PAGE = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Test</title>
<script type="module" src="./expose.js"></script><body></body></html>`;

/**
 * Bundles a module, with the workers and assets that it names, into a folder to serve. `entry.js` is the module,
 * and `index.html` is an empty page that has its exports as `globalThis.lib`. `entry` is relative to the checkout.
 */
export function bundle(entry: string): Promise<string> {
  const input = resolve(ROOT, entry);
  return cached(relative(ROOT, input).replace(/\W+/g, '-'), [dirname(input)], async (outDir) => {
    await build({
      configFile: false,
      root: ROOT,
      base: './',
      logLevel: 'error',
      publicDir: false,
      worker: { format: 'es' },
      build: {
        outDir,
        target: 'esnext',
        minify: false,
        modulePreload: false,
        assetsInlineLimit: 0,
        reportCompressedSize: false,
        rolldownOptions: { input, preserveEntrySignatures: 'exports-only', output: { entryFileNames: 'entry.js' } },
      },
    });
    writeFileSync(join(outDir, 'expose.js'), `import * as lib from './entry.js';\nglobalThis.lib = lib;\n`);
    writeFileSync(join(outDir, 'index.html'), BUNDLE_PAGE);
  });
}

/** The folder that `npm run build` writes, built again only if the sources have changed. */
export async function built({ types = false } = {}): Promise<string> {
  const flags = ['--if-changed', ...(types ? [] : ['--code'])];
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build/index.ts', ...flags], {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production' },
  });
  return DIST;
}
