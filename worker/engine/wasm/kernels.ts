import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { WasmPlatform } from './platform.ts';

type Address = number;

/** The exports of wasm/index.ts, where each is explained. */
export type Kernels = {
  multiply(
    weights: Address,
    packedBits: number,
    panels: number,
    blocks: number,
    inputs: Address,
    rows: number,
    output: Address,
    bias: Address,
  ): void;
  probeDot(input: number, weight: number, wide: boolean): number;
  wideLanesWork(scratch: Address): number;
  useWideLanes(wide: boolean): void;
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
  evenOut(
    source: Address,
    rows: number,
    size: number,
    inputs: Address,
    centre: Address,
    gain: Address,
    activate: boolean,
  ): void;
  addAndLayerNorm(
    stream: Address,
    update: Address,
    rows: number,
    size: number,
    weights: Address,
    bias: Address,
    epsilon: number,
    output: Address,
  ): void;
  attendInGroups(
    groups: Address,
    groupCount: number,
    heads: number,
    projections: Address,
    pairWeights: Address,
    pairFeatures: number,
    output: Address,
  ): void;
  attendByDistance(
    length: number,
    heads: number,
    projections: Address,
    places: Address,
    buckets: Address,
    output: Address,
  ): void;
  dots(a: Address, aRows: number, b: Address, bRows: number, width: number, output: Address): void;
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
  readRow(
    weights: Address,
    packedBits: number,
    blocks: number,
    row: number,
    multiplier: number,
    floats: Address,
    scratch: Address,
  ): void;
  exportRows(weights: Address, blocks: number, rows: number, codes: Address, scales: Address): void;
};

/** `wide` is the relaxed build using the dot that adds into 32-bit lanes. All three give the same results. */
export type Simd = 'relaxed' | 'wide' | 'plain';
export type Build = { simd: Simd; module: WebAssembly.Module; kernels: Kernels };

export const WASM_PAGE_BYTES = 65_536;
/** The kernels are compiled to keep their own data within one page. */
export const FIRST_FREE_ADDRESS = WASM_PAGE_BYTES;
/** A block of a panel, once expanded for `multiply`. */
export const WEIGHT_BLOCK_BYTES = 544;
/** A block of one quantised input row, in the build where it is larger. */
export const INPUT_BLOCK_BYTES = 140;

/** Starts the kernels on `memory`. Without `simd`, it takes the fastest kind that works here. */
export async function startKernels(platform: WasmPlatform, memory: WebAssembly.Memory, simd?: Simd): Promise<Build> {
  const threads = memory.buffer instanceof ArrayBuffer ? 'single' : 'threads';
  let failure: unknown;
  for (const build of simd ? [simd === 'plain' ? 'plain' : 'relaxed'] : ['relaxed', 'plain']) {
    const binary = await readKernels(platform, `${build}-${threads}.wasm`);
    try {
      const { module, instance } = await WebAssembly.instantiate(binary, { env: { memory } });
      const kernels = instance.exports as Kernels;
      if (build === 'plain') return { simd: 'plain', module, kernels };
      const wide = simd ? simd === 'wide' : hasWideDot(kernels) && Boolean(kernels.wideLanesWork(FIRST_FREE_ADDRESS));
      // Drafts of relaxed SIMD gave these opcodes other meanings.
      if (kernels.probeDot(-127, 127, wide) !== -4 * 127 * 127) throw new Error('the relaxed dot product is wrong');
      kernels.useWideLanes(wide);
      return { simd: wide ? 'wide' : 'relaxed', module, kernels };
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

/**
 * Whether the dot into 32-bit lanes is a single instruction: x86's VNNI, or Arm's SDOT. Elsewhere it passes through
 * 16 bits, which is slower, and shows as an overflow on operands beyond the seven bits that it is specified for.
 */
function hasWideDot(kernels: Kernels): boolean {
  return kernels.probeDot(127, 255, true) === 4 * 127 * 255 || kernels.probeDot(-128, -128, true) === 4 * 128 * 128;
}

async function readKernels(platform: WasmPlatform, file: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await platform.read(file);
  } catch (cause) {
    const message = `Could not read ${file} (${messageOf(cause)}). Check that the whole runtime folder is in place.`;
    throw new SaysoError('runtime', message, { cause });
  }
}
