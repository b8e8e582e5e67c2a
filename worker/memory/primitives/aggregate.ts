import type { AggregateResponse, Avec, Group, GroupBy, Stats } from '../../../core/memory/index.ts';
import type { Job } from '../../../core/types.ts';
import { avecFrom } from '../avec.ts';
import { Fields } from '../fields.ts';
import { sortedBy } from '../order.ts';
import { readConditions } from '../selection.ts';
import type { Database, NodeRecord } from '../store/database.ts';
import { firstMatches } from '../store/scan.ts';
import { GROUP_BY_FIELDS } from './schema.ts';

const MAX_GROUPS = 5000;

const GROUP_KEYS: Record<GroupBy, (record: NodeRecord) => string> = {
  session_id: (record) => record.sessionId,
  tier: (record) => record.tier,
  embedding_model: (record) => record.embeddingModel ?? 'none',
  date_day: (record) => record.timestamp.slice(0, 10),
};

export function readMaxNodes(request: Fields): number {
  return request.cap('maxNodes', 5000, 50_000);
}

export function statsOf(values: number[]): Stats {
  if (values.length === 0) return { min: 0, max: 0, average: 0 };
  return {
    min: values.reduce((least, value) => Math.min(least, value)),
    max: values.reduce((most, value) => Math.max(most, value)),
    average: values.reduce((sum, value) => sum + value) / values.length,
  };
}

function averageOf(avecs: Avec[]): Avec {
  return avecFrom((dimension) => statsOf(avecs.map((avec) => avec[dimension])).average);
}

function summarize(key: string, records: NodeRecord[]): Group {
  const compressionAvecs = records.flatMap((record) => record.compressionAvec ?? []);
  return {
    key,
    nodeCount: records.length,
    embeddingCoverage: records.filter((record) => record.embeddingModel !== null).length / records.length,
    avgUserAvec: averageOf(records.map((record) => record.userAvec)),
    avgModelAvec: averageOf(records.map((record) => record.modelAvec)),
    avgCompressionAvec: compressionAvecs.length > 0 ? averageOf(compressionAvecs) : null,
    psiStats: statsOf(records.map((record) => record.psi)),
    rhoStats: statsOf(records.map((record) => record.rho)),
    kappaStats: statsOf(records.map((record) => record.kappa)),
  };
}

/** Every group, the one with the newest node first. */
async function group(database: Database, request: Fields, groupBy: GroupBy, job: Job): Promise<AggregateResponse> {
  const maxNodes = readMaxNodes(request);
  const scan = { conditions: readConditions(request), signal: job.signal };
  const found = await database.read((transaction) => firstMatches(transaction, scan, maxNodes + 1), job.signal);
  const records = found.slice(0, maxNodes);
  const members = new Map<string, NodeRecord[]>();
  for (const record of records) {
    const key = GROUP_KEYS[groupBy](record);
    if (!members.has(key)) members.set(key, []);
    members.get(key)?.push(record);
  }
  return {
    groups: Array.from(members, ([key, own]) => summarize(key, own)),
    totalGroups: members.size,
    scannedNodes: records.length,
    truncated: found.length > maxNodes,
  };
}

export async function aggregate(database: Database, request: unknown, job: Job): Promise<AggregateResponse> {
  const fields = new Fields(request, 'aggregate', ['scope', 'filter', 'groupBy', 'maxGroups', 'maxNodes']);
  const maxGroups = fields.cap('maxGroups', 500, MAX_GROUPS);
  const all = await group(database, fields, fields.choice('groupBy', GROUP_BY_FIELDS) ?? 'session_id', job);
  return { ...all, groups: sortedBy(all.groups, ({ nodeCount, key }) => [-nodeCount, key]).slice(0, maxGroups) };
}

export async function dailyRollup(database: Database, request: unknown, job: Job): Promise<AggregateResponse> {
  const fields = new Fields(request, 'dailyRollup', ['scope', 'filter', 'maxDays', 'maxNodes']);
  const maxDays = fields.cap('maxDays', 30, MAX_GROUPS);
  const all = await group(database, fields, 'date_day', job);
  return { ...all, groups: all.groups.slice(0, maxDays) };
}
