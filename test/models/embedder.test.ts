import { afterAll, expect, test } from 'vitest';
import { loadEmbedder } from '../support/models.ts';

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
