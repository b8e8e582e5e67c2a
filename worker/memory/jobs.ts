import type { Job } from '../../core/types.ts';

/** Stops waiting when the signal aborts. The work itself goes on unless it watches the signal too. */
export function untilAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Runs tasks one at a time, in the order given. */
export function createQueue(): <T>(task: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task, signal) => {
    const result = last.then(() => {
      signal?.throwIfAborted();
      return task();
    });
    last = result.catch(() => undefined);
    return untilAborted(result, signal);
  };
}

/** Reports progress after each batch, and looks at the signal before the next. */
export async function inBatches<T, R>(
  items: T[],
  { stage, size, signal, onProgress }: Job & { stage: string; size: number },
  work: (batch: T[]) => Promise<R[]>,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += size) {
    signal?.throwIfAborted();
    results.push(...(await work(items.slice(start, start + size))));
    onProgress?.({ stage, loaded: Math.min(items.length, start + size), total: items.length });
  }
  return results;
}
