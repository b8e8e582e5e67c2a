import { messageOf, SaysoError } from '../../../core/errors.ts';
import { type Kernels, type Simd, startKernels, WASM_PAGE_BYTES } from './kernels.ts';
import type { Thread, WasmPlatform } from './platform.ts';

/** A thread that takes longer to start is done without. */
const THREAD_START_MS = 10_000;

/** The kernels on a memory of their own, and the threads that run them. */
export type Pool = { kernels: Kernels; memory: WebAssembly.Memory; simd: Simd; threads: number; stop(): void };

/** `scratch` has an address for each thread. `fill` loads the weights while the threads start. */
export async function startPool(
  platform: WasmPlatform,
  { wasmPages, scratch, simd: wanted }: { wasmPages: number; scratch: number[]; simd?: Simd },
  fill: (kernels: Kernels, memory: WebAssembly.Memory) => Promise<void> | void,
): Promise<Pool> {
  const memory = allocate(wasmPages, scratch.length > 1);
  const { simd, module, kernels } = await startKernels(platform, memory, wanted);

  const starting = scratch.slice(1).map((own) => platform.spawn({ module, memory, scratch: own }));
  const started = Promise.all(starting.map(startsInTime));
  const stop = (): void => {
    kernels.stopThreads();
    for (const thread of starting) thread.then(terminate, () => {});
  };
  try {
    await fill(kernels, memory);
  } catch (error) {
    stop();
    throw error;
  }
  const threads = 1 + (await started).filter(Boolean).length;
  kernels.useThreads(threads, scratch[0]);
  return { kernels, memory, simd, threads, stop };
}

/** What a trap in the kernels means. The pool cannot be used again. */
export function poolFailure(cause: WebAssembly.RuntimeError): SaysoError {
  const message = `The model stopped, probably because one of its threads was ended (${messageOf(cause)}). Load it again.`;
  return new SaysoError('runtime', message, { cause });
}

function allocate(pages: number, shared: boolean): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
  } catch (cause) {
    const megabytes = Math.ceil((pages * WASM_PAGE_BYTES) / 1e6);
    const message = `The device refused the ${megabytes} MB that the model needs. Close other tabs, or choose a smaller model.`;
    throw new SaysoError('runtime', message, { cause });
  }
}

function startsInTime(thread: Promise<Thread>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, THREAD_START_MS, false);
    thread
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => clearTimeout(timer));
  });
}

function terminate(thread: Thread): void {
  thread.terminate();
}
