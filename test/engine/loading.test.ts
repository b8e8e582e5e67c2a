import { describe, expect, test } from 'vitest';
import { convertModel, fixture, platform, readAll, sameBits } from './support.ts';

const tiny = await convertModel(fixture('tiny-llama'));

async function answerOf(model) {
  const [state] = await model.extend([{ state: model.empty, tokens: [5, 6, 7, 8, 9] }]);
  return readAll(model, state, 5).finally(() => model.close());
}

const expected = await answerOf(await tiny.load({}));

describe('a lesser device gives the same answer', () => {
  test('without relaxed SIMD', async () => {
    const read = (file) => (file.startsWith('relaxed') ? Uint8Array.of(0) : platform.read(file));
    const model = await tiny.load({ platform: { ...platform, read } });
    expect(model.simd).toBe('plain');
    expect(sameBits(await answerOf(model), expected)).toBe(true);
  });

  test('when a thread does not start', async () => {
    const model = await tiny.load({ platform: { ...platform, spawn: () => Promise.reject(new Error('Refused.')) } });
    expect(model.threads).toBe(1);
    expect(sameBits(await answerOf(model), expected)).toBe(true);
  });

  test('when a thread is counted on but never works', async () => {
    const model = await tiny.load({ platform: { ...platform, spawn: async () => ({ terminate() {} }) } });
    expect(model.threads).toBe(2);
    expect(sameBits(await answerOf(model), expected)).toBe(true);
  });
});

test('more threads than cores give the same answer', async () => {
  const model = await tiny.load({ platform: { ...platform, cores: 5 } });
  expect(model.threads).toBe(5);
  expect(sameBits(await answerOf(model), expected)).toBe(true);
});

describe('loading fails with its cause', () => {
  test('missing kernels', async () => {
    const read = () => Promise.reject(new Error('HTTP 404'));
    await expect(tiny.load({ platform: { ...platform, read } })).rejects.toThrow(/\.wasm \(HTTP 404\).*runtime folder/);
  });

  test('kernels that do not compile', async () => {
    const read = async () => Uint8Array.of(0);
    await expect(tiny.load({ platform: { ...platform, read } })).rejects.toThrow(/wasm-unsafe-eval/);
  });

  test('a stored piece that is cut', async () => {
    const read = async (piece) => tiny.stored.get(piece.key).subarray(1);
    await expect(tiny.load({ read })).rejects.toMatchObject({ code: 'integrity' });
  });

  test('a model beyond the memory of WebAssembly', async () => {
    const config = { ...tiny.config, hiddenSize: 4096, mlpSize: 14_336, layers: 32 };
    await expect(tiny.load({ config })).rejects.toThrow(/GiB of memory/);
  });

  test('an abort', async () => {
    const reason = new Error('Stop.');
    await expect(tiny.load({ signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });
});
