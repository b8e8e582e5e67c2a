// A helper thread in Node. It reports that it has started, then stays in `serve` until the model closes.
import { parentPort, workerData } from 'node:worker_threads';

const { module, memory, scratch } = workerData;
const { serve } = new WebAssembly.Instance(module, { env: { memory } }).exports;
parentPort.postMessage('serving');
serve(scratch);
