import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { convertModel, fixture, readAll, sameBits } from './support.ts';

const tiny = await convertModel(fixture('tiny-qwen3'));
const opened = [];
afterEach(() => Promise.all(opened.splice(0).map((model) => model.close())));

async function load(options = {}) {
  opened.push(await tiny.load({ threads: 1, ...options }));
  return opened.at(-1);
}

const tokensOf = (length, seed = 1) => Array.from({ length }, (_, i) => (seed * 31 + i * i * 7) % 200);
const extend = async (model, state, tokens, signal) => (await model.extend([{ state, tokens }], signal))[0];
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

/** What follows the last `count` tokens, when all are read in one go. */
async function fromScratch(model, tokens, count = 1) {
  const state = await extend(model, model.empty, tokens);
  const logprobs = await readAll(model, state, tokens.length);
  model.release(state);
  return logprobs.slice(-count);
}

describe('forks', () => {
  test('any tree of forks, batches and releases gives the bits of reading each text alone', async () => {
    const [model, alone] = [await load({ threads: 2 }), await load()];
    const branch = fc.record({
      parent: fc.nat(),
      tokens: fc.array(fc.nat(199), { minLength: 1, maxLength: 30, size: 'max' }),
    });
    const round = fc.record({ branches: fc.array(branch, { minLength: 1, maxLength: 6 }), drop: fc.nat() });
    const property = fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 5 }), async (rounds) => {
      const live = [{ state: model.empty, text: [] }];
      for (const { branches, drop } of rounds) {
        const parents = branches.map(({ parent }) => live[parent % live.length]);
        const states = await model.extend(branches.map(({ tokens }, i) => ({ state: parents[i].state, tokens })));
        if (live.length > 1) model.release(live.splice(1 + (drop % (live.length - 1)), 1)[0].state);
        for (const [i, { tokens }] of branches.entries()) {
          const text = [...parents[i].text, ...tokens];
          expect(states[i].length).toBe(text.length);
          const actual = await readAll(model, states[i], tokens.length);
          expect(sameBits(actual, await fromScratch(alone, text, tokens.length))).toBe(true);
          live.push({ state: states[i], text });
        }
      }
      for (const { state } of live) model.release(state);
    });
    await fc.assert(property, { seed: 3, numRuns: 25 });
  });

  test('a state can still be read after it is forked, and its probabilities add up to 1', async () => {
    const model = await load();
    const parent = await extend(model, model.empty, tokensOf(11));
    const before = await readAll(model, parent, 11);
    await model.extend([1, 2].map((seed) => ({ state: parent, tokens: tokensOf(9, seed) })));
    expect(sameBits(await readAll(model, parent, 11), before)).toBe(true);
    for (const logprobs of before) expect(logprobs.reduce((sum, each) => sum + Math.exp(each), 0)).toBeCloseTo(1, 4);
  });

  test('callers who do not wait for each other get their own answers', async () => {
    const model = await load({ threads: 2 });
    const texts = [70, 3, 20].map((length) => tokensOf(length, length));
    const together = await Promise.all(texts.map((text) => fromScratch(model, text)));
    for (const [i, text] of texts.entries()) expect(sameBits(together[i], await fromScratch(model, text))).toBe(true);
  });

  test('no branches and no reads are no work', async () => {
    const model = await load();
    expect(await model.extend([])).toEqual([]);
    expect(await model.logprobs([])).toEqual([]);
  });
});

describe('limits', () => {
  const stateBytes = 200_000;

  test.each([
    [[], /at least one token/],
    [[-1], /not in the vocabulary/],
    [[1.5], /not in the vocabulary/],
    [[tiny.config.vocabularySize], /not in the vocabulary/],
  ])('the tokens %j are refused', async (tokens, message) => {
    const model = await load();
    await expect(extend(model, model.empty, tokens)).rejects.toMatchObject(failure('invalid_argument', message));
  });

  test('a position outside the extension, and a released or foreign state, are refused', async () => {
    const [model, other] = [await load(), await load()];
    const state = await extend(model, await extend(model, model.empty, [1, 2, 3]), [4]);
    for (const position of [-1, 1, 0.5]) {
      await expect(model.logprobs([{ state, position }])).rejects.toMatchObject(failure('invalid_argument', /outside/));
    }
    await expect(extend(other, state, [1])).rejects.toMatchObject(failure('invalid_argument', /another model/));
    model.release(state);
    await expect(extend(model, state, [1])).rejects.toMatchObject(failure('invalid_argument', /released/));
  });

  test('the context can be filled in steps, and one token more is refused before any work', async () => {
    const model = await load({ stateBytes });
    const nearly = await extend(model, model.empty, tokensOf(model.contextLength - 3));
    const full = await extend(model, nearly, [1, 2, 3]);
    await expect(extend(model, full, [1])).rejects.toMatchObject(failure('limit', /can hold/));
    expect(model.counters.tokens).toBe(model.contextLength);
  });

  test('live states share a budget, which a failed batch leaves as it was and releasing gives back', async () => {
    const model = await load({ stateBytes });
    const most = { state: model.empty, tokens: tokensOf(model.contextLength - 8) };
    await expect(model.extend([most, most])).rejects.toMatchObject(failure('limit', /is full/));
    for (let round = 0; round < 5; round++) {
      const [state] = await model.extend([most]);
      await expect(model.extend([most])).rejects.toMatchObject(failure('limit', /is full/));
      model.release(state);
      model.release(state);
    }
  });

  test('a budget too small for any state is refused', async () => {
    await expect(load({ stateBytes: 100 })).rejects.toMatchObject(failure('invalid_argument', /needs at least/));
  });
});

describe('stopping', () => {
  const reason = new Error('Stop.');
  /** Work that lasts well beyond the model's first pause for the event loop, on any machine. */
  const longWork = (model) => Array.from({ length: 300 }, () => ({ state: model.empty, tokens: tokensOf(120) }));

  test('an abort ends work midway, frees its states and leaves the model sound', async () => {
    const model = await load({ threads: 2 });
    const expected = await fromScratch(model, tokensOf(9));
    // More than the budget could hold, were aborted states kept.
    for (let round = 0; round < 5; round++) {
      const controller = new AbortController();
      setTimeout(() => controller.abort(reason), 1);
      await expect(model.extend(longWork(model), controller.signal)).rejects.toBe(reason);
    }
    expect(model.counters.tokens).toBeLessThan(5 * 300 * 120);
    expect(sameBits(await fromScratch(model, tokensOf(9)), expected)).toBe(true);
  });

  test('work that is aborted before its turn never starts', async () => {
    const model = await load();
    const controller = new AbortController();
    const first = extend(model, model.empty, [1, 2]);
    const second = extend(model, model.empty, [3], controller.signal);
    controller.abort(reason);
    await expect(second).rejects.toBe(reason);
    await readAll(model, await first, 1);
    expect(model.counters.tokens).toBe(2);
  });

  test('closing fails running, waiting and later calls', async () => {
    const model = await load({ threads: 2 });
    const calls = [model.extend(longWork(model)), extend(model, model.empty, [1])];
    setTimeout(() => model.close(), 1);
    const outcomes = await Promise.allSettled(calls);
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual(['closed', 'closed']);
    await expect(extend(model, model.empty, [1])).rejects.toMatchObject({ code: 'closed' });
  });
});
