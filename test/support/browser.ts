import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BrowserContext, chromium } from 'playwright-core';
import { findChromium, findOnPath } from '../../cli/chromium.ts';

export interface LaunchOptions {
  /** A profile folder to keep. By default a new one is made, and removed on close. */
  profile?: string;
  args?: string[];
  /** Host names and the loopback ports that answer for them, so that an origin can stay the same between runs. */
  hosts?: Record<string, number>;
}

/** The browser's own toolbar pages and spare process, which take a second of processor time to start. */
const UNUSED = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess';

const isRoot = process.getuid?.() === 0;

function installChromium(): string {
  if (existsSync(chromium.executablePath())) return chromium.executablePath();
  if (isRoot && findOnPath(['apt-get'])) {
    execFileSync('apt-get', ['update', '-qq'], { stdio: 'inherit' });
    execFileSync('apt-get', ['install', '-qq', '-y', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], {
      stdio: 'inherit',
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
    const installed = findChromium();
    if (installed) return installed;
  }
  execFileSync('npx', ['playwright-core', 'install', '--no-shell', 'chromium'], { stdio: 'inherit' });
  return chromium.executablePath();
}

export function chromiumPath(): string {
  return findChromium() ?? installChromium();
}

/** Chromium as people run it. Playwright's own flags are left out, because they turn storage partitioning off. */
export async function launch(options: LaunchOptions = {}): Promise<BrowserContext> {
  const profile = options.profile ?? mkdtempSync(join(tmpdir(), 'sayso-profile-'));
  const rules = Object.entries(options.hosts ?? {}).map(([host, port]) => `MAP ${host} 127.0.0.1:${port}`);
  // No other name resolves, so a test that reaches for the internet fails everywhere, not only offline.
  rules.push('MAP * ~NOTFOUND', 'EXCLUDE localhost', 'EXCLUDE 127.0.0.1');
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: chromiumPath(),
    ignoreDefaultArgs: true,
    args: [
      '--headless',
      '--remote-debugging-pipe',
      `--user-data-dir=${profile}`,
      `--host-resolver-rules=${rules.join(',')}`,
      '--no-proxy-server',
      '--no-first-run',
      '--no-default-browser-check',
      '--disable-background-networking',
      '--disable-backgrounding-occluded-windows',
      '--disable-component-update',
      '--disable-dev-shm-usage',
      '--disable-extensions',
      `--disable-features=${UNUSED}`,
      // Only the writer needs a graphics card, and emulating one makes each page dearer to draw.
      ...(process.env.SAYSO_NO_WRITER ? ['--disable-gpu'] : []),
      '--disable-quic',
      '--disable-sync',
      '--password-store=basic',
      '--use-mock-keychain',
      ...(isRoot ? ['--no-sandbox'] : []),
      ...(options.args ?? []),
      'about:blank',
    ],
  });
  const close = context.close.bind(context);
  context.close = async () => {
    await close();
    if (!options.profile) rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  return context;
}
