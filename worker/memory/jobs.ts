import { abortable } from '../../core/abortable.ts';
import type { Job } from '../../core/types.ts';

/** Runs tasks one at a time, in the order given. */
export function createQueue(): <T>(task: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task, signal) => {
    const result = last.then(() => {
      signal?.throwIfAborted();
      return task();
    });
    last = result.catch(() => undefined);
    return abortable(result, signal);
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
