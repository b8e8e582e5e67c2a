import type { Json } from '../types.ts';
import type { Avec, AvecInput, MemoryNode, Tier } from './nodes.ts';

export type Bounds = { min?: number; max?: number };
export type Stats = { min: number; max: number; average: number };

export interface Scope {
  tenantId?: string;
  sessionIds?: string[];
  tiers?: Tier[];
  fromUtc?: string;
  toUtc?: string;
}

export interface Filter {
  hasEmbedding?: boolean;
  embeddingModel?: string;
  psi?: Bounds;
  rho?: Bounds;
  kappa?: Bounds;
  textContains?: string;
}

export type Selection = { scope?: Scope; filter?: Filter };
export type Page = { limit?: number; cursor?: string | null };
export type SortField = 'timestamp' | 'updated_at' | 'psi' | 'rho' | 'kappa';

export interface FindRequest extends Selection {
  page?: Page;
  sort?: { field?: SortField; direction?: 'asc' | 'desc' };
}

export interface FindResponse {
  nodes: MemoryNode[];
  retrieved: number;
  hasMore: boolean;
  nextCursor: string | null;
}

export interface Scoring {
  resonanceWeight: number;
  semanticWeight: number;
  lexicalWeight: number;
  alpha: number;
  beta: number;
  fallbackPolicy: 'never' | 'on_empty' | 'always';
  strictness: 'precision' | 'balanced' | 'recall';
}

export interface RecallRequest extends Selection {
  page?: Page;
  currentAvec?: AvecInput;
  queryText?: string;
  queryEmbedding?: number[] | Float32Array;
  scoring?: Partial<Scoring>;
}

export type RetrievalPath = 'resonance_only' | 'semantic_only' | 'hybrid' | 'lexical_fallback';

export interface RecallResponse extends FindResponse {
  psiRange: Stats;
  retrievalPath: RetrievalPath;
  /** The primary score of each node, in the order of `nodes`. */
  scores: number[];
}

export interface ExplainResponse {
  retrievalPath: RetrievalPath;
  fallbackTriggered: boolean;
  fallbackReason: string | null;
  stages: { stage: string; count: number }[];
  scoring: Scoring;
}

export type GroupBy = 'session_id' | 'tier' | 'embedding_model' | 'date_day';
export type AggregateRequest = Selection & { groupBy?: GroupBy; maxGroups?: number; maxNodes?: number };
export type RollupRequest = Selection & { maxDays?: number; maxNodes?: number };

export interface Group {
  key: string;
  nodeCount: number;
  embeddingCoverage: number;
  avgUserAvec: Avec;
  avgModelAvec: Avec;
  avgCompressionAvec: Avec | null;
  psiStats: Stats;
  rhoStats: Stats;
  kappaStats: Stats;
}

export type AggregateResponse = { groups: Group[]; totalGroups: number; scannedNodes: number; truncated: boolean };

export interface TransformRequest extends Selection {
  operation?: 'embed_backfill' | 'reindex_embeddings';
  dryRun?: boolean;
  batchSize?: number;
  maxNodes?: number;
  providerId?: string;
  model?: string;
}

export interface TransformResponse {
  scanned: number;
  selected: number;
  updated: number;
  skipped: number;
  failed: number;
  duplicate: number;
  startedAt: string;
  completedAt: string;
  failures: string[];
}

export interface SchemaResponse {
  schemaVersion: string;
  sortFields: string[];
  filterFields: string[];
  groupByFields: string[];
  fallbackPolicies: string[];
  strictnessModes: string[];
  transformOperations: string[];
}

export type StopwordProfile = 'basic' | 'extended' | 'domain';
/** Each stopword profile adds to those before it. */
export type Lexicon = Record<StopwordProfile | 'fillers' | 'negations', string[]>;

export interface CompressRequest
  extends Partial<Record<`${'stopwords' | 'fillers' | 'negations'}${'Add' | 'Remove'}`, string[]>> {
  text: string;
  maxAnchors?: number;
  maxPoints?: number;
  minTokenLength?: number;
  stopwordProfile?: StopwordProfile;
  phraseMode?: 'rake_lite' | 'none';
  /** Replaces the built-in English lists, each on its own. */
  lexicon?: Partial<Lexicon>;
}

export interface CompressResponse {
  anchorTopic: string;
  anchorTerms: { term: string; score: number; evidenceCount: number; firstPosition: number }[];
  keyPoints: string[];
  salientPhrases: string[];
  compressionRatio: number;
  discardedNoiseRatio: number;
  diagnostics: Record<'tokensTotal' | 'tokensKept' | 'stopwordsRemoved' | 'fillerRemoved' | 'sentencesTotal', number>;
}

export type Role = 'user' | 'model' | 'document' | 'conversation';
export type ContentItem = { role: Role; text: string; avecOverride?: AvecInput; context?: ContentItem[] };

export interface ContentRequest {
  items: ContentItem[];
  options?: {
    roleAvec?: Partial<Record<Role, AvecInput>>;
    globalAvec?: AvecInput;
    allowLlmAvecFallback?: boolean;
    maxRecursionDepth?: number;
  };
}

export interface ContentResponse {
  content: Record<string, Json>;
  resolvedAvecCount: number;
  unresolvedAvecCount: number;
  requiresLlmAvec: boolean;
}
