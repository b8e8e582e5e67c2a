import { afterAll, expect, test } from 'vitest';
import { errorOf, likeliest, MAX_ERROR } from '../models/answers.ts';
import { watchDevices } from '../models/gpu-loss.ts';
import { openLab, SOFTWARE_GPU, serveLab } from '../models/lab.ts';
import { expectedOf, TINY_MODELS, type Top, tinyCheckout } from '../models/tiny.ts';
import { launch } from '../support/browser.ts';
import { startHub } from '../support/hub.ts';

const hub = await startHub(Object.fromEntries(TINY_MODELS.map((name) => [`test/${name}`, tinyCheckout(name)])));
const server = await serveLab();
const browser = await launch({ args: SOFTWARE_GPU });
const { worker } = await openLab(browser, server.origin);
await worker.evaluate(watchDevices);
afterAll(() => Promise.all([browser.close(), server.close(), hub.close()]));

let opened = '';
function open(name: string, backend: 'auto' | 'webgpu') {
  opened = name;
  return worker.evaluate((options) => lab.open(options), { model: `test/${name}`, hub: hub.url, backend });
}

/** Random weights leave many near ties, which rounding the weights may turn. */
function expectReference(answer: number[], top: Top) {
  expect(errorOf(answer, top)).toBeLessThan(MAX_ERROR);
  if (top.logprobs[0] - top.logprobs[1] > MAX_ERROR) expect(likeliest(answer)).toBe(top.ids[0]);
}

test.each(TINY_MODELS)('%s agrees with the reference: whole, in steps and forked', async (name) => {
  const { ids, top } = expectedOf(name);
  await open(name, 'webgpu');
  const { backend, answers, warnings } = await worker.evaluate(
    (ids) =>
      lab.models.withEngine(async ({ model }) => {
        const answers: [number, number[]][] = [];
        async function extend(parent, ...ends: number[]) {
          const states = await model.extend(
            ends.map((end) => ({ state: parent, tokens: ids.slice(parent.length, end) })),
          );
          for (const state of states) {
            const reads = Array.from({ length: state.length - parent.length }, (_, position) => ({ state, position }));
            for (const [i, answer] of (await model.logprobs(reads)).entries())
              answers.push([parent.length + i, [...answer]]);
          }
          return states;
        }
        // Passes of 1, 16 and 45 tokens run different attention shaders.
        const [, short] = await extend(model.empty, 45, 16);
        const [, single] = await extend(short, 48, 17, 24);
        model.release(short);
        await extend(single, 18, 30);
        return { backend: model.backend, answers, warnings: lab.warnings };
      }),
    ids,
  );
  expect({ backend, warnings }).toEqual({ backend: 'webgpu', warnings: [] });
  expect(answers).toHaveLength(45 + 16 + (32 + 1 + 8) + (1 + 13));
  for (const [position, answer] of answers) expectReference(answer, top[position]);
});

test('a device that is lost during a pass gives way to WASM, and the work still ends right', async () => {
  const name = TINY_MODELS[TINY_MODELS.length - 1];
  const { ids, top } = expectedOf(name);
  if (opened !== name) await open(name, 'webgpu');
  expectReference(await worker.evaluate((ids) => lab.answer(ids), ids.slice(0, 9)), top[8]);
  expect(await worker.evaluate(() => lab.models.info.backend)).toBe('webgpu');
  hub.reset();

  await worker.evaluate('loseDeviceSoon()');
  const answers = await worker.evaluate((ids) => Promise.all([lab.answer(ids), lab.answer(ids.slice(0, 20))]), ids);
  expectReference(answers[0], top[47]);
  expectReference(answers[1], top[19]);
  expect(await worker.evaluate(() => lab.models.info.backend)).toBe('wasm');
  expect(await worker.evaluate(() => lab.warnings.splice(0))).toEqual([
    expect.stringMatching(/GPU stopped working.*WASM/),
  ]);
  expect(hub.requests).toEqual([]);
});

test('auto does not so much as open a software adapter', async () => {
  await open('tiny-llama', 'auto');
  const outcome = await worker.evaluate(async () => {
    gpuDevices.length = 0;
    await lab.answer([1, 2]);
    return [lab.models.info.backend, gpuDevices.length];
  });
  expect(outcome).toEqual(['wasm', 0]);
});
