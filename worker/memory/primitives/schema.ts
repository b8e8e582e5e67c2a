import type { SchemaResponse } from '../../../core/memory/index.ts';

export const SORT_FIELDS = ['timestamp', 'updated_at', 'psi', 'rho', 'kappa'] as const;
export const GROUP_BY_FIELDS = ['session_id', 'tier', 'embedding_model', 'date_day'] as const;
export const FALLBACK_POLICIES = ['never', 'on_empty', 'always'] as const;
export const STRICTNESS_MODES = ['precision', 'balanced', 'recall'] as const;
export const TRANSFORM_OPERATIONS = ['embed_backfill', 'reindex_embeddings'] as const;

export function schema(): SchemaResponse {
  return {
    schemaVersion: 'locus-sdk.memory.v1',
    sortFields: [...SORT_FIELDS],
    filterFields: ['has_embedding', 'embedding_model', 'psi', 'rho', 'kappa', 'text_contains'],
    groupByFields: [...GROUP_BY_FIELDS],
    fallbackPolicies: [...FALLBACK_POLICIES],
    strictnessModes: [...STRICTNESS_MODES],
    transformOperations: [...TRANSFORM_OPERATIONS],
  };
}
