import { untilAborted } from '../jobs.ts';
import type { Database, Ledger, Reading } from './database.ts';

export function emptyLedger(): Ledger {
  return { epoch: crypto.getRandomValues(new Uint32Array(2)).join('-'), lastKey: 0, removals: 0, lastRemoved: [] };
}

/** Differs whenever the stored nodes do. */
export async function revisionOf(transaction: Reading): Promise<string> {
  const ledger = await transaction.objectStore('ledger').get('ledger');
  return ledger ? [ledger.epoch, ledger.lastKey, ledger.removals].join('.') : 'empty';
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
      await untilAborted(written, signal);
    }
  } finally {
    channel.close();
  }
}
