/** How long the model may keep the event loop from aborts and heartbeats. */
const LONGEST_STRETCH_MS = 30;

/** Runs work in order, one piece at a time, and lets long work breathe. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();
  #lastBreath = performance.now();

  /** Work that is aborted while it waits is rejected at once, and never starts. */
  take<T>(work: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abandon = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', abandon, { once: true });
      this.#last = this.#last
        .then(() => {
          signal?.removeEventListener('abort', abandon);
          signal?.throwIfAborted();
          return work();
        })
        .then(resolve, reject);
    });
  }

  async breathe(): Promise<void> {
    if (performance.now() - this.#lastBreath < LONGEST_STRETCH_MS) return;
    await nextTask();
    this.#lastBreath = performance.now();
  }
}

/** Timers would do, but browsers delay nested ones by 4 ms, and those of hidden tabs by far more. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') {
      setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
