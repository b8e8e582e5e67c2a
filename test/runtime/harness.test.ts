import { expect, test } from 'vitest';
import { launch } from '../support/browser.ts';
import { bundle } from '../support/build.ts';
import { serve } from '../support/server.ts';

test('the test browser partitions storage by top-level site, as real ones do', async () => {
  const server = await serve({ '/': await bundle('core/json.ts') });
  const browser = await launch({ hosts: { 'one.localhost': server.port, 'two.localhost': server.port } });
  async function visitsFrom(site) {
    const page = await browser.newPage();
    await page.goto(site);
    expect(await page.evaluate(() => lib.toPointer(['a/b']))).toBe('/a~1b');
    await page.setContent(`<iframe src="${server.origin}/"></iframe>`);
    return page.frames()[1].evaluate(() => {
      localStorage.visits = Number(localStorage.visits ?? 0) + 1;
      return localStorage.visits;
    });
  }
  try {
    expect(await visitsFrom('http://one.localhost/')).toBe('1');
    expect(await visitsFrom('http://one.localhost/')).toBe('2');
    expect(await visitsFrom('http://two.localhost/')).toBe('1');
  } finally {
    await browser.close();
    await server.close();
  }
});
