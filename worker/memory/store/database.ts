import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { MemoryNode, SortField } from '../../../core/memory/index.ts';
import type { SortKey } from '../order.ts';
import type { Facts } from '../selection.ts';
import type { Embedding } from '../vectors.ts';

/** `age` is minus `time`, since an index cannot mix directions. `entry` is the key of the node's entry. */
export type NodeRecord = MemoryNode & Facts & { age: number; updated: number; entry: number };

/** What ranking and search need of a node. Keys only grow, so a tab catches up by reading past the last one that it saw. */
export interface Entry extends Facts, Pick<MemoryNode, 'nodeId' | 'syncKey' | 'sessionId' | 'timestamp' | 'modelAvec'> {
  key: number;
  updated: number;
  summary: string;
  content: string;
  isNote: boolean;
  embedding?: Embedding;
}

export interface Ledger {
  /** Changes when the store is emptied or created anew. */
  epoch: string;
  lastKey: number;
  /** How many entries were ever removed, and the keys of the latest. */
  removals: number;
  lastRemoved: number[];
}

export interface Schema extends DBSchema {
  nodes: { key: string; value: NodeRecord; indexes: Record<SortField | 'session', SortKey> };
  entries: { key: number; value: Entry };
  ledger: { key: 'ledger'; value: Ledger };
}

type Stores = ('nodes' | 'entries' | 'ledger')[];
export type Reading = IDBPTransaction<Schema, Stores, 'readonly' | 'readwrite'>;
export type Writing = IDBPTransaction<Schema, Stores, 'readwrite'>;
type Upgrade = IDBPTransaction<Schema, Stores, 'versionchange'>;

const STORES: Stores = ['nodes', 'entries', 'ledger'];

/** Step n takes version n to n + 1. Add steps at the end, and never change one that was released. */
const MIGRATIONS: ((database: IDBPDatabase<Schema>, upgrade: Upgrade) => void)[] = [
  (database) => {
    const nodes = database.createObjectStore('nodes', { keyPath: 'nodeId' });
    nodes.createIndex('timestamp', ['time', 'syncKey', 'sessionId']);
    nodes.createIndex('session', ['session', 'time', 'syncKey', 'sessionId']);
    nodes.createIndex('updated_at', ['updated', 'age', 'syncKey', 'sessionId']);
    for (const metric of ['psi', 'rho', 'kappa'] as const) {
      nodes.createIndex(metric, [metric, 'age', 'syncKey', 'sessionId']);
    }
    database.createObjectStore('entries', { keyPath: 'key' });
    database.createObjectStore('ledger');
  },
];

export function databaseName(origin: string, namespace = ''): string {
  return `sayso-memory ${JSON.stringify([origin, namespace])}`;
}

const CAUSES: Record<string, string> = {
  QuotaExceededError:
    'Storage is full: this site has used up its quota. What was already stored is safe. Free some disk space, forget some memories or remove the models, then try again.',
  VersionError: 'Memory was last opened by a newer release of Sayso. It is untouched; reload the page to update.',
  SecurityError: 'The browser blocks storage for this site, so memory is unavailable. Allow site data to use it.',
};

export function isQuotaError(error: unknown): boolean {
  return error instanceof SaysoError && (error.cause as Error | undefined)?.name === 'QuotaExceededError';
}

function storageError(cause: unknown): SaysoError {
  if (cause instanceof SaysoError) return cause;
  const known = CAUSES[(cause as Error | undefined)?.name ?? ''];
  return new SaysoError('storage', known ?? `The browser could not read or write memory: ${messageOf(cause)}`, {
    cause,
  });
}

/** One IndexedDB database, opened on need, and again after the browser or another tab has closed it. */
export class Database {
  readonly #name: string;
  #connection?: Promise<IDBPDatabase<Schema>>;
  #closed = false;

  constructor(name: string) {
    this.#name = name;
  }

  async #open(): Promise<IDBPDatabase<Schema>> {
    if (typeof indexedDB === 'undefined') {
      throw new SaysoError('storage', 'Memory needs IndexedDB, which is not available here.');
    }
    return openDB<Schema>(this.#name, MIGRATIONS.length, {
      upgrade: (database, from, _to, upgrade) => {
        for (const migrate of MIGRATIONS.slice(from)) migrate(database, upgrade);
      },
      blocking: () => this.#disconnect(),
      terminated: () => this.#disconnect(),
    });
  }

  async #disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    (await connection?.catch(() => undefined))?.close();
  }

  /** Fails as any call would if there is no storage, before costly work is done for it. */
  async ready(): Promise<IDBPDatabase<Schema>> {
    if (this.#closed) throw new SaysoError('closed', 'The host is closed. Open a new one to use memory.');
    this.#connection ??= this.#open();
    return this.#connection.catch((error) => {
      this.#connection = undefined;
      throw storageError(error);
    });
  }

  async #run<Mode extends 'readonly' | 'readwrite', T>(
    mode: Mode,
    work: (transaction: IDBPTransaction<Schema, Stores, Mode>) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    let database = await this.ready();
    // It may have been closed during the wait.
    while (!this.#connection) database = await this.ready();
    signal?.throwIfAborted();
    let transaction: IDBPTransaction<Schema, Stores, Mode> | undefined;
    try {
      // Strict, so that a write is on disk before it is acknowledged.
      transaction = database.transaction(STORES, mode, { durability: 'strict' });
      // A read has nothing to commit, and waiting for its end would cost a round trip.
      const ended = mode === 'readwrite' ? transaction.done : void transaction.done.catch(() => undefined);
      const [result] = await Promise.all([work(transaction), ended]);
      return result;
    } catch (error) {
      try {
        transaction?.abort();
      } catch {
        // It has ended already.
      }
      signal?.throwIfAborted();
      // A request sees only that its transaction aborted. The transaction knows why.
      throw storageError(transaction?.error ?? error);
    }
  }

  /** `work` may wait for nothing but the transaction's own requests. */
  read<T>(work: (transaction: Reading) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#run('readonly', work, signal);
  }

  /** All or nothing. */
  async write<T>(work: (transaction: Writing) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = await this.#run('readwrite', work, signal);
    this.#announce();
    return result;
  }

  /** Gets an empty message after each write, from any tab. The caller closes it. */
  channel(): BroadcastChannel {
    return new BroadcastChannel(this.#name);
  }

  #announce(): void {
    const channel = this.channel();
    channel.postMessage(null);
    channel.close();
  }

  close(): Promise<void> {
    this.#closed = true;
    // Those who wait for a change wake, and find it closed.
    if (this.#connection) this.#announce();
    return this.#disconnect();
  }
}
