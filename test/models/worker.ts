import type { Progress } from '../../core/types.ts';
import { browserPlatform } from '../../worker/model/browser.ts';
import { openModels } from '../../worker/model/index.ts';
import type { ModelOptions, Models } from '../../worker/model/platform.ts';
import { browserPlatform as wasmPlatform } from '../../worker/model/wasm/browser.ts';
import { answerAfter } from './answers.ts';

/** What the tests reach through Playwright's `worker.evaluate`. */
const lab = {
  models: undefined as unknown as Models,
  warnings: [] as string[],
  progress: [] as Progress[],
  devices: [] as GPUDevice[],

  async open(options: ModelOptions, shardBytes?: number) {
    await lab.models?.close();
    const platform = browserPlatform({
      wasm: wasmPlatform(new URL('/kernels/', location.href)),
      warn: (message) => lab.warnings.push(message),
      onProgress: (progress) => lab.progress.push(progress),
    });
    lab.models = openModels(options, { ...platform, shardBytes });
  },

  answer: (ids: number[]) => lab.models.withEngine((engine) => answerAfter(engine, ids)),

  async embed(text: string) {
    const [vector] = await (await lab.models.embedder()).embed([text], undefined, { store: true });
    return [...vector];
  },

  /** Destroys the GPU device in the middle of the next pass. */
  loseDeviceSoon() {
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = function (buffers) {
      GPUQueue.prototype.submit = submit;
      submit.call(this, buffers);
      for (const device of lab.devices) device.destroy();
    };
  },
};

const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = async function (descriptor) {
  const device = await requestDevice.call(this, descriptor);
  lab.devices.push(device);
  return device;
};

Object.assign(globalThis, { lab });
export type Lab = typeof lab;
