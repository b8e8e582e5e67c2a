import type { Job, Progress } from '../../core/types.ts';
import type { Bytes } from './files.ts';
import type { ModelSource } from './types.ts';

export type ModelOptions = {
  model?: string;
  sha256?: string;
  embedder?: string;
  hub?: string;
  backend?: 'auto' | 'wasm' | 'webgpu';
  threads?: number;
};

export type Durability = 'persistent' | 'evictable' | 'session';
export type ModelInfo = { model: string; backend: 'wasm' | 'webgpu' | null; threads: number; storage: Durability };
export type ModelStatus = { stored: boolean; downloadBytes: number; storedBytes: number };

export interface Models extends ModelSource {
  readonly info: ModelInfo;
  /** For idle work. Where a download would be needed, it throws `download`. */
  readonly storedOnly: ModelSource;
  status(): Promise<ModelStatus>;
  /** Loads the language model and the embedder. */
  load(job?: Job): Promise<void>;
  /** Unloads both, and deletes them and their prefixes from storage. */
  remove(): Promise<void>;
  close(): Promise<void>;
}

export type ModelHooks = {
  warn(message: string): void;
  /** Hears every load, whoever started it. */
  onProgress?(progress: Progress): void;
  onInfo?(info: ModelInfo): void;
};

export type StoredFile = { name: string; bytes: number; modified: number };

/** Files in flat folders. A write replaces a file whole or not at all. */
export interface Store {
  durability(): Promise<Durability>;
  read(folder: string, name: string): Promise<Bytes | undefined>;
  write(folder: string, name: string, bytes: Bytes): Promise<void>;
  list(folder: string): Promise<StoredFile[]>;
  folders(): Promise<string[]>;
  /** Without a name, the whole folder goes. */
  remove(folder: string, name?: string): Promise<void>;
}

export interface Locks {
  /** Never queues. Gives the function that releases the lock, or nothing while another holds it. */
  tryAcquire(name: string): Promise<(() => Promise<void>) | undefined>;
}
