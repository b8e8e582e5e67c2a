import { abortable } from '../core/abortable.ts';

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}

type Run<T> = { result: Promise<T>; controller: AbortController; waiters: number };

/** Work that runs once for all who ask meanwhile, and stops when none of them waits any longer. */
export class SharedTask<T> {
  readonly #work: (signal: AbortSignal) => Promise<T>;
  #run: Run<T> | undefined;

  constructor(work: (signal: AbortSignal) => Promise<T>) {
    this.#work = work;
  }

  async join(signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const run = this.#run && !this.#run.controller.signal.aborted ? this.#run : this.#start();
    run.waiters++;
    try {
      return await abortable(run.result, signal);
    } finally {
      if (--run.waiters === 0) run.controller.abort();
    }
  }

  /** Resolves once the work has wound down. Whoever waited for it gets `reason`. */
  async stop(reason: unknown): Promise<void> {
    this.#run?.controller.abort(reason);
    await this.#run?.result.catch(() => {});
  }

  #start(): Run<T> {
    const controller = new AbortController();
    // An abandoned run may still be winding down.
    const previous = Promise.allSettled([this.#run?.result]);
    const result = previous
      .then(() => this.#work(controller.signal))
      .finally(() => {
        if (this.#run === run) this.#run = undefined;
      });
    const run = { result, controller, waiters: 0 };
    this.#run = run;
    return run;
  }
}
