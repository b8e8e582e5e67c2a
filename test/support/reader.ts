import { shippedWeights } from '../../node/runtime-files.ts';
import { loadNetwork } from '../../worker/reader/load.ts';
import { platform } from '../engine/support.ts';

export const shippedNetwork = (model = 'reader') =>
  loadNetwork({ weights: shippedWeights(model), wasm: platform, threads: 1 });
