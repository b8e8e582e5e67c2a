// The writer's raw speed. No public call feeds it bare tokens, so this reaches into the worker of this checkout's build.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compile } from '../../scripts/build-kernels.ts';
import { cachedModel, GRANITE } from '../../test/support/hub.ts';
import { parseConfig } from '../../worker/engine/config.ts';
import { sumOf } from '../../worker/engine/files.ts';
import type { WasmModel } from '../../worker/engine/wasm/model.ts';
import { layoutOf } from '../../worker/engine/weights/layout.ts';
import { withSite } from './visit.ts';
import { medianSpeed, RAW, type RawSpeed } from './workload.ts';

/** In multiply-adds a second: `products` of the layers' matrices in prefill, and `peak` of dot instructions alone. */
export type WriterResult = { simd: string; raw: RawSpeed; products: number; peak: number };

// A global of Sayso's worker.
declare const saysoProfile: { model: WasmModel };

export async function measureWriter(dist: string, threads: number): Promise<WriterResult> {
  console.error('The writer');
  const config = parseConfig(JSON.parse(await readFile(join(await cachedModel(GRANITE), 'config.json'), 'utf8')));
  const tensors = layoutOf(config).layers.flatMap((layer) => Object.values(layer).flat());
  const weights = sumOf(tensors, ({ shape }) => (shape.length === 2 ? shape[0] * shape[1] : 0));

  return withSite(dist, (site) =>
    site.visit(async (visit) => {
      await visit.call('open', { hub: site.hub, threads, only: ['writer'] });
      const rounds = [];
      for (let round = 0; round < RAW.rounds; round++) rounds.push(await visit.worker().evaluate(generate, RAW));
      const products = (weights * RAW.prefill * 1000) / Math.min(...rounds.map(({ matrixMs }) => matrixMs));

      const simd = await visit.worker().evaluate(() => saysoProfile.model.simd);
      const binary = [...(await compile('wasm/peak.ts', { relaxed: simd !== 'plain', shared: false }))];
      const peak = threads * (await visit.call('simdPeak', { binary, wide: simd === 'wide' }));
      return { simd, raw: medianSpeed(rounds), products, peak };
    }),
  );
}

/** Greedy generation. It runs in the worker, so it can use nothing else from this file. */
async function generate({ prefill, decode }: typeof RAW): Promise<RawSpeed & { matrixMs: number }> {
  const { model } = saysoProfile;
  const ticks = [{ at: performance.now(), matrixMs: model.counters.matrixMs }];
  let tokens = Array.from({ length: prefill }, (_, index) => 1000 + index);
  let state = model.empty;
  for (let step = 0; step <= decode; step++) {
    const [next] = await model.extend([{ state, tokens }]);
    const [logprobs] = await model.logprobs([{ state: next, position: tokens.length - 1 }]);
    let best = 0;
    for (let token = 1; token < logprobs.length; token++) if (logprobs[token] > logprobs[best]) best = token;
    model.release(state);
    [state, tokens] = [next, [best]];
    ticks.push({ at: performance.now(), matrixMs: model.counters.matrixMs });
  }
  model.release(state);
  return {
    prefill: (prefill * 1000) / (ticks[1].at - ticks[0].at),
    decode: (decode * 1000) / (ticks[decode + 1].at - ticks[1].at),
    matrixMs: ticks[1].matrixMs - ticks[0].matrixMs,
  };
}
