import { describe } from 'vitest';
import { agreesInEveryBuild, BUILDS } from './agreement.ts';
import { convertModel, fixture, readAll, readJson } from './support.ts';

async function openTiny(name, precision) {
  const { ids, top } = await readJson(fixture(name), 'expected.json');
  async function follow(model) {
    const [state] = await model.extend([{ state: model.empty, tokens: ids }]);
    return readAll(model, state, ids.length);
  }
  return { ...(await convertModel(fixture(name), precision)), tops: top, follow };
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
