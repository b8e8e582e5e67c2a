import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fingerprint } from '../../scripts/build/common.ts';
import { type LaunchOptions, launch } from './browser.ts';
import { built } from './build.ts';
import { startHub } from './hub.ts';
import { type Routes, serve } from './server.ts';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sayso', 'converted');
const STALE_MS = 3_600_000;
const NOT_MODELS = ['Service Worker', 'IndexedDB', 'Local Storage', 'Session Storage', 'Sessions', 'Cache'];

/** A folder for converted models that lasts until the code that converts or stores them changes. */
export function convertedModels(kind: 'chromium' | 'node'): string {
  const name = `${kind}-${fingerprint(['wasm', 'worker/engine/weights', 'worker/store/storage'])}`;
  mkdirSync(CACHE, { recursive: true });
  for (const other of readdirSync(CACHE).filter((each) => each.startsWith(kind) && each !== name)) {
    const folder = join(CACHE, other);
    // Another checkout may be using a recent one.
    if (Date.now() - statSync(folder).mtimeMs > STALE_MS) rmSync(folder, { recursive: true, force: true });
  }
  return join(CACHE, name);
}

/**
 * Chromium on a new profile. With `writer`, it is the one profile that such tests share, so that the language model is
 * converted once, and everything but models is cleared from it. The origins never change, and one server answers for both:
 * `site` holds the runtime, and `otherOrigin` is for a page that frames it from outside.
 * The server has dist/site/ at `/` and dist/ at `/sayso/`, beneath `routes`.
 */
export async function startRealModel(
  routes: Routes = {},
  options: { headers?: Record<string, string>; writer?: boolean } & Pick<LaunchOptions, 'args' | 'hosts'> = {},
) {
  const dist = await built();
  const hub = await startHub();
  const hubUrl = 'http://hub.localhost';
  const config = JSON.stringify({ hub: hubUrl });
  const server = await serve({ '/': join(dist, 'site'), '/config.json': config, '/sayso/': dist, ...routes }, options);
  const profile = options.writer ? convertedModels('chromium') : mkdtempSync(join(tmpdir(), 'sayso-profile-'));
  const hosts = {
    'sayso.localhost': server.port,
    'page.sayso.localhost': server.port,
    'hub.localhost': Number(new URL(hub.url).port),
    ...options.hosts,
  };
  for (const name of NOT_MODELS.map((each) => join(profile, 'Default', each)).filter(existsSync)) {
    rmSync(name, { recursive: true });
  }
  const start = () => launch({ profile, hosts, args: options.args });
  const real = {
    browser: await start(),
    server,
    hub,
    hubUrl,
    site: 'http://sayso.localhost',
    otherOrigin: 'http://page.sayso.localhost',
    /** Quits the browser and starts it again, with everything that it stored. */
    async restart() {
      await real.browser.close();
      real.browser = await start();
    },
    async close() {
      await real.browser.close();
      await Promise.all([server.close(), hub.close()]);
      if (!options.writer) rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return real;
}
