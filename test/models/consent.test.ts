import { statSync } from 'node:fs';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { modelsForAgent } from '../../worker/models/consent.ts';
import { startHub } from '../support/hub.ts';
import { expectWorking, open, storedFiles } from './node.ts';
import { flipByte, tinyCheckout } from './tiny.ts';

const hub = await startHub({ 'test/tiny': tinyCheckout() });
const tiny = { model: 'test/tiny', hub: hub.url };
const family = async (engine) => engine.family;
const fetched = () => hub.requests.filter(({ method, sent }) => method === 'GET' && sent > 0);

beforeEach(() => hub.reset());
afterAll(() => hub.close());

test('without `model`, only a compose asks for the writer, with its size', async () => {
  const ask = vi.fn(async () => false);
  const models = modelsForAgent(open({ hub: hub.url }).models, ask);
  expect(await models.withWriter('model', family)).toBeUndefined();
  await models.prepareWriter(family, {});
  expect(ask).not.toHaveBeenCalled();
  expect(await models.withWriter('compose', family)).toBeUndefined();
  expect(ask.mock.calls).toEqual([[{ model: 'writer', purpose: 'compose', bytes: 711_965_633 }, undefined]]);
  expect(hub.requests).toEqual([]);
});

test('preparing neither asks nor downloads, unless there is nobody to ask', async () => {
  const { models } = open(tiny);
  const [ask, work] = [vi.fn(), vi.fn()];
  await modelsForAgent(models, ask).prepareWriter(work, {});
  expect([ask.mock.calls, work.mock.calls, hub.requests]).toEqual([[], [], []]);
  await modelsForAgent(models).prepareWriter(work, {});
  await modelsForAgent(models, ask).prepareWriter(work, {});
  expect(work).toHaveBeenCalledTimes(2);
});

test('a stored writer is used unasked, but a damaged one is not fetched again unasked', async () => {
  const { models, folder } = open(tiny);
  expect(await modelsForAgent(models, async () => true).withWriter('model', family)).toBe('llama');
  const refusing = () => modelsForAgent(open(tiny, { folder }).models, async () => false);
  hub.reset();
  expect(await refusing().withWriter('model', family)).toBe('llama');
  flipByte(storedFiles(folder).sort((a, b) => statSync(b).size - statSync(a).size)[0], 20);
  expect(await refusing().withWriter('model', family)).toBeUndefined();
  expect(fetched()).toEqual([]);
});

test('an abort ends the wait for an answer', async () => {
  const controller = new AbortController();
  const ask = () => new Promise<boolean>(() => controller.abort('stop'));
  const writing = modelsForAgent(open(tiny).models, ask).withWriter('compose', family, controller.signal);
  await expect(writing).rejects.toBe('stop');
  expect(fetched()).toEqual([]);
});

test('persistence is asked for after a download, and not waited for', async () => {
  const persist = vi.fn(() => new Promise<void>(() => {}));
  const { models, folder } = open(tiny, { persist });
  await expectWorking(models);
  await expectWorking(open(tiny, { folder, persist }).models);
  expect(persist).toHaveBeenCalledTimes(1);
});
