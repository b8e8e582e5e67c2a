import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { filesIn } from '../../node/runtime-files.ts';
import config from '../../vite.config.ts';
import { DIST, fingerprint, serviceWorker } from './common.ts';
import { Notices } from './notices.ts';

/** dist/site/: every web/site/…/index.html, the site's service worker, and its own copy of the runtime. */
export async function buildSite(): Promise<void> {
  const outDir = join(DIST, 'site');
  const notices = new Notices();
  await build({ ...config, plugins: [notices.plugin()] });
  // Listed before the runtime is copied in, as that has a service worker of its own.
  const define = {
    __SITE_FILES__: JSON.stringify(filesIn(outDir)),
    __SITE_VERSION__: JSON.stringify(fingerprint([outDir])),
  };
  await build(serviceWorker('web/site/sw.ts', outDir, 'sw.js', define));
  cpSync(join(DIST, 'runtime'), join(outDir, 'runtime'), { recursive: true });
  writeFileSync(join(outDir, 'NOTICES.txt'), String(notices));
}
