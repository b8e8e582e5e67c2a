// How the worker's models hold the reader.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openModels } from '../../worker/models/index.ts';
import { nodePlatform } from '../../worker/models/node.ts';
import { diskWeights } from '../../worker/reader/shipped/node.ts';
import type { ReaderWeights } from '../../worker/reader/shipped/weights.ts';
import { platform } from '../engine/support.ts';
import { TINY } from './support.ts';

function modelsWith(reader: ReaderWeights) {
  const models = openModels(
    {},
    nodePlatform({ wasm: platform, shipped: () => reader, folder: TINY, warn: console.warn }),
  );
  onTestFinished(() => models.close());
  return models;
}

test('a reader that has stopped is loaded again', async () => {
  const models = modelsWith(diskWeights(TINY));
  await (await models.reader()).close();
  expect((await models.reader()).encode([[1]])).toHaveLength(128);
});

test('the next keystroke takes over the download of the last', async () => {
  const weights = diskWeights(TINY);
  let downloads = 0;
  const models = modelsWith({
    ...weights,
    async read(reading) {
      downloads++;
      await sleep(1500, undefined, reading);
      return weights.read(reading);
    },
  });
  await expect(models.reader(AbortSignal.timeout(100))).rejects.toMatchObject({ name: 'TimeoutError' });
  await models.reader();
  expect(downloads).toBe(1);
});
