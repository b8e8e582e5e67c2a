// The palette, the launcher, forms and the playground, with the real reader.
import { afterAll, afterEach, expect, test } from 'vitest';
import { assistantPage } from '../runtime/main-job.ts';
import { startRealModel } from '../support/real-model.ts';
import {
  accessibilityFaults,
  approveByKeyboard,
  focusedLabel,
  strictPolicy,
  tabTo,
  watchFaults,
} from '../ui/support.ts';

const real = await startRealModel(assistantPage('/sayso/sayso.js', {}), { headers: strictPolicy() });
afterAll(() => real.close());
const page = await real.browser.newPage();
const faults = watchFaults(page);
afterEach(() => expect(faults.splice(0)).toEqual([]));

async function open(properties: object) {
  await page.goto(`${real.site}/app/index.html`);
  await page.evaluate((properties) => Object.assign(document.querySelector('sayso-agent'), properties), properties);
}
const ran = () => page.evaluate(() => globalThis.ran);
const overlay = page.locator('[part=overlay]');
const input = page.locator('[part=input]');
const marks = () => page.locator('[aria-selected=true] mark').allTextContents();
const slowly = { timeout: 30_000 };

async function expectAccessible() {
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
  await page.setViewportSize({ width: 320, height: 500 });
  const { x, y, width, height } = await overlay.boundingBox();
  expect([x >= 0, y >= 0, x + width <= 320, y + height <= 500]).not.toContain(false);
}

test('the palette previews as one types, runs nothing until Enter, and then asks as usual', async () => {
  await open({ mode: 'palette' });
  await tabTo(page, 'Say what you need Ctrl K');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('What is the weather in Oslo');
  await expect.poll(marks, slowly).toEqual(['Oslo']);
  expect(await page.locator('[role=status]').first().textContent()).toBe('Get forecast, City: Oslo');
  expect(await input.getAttribute('aria-activedescendant')).toBe('preview-0');
  await expectAccessible();
  expect(await ran()).toEqual([]);
  await page.keyboard.press('Enter');
  expect(await page.locator('[part=reply]').textContent()).toContain('7');

  await page.keyboard.type('Set a timer for 18 minutes');
  await expect.poll(marks, slowly).toEqual([expect.stringContaining('18')]);
  await page.keyboard.press('Enter');
  await page.locator('[part=approve]').waitFor();
  expect(await ran()).toEqual([{ city: 'Oslo' }]);
  await approveByKeyboard(page);
  await expect.poll(ran).toEqual([{ city: 'Oslo' }, { minutes: 18 }]);
  await page.keyboard.press('Escape');
  expect([await overlay.isVisible(), await focusedLabel(page)]).toEqual([false, 'Say what you need Ctrl K']);
});

test('the arrows choose another row, and a row for older words is never taken', async () => {
  await open({ mode: 'palette', open: true });
  await page.evaluate(async () => {
    const agent = await document.querySelector('sayso-agent').getAgent();
    const call = (tool) => ({ tool, arguments: {}, labels: {}, values: [] });
    const tools = [{ tool: 'get_forecast', score: 0.3 }];
    const close = { calls: [call('set_timer')], values: [], tools, alternatives: [call('get_forecast')] };
    agent.explain = (draft) => (draft === 'a' ? Promise.resolve(close) : new Promise(() => {}));
    globalThis.asked = [];
    agent.run = async (message, { tool }) => {
      asked.push([message, tool ?? null]);
      return { kind: 'answer', text: 'OK', calls: [] };
    };
  });
  for (const more of ['', 'b']) {
    await page.locator('[part=send]').waitFor();
    await page.keyboard.type('a');
    await page.getByRole('option').nth(1).waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.type(more);
    await page.keyboard.press('Enter');
  }
  await expect
    .poll(() => page.evaluate(() => asked))
    .toEqual([
      ['a', 'get_forecast'],
      ['ab', null],
    ]);
});

test('the launcher opens the conversation by keyboard, and gives the focus back', async () => {
  await open({ mode: 'launcher', confirm: 'inline' });
  expect(await overlay.isVisible()).toBe(false);
  await tabTo(page, 'Assistant');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Set a timer for 18 minutes');
  await page.keyboard.press('Enter');
  await page.locator('[part=approve][aria-disabled=false]').click();
  await page.locator('[part=reply]').waitFor();
  expect(await ran()).toEqual([{ minutes: 18 }]);
  await expectAccessible();
  await input.press('Escape');
  expect([await overlay.isVisible(), await focusedLabel(page)]).toEqual([false, 'Assistant']);
});

test('a form gets what was said while the rest is asked for, and then the palette makes way', async () => {
  await open({ mode: 'palette', forms: true });
  await page.evaluate(() =>
    document.body.insertAdjacentHTML(
      'beforeend',
      `<form toolname="book_hotel" tooldescription="Book a hotel room."><label>City <input name="city" required></label>
      <label>Number of nights <input name="nights" type="number" required></label><button>Book</button></form>`,
    ),
  );
  const run = (message: string) =>
    page.evaluate((message) => document.querySelector('sayso-agent').run(message), message);
  expect((await run('Book a hotel in Madrid')).kind).toBe('question');
  expect([await page.locator('[name=city]').inputValue(), await overlay.isVisible()]).toEqual(['Madrid', true]);
  await run('3 nights');
  expect(await page.locator('[name=nights]').inputValue()).toBe('3');
  expect([await overlay.isVisible(), await focusedLabel(page)]).toEqual([false, 'Book']);
});

test('the playground explains pasted tools and forms, and runs nothing that was pasted', async () => {
  await page.goto(`${real.site}/playground/`);
  const [source, request] = [page.locator('#source'), page.locator('#request')];
  const explanation = () => page.locator('#explanation').innerText();
  await expect.poll(explanation, slowly).toContain('Tools weighed');
  await request.fill('Set a timer for 18 minutes');
  await expect.poll(explanation, slowly).toContain('"minutes": 18');
  expect(await accessibilityFaults(page)).toEqual([]);

  await source.fill('[{');
  await expect.poll(() => page.locator('#problem').innerText()).toContain('JSON');
  await source.fill(`<form toolname="get_weather" tooldescription="Get the weather in a city." onclick="x()" action="/x">
    <img src="/pasted.png"><label>City <input name="city" required></label></form>`);
  await request.fill('What is the weather in Oslo?');
  await expect.poll(explanation, slowly).toContain('"city": "Oslo"');
  expect(await page.locator('#form :is(img, [onclick], [action])').count()).toBe(0);
  expect(await page.locator('[name=city]').inputValue()).toBe('');
  // The parser reports the pasted handler, in a document that never runs.
  expect(faults.splice(0).filter((fault) => !fault.includes('inline event handler'))).toEqual([]);
});
