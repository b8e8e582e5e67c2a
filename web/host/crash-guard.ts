// A phone that runs out of memory reloads the page by itself. If the page loads the writer on start, that never ends.
import { SaysoError } from '../../core/errors.ts';

const KEY = 'sayso:loading';

let loads = 0;
let looked: Promise<void> | undefined;
let crashed = false;

function mark(owner?: string): void {
  try {
    if (owner) sessionStorage.setItem(KEY, owner);
    else sessionStorage.removeItem(KEY);
  } catch {
    // Without storage there is nothing to remember a crash by.
  }
}

const unmark = (): void => mark();

async function findCrash(): Promise<void> {
  const owner = sessionStorage.getItem(KEY);
  if (!owner) return;
  // A duplicated tab inherits the mark of a page that is still alive, and so still holds its lock.
  const { held = [] } = await navigator.locks.query();
  crashed = !held.some((lock) => lock.name === owner);
}

/** Once a page, before its first host opens. */
export function lookForCrash(): Promise<void> {
  looked ??= findCrash().catch(() => {});
  return looked;
}

/** Runs work that downloads or loads the writer. After a crash, the first attempt is refused and the next goes ahead. */
export async function guardLoading<T>(work: () => Promise<T>): Promise<T> {
  if (!looked) return work();
  if (crashed) {
    crashed = false;
    unmark();
    const message = 'The page crashed while it last loaded the model, perhaps for lack of memory.';
    throw new SaysoError('runtime', `${message} Close other tabs, then try again.`);
  }
  const owner = `${KEY}:${crypto.randomUUID()}`;
  loads++;
  mark(owner);
  addEventListener('pagehide', unmark);
  const done = work();
  navigator.locks.request(owner, () => done).catch(() => {});
  try {
    return await done;
  } finally {
    if (--loads === 0) {
      unmark();
      removeEventListener('pagehide', unmark);
    }
  }
}
