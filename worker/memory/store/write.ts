import type { Stored } from '../../../core/memory/index.ts';
import { now } from '../time.ts';
import type { Embedding } from '../vectors.ts';
import type { Entry, Ledger, NodeRecord, Writing } from './database.ts';
import { openLedger } from './ledger.ts';
import { type Incoming, NOTE_PREFIX, normalizeRaw, noteKey, notePosition, toRecords } from './records.ts';

const REMOVALS_KEPT = 500;

/** Writes nodes with their entries, and keeps the ledger by which every tab learns of it. */
class Changes {
  readonly #transaction: Writing;
  readonly #ledger: Ledger;
  readonly #requests: Promise<unknown>[] = [];

  private constructor(transaction: Writing, ledger: Ledger) {
    this.#transaction = transaction;
    this.#ledger = ledger;
  }

  static async begin(transaction: Writing): Promise<Changes> {
    return new Changes(transaction, await openLedger(transaction));
  }

  #track(request: Promise<unknown>): void {
    // `finish` reports it. Without a handler now, an abort before then would be an unhandled rejection.
    request.catch(() => undefined);
    this.#requests.push(request);
  }

  #removeEntry(key: number): void {
    this.#track(this.#transaction.objectStore('entries').delete(key));
    this.#ledger.removals++;
    this.#ledger.lastRemoved.push(key);
  }

  nextKey(): number {
    return ++this.#ledger.lastKey;
  }

  put(record: NodeRecord, entry: Entry, replaced?: NodeRecord): void {
    if (replaced) this.#removeEntry(replaced.entry);
    this.#track(this.#transaction.objectStore('nodes').put(record));
    this.#track(this.#transaction.objectStore('entries').put(entry));
  }

  delete(record: NodeRecord): void {
    this.#removeEntry(record.entry);
    this.#track(this.#transaction.objectStore('nodes').delete(record.nodeId));
  }

  async finish(): Promise<void> {
    if (this.#requests.length === 0) return;
    const ledger = { ...this.#ledger, lastRemoved: this.#ledger.lastRemoved.slice(-REMOVALS_KEPT) };
    await Promise.all([...this.#requests, this.#transaction.objectStore('ledger').put(ledger, 'ledger')]);
  }
}

/** For each timestamp of a new note, the position of the last note stored with it. */
async function lastPositions(transaction: Writing, nodes: Incoming[]): Promise<Map<number, number>> {
  const index = transaction.objectStore('nodes').index('timestamp');
  const lastKey = async (from: number, to: number): Promise<[number, string] | undefined> => {
    const range = IDBKeyRange.bound([from, NOTE_PREFIX], [to, `${NOTE_PREFIX}g`]);
    return (await index.openKeyCursor(range, 'prev'))?.key as [number, string] | undefined;
  };
  const times = new Set(nodes.filter(({ unplaced }) => unplaced).map(({ node }) => Date.parse(node.timestamp)));
  if (times.size === 0) return new Map();
  // New notes usually come after all the others, which one look-up can tell.
  const [latest] = (await lastKey(Math.min(...times), Math.max(...times))) ?? [-Infinity];
  const lookUps = [...times]
    .filter((time) => time <= latest)
    .map(async (time): Promise<[number, number]> => [time, notePosition((await lastKey(time, time))?.[1] ?? '')]);
  return new Map(await Promise.all(lookUps));
}

export function statusAgainst(stored: NodeRecord | undefined, { node, updatedAt }: Incoming): Stored['status'] {
  if (!stored) return 'created';
  if (normalizeRaw(stored.raw) === normalizeRaw(node.raw)) return 'duplicate';
  // An old backup must not undo a later change.
  return updatedAt !== undefined && Date.parse(updatedAt) <= stored.updated ? 'skipped' : 'updated';
}

export async function upsert(transaction: Writing, nodes: Incoming[]): Promise<Stored[]> {
  const [changes, positions, found] = await Promise.all([
    Changes.begin(transaction),
    lastPositions(transaction, nodes),
    Promise.all(nodes.map(({ nodeId }) => transaction.objectStore('nodes').get(nodeId))),
  ]);
  const current = new Map(nodes.map(({ nodeId }, index) => [nodeId, found[index]]));
  const placedKey = ({ node, syncKey }: Incoming): string => {
    const time = Date.parse(node.timestamp);
    const position = (positions.get(time) ?? -1) + 1;
    positions.set(time, position);
    return noteKey(position, syncKey);
  };
  const writtenAt = now();
  const results = nodes.map((incoming): Stored => {
    const { nodeId } = incoming;
    const stored = current.get(nodeId);
    const status = statusAgainst(stored, incoming);
    const syncKey = stored?.syncKey ?? (incoming.unplaced ? placedKey(incoming) : incoming.syncKey);
    if (status === 'created' || status === 'updated') {
      const { record, entry } = toRecords({ ...incoming, syncKey }, changes.nextKey(), incoming.updatedAt ?? writtenAt);
      changes.put(record, entry, stored);
      current.set(nodeId, record);
    }
    return { nodeId, syncKey, status };
  });
  await changes.finish();
  return results;
}

/** A node may have been forgotten, rewritten or embedded by another tab since `seen` was read. */
export async function attachEmbeddings(
  transaction: Writing,
  updates: { seen: NodeRecord; embedding: Embedding }[],
): Promise<Exclude<Stored['status'], 'created'>[]> {
  const changes = await Changes.begin(transaction);
  const outcomes = updates.map(async ({ seen, embedding }) => {
    const stored = await transaction.objectStore('nodes').get(seen.nodeId);
    const entry = stored && (await transaction.objectStore('entries').get(stored.entry));
    if (!entry || stored.raw !== seen.raw) return 'skipped';
    if (stored.entry !== seen.entry && stored.embeddingModel === embedding.model) return 'duplicate';
    const key = changes.nextKey();
    const { model: embeddingModel, dimensions: embeddingDimensions, embeddedAt } = embedding;
    const shared = { embeddingModel, updated: Date.parse(embeddedAt) };
    const record = { ...stored, ...shared, embeddingDimensions, embeddedAt, updatedAt: embeddedAt, entry: key };
    changes.put(record, { ...entry, ...shared, embedding, key }, stored);
    return 'updated';
  });
  const statuses = await Promise.all(outcomes);
  await changes.finish();
  return statuses;
}

export async function deleteRecords(transaction: Writing, records: NodeRecord[]): Promise<void> {
  const changes = await Changes.begin(transaction);
  for (const record of records) changes.delete(record);
  await changes.finish();
}

/** Over its quota, a browser refuses even the ledger's few bytes. So the ledger goes too, and every tab reads afresh. */
export async function deleteWithoutWriting(transaction: Writing, records: NodeRecord[]): Promise<void> {
  await Promise.all([
    transaction.objectStore('ledger').clear(),
    ...records.map(({ nodeId }) => transaction.objectStore('nodes').delete(nodeId)),
    ...records.map(({ entry }) => transaction.objectStore('entries').delete(entry)),
  ]);
}

export async function deleteEverything(transaction: Writing): Promise<void> {
  await Promise.all(Array.from(transaction.objectStoreNames, (name) => transaction.objectStore(name).clear()));
}
