import type { Page } from 'playwright-core';
import { launch } from '../test/support/browser.ts';
import { built } from '../test/support/build.ts';
import { serve } from '../test/support/server.ts';

/** A page with this body and the built `sayso.js`, in Chromium on a new profile. */
export async function withPage<T>(body: string, work: (page: Page) => Promise<T>): Promise<T> {
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><script type="module" src="/sayso/sayso.js"></script>${body}`;
  const server = await serve({ '/sayso/': await built(), '/index.html': html });
  const browser = await launch({ args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage();
    // tsx names the functions that go to the page through this helper.
    await page.addInitScript('globalThis.__name = (named) => named');
    await page.goto(`${server.origin}/index.html`);
    return await work(page);
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}
