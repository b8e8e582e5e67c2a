import type { Progress } from '../../core/types.ts';
import { browserPlatform as wasmPlatform } from '../../worker/engine/wasm/browser.ts';
import { browserPlatform } from '../../worker/models/browser.ts';
import { openModels } from '../../worker/models/index.ts';
import type { ModelOptions, Models } from '../../worker/models/platform.ts';
import { cachedWeights } from '../../worker/reader/shipped/browser.ts';
import { opfsStore } from '../../worker/store/storage/opfs.ts';
import { answerAfter } from './answers.ts';

/** What the tests reach through Playwright's `worker.evaluate`. */
const lab = {
  models: undefined as unknown as Models,
  store: opfsStore(),
  warnings: [] as string[],
  progress: [] as Progress[],

  async open(options: ModelOptions, shardBytes?: number) {
    await lab.models?.close();
    const platform = browserPlatform({
      wasm: wasmPlatform(new URL('/kernels/', location.href)),
      shipped: (model) =>
        cachedWeights(new URL('/', location.href), model, { version: 'none', files: [] }, console.warn),
      warn: (message) => lab.warnings.push(message),
      onProgress: (progress) => lab.progress.push(progress),
    });
    lab.models = openModels(options, { ...platform, shardBytes });
  },

  answer: (ids: number[]) => lab.models.withEngine((engine) => answerAfter(engine, ids)),

  async embed(text: string) {
    const [vector] = await (await lab.models.embedder()).embed([text]);
    return [...vector];
  },
};

Object.assign(globalThis, { lab });
export type Lab = typeof lab;
