import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'vite';
import { DIST, fingerprint, isBuilt, ROOT, SOURCES } from '../../scripts/build/common.ts';
import { MANIFEST } from '../../scripts/build/types.ts';

export { fingerprint, ROOT };

/** Runs `make` unless it already ran on the same sources. Two test files may ask at once, so a folder appears whole. */
async function cached(name: string, paths: string[], make: (folder: string) => Promise<unknown>): Promise<string> {
  const parent = join(ROOT, 'build/test', name);
  const current = fingerprint([...SOURCES, ...paths]);
  const folder = join(parent, current);
  if (existsSync(folder)) return folder;
  mkdirSync(parent, { recursive: true });
  for (const stale of readdirSync(parent).filter((each) => !each.startsWith(current)))
    rmSync(join(parent, stale), { recursive: true, force: true });
  const draft = mkdtempSync(`${folder}-`);
  await make(draft);
  try {
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
    rmSync(draft, { recursive: true });
  }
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
  if (isBuilt() && (!types || existsSync(MANIFEST))) return DIST;
  const flags = ['--if-changed', ...(types ? [] : ['--code'])];
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build/index.ts', ...flags], {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production' },
  });
  return DIST;
}
