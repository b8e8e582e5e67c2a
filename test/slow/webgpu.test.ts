// The default model on Chromium's software adapter, where one pass takes most of a minute.
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { errorOf, likeliest } from '../models/answers.ts';
import { watchDevices } from '../models/gpu-loss.ts';
import { labRoutes, openLab, SOFTWARE_GPU } from '../models/lab.ts';
import { REFERENCE, readJson, tinyCheckout } from '../models/tiny.ts';
import { pageRoutes } from '../runtime/support.ts';
import { startHub } from '../support/hub.ts';
import { startRealModel } from '../support/real-model.ts';

const routes = { ...pageRoutes(), ...(await labRoutes('/lab/')) };
const real = await startRealModel(routes, { args: SOFTWARE_GPU, writer: true });
afterEach(async () => {
  for (const page of real.browser.pages().slice(1)) await page.close();
});
afterAll(() => real.close());

test('Granite gives the top tokens of the reference, after a prompt and in two forks of it', async () => {
  const { promptIds, continuationIds, top } = readJson(join(REFERENCE, 'granite-4.0-350m.json')).cases[2];
  const { worker } = await openLab(real.browser, `${real.site}/lab/`);
  await worker.evaluate((hub) => lab.open({ hub, backend: 'webgpu' }), real.hubUrl);
  const { backend, answers: lines } = await worker.evaluate(
    ([prompt, reply]) =>
      lab.models.withEngine(async ({ model }) => {
        const [state] = await model.extend([{ state: model.empty, tokens: prompt }]);
        const [long, short] = await model.extend([7, 1].map((count) => ({ state, tokens: reply.slice(0, count) })));
        const answers = await model.logprobs([
          { state, position: prompt.length - 1 },
          ...Array.from({ length: 7 }, (_, position) => ({ state: long, position })),
          { state: short, position: 0 },
        ]);
        return { backend: model.backend, answers: answers.map((answer) => answer.join()) };
      }),
    [promptIds, continuationIds],
  );
  // As text, because Playwright is slow with long arrays.
  const answers = lines.map((line) => line.split(',').map(Number));
  const expected = [...top.slice(0, 8), top[1]];
  expect(backend).toBe('webgpu');
  expect(answers.map(likeliest)).toEqual(expected.map(({ ids }) => ids[0]));
  const worst = Math.max(...answers.map((answer, i) => errorOf(answer, expected[i])));
  console.log(`Worst error in log-probability, over the eight likeliest tokens: ${worst.toFixed(2)}`);
  expect(worst).toBeLessThan(1.5);
});

test('writing during which the device is lost still ends in the right text', async () => {
  const page = await real.browser.newPage();
  const warnings: string[] = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  await page.goto(`${real.site}/page.html`);
  await page.evaluate(`(async () => {
    globalThis.host = await sayso.Host.open({ hub: '${real.hubUrl}', backend: 'webgpu' });
  })()`);
  const [worker] = page.workers().filter((each) => each.url().includes('/worker-'));
  await worker.evaluate(watchDevices);
  expect(await page.evaluate('host.models.load({ only: ["writer"] }).then(() => host.info.backend)')).toBe('webgpu');

  await worker.evaluate('loseDeviceSoon()');
  real.hub.reset();
  const outcome = await page.evaluate(`(async () => {
    const text = await host.generate({ prompt: 'What is the capital of France?', maxTokens: 12 });
    return { text, backend: host.info.backend };
  })()`);
  expect(outcome).toEqual({ text: expect.stringContaining('Paris'), backend: 'wasm' });
  expect(warnings).toContainEqual(expect.stringMatching(/GPU stopped working.*WASM/));
  expect(real.hub.requests).toEqual([]);
});

// Told that its subgroups are wide enough, the software adapter really does compute attention wrongly.
test.each([
  ['slow', 4, []],
  ['wrong', 8, [expect.stringMatching(/answers differ/)]],
])('the self-check turns down an adapter that passes for hardware but is %s', async (_, subgroupMinSize, warnings) => {
  const hub = await startHub({ 'test/tiny': tinyCheckout() });
  onTestFinished(() => hub.close());
  const { worker } = await openLab(real.browser, `${real.site}/lab/`);
  await worker.evaluate(watchDevices);
  await worker.evaluate((subgroupMinSize) => {
    const info = { vendor: 'card', isFallbackAdapter: false, subgroupMinSize };
    Object.defineProperty(GPUAdapter.prototype, 'info', { value: info });
    // On a busy machine the check would otherwise run out of time before it compares anything.
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (ms) => timeout(20 * ms);
  }, subgroupMinSize);
  await worker.evaluate((hub) => lab.open({ model: 'test/tiny', hub }), hub.url);
  await worker.evaluate(() => lab.answer([1, 2]));
  expect(await worker.evaluate('[lab.models.info.backend, gpuDevices.length]')).toEqual(['wasm', 1]);
  expect(await worker.evaluate(() => lab.warnings)).toEqual(warnings);
  await worker.evaluate(() => lab.models.remove());
});
