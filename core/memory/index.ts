import type { Abortable, Job } from '../types.ts';
import type { Avec, SttpDraft, SttpProfile, SttpResult } from './nodes.ts';
import type {
  AggregateRequest,
  AggregateResponse,
  CompressRequest,
  CompressResponse,
  ContentRequest,
  ContentResponse,
  ExplainResponse,
  FindRequest,
  FindResponse,
  RecallRequest,
  RecallResponse,
  RollupRequest,
  SchemaResponse,
  Selection,
  TransformRequest,
  TransformResponse,
} from './primitives.ts';
import type { Capability, EmbedRequest, Provider, ProviderRequest, Routing } from './providers.ts';

export type * from './nodes.ts';
export { TIERS } from './nodes.ts';
export type * from './primitives.ts';
export type * from './providers.ts';

/** Where learned examples live. `search` leaves this session out unless the scope names it. */
export const EXAMPLES_SESSION = 'sayso:examples';
/** From this `relevance` up, a memory is about what was asked. */
export const RELEVANT = 0.5;

export type Note = { text: string; sessionId?: string; timestamp?: string };
export type Stored = { nodeId: string; syncKey: string; status: 'created' | 'updated' | 'duplicate' | 'skipped' };
export type SearchRequest = Selection & { text: string; limit?: number };
export type ForgetRequest = Selection & { nodeIds?: string[]; syncKeys?: string[]; all?: boolean; dryRun?: boolean };
export type IngestRequest = { sttp: string; sessionId: string; profile?: SttpProfile; syncKey?: string };

/** When `valid` is false nothing was stored, and the id and key are empty. */
export type Ingested = Stored & { psi: number; valid: boolean; validationError?: string };

export interface Found {
  nodeId: string;
  syncKey: string;
  sessionId: string;
  text: string;
  timestamp: string;
  /** Orders the results of one search. It means nothing across searches. */
  score: number;
  /** From 0 to 1, whatever else is stored: how closely this memory alone matches the query. */
  relevance: number;
  /** The four numbers add up to `score`. `matched` lists the query's words that the memory holds. */
  why: { words: number; meaning: number; context: number; date: number; matched: string[] };
}

export interface Memory {
  remember(note: Note, job?: Job): Promise<Stored>;
  remember(notes: Note[], job?: Job): Promise<Stored[]>;
  search(request: SearchRequest, job?: Job): Promise<{ results: Found[] }>;
  forget(request: ForgetRequest, job?: Job): Promise<{ deleted: number }>;
  export(job?: Job): Promise<Blob>;
  import(data: Blob | string, job?: Job): Promise<{ created: number; duplicate: number; updated?: number }>;
  /** Resolves once the store differs from the revision `since`, whichever tab changed it. Without one, at once. */
  waitForChange(request?: { since?: string }, options?: Abortable): Promise<{ revision: string }>;

  ingest(request: IngestRequest, job?: Job): Promise<Ingested>;
  parseSttp(request: { sttp: string; sessionId?: string; profile?: SttpProfile }): Promise<SttpResult>;
  writeSttp(draft: SttpDraft): Promise<string>;

  find(request?: FindRequest, job?: Job): Promise<FindResponse>;
  recall(request?: RecallRequest, job?: Job): Promise<RecallResponse>;
  explain(request?: { recall?: RecallRequest }, job?: Job): Promise<ExplainResponse>;
  aggregate(request?: AggregateRequest, job?: Job): Promise<AggregateResponse>;
  transform(request?: TransformRequest, job?: Job): Promise<TransformResponse>;
  schema(): Promise<SchemaResponse>;
  compress(request: CompressRequest): Promise<CompressResponse>;

  recallWithExplain(request?: RecallRequest, job?: Job): Promise<{ recall: RecallResponse; explain: ExplainResponse }>;
  dailyRollup(request?: RollupRequest, job?: Job): Promise<AggregateResponse>;
  transformThenRecallVerify(
    request?: { transform?: TransformRequest; recall?: RecallRequest },
    job?: Job,
  ): Promise<{ transform: TransformResponse; recall: RecallResponse }>;
  capabilityBundle(): Promise<SchemaResponse>;
  buildContentFromText(request: ContentRequest, job?: Job): Promise<ContentResponse>;

  /** Registering an id again replaces it. The signal removes only its own registration. */
  registerProvider(provider: Provider, options?: Abortable): Promise<void>;
  routeProviders(routing: Routing): Promise<void>;
  listProviders(): Promise<{ id: string; capabilities: Capability[] }[]>;
  embed(request: EmbedRequest, job?: Job): Promise<{ vector: number[]; providerId: string; model: string }>;
  scoreAvec(request: ProviderRequest, job?: Job): Promise<Avec>;
}

/** Those called as `(request, job)` with plain data. `export` takes only a job, and a provider holds functions. */
export const MEMORY_METHODS = [
  'remember',
  'search',
  'forget',
  'import',
  'waitForChange',
  'ingest',
  'parseSttp',
  'writeSttp',
  'find',
  'recall',
  'explain',
  'aggregate',
  'transform',
  'schema',
  'compress',
  'recallWithExplain',
  'dailyRollup',
  'transformThenRecallVerify',
  'capabilityBundle',
  'buildContentFromText',
  'routeProviders',
  'listProviders',
  'embed',
  'scoreAvec',
] as const satisfies (keyof Memory)[];
