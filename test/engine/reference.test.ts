import { statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseConfig } from '../../worker/engine/config.ts';
import { tensorsOf } from '../../worker/engine/weights/layout.ts';
import { cachedModel, GRANITE, SMOLLM } from '../support/hub.ts';
import { compare, convertModel, fixture, followCases, readAll, readJson, sameBits } from './support.ts';

const BUILDS = ['relaxed', 'wide', 'plain'].flatMap((simd) => [1, 2].map((threads) => ({ simd, threads })));

/** `bounds` are on log-probabilities of the reference's eight likeliest tokens, and on KL divergence from it. */
function agreesInEveryBuild({ open, builds, bounds }) {
  let subject: Awaited<ReturnType<typeof open>>;
  let first: Float32Array[] | undefined;
  beforeAll(async () => {
    subject = await open();
  }, 600_000);

  test.each(builds)(
    'agrees with the reference in $simd SIMD on $threads thread(s)',
    async (build) => {
      const model = await subject.load(build);
      expect(model).toMatchObject(build);
      const logprobs = await subject.follow(model).finally(() => model.close());

      const errors = compare(logprobs, subject.tops);
      expect(errors.wrongTopTokens).toBe(0);
      for (const [name, bound] of Object.entries(bounds)) expect(errors[name], name).toBeLessThan(bound);
      first ??= logprobs;
      expect(sameBits(logprobs, first), 'every build gives the same bits').toBe(true);
    },
    180_000,
  );
}

async function openTiny(name, precision) {
  const { ids, top } = await readJson(fixture(name), 'expected.json');
  async function follow(model) {
    const [state] = await model.extend([{ state: model.empty, tokens: ids }]);
    return readAll(model, state, ids.length);
  }
  return { ...(await convertModel(fixture(name), precision)), tops: top, follow };
}

async function openReal(id, reference) {
  const { cases } = await readJson(fixture(reference));
  const tops = cases.flatMap(({ top }) => top);
  return { ...(await convertModel(await cachedModel(id))), tops, follow: (model) => followCases(model, cases) };
}

describe.each(['tiny-llama', 'tiny-qwen2', 'tiny-qwen3'])('%s', (name) => {
  agreesInEveryBuild({ open: () => openTiny(name), builds: BUILDS, bounds: { meanError: 0.06, worstError: 0.3 } });

  describe('at 8 bits', () => {
    agreesInEveryBuild({
      open: () => openTiny(name, 'full'),
      builds: [{ simd: 'plain', threads: 1 }],
      bounds: { meanError: 0.035, worstError: 0.2 },
    });
  });
});

// The third kind is the relaxed build again, and slow where the processor lacks its instruction.
const REAL_BUILDS = BUILDS.filter(({ simd }) => simd !== 'wide');

describe(SMOLLM, () => {
  agreesInEveryBuild({
    open: () => openReal(SMOLLM, 'smollm2-135m-instruct.json'),
    builds: REAL_BUILDS,
    bounds: { divergence: 0.015, likelyError: 0.7, meanError: 0.3, worstError: 1.6 },
  });
});

describe(GRANITE, () => {
  agreesInEveryBuild({
    open: () => openReal(GRANITE, 'granite-4.0-350m.json'),
    builds: REAL_BUILDS,
    bounds: { divergence: 0.015, likelyError: 1, meanError: 0.75, worstError: 4 },
  });

  test('is stored in under 300 MB, with its tokenizer', async () => {
    const folder = await cachedModel(GRANITE);
    const pieces = tensorsOf(parseConfig(await readJson(folder, 'config.json'))).flatMap((tensor) => tensor.pieces);
    const weights = pieces.reduce((sum, piece) => sum + piece.storedBytes, 0);
    expect(weights + statSync(join(folder, 'tokenizer.json')).size).toBeLessThan(299e6);
  });
});
