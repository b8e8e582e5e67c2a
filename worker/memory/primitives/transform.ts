import { messageOf } from '../../../core/errors.ts';
import type { TransformResponse } from '../../../core/memory/index.ts';
import type { Job } from '../../../core/types.ts';
import { Fields } from '../fields.ts';
import type { Providers, Route } from '../providers/registry.ts';
import { type Conditions, readConditions } from '../selection.ts';
import type { Database, NodeRecord } from '../store/database.ts';
import { allMatches, firstMatches } from '../store/scan.ts';
import { attachEmbeddings } from '../store/write.ts';
import { now } from '../time.ts';
import type { Embedding } from '../vectors.ts';
import { readMaxNodes } from './aggregate.ts';
import { TRANSFORM_OPERATIONS } from './schema.ts';

const FAILURES_KEPT = 100;

export interface TransformPlan {
  conditions: Conditions;
  backfill: boolean;
  dryRun: boolean;
  batchSize: number;
  maxNodes: number;
  route: Route;
}

export function readTransform(request: unknown, path = 'transform'): TransformPlan {
  const known = ['scope', 'filter', 'operation', 'dryRun', 'batchSize', 'maxNodes', 'providerId', 'model'];
  const fields = new Fields(request, path, known);
  const providerId = fields.name('providerId');
  return {
    conditions: readConditions(fields),
    backfill: fields.choice('operation', TRANSFORM_OPERATIONS) !== 'reindex_embeddings',
    dryRun: fields.boolean('dryRun') ?? false,
    batchSize: fields.cap('batchSize', 100, 500),
    maxNodes: readMaxNodes(fields),
    route: { providerId, model: fields.name('model'), policy: providerId ? 'required' : 'auto' },
  };
}

function select(
  database: Database,
  { conditions, backfill, maxNodes }: TransformPlan,
  signal?: AbortSignal,
): Promise<{ scanned: number; selected: NodeRecord[] }> {
  return database.read(async (transaction) => {
    let scanned = 0;
    for await (const records of allMatches(transaction, conditions, signal)) scanned += records.length;
    if (backfill && conditions.hasEmbedding) return { scanned, selected: [] };
    const wanted = backfill ? { ...conditions, hasEmbedding: false } : conditions;
    return { scanned, selected: await firstMatches(transaction, { conditions: wanted, signal }, maxNodes) };
  }, signal);
}

export async function transform(
  { database, providers }: { database: Database; providers: Providers },
  plan: TransformPlan,
  { signal, onProgress }: Job,
): Promise<TransformResponse> {
  const startedAt = now();
  const { scanned, selected } = await select(database, plan, signal);
  const embeddable = selected.filter((record) => record.text.trim());
  const counts = { updated: 0, skipped: selected.length - embeddable.length, failed: 0, duplicate: 0 };
  const failures: string[] = [];
  const embed = providers.embedderFor(plan.route, { signal });

  for (let start = 0; !plan.dryRun && start < embeddable.length; start += plan.batchSize) {
    const updates: { seen: NodeRecord; embedding: Embedding }[] = [];
    for (const [index, seen] of embeddable.slice(start, start + plan.batchSize).entries()) {
      try {
        updates.push({ seen, embedding: await embed(seen.text.trim()) });
      } catch (error) {
        signal?.throwIfAborted();
        if (++counts.failed <= FAILURES_KEPT) failures.push(`${seen.syncKey}: ${messageOf(error)}`);
      }
      onProgress?.({ stage: 'transform', loaded: start + index + 1, total: embeddable.length });
    }
    const statuses = await database.write((transaction) => attachEmbeddings(transaction, updates), signal);
    for (const status of statuses) counts[status]++;
  }
  return { scanned, selected: selected.length, ...counts, startedAt, completedAt: now(), failures };
}
