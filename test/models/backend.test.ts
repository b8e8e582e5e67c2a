import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test, vi } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import type { Gpu, LanguageModel, ModelParts } from '../../worker/engine/types.ts';
import { loadWasmModel } from '../../worker/engine/wasm/model.ts';
import { profile } from '../../worker/models/profile.ts';
import { answer, expectWorking, open, wasm } from './node.ts';
import { newFolder, tinyCheckout } from './tiny.ts';

const model = tinyCheckout();

/** The rules of `auto` need a hardware GPU, so one is played by the WASM model, on a clock that the test moves. */
function pretendGpu({ name = 'card', passMs = -1000, distort = (logprobs: Float32Array) => logprobs } = {}) {
  const load = vi.fn(async (parts: ModelParts): Promise<LanguageModel> => {
    const real = await loadWasmModel({ ...parts, platform: wasm, threads: 1 });
    const { extend, logprobs } = real;
    return Object.assign(real, {
      backend: 'webgpu',
      extend(...args) {
        skew += passMs;
        return extend.apply(real, args);
      },
      logprobs: async (reads) => (await logprobs.call(real, reads)).map(distort),
    });
  });
  const gpu: Gpu = { name, software: false, load };
  return { load, findGpu: async () => gpu };
}

let skew = 0;
const now = performance.now.bind(performance);
const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skew);
afterAll(() => clock.mockRestore());

test.each([
  ['faster and right', {}, 'webgpu'],
  ['slower', { passMs: 10_000 }, 'wasm'],
  ['faster but wrong', { distort: (logprobs) => logprobs.toReversed() }, 'wasm'],
  ['faster but not a number', { distort: (logprobs) => logprobs.fill(Number.NaN) }, 'wasm'],
])('auto, given a GPU that is %s, remembers its choice', async (_, traits, winner) => {
  const first = open({ model }, { findGpu: pretendGpu(traits).findGpu });
  await expectWorking(first.models);
  expect(first.models.info.backend).toBe(winner);
  expect(first.warnings).toEqual('distort' in traits ? [expect.stringMatching(/answers differ/)] : []);

  const { load, findGpu } = pretendGpu({ passMs: winner === 'wasm' ? -1000 : 10_000 });
  const second = open({ model }, { folder: first.folder, findGpu });
  await expectWorking(second.models);
  expect(second.models.info.backend).toBe(winner);
  expect(load).toHaveBeenCalledTimes(winner === 'wasm' ? 0 : 1);
});

test('a GPU that twice took the tab down is not tried again, but another GPU is', async () => {
  const crashing = pretendGpu();
  crashing.load.mockImplementation(() => new Promise(() => {}));
  const folder = newFolder();
  for (const visits of [1, 2]) {
    answer(open({ model }, { folder, findGpu: crashing.findGpu }).models).catch(() => {});
    await vi.waitUntil(() => crashing.load.mock.calls.length === visits, { timeout: 20_000 });
  }

  for (const [name, winner] of [
    ['card', 'wasm'],
    ['new card', 'webgpu'],
  ]) {
    const { models } = open({ model }, { folder, findGpu: pretendGpu({ name }).findGpu });
    await expectWorking(models);
    expect(models.info.backend).toBe(winner);
  }
});

test.each([
  ['absent', async () => undefined, /not available/],
  [
    'unable to start',
    async () => ({ name: '', software: false, load: () => Promise.reject(new Error('no memory')) }),
    /no memory/,
  ],
])('WebGPU that is asked for but %s gives WASM and a warning', async (_, findGpu, warning) => {
  const { models, warnings } = open({ model, backend: 'webgpu' }, { findGpu });
  await expectWorking(models);
  expect(models.info.backend).toBe('wasm');
  expect(warnings).toEqual([expect.stringMatching(warning)]);
});

test('a WASM model that breaks down fails its request, and the next gets a new one', async () => {
  const { models } = open({ model });
  await expectWorking(models);
  vi.spyOn(profile.model as LanguageModel, 'extend').mockRejectedValue(new SaysoError('runtime', 'A thread died.'));
  await expect(answer(models)).rejects.toThrow('A thread died.');
  await expectWorking(models);
});

test('an error of the work itself is passed on, and the work is not run again', async () => {
  const { models } = open({ model, backend: 'webgpu' }, { findGpu: pretendGpu().findGpu });
  const work = vi.fn(() => Promise.reject(new SaysoError('runtime', 'Not the model.')));
  await expect(models.withEngine(work)).rejects.toThrow('Not the model.');
  expect(work).toHaveBeenCalledTimes(1);
  expect(models.info.backend).toBe('webgpu');
});

test('work that is running when the model is removed says so', async () => {
  const { models } = open({ model });
  const work = models.withEngine(async (engine) => {
    await models.remove();
    await engine.model.extend([{ state: engine.model.empty, tokens: [1] }]);
  });
  await expect(work).rejects.toMatchObject({ code: 'storage', message: expect.stringMatching(/removed/) });
});

test.each([0, 5, 20, 40, 60, 100])('closing %i ms into a load settles it, and refuses more', async (ms) => {
  const { models } = open({ model });
  const loading = answer(models).catch((error) => expect(error.code).toBe('closed'));
  await sleep(ms);
  await models.close();
  await loading;
  await expect(answer(models)).rejects.toMatchObject({ code: 'closed' });
  expect(models.info.backend).toBe(null);
});
