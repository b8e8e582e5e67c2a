// The site. `npm run build` uses this for dist/site/, after it has built the runtime.
import { join } from 'node:path';
import type { UserConfig } from 'vite';
import { filesIn } from './node/runtime-files.ts';
import { configure, DIST, ROOT } from './scripts/build/common.ts';

const root = join(ROOT, 'web/site');
const pages = filesIn(root).filter((file) => /(^|\/)index\.html$/.test(file));

const config: UserConfig = configure({
  root,
  publicDir: join(ROOT, 'public'),
  // The site's scripts lie in assets/.
  define: { __SAYSO_RUNTIME__: JSON.stringify('../runtime/') },
  build: { outDir: join(DIST, 'site'), rolldownOptions: { input: pages.map((page) => join(root, page)) } },
});

export default config;
