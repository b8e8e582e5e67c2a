import type { Thread, ThreadStart, WasmPlatform } from './platform.ts';

/** `folder` is where the built kernels are served, on the worker's own origin. It ends in a slash. */
export function browserPlatform(folder: URL | string): WasmPlatform {
  return {
    cores: globalThis.crossOriginIsolated && typeof Worker === 'function' ? navigator.hardwareConcurrency || 1 : 1,

    async read(file: string): Promise<Uint8Array<ArrayBuffer>> {
      const response = await fetch(new URL(file, folder));
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    },

    spawn(start: ThreadStart): Promise<Thread> {
      return new Promise((resolve, reject) => {
        const worker = new Worker(new URL('thread.js', folder), { name: 'sayso-kernels' });
        const fail = (): void => {
          worker.terminate();
          reject(new Error('thread.js did not start.'));
        };
        worker.onmessage = () => resolve(worker);
        worker.onerror = (event) => {
          // Otherwise it reaches the frame as a failure of the whole worker.
          event.preventDefault();
          fail();
        };
        worker.postMessage(start);
      });
    },
  };
}
