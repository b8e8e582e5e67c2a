import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../worker/engine/config.ts';
import { tensorsOf } from '../../worker/engine/weights/layout.ts';
import { agreesInEveryBuild, BUILDS } from '../engine/agreement.ts';
import { convertModel, fixture, followCases, readJson } from '../engine/support.ts';
import { cachedModel, GRANITE, SMOLLM } from '../support/hub.ts';

async function openReal(id, reference) {
  const { cases } = await readJson(fixture(reference));
  const tops = cases.flatMap(({ top }) => top);
  return { ...(await convertModel(await cachedModel(id))), tops, follow: (model) => followCases(model, cases) };
}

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
