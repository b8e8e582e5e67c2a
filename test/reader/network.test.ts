import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadNetwork, type NetworkOptions } from '../../worker/reader/load.ts';
import { diskWeights } from '../../worker/reader/shipped/node.ts';
import { platform, sameBits } from '../engine/support.ts';
import { answersOf, errorOf, expected, floatsOf, groupOf, TINY, WIDTH, wave } from './support.ts';

const load = (options: Partial<NetworkOptions> = {}) =>
  loadNetwork({ weights: diskWeights(TINY), wasm: platform, ...options });
const network = await load({ threads: 1 });
afterAll(() => network.close());

const idsOf = (length: number) => Array.from({ length }, (_, at) => (at * 7 + length) % 61);
const joined = (parts: Float32Array[]) => Float32Array.from(parts.flatMap((part) => [...part]));
const failsWith = (code: string) => expect.objectContaining({ code });

describe('arithmetic', () => {
  test.each(['encode', 'meet', 'linear', 'tensor'] as const)('%s agrees with PyTorch', (call) => {
    const answer = answersOf(network)[call];
    expect(errorOf(answer, floatsOf(expected.original[call]))).toBeLessThan(0.03);
    // On the weights that `unpack` returns, only the rounding of inputs is left.
    expect(errorOf(answer, floatsOf(expected.unpacked[call]))).toBeLessThan(0.018);
  });

  test.each([
    [2, 'relaxed'],
    [2, 'wide'],
    [2, 'plain'],
    [1, 'plain'],
  ] as const)('%i threads and %s SIMD give the same bits', async (threads, simd) => {
    const other = await load({ threads, simd });
    onTestFinished(() => other.close());
    expect(other.threads).toBe(threads);
    expect(sameBits(Object.values(answersOf(other)), Object.values(answersOf(network)))).toBe(true);
  });

  test('threads that do not start are done without', async () => {
    const alone = await load({ wasm: { ...platform, spawn: () => Promise.reject(new Error('No workers')) } });
    expect(alone.threads).toBe(1);
    expect(answersOf(alone)).toEqual(answersOf(network));
  });

  test('a sequence, a group or a row gives the same bits in any company', () => {
    const sequences = [3, 160, 0, 1, 40, 40, 40, 9, 129, 66, 65, 2].map(idsOf);
    const apart = joined(sequences.map((ids) => network.encode([ids])));
    expect(apart.every(Number.isFinite)).toBe(true);
    expect(sameBits([network.encode(sequences)], [apart])).toBe(true);

    const groups = [45, 1, 45, 45, 512, 10].map(groupOf);
    const rows = groups.map(({ length }) => wave(length * WIDTH));
    const met = joined(groups.map((group, at) => network.meet(rows[at], [group])));
    expect(met.every(Number.isFinite)).toBe(true);
    expect(sameBits([network.meet(joined(rows), groups)], [met])).toBe(true);

    const many = wave(700 * 256);
    const each = Array.from({ length: 700 }, (_, at) =>
      network.linear('head', many.subarray(at * 256, (at + 1) * 256)),
    );
    expect(sameBits([network.linear('head', many)], [joined(each)])).toBe(true);
  });

  test.each([
    [1, 1, 32],
    [3, 6, 64],
    [130, 259, 32],
    [50, 51, 4096],
  ])('dots of %i by %i rows of %i', (rows, columns, width) => {
    const [a, b] = [wave(rows * width), wave(columns * width).reverse()];
    const products = Float32Array.from({ length: rows * columns }, (_, at) => {
      const row = a.subarray(Math.floor(at / columns) * width).subarray(0, width);
      return row.reduce((sum, value, index) => sum + value * b[(at % columns) * width + index], 0);
    });
    expect(errorOf(network.dots(a, b, width), products)).toBeLessThan(1e-5);
  });

  test('nothing in gives nothing out', () => {
    const none = new Float32Array();
    const results = [
      network.encode([]),
      network.meet(none, []),
      network.linear('head', none),
      network.dots(wave(32), none, 32),
    ];
    expect(results).toEqual([none, none, none, none]);
  });

  test('neither a changed result nor an input that is not a number reaches a later call', () => {
    const before = answersOf(network);
    network.tensor('score.weight').fill(0);
    const { length, pairs } = groupOf(30);
    network.meet(wave(length * WIDTH).fill(NaN), [{ length, pairs: pairs.fill(NaN) }]);
    expect(answersOf(network)).toEqual(before);
  });
});

test.each<[string, string, () => unknown]>([
  ['an id past the vocabulary', 'invalid_argument', () => network.encode([[61]])],
  ['a negative id', 'invalid_argument', () => network.encode([[-1]])],
  ['a sequence past the positions', 'limit', () => network.encode([idsOf(161)])],
  ['too large a group', 'limit', () => network.meet(wave(513 * WIDTH), [groupOf(513)])],
  ['too few pairs', 'invalid_argument', () => network.meet(wave(2 * WIDTH), [{ length: 2, pairs: wave(16) }])],
  ['rows outside the groups', 'invalid_argument', () => network.meet(wave(3 * WIDTH), [groupOf(2)])],
  ['part of a row', 'invalid_argument', () => network.linear('head', wave(300))],
  ['a tensor as a linear layer', 'invalid_argument', () => network.linear('score', wave(128))],
  ['an unknown tensor', 'invalid_argument', () => network.tensor('absent')],
  ['an odd width', 'invalid_argument', () => network.dots(wave(20), wave(20), 20)],
])('%s is refused', (_name, code, call) => {
  expect(call).toThrow(failsWith(code));
});

describe('loading', () => {
  test('gives the vocabulary, a version and the size', async () => {
    expect(network).toMatchObject({ version: expect.stringMatching(/^[0-9a-f]{16}$/) });
    expect(network.vocabulary[60]).toBe('##é');
    const storedBytes = expect.toSatisfy((bytes) => bytes > 500_000);
    expect(await diskWeights(TINY).status()).toEqual({ stored: true, downloadBytes: 0, storedBytes });
  });

  test('can be aborted, and a closed network says so', async () => {
    await expect(load({ signal: AbortSignal.abort('Enough') })).rejects.toBe('Enough');
    const other = await load();
    await other.close();
    expect(() => other.encode([[1]])).toThrow(failsWith('closed'));
  });

  test.each<[string, string, (bytes: Buffer) => Uint8Array | undefined]>([
    ['weights-0.bin', 'integrity', (bytes) => bytes.map((byte, at) => (at === 1000 ? ~byte : byte))],
    ['weights-0.bin', 'integrity', (bytes) => bytes.subarray(0, 1000)],
    ['contents.json', 'integrity', (bytes) => Buffer.from(String(bytes).replace('0.5', '0.6'))],
    ['manifest.json', 'integrity', (bytes) => bytes.subarray(0, 20)],
    ['weights-0.bin', 'runtime', () => undefined],
  ])('names a damaged %s (%s)', async (name, code, damage) => {
    const folder = await mkdtemp(join(tmpdir(), 'sayso-reader-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await cp(TINY, folder, { recursive: true });
    const bytes = damage(await readFile(join(folder, name)));
    await (bytes ? writeFile(join(folder, name), bytes) : rm(join(folder, name)));
    await expect(load({ weights: diskWeights(folder) })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(name),
    });
  });
});
