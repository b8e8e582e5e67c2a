import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { weightsPrefix } from '../../core/runtime-cache.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { type Hub, startHub } from '../support/hub.ts';
import { type Server, serve } from '../support/server.ts';
import { nextRelease } from './next-release.ts';
import {
  accessibilityFaults,
  approveByKeyboard,
  focusedLabel,
  say,
  strictPolicy,
  tabTo,
  until,
  watchFaults,
} from './support.ts';

const PATH = '/any/sub%20path/';
const PAGES = ['playground', 'documents', 'policy', 'memory', 'benchmark'];

let site: string;
let hub: Hub;
let browser: BrowserContext;
let server: Server;
let page: Page;
let faults: string[];

beforeAll(async () => {
  site = join(await built(), 'site');
  hub = await startHub();
  browser = await launch();
  browser.setDefaultTimeout(20_000);
}, 180_000);
afterAll(() => Promise.all([browser?.close(), hub?.close()]));

// A new port is a new origin, with nothing stored.
beforeEach(async () => {
  const routes = { [PATH]: site, [`${PATH}config.json`]: JSON.stringify({ hub: hub.url }) };
  server = await serve(routes, { headers: strictPolicy(hub.url) });
  hub.reset();
  page = await browser.newPage();
  faults = watchFaults(page);
});
afterEach(async () => {
  await Promise.all([page.close(), server.close()]);
  expect(faults).toEqual([]);
});

async function visit(path = '') {
  await page.goto(server.origin + PATH + path);
  await page.getByRole('navigation', { name: 'Site' }).waitFor();
}
const entries = (panel) => page.locator(`#${panel} li`).allInnerTexts();
const hostCall = (code) =>
  page.evaluate(`document.querySelector('sayso-agent').getHost().then((host) => host.${code})`);
const suggestion = () => page.locator('[part=suggestion]').first();

test('the front page links every other page, loads no runtime, and can be installed', async () => {
  await visit();
  await suggestion().waitFor();
  const links = await page.locator('main a').evaluateAll((links) => links.map((link) => link.pathname));
  expect(links).toEqual(PAGES.map((name) => `${PATH}${name}/`));
  expect(server.requests.filter((path) => !path.startsWith(PATH) || path.includes('/runtime/'))).toEqual([]);

  await page.evaluate(() => navigator.serviceWorker.ready);
  const devtools = await browser.newCDPSession(page);
  expect((await devtools.send('Page.getInstallabilityErrors')).installabilityErrors).toEqual([]);
  expect((await devtools.send('Page.getAppManifest')).manifest.startUrl).toBe(server.origin + PATH);
});

test.each(['', ...PAGES.map((name) => `${name}/`)])(
  'axe-core finds nothing on /%s, and nothing is downloaded unasked',
  async (path) => {
    await visit(path);
    await page.waitForLoadState('networkidle');
    expect(await page.locator('nav [aria-current]').evaluate((link) => link.href)).toBe(page.url());
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(hub.requests.filter(({ method }) => method === 'GET')).toEqual([]);
  },
);

test('lists, timers and notes work by keyboard, and are kept across a reload', async () => {
  await page.clock.install();
  await visit();
  for (const [field, text] of [
    ['Add an item', '<b>figs</b>'],
    ['Start a timer, in minutes', '2'],
    ['Write a note', 'call Ines'],
  ]) {
    await tabTo(page, field);
    await page.keyboard.type(`${text}\n`);
  }
  await tabTo(page, 'Remove Lemons', 'Shift+Tab');
  await page.keyboard.press('Enter');
  expect(await focusedLabel(page)).toBe('Add an item');

  await page.reload();
  expect(await entries('lists')).toEqual(['Oat milk', 'Coffee beans', 'Rye bread', '<b>figs</b>']);
  expect(await entries('notes')).toEqual(['Call Ines', 'The bike lock is in the blue bag']);
  await page.clock.fastForward('01:00');
  await page
    .getByRole('timer')
    .getByText(/^0:[1-5]\d$/)
    .waitFor();
  await page.clock.fastForward('01:00');
  await page.getByRole('alert').getByText('Time is up: 2 minutes.').waitFor({ state: 'attached' });
  expect(await page.title()).toMatch(/^Time is up/);
});

test('each of the demo’s changes can be undone, and its last list cannot be deleted', async () => {
  await visit();
  await suggestion().waitFor();
  const faults = await page.evaluate(async () => {
    const agent = await document.querySelector('sayso-agent').getAgent();
    const shown = () =>
      document.querySelector('.app').textContent.replace(/\s/g, '') + document.querySelectorAll('.app :checked').length;
    const before = shown();
    const calls = {
      add_to_list: { items: ['figs', 'nuts'], list: 'Shopping' },
      check_off: { items: [1, 4] },
      remove_item: { items: [1, 3] },
      create_list: { name: 'Trip' },
      delete_list: { list: 'Shopping' },
      add_note: { text: 'Gate 4' },
      delete_note: { note: 6 },
      set_timer: { minutes: 5 },
    };
    const failing = [];
    for (const [tool, args] of Object.entries(calls)) {
      await agent.confirm((await agent.propose(tool, args)).proposal, true);
      const hasChanged = shown() !== before;
      await agent.undo();
      if (!hasChanged || shown() !== before) failing.push(tool);
    }
    return failing;
  });
  expect(faults).toEqual([]);

  const said = await page.evaluate(async () => {
    const agent = await document.querySelector('sayso-agent').getAgent();
    const { proposal } = await agent.propose('delete_list', { list: 'Shopping' });
    const { text } = await agent.confirm(proposal, true);
    return [text, (await agent.propose('delete_list', { list: 'To-do' })).reason];
  });
  expect(said).toEqual(['Deleted the list “Shopping”.', 'To-do is your only list, so it stays.']);
  expect(await entries('lists')).toEqual(['Water the plants']);
});

test('saved data of version 1 opens, and unreadable data is set aside, not lost', async () => {
  const reloadWith = async (text) => {
    await page.evaluate((text) => localStorage.setItem('sayso-demo', text), text);
    await page.reload();
  };
  await visit();
  await reloadWith(
    '{"version":1,"nextId":4,"lists":["Trip"],"openList":"Trip","items":[{"id":1,"list":"Trip","text":"Tent","done":true}],"timers":[{"id":2,"label":"Tea","minutes":3,"endsAt":0}],"notes":[{"id":3,"text":"Gate 4"}]}',
  );
  expect(await page.locator('.app').innerText()).toMatch(/Trip.*Tent.*Time is up.*Tea.*Gate 4/s);
  await reloadWith('{"version":1,"lists":');
  await page.getByText('Your saved lists could not be read').waitFor();
  expect(await page.evaluate(() => localStorage.getItem('sayso-demo-unreadable'))).toBe('{"version":1,"lists":');
});

test('a mistake in config.json is named, and turns the assistant off', async () => {
  server.routes[`${PATH}config.json`] = '\ufeff{ "modle": "./granite/" }\r\n';
  await visit();
  await page.getByText('config.json has an unknown setting "modle"').waitFor();
  expect(await page.locator('sayso-agent').isVisible()).toBe(false);
});

test('a first visit answers from the first keystroke, with no prompt and no request to another host', async () => {
  // As shipped: the default hub, and no policy that would stop a request before it is seen.
  await server.close();
  server = await serve({ [PATH]: site });
  const urls: string[] = [];
  const note = (request) => urls.push(request.url());
  browser.on('request', note);
  onTestFinished(() => void browser.off('request', note));
  const replied = (text) => page.locator('[part=reply]', { hasText: text }).waitFor();

  await visit();
  await suggestion().waitFor();
  await page.locator('[part=input]').pressSequentially('What');
  await expect.poll(() => hostCall('info.backend'), { timeout: 20_000 }).toBe('wasm');
  await page.keyboard.type(' is the weather in Oslo?\n');
  await replied('Oslo:');
  // An approval teaches its wording, and the request after it looks at what was taught.
  await say(page, 'Set a timer for 18 minutes');
  await approveByKeyboard(page);
  await replied('Your timer is running');
  await say(page, 'What is on my shopping list?');
  await replied('Oat milk');

  expect(await page.getByRole('button', { name: 'Download', exact: true }).count()).toBe(0);
  expect(urls.some((url) => url.includes(weightsPrefix('reader')))).toBe(true);
  expect(urls.filter((url) => !url.startsWith(server.origin) || url.includes('ort-wasm'))).toEqual([]);
});

test('memory offers its embedder once and goes by words without it, and a forgotten fact alone leaves the screen', async () => {
  await visit();
  await suggestion().waitFor();
  const shown = () => page.getByRole('log').textContent();
  const replies = (text) => page.locator('[part=reply]', { hasText: text });
  for (const [index, fact] of ['I parked on level 3', 'the gate code is 4471'].entries()) {
    await say(page, `Remember that ${fact}`);
    await approveByKeyboard(page);
    if (index === 0) await page.getByRole('button', { name: 'Not now' }).click();
    await replies('I’ll remember that.').nth(index).waitFor();
  }
  await say(page, 'Where did I park?');
  await replies('I remember this: “I parked on level 3”').waitFor();
  expect(hub.requests).toEqual([]);
  await say(page, 'Hello');
  await page.locator('[part=reply]').nth(3).waitFor();

  await say(page, 'Forget where I parked');
  await approveByKeyboard(page);
  await replies('I’ve forgotten it.').waitFor();
  expect(await shown()).not.toMatch(/park|level 3/);
  expect(await shown()).toMatch(/4471.*Hello/s);

  await hostCall(`memory.forget({ filter: { textContains: '4471' } })`);
  await expect.poll(shown).not.toContain('4471');
  expect(await shown()).toContain('Hello');
});

test('the storage panel lists each model, and removes them but not memories', async () => {
  await visit();
  await suggestion().waitFor();
  await hostCall('models.load({ only: ["reader"] })');
  await hostCall(`memory.remember({ text: 'The gate code is 4471' })`);
  const panel = page.locator('#storage');
  await panel.scrollIntoViewIfNeeded();
  await panel.getByText('Embedder: Stored, 24 MB').waitFor();
  expect(await panel.innerText()).toMatch(/Reader: Stored, \d\d MB.*Writer: Not stored, 712 MB/s);
  await page.getByRole('button', { name: 'Remove models' }).press('Enter');
  await panel.getByText('No model is stored').waitFor();
  expect(await hostCall('models.status()')).toMatchObject({ storedBytes: 0 });
  expect(JSON.stringify(await hostCall('memory.find({})'))).toContain('4471');
});

test.each([
  ['a page of the new release was opened', () => visit(), 'Release two'],
  ['only a tab of the old one heard of it', () => page.evaluate('registration.update()'), 'Sayso'],
])('starts offline after an update, when %s', { timeout: 120_000 }, async (_, hearOfUpdate, title) => {
  await visit();
  await suggestion().waitFor();
  await hostCall('models.load()');
  await page.evaluate(() => navigator.serviceWorker.ready);
  await visit();
  const next = nextRelease(site);
  onTestFinished(() => rmSync(next, { recursive: true }));
  server.routes[PATH] = next;

  const watch = 'navigator.serviceWorker.ready.then((ready) => void (globalThis.registration = ready))';
  await page.evaluate(watch);
  await hearOfUpdate();
  await page.evaluate(watch);
  await until(page, title === 'Sayso' ? '!registration.installing' : 'registration.waiting');
  await page.goto('about:blank');
  await server.close();

  // A release takes over some time after the last page has closed, and a visit before that holds it back again.
  async function openedRelease() {
    await visit();
    const opened = (await page.title()).split(':')[0];
    if (opened !== title) await page.goto('about:blank');
    return opened;
  }
  await expect.poll(openedRelease, { timeout: 40_000, interval: 2000 }).toBe(title);
  await say(page, 'What is the weather in Oslo?');
  await page.locator('[part=reply]', { hasText: 'Oslo:' }).waitFor();
});
