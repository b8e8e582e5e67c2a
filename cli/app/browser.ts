import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JSHandle, Page } from 'playwright-core';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { DIST, FROM_SOURCE } from '../../node/paths.ts';
import type * as Apps from '../../web/apps/index.ts';
import { findChromium } from '../chromium.ts';
import { sendFile } from '../static-files.ts';

export interface AppsPage {
  page: Page;
  /** `sayso/apps`, as the page imported it. */
  apps: JSHandle<typeof Apps>;
}

const BLANK_PAGE = '<!doctype html><meta charset="utf-8"><title>Sayso</title>';

/** Documents need a DOM, and probes a browser's rules. This lends `work` a page on loopback in headless Chromium. */
export async function inBrowser<T>(
  work: (tools: AppsPage) => Promise<T>,
  folders: Record<string, string> = {},
): Promise<T> {
  const { chromium } = await import('playwright-core').catch(() => {
    throw new SaysoError('runtime', 'This command drives Chromium. Install the driver: npm install playwright-core');
  });
  const executablePath = findChromium() ?? chromium.executablePath();
  if (!existsSync(executablePath)) {
    throw new SaysoError(
      'runtime',
      'This command needs Chromium or Chrome. Put it on PATH, or name it in SAYSO_CHROMIUM.',
    );
  }
  const library = FROM_SOURCE ? await bundleSource() : DIST;
  const served = new Map(Object.entries({ ...folders, sayso: library }));
  const server = createServer((request, response) => {
    const [, name, ...path] = new URL(request.url ?? '/', 'http://localhost').pathname.split('/');
    const folder = served.get(name);
    if (folder) sendFile(folder, path.join('/'), request, response);
    else response.writeHead(200, { 'content-type': 'text/html' }).end(BLANK_PAGE);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
    try {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      return await work({ page, apps: await page.evaluateHandle<typeof Apps>('import("/sayso/apps.js")') });
    } finally {
      await browser.close();
    }
  } finally {
    server.close().closeAllConnections();
    if (FROM_SOURCE) rmSync(library, { recursive: true, force: true });
  }
}

/** Playwright wraps what the page throws in its own words and a stack. */
export function unwrapped(error: unknown): never {
  const message = messageOf(error)
    .replace(/^\w+\.evaluate\w*: (\w*Error: )?/, '')
    .replace(/\n\s+at .*/s, '');
  throw new SaysoError('runtime', message, { cause: error });
}

/** A checkout may have no build, or a stale one. */
async function bundleSource(): Promise<string> {
  const { build } = await import('vite');
  const outDir = mkdtempSync(join(tmpdir(), 'sayso-apps-'));
  const apps = fileURLToPath(new URL('../../web/apps/index.ts', import.meta.url));
  await build({
    configFile: false,
    base: './',
    logLevel: 'error',
    publicDir: false,
    worker: { format: 'es' },
    build: { outDir, minify: false, lib: { entry: { apps }, formats: ['es'], fileName: () => 'apps.js' } },
  });
  return outDir;
}
