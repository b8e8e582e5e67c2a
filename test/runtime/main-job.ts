// The product's main job, as a page that adopts it and a person who uses it.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';

/** A module that exports two tools, and notes their calls in `globalThis.ran`. */
export const TOOLS = `
globalThis.ran = [];
export const tools = [
  {
    name: 'get_forecast',
    description: 'Get the weather forecast for a city.',
    effect: 'read_only',
    parameters: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
    handler: ({ city }) => (ran.push({ city }), { city, celsius: 7 }),
  },
  {
    name: 'set_timer',
    description: 'Start a countdown timer.',
    effect: 'state_changing',
    parameters: { type: 'object', properties: { minutes: { type: 'integer', minimum: 1 } }, required: ['minutes'] },
    handler: ({ minutes }) => (ran.push({ minutes }), { status: 'started', minutes }),
  },
];`;

/** A page with one `<sayso-agent>`, and nothing inline. */
export function assistantPage(script: string, attributes: Record<string, string>) {
  const written = Object.entries(attributes).map(([name, value]) => `${name}="${value}"`);
  return {
    '/app/index.html': `<!doctype html><html lang="en"><meta charset="utf-8"><title>App</title>
      <link rel="icon" href="tools.js"><script type="module" src="${script}"></script>
      <script type="module" src="main.js"></script><sayso-agent ${written.join(' ')}></sayso-agent>`,
    '/app/tools.js': TOOLS,
    '/app/main.js': `import { tools } from './tools.js';
      for (const tool of tools) document.querySelector('sayso-agent').registerTool(tool);`,
  };
}

const ran = (page: Page) => page.evaluate(() => globalThis.ran);

/** Types a request, and waits for the dialog or for the reply, which it returns. */
export async function say(page: Page, message: string) {
  const reply = page.locator('[part=reply]').nth(await page.locator('[part=reply]').count());
  const next = reply.or(page.locator('[part=approve][aria-disabled=false]:visible'));
  await page.locator('[part=input]').fill(message);
  await page.keyboard.press('Enter');
  await next.first().waitFor({ timeout: 60_000 });
  return (await reply.isVisible()) ? reply.textContent() : undefined;
}

export async function setTimer(page: Page) {
  const before = await ran(page);
  expect(await say(page, 'Set a timer for 18 minutes.')).toBeUndefined();
  expect(await ran(page)).toEqual(before);
  await page.locator('[part=approve]').click();
  await page.locator('[part=send]').waitFor();
  expect(await ran(page)).toEqual([...before, { minutes: 18 }]);
}

export async function doMainJob(page: Page) {
  expect(await say(page, 'What is the weather in Oslo?')).toContain('7');
  await setTimer(page);
  expect(await say(page, "What's the weather?")).toMatch(/city/i);
  expect(await say(page, 'Bergen')).toContain('7');
  expect(await ran(page)).toEqual([{ city: 'Oslo' }, { minutes: 18 }, { city: 'Bergen' }]);
}

export const hostInfo = (page: Page) =>
  page.evaluate(async () => (await document.querySelector('sayso-agent').getHost()).info);
