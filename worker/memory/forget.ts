import { SaysoError } from '../../core/errors.ts';
import type { Job } from '../../core/types.ts';
import { Fields } from './fields.ts';
import { type Conditions, isUnconditional, nodeTest, readConditions } from './selection.ts';
import { type Database, isQuotaError, type NodeRecord, type Reading, type Writing } from './store/database.ts';
import { allMatches, getRecords } from './store/scan.ts';
import { deleteEverything, deleteRecords, deleteWithoutWriting } from './store/write.ts';
import type { Forgotten, Held } from './types.ts';

/** Past this many, listeners are told to drop all that they hold, which costs less than comparing. */
const MOST_NAMED = 1_000;

type Selector = { conditions: Conditions; nodeIds?: Set<string>; syncKeys?: Set<string> };

/** The two lists add to each other. The scope and the filter narrow them. */
async function* selected(
  transaction: Reading,
  { conditions, nodeIds, syncKeys }: Selector,
  signal?: AbortSignal,
): AsyncGenerator<NodeRecord[]> {
  if (nodeIds && !syncKeys) {
    const records = await getRecords(transaction, [...nodeIds]);
    yield records.flatMap((record) => record ?? []).filter(nodeTest(conditions));
    return;
  }
  for await (const records of allMatches(transaction, conditions, signal)) {
    yield syncKeys ? records.filter(({ nodeId, syncKey }) => syncKeys.has(syncKey) || nodeIds?.has(nodeId)) : records;
  }
}

/** One transaction: if it is cancelled or fails, nothing is forgotten. */
export async function forget(
  database: Database,
  request: unknown,
  { signal }: Job,
  announce: (forgotten: Forgotten) => void,
): Promise<{ deleted: number }> {
  const fields = new Fields(request, 'forget', ['nodeIds', 'syncKeys', 'scope', 'filter', 'all', 'dryRun']);
  const [nodeIds, syncKeys] = [fields.strings('nodeIds'), fields.strings('syncKeys')].map((ids) => ids && new Set(ids));
  const selector = { conditions: readConditions(fields), nodeIds, syncKeys };
  const everything = !nodeIds && !syncKeys && isUnconditional(selector.conditions);
  if (!fields.boolean('all') && everything) {
    throw new SaysoError(
      'invalid_argument',
      'forget needs a selector: nodeIds, syncKeys, a scope or a filter. To forget everything, pass all: true.',
    );
  }
  const dryRun = fields.boolean('dryRun');

  type Removal = { deleted: number; forgotten: Forgotten };
  const run = async (transaction: Writing, remove: typeof deleteRecords): Promise<Removal> => {
    if (everything) {
      const deleted = await transaction.objectStore('nodes').count();
      if (!dryRun) await deleteEverything(transaction);
      return { deleted, forgotten: 'everything' };
    }
    const forgotten: Held[] = [];
    for await (const records of selected(transaction, selector, signal)) {
      if (!dryRun) await remove(transaction, records);
      for (const { nodeId, text } of records) forgotten.push({ nodeId, text });
    }
    return { deleted: forgotten.length, forgotten: forgotten.length > MOST_NAMED ? 'everything' : forgotten };
  };
  const { deleted, forgotten } = await database
    .write((transaction) => run(transaction, deleteRecords), signal)
    .catch((error) => {
      if (!isQuotaError(error)) throw error;
      return database.write((transaction) => run(transaction, deleteWithoutWriting), signal);
    });
  if (deleted > 0 && !dryRun) announce(forgotten);
  return { deleted };
}
