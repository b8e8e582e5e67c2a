import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import type { WasmModel } from '../../worker/engine/wasm/model.ts';
import { profile } from '../../worker/models/profile.ts';
import type { LanguageModel, State } from '../../worker/models/types.ts';
import { CacheFiles } from '../../worker/store/storage/cache-files.ts';
import { diskStore } from '../../worker/store/storage/disk.ts';
import { PrefixCache } from '../../worker/writer/prefixes.ts';
import { answer, open, storedFiles } from './node.ts';
import { flipByte, newFolder, readTensors, tinyCheckout, writeTensors } from './tiny.ts';

type Recorded = State & { tokens: number[]; own: number[] };

/** A model that only keeps accounts: of what each state has read, what was computed, and what is still held. */
function bookkeeper(capacity: number) {
  const live = new Set<Recorded>();
  const computed: number[][] = [];
  const empty = { length: 0, tokens: [], own: [] };
  const liveTokens = () => [...live].reduce((sum, { own }) => sum + own.length, 0);

  async function append(parent: Recorded, own: number[]) {
    await Promise.resolve();
    if (parent !== empty && !live.has(parent)) throw new Error('The parent was released.');
    if (liveTokens() + own.length > capacity) throw new SaysoError('limit', 'Full.');
    const state = { length: parent.length + own.length, tokens: [...parent.tokens, ...own], own };
    live.add(state);
    return state;
  }

  const model = {
    contextLength: capacity,
    empty,
    async extend([{ state, tokens }], signal) {
      const extended = await append(state, tokens);
      if (signal?.aborted) live.delete(extended);
      signal?.throwIfAborted();
      computed.push(tokens);
      return [extended];
    },
    save: async (state) => Uint8Array.from(state.own),
    restore: (parent, saved) => append(parent, [...saved]),
    release: (state) => expect(live.delete(state)).toBe(true),
  } as LanguageModel;
  return { model, live, liveTokens, computed };
}

function setUp({ capacity = 40, folder = newFolder(), identity = 'a', maxBytes = 10_000 } = {}) {
  const books = bookkeeper(capacity);
  const prefixes = new PrefixCache(books.model, { identity, files: new CacheFiles(diskStore(folder), 'p', maxBytes) });
  const read = (segments: number[][], options?: object) =>
    prefixes.use(segments, async (state) => (state as Recorded).tokens, options);
  return { ...books, prefixes, read, folder, files: () => storedFiles(folder, /[0-9a-f]{64}$/) };
}

const ten = (token: number) => Array(10).fill(token);

test('a shared start is computed once, also for callers at the same time', async () => {
  const { read, computed } = setUp();
  const results = await Promise.all([read([[1, 2], [3]]), read([[1, 2], [], [4]]), read([[1, 2], [3]]), read([])]);
  expect(results).toEqual([[1, 2, 3], [1, 2, 4], [1, 2, 3], []]);
  expect(computed.sort()).toEqual([[1, 2], [3], [4]]);
});

test('nothing is written until the flush, and never what is not to be stored', async () => {
  const { read, prefixes, files } = setUp();
  await read([[1]]);
  await read([[1], [2]], { store: false });
  expect(files()).toHaveLength(0);
  await prefixes.flush();
  expect(files()).toHaveLength(1);
});

test('300 prefixes stay within the memory budget, and none is computed twice', async () => {
  const { read, computed, liveTokens } = setUp({ capacity: 100, maxBytes: 100_000 });
  for (const _round of [1, 2]) {
    for (let tool = 0; tool < 300; tool++) await read([ten(0), [tool >> 8, tool & 255]]);
  }
  expect(computed).toHaveLength(301);
  expect(liveTokens()).toBeLessThanOrEqual(75);
});

test('idle prefixes make way for a request, but one in use does not', async () => {
  const { read, prefixes, model, liveTokens } = setUp();
  for (const token of [1, 2, 3]) await read([ten(token)]);
  await prefixes.use([ten(1)], async (state) => {
    const extend = (count: number) => prefixes.withRoom(() => model.extend([{ state, tokens: Array(count).fill(9) }]));
    await extend(30);
    await expect(extend(1)).rejects.toMatchObject({ code: 'limit' });
  });
  expect(liveTokens()).toBe(40);
});

test('storage keeps the recently used, within its size', async () => {
  const first = setUp({ maxBytes: 3 * 18 });
  for (const token of [1, 2, 3, 1, 4]) {
    await first.read([ten(token)]);
    await first.prefixes.flush();
    await new Promise((resolve) => setTimeout(resolve, 3));
  }
  expect(first.files().reduce((sum, path) => sum + statSync(path).size, 0)).toBe(3 * 18);
  const second = setUp({ folder: first.folder });
  for (const token of [1, 2, 3, 4]) await second.read([ten(token)]);
  expect(second.computed).toEqual([ten(2)]);
});

test('a damaged file is computed again, and replaced', async () => {
  const first = setUp();
  await first.read([ten(1)]);
  await first.prefixes.flush();
  const whole = readFileSync(first.files()[0]);
  flipByte(first.files()[0], 3);
  const second = setUp({ folder: first.folder });
  expect(await second.read([ten(1)])).toEqual(ten(1));
  await second.prefixes.flush();
  expect(readFileSync(first.files()[0])).toEqual(whole);
});

test('under any mix of callers and aborts, each gets its own live state and none is leaked', async () => {
  const segments = fc.array(fc.array(fc.nat(2), { maxLength: 2 }), { maxLength: 3 });
  const call = fc.record({
    segments,
    delay: fc.nat(3),
    abortAfter: fc.option(fc.nat(2), { freq: 2 }),
    store: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(call, { maxLength: 12 }), async (calls) => {
    const { model, live } = bookkeeper(1000);
    const prefixes = new PrefixCache(model, {
      identity: '',
      maxTokens: 4,
      files: new CacheFiles(diskStore(newFolder()), 'p'),
    });
    await Promise.all(
      calls.map(async ({ segments, delay, abortAfter, store }) => {
        await new Promise((resolve) => setTimeout(resolve, delay));
        const signal = abortAfter === null ? undefined : AbortSignal.timeout(abortAfter);
        const work = async (state: State) => {
          await new Promise((resolve) => setTimeout(resolve));
          expect((state as Recorded).tokens).toEqual(segments.flat());
          expect(state === model.empty || live.has(state as Recorded)).toBe(true);
        };
        await prefixes.use(segments, work, { signal, store }).catch((error) => expect(error).toBe(signal?.reason));
      }),
    );
    await vi.waitFor(async () => {
      await prefixes.withRoom(() => Promise.reject(new SaysoError('limit', 'Full.'))).catch(() => {});
      expect(live.size).toBe(0);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a reload recomputes no stored prefix, unless the weights are others', async () => {
  const model = tinyCheckout();
  const tokensComputed = () => (profile.model as WasmModel).counters.tokens;
  const first = open({ model });
  const cold = await answer(first.models);
  expect(tokensComputed()).toBe(48);
  await vi.waitUntil(() => storedFiles(first.folder, /cache.[0-9a-f]{64}$/).length === 1, { timeout: 20_000 });

  expect(await answer(open({ model }, { folder: first.folder }).models)).toEqual(cold);
  expect(tokensComputed()).toBe(1);

  const tensors = readTensors(join(model, 'model.safetensors'));
  tensors['model.norm.weight'].data.fill(0);
  writeTensors(join(model, 'model.safetensors'), tensors);
  await answer(open({ model }, { folder: first.folder }).models);
  expect(tokensComputed()).toBe(48);
});
