// The larger parts of the worker, whose code is fetched when first needed.
import { messageOf } from '../core/errors.ts';

/**
 * A browser never retries an import that failed, so a failure here ends the worker. The page then fails the calls
 * in hand, and its next call starts a worker that can try again.
 */
export function loadPart<T>(importing: Promise<T>): Promise<T> {
  return importing.catch(
    (cause) =>
      new Promise<never>(() => {
        setTimeout(() => {
          const fix = 'Check the network, and that the whole runtime folder is served.';
          throw new Error(`Part of its code did not load (${messageOf(cause)}). ${fix}`, { cause });
        });
      }),
  );
}
