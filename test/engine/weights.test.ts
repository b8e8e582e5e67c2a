import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { FIRST_FREE_ADDRESS, startKernels } from '../../worker/engine/wasm/kernels.ts';
import { panelsOf, WEIGHT_FORMAT } from '../../worker/engine/weights/layout.ts';
import { createCodec } from '../../worker/engine/weights/layout-codec.ts';
import { convertModel, fixture, platform } from './support.ts';

const codec = await createCodec(platform);
const COLUMNS = 128;

function pieceOf(rows, bits) {
  const storedBytes = panelsOf(rows) * 8 * (4 + COLUMNS / 64 + (COLUMNS * bits) / 8);
  return { key: 'weight.0', tensor: 'weight', firstRow: 0, rows, columns: COLUMNS, bits, storedBytes };
}

const floatsOf = (rows, at) => Float32Array.from({ length: rows * COLUMNS }, (_, i) => at(i));
const convert = (piece, dtype, numbers) => codec.convert(piece, dtype, new Uint8Array(numbers.buffer));

function roundTrip(piece, floats) {
  const { blocks, scales } = codec.unpack(piece, convert(piece, 'F32', floats));
  return floats.map((_, i) => (blocks[i] - 128) * scales[i >> 5]);
}

// Stored models must open in every later release. If these bytes change, so must the format's number.
test(`format ${WEIGHT_FORMAT} stores the bytes that it always did`, async () => {
  const hash = createHash('sha256');
  for (const bytes of (await convertModel(fixture('tiny-qwen2'))).stored.values()) hash.update(bytes);
  hash.update(
    convert(
      pieceOf(8, 5),
      'F32',
      floatsOf(8, (i) => ((i * i) % 101) - 50),
    ),
  );
  expect(hash.digest('hex').slice(0, 16)).toBe('24329eefab300c9d');
});

test.each([
  [5, 0.04],
  [7, 0.02],
  [8, 0.005],
])('at %i bits, a weight is within %f of the largest, in a matrix that ends mid-panel', (bits, bound) => {
  const floats = floatsOf(11, (i) => (i < COLUMNS ? 0 : Math.sin(i * i)));
  const errors = roundTrip(pieceOf(11, bits), floats).map((value, i) => Math.abs(value - floats[i]));
  expect(Math.max(...errors)).toBeLessThan(bound);
});

test('BF16, F16 and F32 files of the same numbers are stored alike', () => {
  const values = [0, 1, -2, 0.375, 2 ** -15];
  const halves = [0, 0x3c00, 0xc000, 0x3600, 0x0200];
  const floats = floatsOf(1, (i) => values[i % 5]);
  const vector = { ...pieceOf(1, 32), storedBytes: 4 * COLUMNS };
  const files = {
    F32: floats,
    BF16: Uint16Array.from(new Uint32Array(floats.buffer), (word) => word >>> 16),
    F16: Uint16Array.from(floats, (_, i) => halves[i % 5]),
  };
  for (const [dtype, numbers] of Object.entries(files)) {
    expect(new Float32Array(convert(vector, dtype, numbers).buffer)).toEqual(floats);
    expect(convert(pieceOf(1, 7), dtype, numbers)).toEqual(convert(pieceOf(1, 7), 'F32', floats));
  }
});

test.each([Number.NaN, Infinity, -Infinity])('a weight of %f is refused', (bad) => {
  for (const bits of [5, 7, 8]) {
    for (const place of [0, 70, 127]) {
      const floats = floatsOf(1, (i) => (i === place ? bad : 1));
      expect(() => convert(pieceOf(1, bits), 'F32', floats)).toThrow(/not a finite number/);
    }
  }
});

describe.each(['relaxed', 'wide', 'plain'])('the %s matrix product', (simd) => {
  // A 16-bit lane is fullest when the input points the same way as the weights.
  test.each([
    ['equal values', () => 1],
    ['alternating signs', (i) => (i % 2 ? 1 : -1)],
    ['one lane of a block', (i) => Number(i % 4 < 2)],
    ['a few large values', (i) => Number(i % 16 === 0)],
    ['one outlier', (i) => (i % 64 === 3 ? -1000 : 1)],
  ])('does not overflow on %s, for any number of rows', async (_name, at) => {
    const memory = new WebAssembly.Memory({ initial: 7, maximum: 7 });
    const { kernels } = await startKernels(platform, memory, simd);
    const [stored, weights, source, inputs, output, scratch] = [1, 2, 3, 4, 5, 6].map((i) => i * FIRST_FREE_ADDRESS);
    const blocks = COLUMNS / 64;
    new Uint8Array(memory.buffer).set(convert(pieceOf(8, 7), 'F32', floatsOf(8, at)), stored);
    kernels.useThreads(1, scratch);
    kernels.expandPanels(stored, 1, blocks, 7, weights);

    const exact = floatsOf(1, at).reduce((sum, value) => sum + value * value, 0);
    const multipleOf = (row) => (row + 1) * (-1) ** row;
    for (let rows = 1; rows <= 9; rows++) {
      new Float32Array(memory.buffer, source).set(floatsOf(rows, (i) => at(i) * multipleOf(Math.floor(i / COLUMNS))));
      kernels.quantise(source, rows, COLUMNS, inputs);
      kernels.multiply(weights, 0, 1, blocks, inputs, rows, output, 0);
      for (const [i, product] of new Float32Array(memory.buffer, output, rows * 8).entries()) {
        expect(product / multipleOf(i >> 3) / exact).toBeCloseTo(1, 1);
      }
    }
  });
});

test('the check that guards the wide kernel passes where that kernel is right', async () => {
  const { kernels } = await startKernels(platform, new WebAssembly.Memory({ initial: 2, maximum: 2 }), 'relaxed');
  expect(kernels.wideLanesWork(FIRST_FREE_ADDRESS)).toBe(1);
});

test.each(['relaxed', 'plain'])('in %s SIMD, a table that stays packed acts as the expanded one', async (simd) => {
  const memory = new WebAssembly.Memory({ initial: 7, maximum: 7 });
  const { kernels } = await startKernels(platform, memory, simd);
  const [stored, expanded, source, inputs, output, scratch] = [1, 2, 3, 4, 5, 6].map((i) => i * FIRST_FREE_ADDRESS);
  const [panels, blocks, rows] = [3, COLUMNS / 64, 5];
  new Uint8Array(memory.buffer).set(
    convert(
      pieceOf(panels * 8, 5),
      'F32',
      floatsOf(panels * 8, (i) => Math.sin(i * i)),
    ),
    stored,
  );
  new Float32Array(memory.buffer, source).set(floatsOf(rows, Math.cos));
  kernels.useThreads(1, scratch);
  kernels.expandPanels(stored, panels, blocks, 5, expanded);
  kernels.quantise(source, rows, COLUMNS, inputs);

  function resultsOf(weights, packedBits) {
    const results = new Float32Array(memory.buffer, output, COLUMNS + rows * panels * 8).fill(0);
    kernels.readRow(weights, packedBits, blocks, 19, 1, output, scratch);
    kernels.multiply(weights, packedBits, panels, blocks, inputs, rows, output + COLUMNS * 4, 0);
    return results.slice();
  }
  const results = resultsOf(stored, 5);
  expect(results[1]).toBeCloseTo(Math.sin((19 * COLUMNS + 1) ** 2), 1);
  expect(results).toEqual(resultsOf(expanded, 0));
});
