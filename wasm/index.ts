// Every argument that is not a count or a float is a byte address. worker/engine/wasm/kernels.ts types these exports.
export { attend } from './attention';
export { describeCache, startPage } from './cache';
export { attendByDistance } from './distance-attention';
export { dots } from './floats';
export { attendInGroups } from './group-attention';
export { addAndNormalise, evenOut, gate, quantise } from './inputs';
export { addAndLayerNorm } from './layer-norm';
export { multiply, useWideLanes } from './multiply';
export { logSoftmax } from './softmax';
export { serve, stopThreads, useThreads } from './threads';
export { expandPanels, exportRows, packPanel, readRow, widen } from './weights';
export { probeDot, wideLanesWork } from './wide-check';
