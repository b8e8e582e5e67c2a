// Memory in Node. The browser's code runs on an IndexedDB in RAM, and no write commits before it is in the journal.
import 'fake-indexeddb/auto';
import { join } from 'node:path';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { inBatches } from '../../worker/memory/jobs.ts';
import { Database, type Ledger, type Reading, type Writing } from '../../worker/memory/store/database.ts';
import { readLedger } from '../../worker/memory/store/ledger.ts';
import { allMatches, getRecords } from '../../worker/memory/store/scan.ts';
import { deleteEverything, upsert } from '../../worker/memory/store/write.ts';
import { exportedLines } from '../../worker/memory/transfer/export.ts';
import { readFile } from '../../worker/memory/transfer/import.ts';
import { Journal } from './journal.ts';

const RESTORED_AT_ONCE = 500;
const FIRST_ATTEMPTS = 4;

export async function diskDatabase(folder: string, namespace = ''): Promise<Database> {
  // A namespace may be any text, and a file's name may not.
  const name = namespace === '' ? 'default' : (await sha256(JSON.stringify(namespace))).slice(0, 32);
  return new DiskDatabase(join(folder, 'memory', `${name}.jsonl`));
}

async function* allLines(transaction: Reading): AsyncGenerator<string> {
  for await (const records of allMatches(transaction, {})) yield exportedLines(transaction, records);
}

class DiskDatabase extends Database {
  readonly #path: string;
  #journal?: Promise<Journal>;
  /** The nodes that the file holds. */
  #kept = new Set<string>();
  /** The file is missing, or has lines that are torn or outdated. The next write replaces it. */
  #untidy = true;
  /** Only the first call waits for the lock, or an agent that is refused would be slow on every request. */
  #attempts = FIRST_ATTEMPTS;

  constructor(path: string) {
    super(path);
    this.#path = path;
  }

  override async ready(): ReturnType<Database['ready']> {
    await this.#open();
    return super.ready();
  }

  override async write<T>(work: (transaction: Writing) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const journal = await this.#open();
    return super.write(async (transaction) => {
      const before = await readLedger(transaction);
      const result = await work(transaction);
      await this.#record(journal, transaction, before).catch((error) => this.#fail('written', error));
      return result;
    }, signal);
  }

  override async close(): Promise<void> {
    const opening = this.#journal;
    // Transactions run in order, so every write has ended when this read does.
    if (opening) await this.read(readLedger).catch(() => {});
    await super.close();
    await (await opening?.catch(() => undefined))?.close();
  }

  /** A refused host tries again on its next call. */
  async #open(): Promise<Journal> {
    await super.ready();
    this.#journal ??= this.#restore().catch((error) => {
      this.#journal = undefined;
      this.#attempts = 1;
      this.#fail('opened', error);
    });
    return this.#journal;
  }

  async #restore(): Promise<Journal> {
    const journal = await Journal.open(this.#path, this.#attempts);
    // A second connection, as this one's transactions wait for the journal.
    const loader = new Database(this.#path);
    try {
      const { contents, isWhole } = await journal.read();
      const nodes = contents ? (await readFile(contents, {})).nodes : [];
      const latest = new Map(nodes.map((node) => [node.nodeId, node]));
      await loader.write(deleteEverything);
      await inBatches([...latest.values()], { stage: 'restore', size: RESTORED_AT_ONCE }, (batch) =>
        loader.write((transaction) => upsert(transaction, batch)),
      );
      this.#kept = new Set(latest.keys());
      this.#untidy = !isWhole || latest.size < nodes.length;
      return journal;
    } catch (error) {
      await journal.close();
      throw error;
    } finally {
      await loader.close();
    }
  }

  /** New and changed nodes are appended. A deletion rewrites the file, so that what is forgotten leaves the disk. */
  async #record(journal: Journal, transaction: Writing, before: Ledger): Promise<void> {
    const after = await readLedger(transaction);
    const entries = await transaction.objectStore('entries').getAll(IDBKeyRange.lowerBound(before.lastKey, true));
    const written = entries.map(({ nodeId }) => nodeId);
    const mayHaveDeleted = after.epoch !== before.epoch || after.removals !== before.removals;
    const expected = this.#kept.size + written.filter((nodeId) => !this.#kept.has(nodeId)).length;
    const hasDeleted = mayHaveDeleted && (await transaction.objectStore('nodes').count()) < expected;
    if (!hasDeleted && written.length === 0) return;
    if (hasDeleted || this.#untidy) {
      const kept = await transaction.objectStore('nodes').getAllKeys();
      this.#untidy = true;
      await journal.rewrite(allLines(transaction));
      this.#kept = new Set(kept);
      this.#untidy = false;
      return;
    }
    const records = (await getRecords(transaction, written)).flatMap((record) => record ?? []);
    journal.append(await exportedLines(transaction, records));
    for (const nodeId of written) this.#kept.add(nodeId);
  }

  #fail(verb: string, cause: unknown): never {
    if (cause instanceof SaysoError && cause.code === 'storage') throw cause;
    throw new SaysoError('storage', `The memory in ${this.#path} could not be ${verb}. ${messageOf(cause)}`, { cause });
  }
}
