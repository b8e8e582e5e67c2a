import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, expect } from 'vitest';
import { launch } from '../support/browser.ts';
import { bundle } from '../support/build.ts';
import { serve } from '../support/server.ts';

/** What the docs promise is enough: nothing inline, no eval and no blob. */
export const strictPolicy = (...origins: string[]) => ({
  'content-security-policy': `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' ${origins.join(' ')}`,
});

/** Uncaught errors and refusals by the Content Security Policy, as they happen. */
export function watchFaults(page: Page) {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  return faults;
}

/** One page for a whole test file, and a server with the module under a strict policy. A fault fails its test. */
export async function pageWith(entry: string) {
  const server = await serve({ '/': await bundle(entry) }, { headers: strictPolicy() });
  const browser = await launch();
  afterAll(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(15_000);
  const faults = watchFaults(page);
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  return { page, origin: server.origin };
}

/** Every axe-core violation in both colour schemes, and any sideways scrolling at 320 px. */
export async function accessibilityFaults(page: Page, selector?: string) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const faults: string[] = [];
  for (const [colorScheme, width] of [
    ['dark', 320],
    ['light', 1280],
  ] as const) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await page.evaluate(
      (selector) => globalThis.axe.run(selector ?? document, { iframes: false, preload: false }),
      selector,
    );
    for (const { id, nodes } of violations)
      faults.push(...nodes.map(({ target }) => `${colorScheme} ${id}: ${target}`));
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
      faults.push(`wider than ${width}`);
  }
  return faults;
}

/** The label of what has the focus, inside shadow roots too. */
export function focusedLabel(page: Page) {
  return page.evaluate(() => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return (element?.ariaLabel ?? element?.textContent ?? '').replace(/\s+/g, ' ').trim();
  });
}

/** Presses Tab until the named control has the focus, so that it fails for one the keyboard cannot reach. */
export async function tabTo(page: Page, label: string, key = 'Tab') {
  for (let presses = 0; presses < 80; presses++) {
    if ((await focusedLabel(page)) === label) return;
    await page.keyboard.press(key);
  }
  throw new Error(`The keyboard cannot reach "${label}".`);
}

export async function approveByKeyboard(page: Page, label = 'Approve') {
  await page.locator('[part=approve][aria-disabled=false]').waitFor();
  await tabTo(page, label);
  await page.keyboard.press('Enter');
}

export async function say(page: Page, message: string) {
  await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'detached' });
  await page.locator('[part=input]').fill(message);
  await page.keyboard.press('Enter');
}

/** Playwright's `waitForFunction` evaluates text in the page, which a strict policy refuses. */
export function until(page: Page, expression: string) {
  return expect.poll(() => page.evaluate(`Boolean(${expression})`), { timeout: 20_000 }).toBe(true);
}
