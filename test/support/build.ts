import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SOURCES = ['core', 'web', 'worker', 'wasm', 'cli', 'scripts', 'public', 'package.json'];

/** Changes whenever a file under these paths does, tests apart. */
export function fingerprint(paths: string[]): string {
  const hash = createHash('sha256');
  for (const path of paths.map((path) => resolve(ROOT, path)).filter(existsSync)) {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [''];
    for (const file of names.sort().map((name) => join(path, name))) {
      if (file.endsWith('.test.ts') || !statSync(file).isFile()) continue;
      hash.update(relative(ROOT, file)).update(readFileSync(file));
    }
  }
  return hash.digest('hex').slice(0, 16);
}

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
