import type { Page } from 'playwright-core';

export const STRICT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' http:";

/** An empty page with the script-tag build as `sayso`, and `failure(promise)`, which gives an error as plain data. */
export function pageRoutes(script = '/sayso/sayso.js', folder = '/') {
  return {
    [`${folder}page.html`]:
      '<!doctype html><html lang="en"><title>Page</title><link rel="icon" href="page.js"><script type="module" src="page.js"></script><body>',
    [`${folder}page.js`]: `
      import * as sayso from '${script}';
      globalThis.sayso = sayso;
      globalThis.failure = (promise) => promise.then(
        (value) => ({ resolved: value }),
        (error) => ({ typed: error instanceof sayso.SaysoError, code: error.code, message: error.message, calls: error.calls }),
      );`,
  };
}

export function runtimeFrame(page: Page) {
  const frame = page.frames().find((each) => each.url().includes('frame.html'));
  if (!frame) throw new Error('The page has no runtime frame.');
  return frame;
}

/** Ends the worker from inside, silently, as a browser that is short of memory would. */
export async function killWorker(page: Page) {
  const worker = page.workers().findLast((each) => each.url().includes('/worker-'));
  if (!worker) throw new Error('The page has no worker.');
  await worker.evaluate(() => void setTimeout(() => self.close()));
}
