import { SaysoError } from '../../core/errors.ts';
import type { WasmPlatform } from '../engine/wasm/platform.ts';
import type { Network } from './network.ts';
import type { ReaderWeights, Reading } from './shipped/weights.ts';

export type NetworkOptions = Reading & {
  /** `Platform.reader`. Its `status` tells the size, and whether it is stored. */
  weights: ReaderWeights;
  wasm: WasmPlatform;
  /** At most `wasm.cores`, which is the default. */
  threads?: number;
};

export async function loadNetwork(options: NetworkOptions): Promise<Network> {
  await options.weights.read(options);
  throw new SaysoError('runtime', "The reader's kernels are not built yet.");
}
