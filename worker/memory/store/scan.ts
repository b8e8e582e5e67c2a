import type { SortField } from '../../../core/memory/index.ts';
import { compareKeys, type SortKey, sortedBy } from '../order.ts';
import { type Conditions, nodeTest } from '../selection.ts';
import type { NodeRecord, Reading } from './database.ts';

export type Sort = { field: SortField; direction: 'asc' | 'desc' };
export const NEWEST_FIRST: Sort = { field: 'timestamp', direction: 'desc' };

const LARGEST_READ = 1000;
/** Beyond this many sessions, one pass over all nodes beats a pass over each session. */
const MOST_SESSION_WALKS = 32;
/** In IndexedDB's order an array comes after every number and string. */
const LAST: never[] = [];

/** The node's key in the index of that field. */
export function indexKey(record: NodeRecord, field: SortField): SortKey {
  const { time, age, updated, syncKey, sessionId } = record;
  if (field === 'timestamp') return [time, syncKey, sessionId];
  return [field === 'updated_at' ? updated : record[field], age, syncKey, sessionId];
}

/** The direction applies to the field alone. Ties are always in index order. */
function inSortOrder(records: NodeRecord[], { field, direction }: Sort): NodeRecord[] {
  return sortedBy(records, (record) => {
    const [value, ...ties] = indexKey(record, field);
    return [direction === 'desc' ? -value : value, ...ties];
  });
}

interface Walk {
  sort: Sort;
  /** Inclusive bounds on the sort field. */
  min: number;
  max: number;
  /** Starts strictly after this index key. */
  after?: SortKey;
  session?: string;
  /** Of the first read. Reads double while the caller wants more. */
  size: number;
}

/** Reads one index in sort order, a few records at a time. */
async function* walk(transaction: Reading, options: Walk): AsyncGenerator<NodeRecord[]> {
  const { sort, min, max, after, session } = options;
  const index = transaction.objectStore('nodes').index(session === undefined ? sort.field : 'session');
  const prefix = session === undefined ? [] : [session];
  const between = (low: IDBValidKey[], high: IDBValidKey[]): IDBKeyRange =>
    IDBKeyRange.bound([...prefix, ...low], [...prefix, ...high], true, true);
  let size = Math.min(options.size, LARGEST_READ);

  async function* ascend(start: SortKey, lastValue: number): AsyncGenerator<NodeRecord[]> {
    for (let low = start; ; size = Math.min(2 * size, LARGEST_READ)) {
      const records = await index.getAll(between(low, [lastValue, LAST]), size);
      yield records;
      if (records.length < size) return;
      low = indexKey(records[size - 1], sort.field);
    }
  }

  if (sort.direction === 'asc') {
    yield* ascend(after ?? [min], max);
    return;
  }
  // Reading backwards would reverse the ties too. So find the value that is `size` records down, sort what lies
  // above it, and read its own records forwards, since all the notes of a list may share it.
  if (after) yield* ascend(after, Number(after[0]));
  for (let ceiling: IDBValidKey[] = after ? [after[0]] : [max, LAST]; indexedDB.cmp([min], ceiling) < 0; ) {
    const first = await index.openKeyCursor(between([min], ceiling), 'prev');
    const boundary = (await first?.advance(size))?.key[prefix.length] as number | undefined;
    const floor = boundary === undefined ? [min] : [boundary, LAST];
    if (indexedDB.cmp(floor, ceiling) < 0) yield inSortOrder(await index.getAll(between(floor, ceiling)), sort);
    if (boundary === undefined) return;
    yield* ascend([boundary], boundary);
    ceiling = [boundary];
  }
}

export interface Scan {
  conditions: Conditions;
  sort?: Sort;
  after?: SortKey;
  signal?: AbortSignal;
}

/** One walk for each session that the scope names, or one for the whole store. */
function planWalks({ conditions, sort = NEWEST_FIRST, after }: Scan, size: number): Walk[] {
  const { field } = sort;
  const { sessions, from, to } = conditions;
  const bounds = field === 'timestamp' ? { min: from, max: to } : field === 'updated_at' ? {} : conditions[field];
  const { min = -Infinity, max = Infinity } = bounds ?? {};
  const outOfBounds = after && (compareKeys(after, [min]) < 0 || Number(after[0]) > max);
  if (min > max || outOfBounds || sessions?.length === 0) return [];
  const whole: Walk = { sort, min, max, after, size };
  if (field !== 'timestamp' || !sessions || sessions.length > MOST_SESSION_WALKS) return [whole];
  return sessions.map((session) => ({ ...whole, session }));
}

/** The first `count` matches in sort order. It reads only as far as it must to find them. */
export async function firstMatches(transaction: Reading, scan: Scan, count: number): Promise<NodeRecord[]> {
  const matches = nodeTest(scan.conditions);
  const found = await Promise.all(
    planWalks(scan, count).map(async (plan) => {
      const own: NodeRecord[] = [];
      for await (const records of walk(transaction, plan)) {
        scan.signal?.throwIfAborted();
        own.push(...records.filter(matches));
        if (own.length >= count) break;
      }
      return own;
    }),
  );
  return inSortOrder(found.flat(), scan.sort ?? NEWEST_FIRST).slice(0, count);
}

/** Every match, in groups and in no promised order. */
export async function* allMatches(
  transaction: Reading,
  conditions: Conditions,
  signal?: AbortSignal,
): AsyncGenerator<NodeRecord[]> {
  const matches = nodeTest(conditions);
  for (const plan of planWalks({ conditions, sort: { field: 'timestamp', direction: 'asc' } }, LARGEST_READ / 4)) {
    for await (const records of walk(transaction, plan)) {
      signal?.throwIfAborted();
      yield records.filter(matches);
    }
  }
}

/** In the order of the ids. One that is not stored gives undefined. */
export function getRecords(transaction: Reading, nodeIds: string[]): Promise<(NodeRecord | undefined)[]> {
  return Promise.all(nodeIds.map((nodeId) => transaction.objectStore('nodes').get(nodeId)));
}
