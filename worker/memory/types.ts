import type { Memory } from '../../core/memory/index.ts';
import type { Abortable, Job } from '../../core/types.ts';
import type { Consent, Embedder } from '../models/types.ts';
import type { Database } from './store/database.ts';

export interface MemoryOptions {
  /** Of the page, as the frame saw it. */
  origin: string;
  namespace?: string;
  /** In place of the IndexedDB database of that origin and namespace. */
  database?: Database;
  /** Called on need. While it rejects, notes are stored without vectors and search goes by words. */
  embedder?(signal?: AbortSignal, consent?: Consent): Promise<Embedder>;
  /** Scores AVECs. Resolves to JSON text that passes the schema. */
  generate?(request: { prompt: string; schema: object; maxTokens: number } & Abortable): Promise<string>;
}

/** With `consent`, the embedder is downloaded only if that agrees. */
export type MemoryJob = Job & { consent?: Consent };

/** A person's wording for a tool. */
export type Example = { tool: string; text: string };

export type Held = { nodeId: string; text: string };
export type Forgotten = Held[] | 'everything';

export interface WorkerMemory extends Memory {
  /** The memory and all others that hold the same fact. Empty if it is not stored. */
  copiesOf(nodeId: string): Promise<Held[]>;
  /** Hears of every deletion from this store, in any tab. In this worker, that is before `forget` resolves. */
  onForget(listener: (forgotten: Forgotten) => void, signal: AbortSignal): void;
  /** Stores it as a memory that `forget` removes. The same wording again replaces it. Loads no model. */
  learn(example: Example): Promise<void>;
  /** Oldest first, read afresh, so that forgetting in any tab takes effect at once. */
  examples(): Promise<Example[]>;
  close(): Promise<void>;
}
