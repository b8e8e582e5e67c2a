import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { WasmPlatform } from './platform.ts';

type Address = number;

/** The exports of wasm/index.ts, where each is explained. */
export type Kernels = {
  multiply(weights: Address, panels: number, blocks: number, inputs: Address, rows: number, output: Address): void;
  dotWorks(weight: number): number;
  quantise(source: Address, rows: number, size: number, inputs: Address): void;
  gate(source: Address, rows: number, size: number, inputs: Address): void;
  addAndNormalise(
    source: Address,
    rows: number,
    size: number,
    inputs: Address,
    weights: Address,
    epsilon: number,
    update: Address,
    multiplier: number,
  ): void;
  describeCache(
    base: Address,
    pages: number,
    slotBytes: number,
    layers: number,
    heads: number,
    keyValueHeads: number,
    headSize: number,
    epsilon: number,
    attentionMultiplier: number,
  ): void;
  startPage(page: number, source: number): void;
  attend(
    layer: number,
    rows: Address,
    rowCount: number,
    projections: Address,
    bias: Address,
    headNorms: Address,
    output: Address,
  ): void;
  logSoftmax(start: Address, rows: number, size: number, paddedSize: number, multiplier: number): void;
  useThreads(threads: number, callerScratch: Address): void;
  stopThreads(): void;
  widen(source: Address, dtype: number, count: number, floats: Address): void;
  packPanel(floats: Address, blocks: number, bits: number, stored: Address, scratch: Address): number;
  expandPanels(stored: Address, panels: number, blocks: number, bits: number, weights: Address): void;
  readRow(weights: Address, blocks: number, row: number, multiplier: number, floats: Address): void;
  exportRows(weights: Address, blocks: number, rows: number, codes: Address, scales: Address): void;
};

export type Simd = 'relaxed' | 'plain';
export type Build = { simd: Simd; module: WebAssembly.Module; kernels: Kernels };

export const WASM_PAGE_BYTES = 65_536;
/** The kernels are compiled to keep their own data within one page. */
export const FIRST_FREE_ADDRESS = WASM_PAGE_BYTES;
/** A block of a panel, once expanded for `multiply`. */
export const WEIGHT_BLOCK_BYTES = 544;
/** A block of one quantised input row, in the build where it is larger. */
export const INPUT_BLOCK_BYTES = 136;

/** Starts the kernels on `memory`. Without `simd`, it takes relaxed SIMD wherever that works. */
export async function startKernels(platform: WasmPlatform, memory: WebAssembly.Memory, simd?: Simd): Promise<Build> {
  const threads = memory.buffer instanceof ArrayBuffer ? 'single' : 'threads';
  let failure: unknown;
  for (const candidate of simd ? [simd] : (['relaxed', 'plain'] as const)) {
    const binary = await readKernels(platform, `${candidate}-${threads}.wasm`);
    try {
      const { module, instance } = await WebAssembly.instantiate(binary, { env: { memory } });
      const kernels = instance.exports as Kernels;
      if (kernels.dotWorks(127)) return { simd: candidate, module, kernels };
      failure = 'its relaxed dot product gives wrong results';
    } catch (error) {
      failure = error;
    }
  }
  throw new SaysoError(
    'runtime',
    `The model's kernels did not start (${messageOf(failure)}). They need WebAssembly SIMD and, under a content security policy, 'wasm-unsafe-eval'.`,
    { cause: failure },
  );
}

async function readKernels(platform: WasmPlatform, file: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await platform.read(file);
  } catch (cause) {
    const message = `Could not read ${file} (${messageOf(cause)}). Check that the whole runtime folder is in place.`;
    throw new SaysoError('runtime', message, { cause });
  }
}
