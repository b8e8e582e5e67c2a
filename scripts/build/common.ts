import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type InlineConfig, mergeConfig } from 'vite';

export const ROOT: string = fileURLToPath(new URL('../..', import.meta.url));
export const DIST: string = join(ROOT, 'dist');
export const SOURCES: string[] = [
  ...['core', 'policies', 'web', 'worker', 'wasm', 'node', 'cli', 'scripts', 'public'],
  ...['package.json', 'package-lock.json', 'vite.config.ts'],
];

/** Changes whenever a file under these paths does, tests apart. */
export function fingerprint(paths: string[]): string {
  const hash = createHash('sha256');
  for (const path of paths.map((path) => resolve(ROOT, path)).filter(existsSync)) {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [''];
    for (const file of names.sort().map((name) => join(path, name))) {
      if (file.endsWith('.test.ts') || !statSync(file).isFile()) continue;
      hash.update(relative(ROOT, file).replaceAll(sep, '/')).update(readFileSync(file));
    }
  }
  return hash.digest('hex').slice(0, 16);
}

export const STAMP: string = join(ROOT, 'build/dist.stamp');

export function buildState(): string {
  return fingerprint([...SOURCES, 'dist/sayso.js', 'dist/runtime/frame.html', 'dist/site/sw.js']);
}

/** Whether dist/ was built from the sources as they are now. */
export function isBuilt(): boolean {
  return existsSync(STAMP) && readFileSync(STAMP, 'utf8') === buildState();
}

/** Covers the code on both sides of the frame, so a page can tell a runtime of another build. */
export function buildId(): string {
  return fingerprint([
    'core',
    'policies',
    'wasm',
    'worker',
    'web/frame',
    'web/host',
    'scripts/build',
    'package.json',
  ]).slice(0, 8);
}

/** Relative URLs, so that the output works under any path, and nothing inline, so that a strict CSP allows it. */
export function configure(own: InlineConfig): InlineConfig {
  const shared: InlineConfig = {
    configFile: false,
    root: ROOT,
    base: './',
    logLevel: 'warn',
    publicDir: false,
    define: { __SAYSO_BUILD__: JSON.stringify(buildId()) },
    worker: { format: 'es' },
    build: {
      target: 'es2022',
      emptyOutDir: false,
      modulePreload: false,
      assetsInlineLimit: 0,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1500,
      rolldownOptions: { checks: { pluginTimings: false } },
    },
  };
  return mergeConfig(shared, own);
}

/** A service worker is one classic script with a fixed name. */
export function serviceWorker(source: string, outDir: string, name: string, define = {}): InlineConfig {
  const output = { format: 'iife', entryFileNames: name } as const;
  return configure({ define, build: { outDir, rolldownOptions: { input: join(ROOT, source), output } } });
}
