import { abortable } from '../../core/abortable.ts';
import { messageOf } from '../../core/errors.ts';
import { RELEASE } from '../../core/release.ts';
import type { Gpu, LanguageModel, ModelParts, State } from '../engine/types.ts';
import { loadWasmModel } from '../engine/wasm/model.ts';
import type { Shelf } from '../store/storage/shelf.ts';
import type { Platform } from './platform.ts';

export type BackendChoice = {
  backend: 'auto' | 'wasm' | 'webgpu';
  threads?: number;
  platform: Platform;
  /** Where `auto` keeps its verdict. */
  shelf: Shelf;
  /** Called once for each back end that is loaded. */
  parts(): ModelParts;
  /** A short prompt for `auto` to try. */
  trialPrompt(): number[];
};

/** There is no winner while trials have only been cut short: by a closed tab, a crash or a file that did not load. */
type Verdict = { subject: string; trials: number; winner?: LanguageModel['backend'] };
type Trial = { answers: Float32Array[]; ms: number };

const VERDICT = 'backend';
const MAX_TRIALS = 2;
const TRIAL_TIMEOUT_MS = 30_000;
const TRIAL_FORKS = 6;
const TRIAL_READS = 18;
/** The back ends round activations differently, but a broken shader is off by far more. */
const MAX_DISTANCE = 0.1;

export async function loadBackend(choice: BackendChoice): Promise<LanguageModel> {
  const { backend, platform, shelf } = choice;
  const gpu = backend === 'wasm' ? undefined : await platform.findGpu?.();
  if (backend === 'webgpu') {
    if (gpu) return loadGpuOrWasm(choice, gpu);
    platform.warn('WebGPU is not available here, so the model runs on WASM.');
  }
  if (!gpu || gpu.software) return loadWasm(choice);
  const subject = `${gpu.name}, release ${RELEASE}`;
  const known = await shelf.readNote<Verdict>(VERDICT);
  const verdict: Verdict = known?.subject === subject ? known : { subject, trials: 0 };
  if (!verdict.winner && verdict.trials < MAX_TRIALS) {
    return holdTrial(choice, gpu, { subject, trials: verdict.trials + 1 });
  }
  return verdict.winner === 'webgpu' ? loadGpuOrWasm(choice, gpu) : loadWasm(choice);
}

function loadWasm({ parts, platform, threads }: BackendChoice): Promise<LanguageModel> {
  return loadWasmModel({ ...parts(), platform: platform.wasm, threads });
}

async function loadGpuOrWasm(choice: BackendChoice, gpu: Gpu): Promise<LanguageModel> {
  try {
    return await gpu.load(choice.parts());
  } catch (error) {
    // If the weights are at fault and not the GPU, this throws too.
    const model = await loadWasm(choice);
    choice.platform.warn(`WebGPU could not start (${messageOf(error)}), so the model runs on WASM.`);
    return model;
  }
}

/** Keeps the GPU only if it agrees with WASM and is faster. */
async function holdTrial(choice: BackendChoice, gpu: Gpu, verdict: Verdict): Promise<LanguageModel> {
  const wasm = await loadWasm(choice);
  const record = (winner?: Verdict['winner']): Promise<void> => choice.shelf.writeNote(VERDICT, { ...verdict, winner });
  // Written first, so that a GPU that crashes the tab is not tried again on every visit.
  await record();

  const parts = choice.parts();
  const signal = AbortSignal.any([AbortSignal.timeout(TRIAL_TIMEOUT_MS), ...(parts.signal ? [parts.signal] : [])]);
  const loading = gpu.load({ ...parts, signal });
  try {
    const candidate = await abortable(loading, signal);
    const prompt = choice.trialPrompt();
    const expected = await runTrial(wasm, prompt);
    const actual = await abortable(runTrial(candidate, prompt), signal);
    const isRight = distance(expected.answers, actual.answers) <= MAX_DISTANCE;
    const wins = isRight && actual.ms < expected.ms;
    await record(wins ? 'webgpu' : 'wasm');
    if (!isRight) throw new Error('its answers differ from those of WASM');
    if (wins) {
      await wasm.close();
      return candidate;
    }
  } catch (error) {
    const reason = signal.aborted ? `it took over ${TRIAL_TIMEOUT_MS / 1000} s` : messageOf(error);
    const warning = `WebGPU failed its check (${reason}), so the model runs on WASM.`;
    if (!parts.signal?.aborted) choice.platform.warn(warning);
  }
  loading.then((loser) => loser.close()).catch(() => {});
  return wasm;
}

/** Shaped like a request: a prompt, a few short forks of it, and their probabilities. The first round warms up. */
async function runTrial(model: LanguageModel, prompt: number[]): Promise<Trial> {
  async function round(): Promise<Trial> {
    const start = performance.now();
    const [base] = await model.extend([{ state: model.empty, tokens: prompt }]);
    const branches = Array.from({ length: TRIAL_FORKS }, (_, i) => ({
      state: base,
      tokens: [prompt[i % prompt.length]],
    }));
    const forks: State[] = await model.extend(branches);
    // A fault in the shader for long inputs shows in the prompt itself, and hardly in its forks.
    const along = Array.from({ length: TRIAL_READS }, (_, i) => ({
      state: base,
      position: Math.ceil(((i + 1) * prompt.length) / TRIAL_READS) - 1,
    }));
    const reads = [...along, ...forks.map((state) => ({ state, position: 0 }))];
    const answers = await model.logprobs(reads);
    for (const state of [...forks, base]) model.release(state);
    return { answers, ms: performance.now() - start };
  }
  await round();
  return round();
}

/** The share of the probability that the two give to different tokens, on average. A NaN in either gives NaN. */
function distance(expected: Float32Array[], actual: Float32Array[]): number {
  let sum = 0;
  for (const [i, logprobs] of expected.entries()) {
    for (let token = 0; token < logprobs.length; token++) {
      sum += Math.abs(Math.exp(logprobs[token]) - Math.exp(actual[i][token]));
    }
  }
  return sum / 2 / expected.length;
}
