import { abortable } from '../../core/abortable.ts';

export class Timeout extends Error {
  override name = 'TimeoutError';
}

/** Never starts `work` once `signal` has aborted. The signal that `work` gets stays quiet after it has settled. */
export async function withDeadline<T>(
  work: (signal: AbortSignal) => Promise<T>,
  milliseconds: number,
  signal: AbortSignal,
): Promise<T> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const forward = (): void => controller.abort(signal.reason);
  signal.addEventListener('abort', forward);
  const timer = setTimeout(() => controller.abort(new Timeout(`No answer within ${milliseconds} ms.`)), milliseconds);
  try {
    return await abortable(Promise.resolve(work(controller.signal)), controller.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', forward);
  }
}
