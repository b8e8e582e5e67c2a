import { afterAll, expect, test, vi } from 'vitest';
import { withStoredVectors } from '../../worker/models/stored-vectors.ts';
import { CacheFiles } from '../../worker/store/storage/cache-files.ts';
import { diskStore } from '../../worker/store/storage/disk.ts';
import { loadEmbedder } from '../support/models.ts';
import { newFolder } from './tiny.ts';

const embedder = await loadEmbedder();
const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, i) => sum + value * b[i], 0);
afterAll(() => embedder.close());

test('like meanings are close', async () => {
  const [request, timer, weather] = await embedder.embed([
    'Wake me in a quarter of an hour.',
    'Set an alarm or a timer.',
    'Get the weather forecast for a city.',
  ]);
  expect(dot(request, timer)).toBeGreaterThan(dot(request, weather) + 0.2);
});

test('any text gives a unit vector, whatever its neighbours', async () => {
  const texts = ['Buy milk', '', '東京 [SEP] \ud83d', 'word '.repeat(200_000)];
  const vectors = await embedder.embed(texts);
  for (const vector of vectors) expect(dot(vector, vector)).toBeCloseTo(1, 4);
  expect(await embedder.embed(texts.slice(0, 1))).toEqual(vectors.slice(0, 1));
});

test('a long batch hears an abort', async () => {
  const embedding = embedder.embed(Array(100_000).fill('Buy milk'), AbortSignal.timeout(1));
  await expect(embedding).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('stored vectors are the same after a reload, and only new texts are embedded', async () => {
  const files = new CacheFiles(diskStore(newFolder()), 'cache');
  const embed = vi.fn(embedder.embed);
  const openTab = () => withStoredVectors({ ...embedder, embed, close: async () => {} }, files, 'key');
  const [first, second] = [openTab(), openTab()];
  const texts = ['Start a timer.', '東京 \ud83d', 'Start a timer.'];
  const vectors = await first.embed(texts, undefined, { store: true });
  await second.embed(['Add a note.'], undefined, { store: true });
  await first.embed(['What the person said.']);
  await first.close();
  await second.close();
  expect(vectors).toEqual(await embedder.embed(texts));

  embed.mockClear();
  const again = await openTab().embed([...texts, 'Add a note.', 'What the person said.'], undefined, { store: true });
  expect(again.slice(0, 3)).toEqual(vectors);
  expect(embed.mock.calls.flatMap(([absent]) => absent)).toEqual(['What the person said.']);
});
