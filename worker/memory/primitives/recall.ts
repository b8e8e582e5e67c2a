import type { Avec, ExplainResponse, RecallResponse, RetrievalPath, Scoring } from '../../../core/memory/index.ts';
import type { Job } from '../../../core/types.ts';
import { resonance } from '../avec.ts';
import { clamp, Fields } from '../fields.ts';
import { compareKeys, type SortKey } from '../order.ts';
import { type Conditions, readConditions } from '../selection.ts';
import type { Catalog } from '../store/catalog.ts';
import type { Database, Entry } from '../store/database.ts';
import { toNode } from '../store/records.ts';
import { getRecords } from '../store/scan.ts';
import { isZero, similarity, toUnit } from '../vectors.ts';
import { statsOf } from './aggregate.ts';
import { lexicalScorer } from './lexical.ts';
import { type Paging, readPaging } from './paging.ts';
import { FALLBACK_POLICIES, STRICTNESS_MODES } from './schema.ts';

export interface RecallQuery {
  conditions: Conditions;
  currentAvec?: Avec;
  text?: string;
  vector?: number[];
  scoring: Scoring;
  paging: Paging;
}

type Ranked = { entry: Entry; score: number; key: SortKey };

function readScoring(request: Fields, hasVector: boolean): Scoring {
  const weights = { resonanceWeight: 1, semanticWeight: hasVector ? 1 : 0, lexicalWeight: 0, alpha: 0.7, beta: 0.3 };
  const names = Object.keys(weights) as (keyof typeof weights)[];
  const fields = request.object('scoring', [...names, 'fallbackPolicy', 'strictness']);
  for (const name of names) weights[name] = clamp(fields.number(name) ?? weights[name], 0, 1);
  return {
    ...weights,
    fallbackPolicy: fields.choice('fallbackPolicy', FALLBACK_POLICIES) ?? 'on_empty',
    strictness: fields.choice('strictness', STRICTNESS_MODES) ?? 'balanced',
  };
}

export async function readRecall(request: unknown, path = 'recall'): Promise<RecallQuery> {
  const known = ['scope', 'filter', 'page', 'currentAvec', 'queryText', 'queryEmbedding', 'scoring'];
  const fields = new Fields(request, path, known);
  const given = fields.vector('queryEmbedding');
  const vector = given?.length ? given : undefined;
  const query = {
    conditions: readConditions(fields),
    currentAvec: fields.avec('currentAvec'),
    text: fields.query('queryText') || undefined,
    vector,
    scoring: readScoring(fields, vector !== undefined),
  };
  return { ...query, paging: await readPaging(fields, query) };
}

/** Undefined for an entry whose vector cannot be compared with the query's. */
function cosines(candidates: Entry[], vector: number[] = []): (number | undefined)[] {
  const query = toUnit(vector);
  if (isZero(query)) return [];
  return candidates.map(({ embedding }) =>
    embedding?.dimensions === query.length && !isZero(embedding.vectors)
      ? similarity(query, embedding.vectors)
      : undefined,
  );
}

function rank(
  candidates: Entry[],
  { currentAvec, text, vector, scoring }: RecallQuery,
): { ranking: Ranked[]; fallback?: { reason: string; matches: number } } {
  const { resonanceWeight, semanticWeight, lexicalWeight, alpha, beta, fallbackPolicy } = scoring;
  const cosine = cosines(candidates, vector);
  const fires =
    text !== undefined &&
    (fallbackPolicy === 'always' || (fallbackPolicy === 'on_empty' && cosine.every((value) => value === undefined)));
  const points = text && (fires || lexicalWeight > 0) ? candidates.map(lexicalScorer(text, scoring.strictness)) : [];
  const bestPoints = Math.max(1, statsOf(points).max);

  const all = candidates.map((entry, index): Ranked => {
    const resonant = resonanceWeight * (currentAvec ? resonance(entry.modelAvec, currentAvec) : 1);
    const semantic = (semanticWeight * ((cosine[index] ?? 0) + 1)) / 2;
    const lexical = (lexicalWeight * (points[index] ?? 0)) / bestPoints;
    // Rounded, so that scores which differ only by the order of their additions tie.
    const score = Math.round(((vector ? alpha * resonant + beta * semantic : resonant) + lexical) * 1e9) / 1e9;
    const lead = fires && points[index] > 0 ? [0, -points[index]] : [1, -score, -entry.updated];
    return { entry, score, key: [...lead, -entry.time, entry.syncKey, entry.sessionId] };
  });
  all.sort((a, b) => compareKeys(a.key, b.key));
  if (!fires) return { ranking: all };

  const matches = points.filter((earned) => earned > 0).length;
  const replaces = fallbackPolicy === 'on_empty';
  const reason = `fallback_policy=${fallbackPolicy}${replaces ? ', and no candidate has a comparable embedding' : ''}`;
  return { ranking: replaces && matches > 0 ? all.slice(0, matches) : all, fallback: { reason, matches } };
}

function primaryPath({ vector, scoring }: RecallQuery): RetrievalPath {
  if (!vector) return 'resonance_only';
  return scoring.resonanceWeight * scoring.alpha === 0 ? 'semantic_only' : 'hybrid';
}

export async function recallWithExplain(
  { database, catalog }: { database: Database; catalog: Catalog },
  query: RecallQuery,
  job: Job,
): Promise<{ recall: RecallResponse; explain: ExplainResponse }> {
  const { inScope, passesFilter } = await catalog.select(query.conditions, job);
  const scoped = [...catalog.entries()].filter(inScope);
  const candidates = scoped.filter(passesFilter);
  const { ranking, fallback } = rank(candidates, query);
  const retrievalPath = fallback?.matches ? 'lexical_fallback' : primaryPath(query);

  const { limit, after, cursorAt } = query.paging;
  const remaining = after ? ranking.filter(({ key }) => compareKeys(key, after) > 0) : ranking;
  const page = remaining.slice(0, limit);
  const nodeIds = page.map(({ entry }) => entry.nodeId);
  const records = await database.read((transaction) => getRecords(transaction, nodeIds), job.signal);
  // Another tab may have forgotten one since it was ranked.
  const nodes = records.flatMap((record) => (record ? toNode(record) : []));
  const hasMore = remaining.length > limit;

  const counts = {
    primary_retrieval: scoped.length,
    after_common_filter: candidates.length,
    ...(fallback && {
      fallback_retrieval: scoped.length,
      fallback_after_common_filter: candidates.length,
      lexical_filter: fallback.matches,
    }),
  };
  return {
    recall: {
      nodes,
      scores: page.filter((_, index) => records[index]).map(({ score }) => score),
      retrieved: nodes.length,
      psiRange: statsOf(nodes.map((node) => node.psi)),
      retrievalPath,
      hasMore,
      nextCursor: hasMore ? cursorAt(page[limit - 1].key) : null,
    },
    explain: {
      retrievalPath,
      fallbackTriggered: fallback !== undefined,
      fallbackReason: fallback?.reason ?? null,
      stages: Object.entries(counts).map(([stage, count]) => ({ stage, count })),
      scoring: query.scoring,
    },
  };
}
