import type { Avec, Capability, EmbedRequest, ProviderRequest } from '../../../core/memory/index.ts';
import type { MemoryJob } from '../types.ts';

/** A built-in provider or a page's, as the registry calls it. */
export interface Backend {
  id: string;
  capabilities: Capability[];
  /** If known without loading anything. */
  model?: string;
  /** At least one vector. With `passages`, a provider that reads only short texts may give one for each part. */
  embed?(
    request: EmbedRequest,
    options: { passages: boolean } & MemoryJob,
  ): Promise<{ model: string; vectors: ArrayLike<number>[] }>;
  score?(request: ProviderRequest, signal?: AbortSignal): Promise<Avec>;
}
