import type { FindResponse } from '../../../core/memory/index.ts';
import type { Job } from '../../../core/types.ts';
import { Fields } from '../fields.ts';
import { readConditions } from '../selection.ts';
import type { Database } from '../store/database.ts';
import { toNode } from '../store/records.ts';
import { firstMatches, indexKey, type Sort } from '../store/scan.ts';
import { readPaging } from './paging.ts';
import { SORT_FIELDS } from './schema.ts';

export async function find(database: Database, request: unknown, { signal }: Job): Promise<FindResponse> {
  const fields = new Fields(request, 'find', ['scope', 'filter', 'page', 'sort']);
  const conditions = readConditions(fields);
  const sortFields = fields.object('sort', ['field', 'direction']);
  const sort: Sort = {
    field: sortFields.choice('field', SORT_FIELDS) ?? 'timestamp',
    direction: sortFields.choice('direction', ['asc', 'desc']) ?? 'desc',
  };
  const { limit, after, cursorAt } = await readPaging(fields, { conditions, sort });
  const scan = { conditions, sort, after, signal };
  const records = await database.read((transaction) => firstMatches(transaction, scan, limit + 1), signal);
  const nodes = records.slice(0, limit).map(toNode);
  const hasMore = records.length > limit;
  const nextCursor = hasMore ? cursorAt(indexKey(records[limit - 1], sort.field)) : null;
  return { nodes, retrieved: nodes.length, hasMore, nextCursor };
}
