import type { Job } from '../../../core/types.ts';
import { createQueue } from '../jobs.ts';
import { type Conditions, filterTest, scopeTest } from '../selection.ts';
import type { Database, Entry, Ledger } from './database.ts';
import { readLedger } from './ledger.ts';
import { allMatches } from './scan.ts';

const KEYS_PER_READ = 1000;
/** The browser reads from disk in another process, which so has work while these entries are indexed. */
const READS_AHEAD = 3;

type Batch = { added: Entry[]; lastKey: number };
export type Changes = { added: Entry[]; removed: Entry[] };

/** A copy of the store's entries, for ranking. It is brought up to date before every use, whichever tab wrote. */
export class Catalog {
  readonly #database: Database;
  readonly #onChange: (changes: Changes) => void;
  readonly #queue = createQueue();
  readonly #entries = new Map<number, Entry>();
  #seen = { epoch: '', lastKey: 0, removals: 0 };

  constructor(database: Database, onChange: (changes: Changes) => void) {
    this.#database = database;
    this.#onChange = onChange;
  }

  entries(): Iterable<Entry> {
    return this.#entries.values();
  }

  #remove(keys: number[]): void {
    const removed = keys.flatMap((key) => this.#entries.get(key) ?? []);
    for (const { key } of removed) this.#entries.delete(key);
    if (removed.length > 0) this.#onChange({ added: [], removed });
  }

  async #removedKeys(ledger: Ledger): Promise<number[]> {
    const unseen = ledger.removals - this.#seen.removals;
    if (unseen === 0 || this.#entries.size === 0) return [];
    if (unseen <= ledger.lastRemoved.length) return ledger.lastRemoved.slice(-unseen);
    const kept = new Set(await this.#database.read((transaction) => transaction.objectStore('entries').getAllKeys()));
    return [...this.#entries.keys()].filter((key) => !kept.has(key));
  }

  async #catchUp({ signal, onProgress }: Job): Promise<void> {
    const ledger = await this.#database.read(readLedger);
    if (ledger.epoch !== this.#seen.epoch) {
      this.#remove([...this.#entries.keys()]);
      this.#seen = { epoch: ledger.epoch, lastKey: 0, removals: 0 };
    }
    this.#remove(await this.#removedKeys(ledger));
    this.#seen.removals = ledger.removals;
    // Entries past the ledger's last key are left for next time: they may replace ones not yet known to be removed.
    for await (const { added, lastKey } of this.#entriesUpTo(ledger.lastKey, signal)) {
      for (const entry of added) this.#entries.set(entry.key, entry);
      this.#onChange({ added, removed: [] });
      this.#seen.lastKey = lastKey;
      onProgress?.({ stage: 'index', loaded: lastKey, total: ledger.lastKey });
    }
  }

  /** Those not yet seen, in order. */
  async *#entriesUpTo(end: number, signal?: AbortSignal): AsyncGenerator<Batch> {
    const reads: Promise<Batch>[] = [];
    for (let after = this.#seen.lastKey; after < end; after += KEYS_PER_READ) {
      const lastKey = Math.min(end, after + KEYS_PER_READ);
      const range = IDBKeyRange.bound(after, lastKey, true);
      const read = this.#database.read(
        async (transaction) => ({ added: await transaction.objectStore('entries').getAll(range), lastKey }),
        signal,
      );
      // Only the first failure is thrown.
      read.catch(() => undefined);
      if (reads.push(read) > READS_AHEAD) yield reads.shift() as Promise<Batch>;
    }
    yield* reads;
  }

  /** Catches up, and gives the tests that the entries must pass. */
  async select(
    conditions: Conditions,
    job: Job,
  ): Promise<Record<'inScope' | 'passesFilter', (entry: Entry) => boolean>> {
    await this.#queue(() => this.#catchUp(job), job.signal);
    const inScope = scopeTest(conditions);
    if (conditions.text === undefined) return { inScope, passesFilter: filterTest(conditions) };
    const matching = new Set<string>();
    await this.#database.read(async (transaction) => {
      for await (const records of allMatches(transaction, conditions, job.signal)) {
        for (const { nodeId } of records) matching.add(nodeId);
      }
    }, job.signal);
    return { inScope, passesFilter: (entry) => matching.has(entry.nodeId) };
  }
}
