import type { Awaitable } from '../types.ts';
import type { AvecInput } from './nodes.ts';

export type EmbeddingTask = 'semantic_embedding' | 'avec_embedding';
export type Capability = EmbeddingTask | 'avec_scoring';

export interface ProviderRequest {
  text: string;
  providerId?: string;
  model?: string;
  policy?: 'required' | 'preferred' | 'auto';
}

export type EmbedRequest = ProviderRequest & { task?: EmbeddingTask };

export interface Provider {
  id: string;
  capabilities: Capability[];
  /** Recorded with each vector, so that vectors of different models are never compared. Default: the id. */
  model?: string;
  embedSemantic?(request: EmbedRequest): Awaitable<number[] | Float32Array>;
  embedAvec?(request: EmbedRequest): Awaitable<number[] | Float32Array>;
  scoreAvec?(request: ProviderRequest): Awaitable<AvecInput>;
}

/** Fills the fields that a request leaves out. */
export interface Routing {
  defaultProviderId?: string;
  providers?: Record<string, { semanticModel?: string; avecEmbeddingModel?: string; avecScoringModel?: string }>;
}
