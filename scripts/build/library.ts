import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { minify } from 'terser';
import { build } from 'vite';
import { policySchemaOf } from '../../core/gate/policy/schema.ts';
import { library } from '../../policies/library.ts';
import { configure, DIST, ROOT } from './common.ts';
import { Notices } from './notices.ts';
import { compactTemplates } from './templates.ts';

const inRoot = (entries: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(entries).map(([name, path]) => [name, join(ROOT, path)]));

/** The package's code: for a script tag, for bundlers, and for Node. */
export async function buildLibrary(kernels: URL): Promise<void> {
  const notices = new Notices();
  await buildScriptTag(notices);
  await buildEntries(notices);
  await buildNode(notices);
  cpSync(kernels, join(DIST, 'node/kernels'), { recursive: true, filter: (file) => !file.endsWith('.js') });
  writeFileSync(join(DIST, 'policy.schema.json'), JSON.stringify(policySchemaOf(library), null, 2));
  writeFileSync(join(DIST, 'NOTICES.txt'), String(notices));
}

async function buildScriptTag(notices: Notices): Promise<void> {
  await build(
    configure({
      plugins: [compactTemplates(), notices.plugin()],
      build: {
        outDir: DIST,
        lib: { entry: inRoot({ sayso: 'web/sayso.ts' }), formats: ['es'] },
        rolldownOptions: {
          // The page reaches the worker's validators through core/, and needs none of their tables.
          treeshake: { moduleSideEffects: (id) => !id.includes('/core/schema/') },
          // Library mode alone would keep the white space.
          output: { minify: true, comments: false, codeSplitting: false },
        },
      },
    }),
  );
  // Every page fetches this file, and Terser finds a little more to fold.
  const file = join(DIST, 'sayso.js');
  const { code = '' } = await minify(readFileSync(file, 'utf8'), { module: true, ecma: 2020, compress: { passes: 2 } });
  writeFileSync(file, code);
}

/** Shared chunks lie beside the entries, because the runtime is looked for beside the module. */
async function buildEntries(notices: Notices): Promise<void> {
  const entry = inRoot({
    index: 'web/index.ts',
    elements: 'web/elements/index.ts',
    gate: 'policies/index.ts',
    apps: 'web/apps/index.ts',
    react: 'web/integrations/react/index.ts',
    'ai-sdk': 'web/integrations/ai-sdk.ts',
  });
  await build(
    configure({
      plugins: [compactTemplates(), notices.plugin()],
      build: {
        outDir: DIST,
        minify: false,
        lib: { entry, formats: ['es'] },
        rolldownOptions: {
          external: /^(?:lit|react|react-dom|ai)($|\/)/,
          output: {
            chunkFileNames: 'chunk-[name]-[hash].js',
            banner: ({ name }) => (name === 'react' ? "'use client';" : ''),
          },
        },
      },
    }),
  );
}

/** Libraries are bundled, so an install brings neither a native module nor a second copy of the embedder's engine. */
async function buildNode(notices: Notices): Promise<void> {
  const input = inRoot({
    index: 'node/index.ts',
    gate: 'node/gate.ts',
    worker: 'node/worker.ts',
    cli: 'cli/main.ts',
    vite: 'cli/vite.ts',
  });
  await build(
    configure({
      plugins: [notices.plugin()],
      ssr: { noExternal: true, external: ['playwright-core', 'vite'] },
      build: {
        ssr: true,
        outDir: join(DIST, 'node'),
        rolldownOptions: { input, output: { chunkFileNames: 'chunk-[name]-[hash].js' } },
      },
    }),
  );
}
