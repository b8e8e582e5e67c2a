import { loadNetwork } from '../../worker/reader/load.ts';
import { diskWeights } from '../../worker/reader/shipped/node.ts';
import { platform } from '../engine/support.ts';

export const shippedNetwork = () =>
  loadNetwork({ weights: diskWeights('worker/reader/weights'), wasm: platform, threads: 1 });
