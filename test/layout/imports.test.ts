import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../../node/runtime-files.ts';
import { ROOT } from '../../scripts/build/common.ts';

type Graph = Map<string, string[]>;

/** What each folder may import, besides itself. No folder of the product may import `test/`. */
const MAY_IMPORT: Record<string, string[]> = {
  core: [],
  wasm: [],
  policies: ['core'],
  web: ['core', 'policies'],
  worker: ['core', 'policies'],
  node: ['core', 'policies', 'web', 'worker'],
  cli: ['core', 'policies', 'web', 'worker', 'node'],
  train: ['core', 'policies', 'worker'],
  scripts: ['core', 'policies', 'worker', 'node', 'cli'],
  bindings: ['node', 'scripts'],
};

/** Within a folder, a part may import only those before it. */
const LAYERS: Record<string, string[]> = {
  core: ['text', 'schema', 'memory', 'gate'],
  web: ['host', 'frame', 'apps', 'integrations/forms', 'elements', 'integrations/react', 'site'],
  worker: ['engine', 'store', 'reader', 'examiner', 'models', 'writer', 'planner', 'memory', 'agent'],
};

/** Types count, as do imports on demand. */
const RELATIVE_IMPORT = /\b(?:from|import)[\s(]+'(\.\.?\/[^']+)'/g;

function importsOf(file: string, text: string): string[] {
  return [...text.matchAll(RELATIVE_IMPORT)].map(([, path]) => posix.join(posix.dirname(file), path));
}

function isAllowed(file: string, imported: string): boolean {
  const [own, other] = [file, imported].map((path) => path.split('/')[0]);
  if (own !== other) return other === imported || MAY_IMPORT[own].includes(other);
  const [above, below] = [file, imported].map((path) =>
    (LAYERS[own] ?? []).findIndex((part) => path.startsWith(`${own}/${part}/`)),
  );
  return above < 0 || below <= above;
}

function wrongWay(graph: Graph): string[] {
  return [...graph].flatMap(([file, imports]) =>
    imports.filter((imported) => !isAllowed(file, imported)).map((imported) => `${file} > ${imported}`),
  );
}

function cycles(graph: Graph): string[] {
  const done = new Set<string>();
  function from(file: string, path: string[]): string[] {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(' > ')];
    if (done.has(file)) return [];
    done.add(file);
    return (graph.get(file) ?? []).flatMap((next) => from(next, [...path, file]));
  }
  return [...graph.keys()].flatMap((file) => from(file, []));
}

const source: Graph = new Map(
  Object.keys(MAY_IMPORT)
    .flatMap((folder) => filesIn(join(ROOT, folder)).map((name) => `${folder}/${name}`))
    .filter((file) => /(?<!\.test)\.(ts|m?js)$/.test(file))
    .map((file) => [file, importsOf(file, readFileSync(join(ROOT, file), 'utf8'))]),
);

test('imports point one way', () => {
  expect(source.get('worker/serve.ts')).toContain('core/protocol.ts');
  expect(wrongWay(source)).toEqual([]);
});

test('no file imports itself, however far round', () => {
  expect(cycles(source)).toEqual([]);
});

test('the rules catch each way of breaking them', () => {
  const files = {
    'core/a.ts': "import type { B } from '../web/b.ts';",
    'web/b.ts': "export * from '../worker/engine/c.ts';",
    'worker/engine/c.ts': "await import(\n'../agent/d.ts');",
    'worker/agent/d.ts': "import '../../core/a.ts';",
    'scripts/e.ts': "import { f } from '../test/f.ts';",
  };
  const graph: Graph = new Map(Object.entries(files).map(([file, text]) => [file, importsOf(file, text)]));
  expect(wrongWay(graph).map((fault) => fault.split(' ')[0])).toEqual([
    'core/a.ts',
    'web/b.ts',
    'worker/engine/c.ts',
    'scripts/e.ts',
  ]);
  expect(cycles(graph)).toEqual(['core/a.ts > web/b.ts > worker/engine/c.ts > worker/agent/d.ts > core/a.ts']);
});
