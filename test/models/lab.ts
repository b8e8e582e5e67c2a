import { fileURLToPath } from 'node:url';
import type { BrowserContext, Page, Worker } from 'playwright-core';
import { buildKernels } from '../../scripts/build-kernels.ts';
import { bundle } from '../support/build.ts';
import { type Routes, type Server, serve } from '../support/server.ts';
import type { Lab } from './worker.ts';

declare global {
  const lab: Lab;
}

export const SOFTWARE_GPU = ['--enable-unsafe-webgpu'];

export async function labRoutes(folder: string): Promise<Routes> {
  return { [folder]: await bundle('test/models/page.ts'), '/kernels/': fileURLToPath(await buildKernels()) };
}

/** Serves test/models/worker.ts, under the policy that the runtime promises to work with. */
export async function serveLab(): Promise<Server> {
  const headers = { 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'" };
  return serve(await labRoutes('/'), { headers });
}

export async function openLab(browser: BrowserContext, url: string): Promise<{ page: Page; worker: Worker }> {
  const page = await browser.newPage();
  await page.goto(url);
  const [worker] = await Promise.all([page.waitForEvent('worker'), page.evaluate('lib.startWorker()')]);
  while (!(await worker.evaluate(() => 'lab' in globalThis))) await page.waitForTimeout(20);
  return { page, worker };
}
