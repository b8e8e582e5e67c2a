import { abortable } from '../../../core/abortable.ts';
import type { Database, Ledger, Reading } from './database.ts';

/**
 * No ledger is stored while the store is empty, or after a deletion that had no room to write one. Until the next
 * write brings it back, only deletions can happen, so the count and the last entry tell each state from the others.
 */
async function standIn(transaction: Reading): Promise<Ledger> {
  const entries = transaction.objectStore('entries');
  const [count, last] = await Promise.all([entries.count(), entries.openCursor(null, 'prev')]);
  return { epoch: `${count} ${last?.value.updated ?? 0}`, lastKey: last?.key ?? 0, removals: 0, lastRemoved: [] };
}

export async function readLedger(transaction: Reading): Promise<Ledger> {
  return (await transaction.objectStore('ledger').get('ledger')) ?? standIn(transaction);
}

/** The ledger that a write continues: the stored one, or the first of a new epoch. */
export async function openLedger(transaction: Reading): Promise<Ledger> {
  const stored = await transaction.objectStore('ledger').get('ledger');
  return stored ?? { ...(await standIn(transaction)), epoch: crypto.getRandomValues(new Uint32Array(2)).join('-') };
}

/** Differs whenever the stored nodes do. */
export async function revisionOf(transaction: Reading): Promise<string> {
  const { epoch, lastKey, removals } = await readLedger(transaction);
  return [epoch, lastKey, removals].join('.');
}

/** The first revision other than `since`. */
export async function nextRevision(database: Database, since?: string, signal?: AbortSignal): Promise<string> {
  const channel = database.channel();
  try {
    for (;;) {
      // Listening starts before reading, so that no write falls between the two.
      const written = new Promise((resolve) => channel.addEventListener('message', resolve, { once: true }));
      const revision = await database.read(revisionOf, signal);
      if (revision !== since) return revision;
      await abortable(written, signal);
    }
  } finally {
    channel.close();
  }
}
