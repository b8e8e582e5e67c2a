import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { filesIn } from '../../node/runtime-files.ts';
import { exports as entries } from '../../package.json';
import { DIST, ROOT } from './common.ts';

export const MANIFEST: string = join(DIST, 'custom-elements.json');
const RELATIVE_IMPORT = /(?<=(?:from |import |import\()["'])(\.\.?\/[^"']+)\.ts(?=["'])/g;

type Manifest = { modules: { declarations: { name: string; tagName?: string; members?: Member[] }[] }[] };
type Member = { name: string; privacy?: string; static?: boolean };

function run(script: string, ...args: string[]): void {
  execFileSync(process.execPath, [join(ROOT, 'node_modules', script), ...args], { cwd: ROOT, stdio: 'inherit' });
}

/** What editors read: dist/types/ and dist/custom-elements.json. */
export function buildTypes(): void {
  buildDeclarations();
  buildManifest();
}

/** Keeps the declarations that an entry reaches, with imports that every module resolution understands. */
function buildDeclarations(): void {
  const folder = join(DIST, 'types');
  run('typescript/bin/tsc', '--project', 'tsconfig.build.json', '--outDir', folder);
  const reached = new Set(
    Object.values(entries).flatMap((entry) => (typeof entry === 'string' ? [] : join(ROOT, entry.types))),
  );
  for (const file of reached) {
    const text = readFileSync(file, 'utf8').replace(RELATIVE_IMPORT, (_, path) => {
      reached.add(join(dirname(file), `${path}.d.ts`));
      return `${path}.js`;
    });
    writeFileSync(file, text);
  }
  for (const file of filesIn(folder).map((name) => join(folder, name))) if (!reached.has(file)) rmSync(file);
}

/** The analyser describes source files. Users import one module, so the manifest lists the elements under that. */
function buildManifest(): void {
  const sources = ['--globs', 'web/elements/**/*.ts', '--exclude', '**/*.test.ts'];
  run(
    '@custom-elements-manifest/analyzer/cem.js',
    'analyze',
    '--litelement',
    '--quiet',
    '--outdir',
    'dist',
    ...sources,
  );
  const path = 'dist/elements.js';
  const manifest: Manifest = JSON.parse(readFileSync(MANIFEST, 'utf8'), (key, value) =>
    key === 'module' ? path : value,
  );
  const isPublic = (member: Member): boolean => !member.static && (member.privacy ?? 'public') === 'public';
  const declarations = manifest.modules
    .flatMap((module) => module.declarations)
    .filter((declaration) => declaration.tagName)
    .map((element) => ({ ...element, members: element.members?.filter(isPublic) }));
  const exports = declarations.flatMap(({ name, tagName }) => [
    { kind: 'js', name, declaration: { name, module: path } },
    { kind: 'custom-element-definition', name: tagName, declaration: { name, module: path } },
  ]);
  const modules = [{ kind: 'javascript-module', path, declarations, exports }];
  writeFileSync(MANIFEST, JSON.stringify({ ...manifest, modules }, null, 2));
}
