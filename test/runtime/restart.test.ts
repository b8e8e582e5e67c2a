import { afterAll, beforeAll, expect, test } from 'vitest';
import { weightsPrefix } from '../../core/runtime-cache.ts';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { serve } from '../support/server.ts';
import { killWorker, pageRoutes } from './support.ts';

let server: Awaited<ReturnType<typeof serve>>;
let browser: Awaited<ReturnType<typeof launch>>;

beforeAll(async () => {
  server = await serve({ '/sayso/': await built(), ...pageRoutes(), '/stalled/': () => {} });
  browser = await launch();
});
afterAll(async () => {
  await browser.close();
  await server.close();
});

/** A page whose timer hangs for 99 minutes and returns at once for any other number. */
async function openPage(options = {}) {
  const page = await browser.newPage();
  await page.goto(`${server.origin}/page.html`);
  await page.evaluate(async (options) => {
    globalThis.host = await sayso.Host.open({ hub: location.origin, ...options });
    globalThis.agent = await host.agent();
    globalThis.ran = [];
    await agent.registerTool({
      name: 'set_timer',
      description: 'Start a timer.',
      effect: 'state_changing',
      parameters: { type: 'object', properties: { minutes: { type: 'integer' } } },
      handler({ minutes }) {
        ran.push(minutes);
        return minutes === 99 ? new Promise(() => {}) : 'started';
      },
    });
    globalThis.approve = async (minutes) =>
      agent.confirm((await agent.propose('set_timer', { minutes })).proposal, true);
  }, options);
  return page;
}

const onFrame = (action) => (page) => page.locator('iframe').evaluate(action);
const crash = (page) =>
  page.workers()[0].evaluate(() => {
    setTimeout(() => {
      throw new Error('Out of luck.');
    });
  });

test.each([
  ['a killed worker', killWorker, /worker was ended/],
  ['a crashed worker', crash, /crashed.*Out of luck/],
  ['a removed frame', onFrame((frame) => frame.remove()), /frame was removed/],
  ['a moved frame', onFrame((frame) => document.body.append(frame)), /frame was removed/],
  ['a reloaded frame', onFrame((frame) => frame.setAttribute('src', frame.src)), /frame was reloaded/],
])('%s fails the call in hand, and the next starts afresh with the same tools', async (_, fault, cause) => {
  const page = await openPage();
  await page.evaluate(() => {
    globalThis.running = failure(approve(99));
  });
  await page.waitForFunction(() => ran.length === 1);
  await fault(page);
  expect(await page.evaluate(() => running)).toMatchObject({
    typed: true,
    code: 'runtime',
    message: expect.stringMatching(cause),
    calls: [{ tool: 'set_timer', arguments: { minutes: 99 }, error: expect.stringContaining('may have happened') }],
  });
  expect(await page.evaluate(() => approve(5))).toMatchObject({ kind: 'answer', calls: [{ result: 'started' }] });
  expect(await page.evaluate(() => ran)).toEqual([99, 5]);
  expect(await page.locator('iframe').count()).toBe(1);
  await page.close();
});

test('a death lapses the pending proposal, and keeps memory providers; replacing the body is no death', async () => {
  const page = await openPage();
  await page.evaluate(async () => {
    const provider = {
      id: 'mine',
      size: 2,
      capabilities: ['semantic_embedding'],
      embedSemantic() {
        return [this.size, 0];
      },
    };
    await host.memory.registerProvider(provider);
    globalThis.pending = await agent.propose('set_timer', { minutes: 5 });
    document.body.replaceWith(document.createElement('body'));
    await host.models.status();
  });
  expect(await page.evaluate(() => pending.lapsed.aborted)).toBe(false);
  await killWorker(page);
  await page.waitForFunction(() => pending.lapsed.aborted);
  expect(await page.evaluate(() => failure(agent.confirm(pending.proposal, true)))).toMatchObject({ code: 'lapsed' });
  const request = { text: 'a', providerId: 'mine', policy: 'required', task: 'semantic_embedding' };
  expect(await page.evaluate((request) => host.memory.embed(request), request)).toMatchObject({ vector: [2, 0] });
  expect(await page.evaluate(() => ran)).toEqual([]);
  await page.close();
});

test('a draft never fetches the reader, though a request does', async () => {
  const page = await openPage();
  await page.evaluate(() => host.models.remove());
  server.requests.length = 0;
  const downloads = () => server.requests.filter((path) => path.includes(weightsPrefix('reader')));
  await page.evaluate(() => agent.anticipate('Set a timer for 5 minutes'));
  await page.waitForTimeout(1000);
  await page.evaluate(() => approve(5));
  expect(downloads()).toEqual([]);
  await page.evaluate(() => agent.run('Set a timer for 5 minutes'));
  expect(downloads()).not.toEqual([]);
  await page.close();
});

test('a page that crashed while loading the writer does not load it again by itself, and still has its reader', async () => {
  const options = { hub: `${server.origin}/stalled` };
  const page = await openPage(options);
  const load = () =>
    page.evaluate(async (options) => {
      const host = await sayso.Host.open(options);
      return failure(host.models.load({ only: ['writer'], signal: AbortSignal.timeout(1000) }));
    }, options);
  async function startLoading() {
    await page.evaluate(
      async (options) => void (await sayso.Host.open(options)).models.load({ only: ['writer'] }),
      options,
    );
    await page.waitForFunction(() => sessionStorage.getItem('sayso:loading'));
  }

  await startLoading();
  await page.reload();
  expect((await load()).message).toMatch(/timed out/);

  // A crash is an exit with no `pagehide`.
  await page.evaluate(() => addEventListener('pagehide', (event) => event.stopImmediatePropagation(), true));
  await startLoading();
  await page.reload();
  expect(await page.evaluate(async () => failure((await sayso.Host.open()).models.load()))).toEqual({});
  expect(await load()).toMatchObject({ code: 'runtime', message: expect.stringContaining('crashed') });
  expect((await load()).message).toMatch(/timed out/);
  await page.close();
});
