export class Timeout extends Error {
  override name = 'TimeoutError';
}

/** Settles as `work` does, or throws the signal's reason first, even when `work` ignores the signal. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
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
    return await unlessAborted(Promise.resolve(work(controller.signal)), controller.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', forward);
  }
}
