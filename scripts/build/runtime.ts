import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { isWeights, SHIPPED, weightsPrefix } from '../../core/runtime-cache.ts';
import { weightsFolder } from '../../node/paths.ts';
import { filesIn } from '../../node/runtime-files.ts';
import { version } from '../../package.json';
import type { Manifest } from '../../worker/reader/shipped/weights.ts';
import { buildId, configure, DIST, fingerprint, ROOT, serviceWorker } from './common.ts';
import { Notices } from './notices.ts';

/** Files over this size are not stored ahead of need. */
const LARGE_BYTES = 2_000_000;

/** dist/runtime/: the frame, its service worker, and in assets/ the worker, the kernels, the shipped models and the embedder's engine. */
export async function buildRuntime(kernels: URL): Promise<void> {
  const outDir = join(DIST, 'runtime');
  const kernelFolder = `kernels-${fingerprint([fileURLToPath(kernels)]).slice(0, 8)}/`;
  const manifests: Record<string, Manifest> = Object.fromEntries(
    SHIPPED.map((model) => [model, JSON.parse(readFileSync(join(weightsFolder(model), 'manifest.json'), 'utf8'))]),
  );
  const notices = new Notices();
  await build(
    configure({
      root: join(ROOT, 'web/frame'),
      define: { __SAYSO_KERNELS__: JSON.stringify(kernelFolder), __SAYSO_WEIGHTS__: JSON.stringify(manifests) },
      worker: {
        plugins: () => [notices.plugin()],
        rolldownOptions: { output: { entryFileNames: 'assets/worker-[hash].js' } },
      },
      build: { outDir, rolldownOptions: { input: join(ROOT, 'web/frame/frame.html') } },
    }),
  );
  await build(serviceWorker('web/frame/service-worker.ts', outDir, 'service-worker.js'));
  cpSync(kernels, join(outDir, 'assets', kernelFolder), { recursive: true, filter: (file) => !file.endsWith('.mjs') });
  for (const model of SHIPPED) {
    cpSync(weightsFolder(model), join(outDir, weightsPrefix(model) + manifests[model].version), { recursive: true });
  }
  writeFileSync(join(outDir, 'NOTICES.txt'), String(notices));
  listFilesInFrame(outDir);
}

/** The frame stores its release by this list, and `sayso runtime` reads it to clear an earlier copy. */
function listFilesInFrame(folder: string): void {
  const assets = filesIn(folder).filter((file) => file.startsWith('assets/'));
  const large = assets.filter((file) => isWeights(file) || statSync(join(folder, file)).size > LARGE_BYTES);
  const listing = { release: `${version}-${buildId()}`, small: assets.filter((file) => !large.includes(file)), large };
  const block = `<script type="application/json" id="files">${JSON.stringify(listing)}</script>`;
  const frame = join(folder, 'frame.html');
  writeFileSync(frame, readFileSync(frame, 'utf8').replace('</head>', `  ${block}\n  </head>`));
}
