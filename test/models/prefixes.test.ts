import { expect, test } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import { PrefixCache } from '../../worker/engine/prefixes.ts';

/** A model that only keeps accounts: of what was computed, and what is still held. */
function setUp(contextLength: number) {
  const live = new Set();
  const computed: number[] = [];
  const liveTokens = () => [...live].reduce((sum, { length }) => sum + length, 0);
  const model = {
    contextLength,
    empty: { length: 0 },
    async extend([{ tokens }]) {
      if (liveTokens() + tokens.length > contextLength) throw new SaysoError('limit', 'Full.');
      const state = { length: tokens.length, first: tokens[0] };
      live.add(state);
      computed.push(tokens[0]);
      return [state];
    },
    release: (state) => expect(live.delete(state)).toBe(true),
  };
  const prefixes = new PrefixCache(model);
  const read = (token: number) => prefixes.use(ten(token), async (state) => live.has(state) && state.first);
  return { model, prefixes, read, computed, liveTokens };
}

const ten = (token: number) => Array(10).fill(token);

test('the recently used are kept, within a share of the context', async () => {
  const { read, computed, liveTokens } = setUp(100);
  for (const token of [1, 2, 3, 1, 4, 1, 2]) expect(await read(token)).toBe(token);
  expect([computed, liveTokens()]).toEqual([[1, 2, 3, 4, 2], 30]);
});

test('idle prefixes make way for a request, but one in use does not', async () => {
  const { read, prefixes, model, liveTokens } = setUp(100);
  for (const token of [1, 2, 3]) await read(token);
  await prefixes.use(ten(1), async (state) => {
    const extend = (count: number) => prefixes.withRoom(() => model.extend([{ state, tokens: Array(count).fill(9) }]));
    await extend(90);
    await expect(extend(1)).rejects.toMatchObject({ code: 'limit' });
  });
  expect(liveTokens()).toBe(100);
});

test('callers at the same time each get a live state, and none is leaked', async () => {
  const { read, prefixes, liveTokens } = setUp(100);
  const tokens = [1, 1, 2, 3, 4, 5];
  expect(await Promise.all(tokens.map(read))).toEqual(tokens);
  await prefixes.withRoom(() => Promise.reject(new SaysoError('limit', 'Full.'))).catch(() => {});
  expect(liveTokens()).toBe(0);
});
