import type { ModelStatus } from '../../core/protocol.ts';
import type { Job, ModelName, Progress } from '../../core/types.ts';
import type { ModelConfig } from '../engine/config.ts';
import type { WasmPlatform } from '../engine/wasm/platform.ts';
import type { Precision } from '../engine/weights/layout.ts';
import type { ReaderWeights } from '../reader/shipped/weights.ts';
import type { Patience } from '../store/download/reader.ts';
import type { Source } from '../store/download/source.ts';
import type { Bytes } from '../store/files.ts';
import type { ReadPiece } from '../store/storage/pieces.ts';
import type { Consent, LanguageModel, ModelSource } from './types.ts';

export type ModelOptions = {
  model?: string;
  sha256?: string;
  embedder?: string;
  hub?: string;
  backend?: 'auto' | 'wasm' | 'webgpu';
  threads?: number;
  /** Not public. Benchmarks use it to measure what the standard precision loses. */
  precision?: Precision;
};

export type Durability = 'persistent' | 'evictable' | 'session';
export type ModelInfo = { model: string; backend: 'wasm' | 'webgpu' | null; threads: number; storage: Durability };

export interface Models extends ModelSource {
  readonly info: ModelInfo;
  /** Whether the page set `model`. */
  readonly isWriterChosen: boolean;
  isReaderStored(): Promise<boolean>;
  /** From now on, the embedder is among the models that the page needs. */
  expectMemory(): void;
  /** Of the models that the page needs, unless `only` names others. `storedBytes` then counts only those too. */
  status(only?: ModelName[]): Promise<ModelStatus>;
  load(only?: ModelName[], job?: Job, consent?: Consent): Promise<void>;
  /** Unloads models and deletes them: all of them, unless `only` names some. */
  remove(only?: ModelName[]): Promise<void>;
  close(): Promise<void>;
}

export type ModelHooks = {
  warn(message: string): void;
  /** Hears every load, whoever started it. */
  onProgress?(progress: Progress): void;
  onInfo?(info: ModelInfo): void;
  /** Runs the writer's download or load, either of which may take more memory than the tab has. It may refuse. */
  guard?<T>(work: () => Promise<T>): Promise<T>;
  /** Asks that storage be kept. It may wait for the person. */
  persist?(): Promise<void>;
};

export type StoredFile = { name: string; bytes: number };

/** Files in flat folders. A write that is cut short may leave part of a file, so whoever reads one checks it. */
export interface Store {
  durability(): Promise<Durability>;
  read(folder: string, name: string): Promise<Bytes | undefined>;
  write(folder: string, name: string, bytes: Bytes): Promise<void>;
  list(folder: string): Promise<StoredFile[]>;
  /** Without a name, the whole folder goes. */
  remove(folder: string, name?: string): Promise<void>;
  /** Where a folder did not fit, gives back the space that its first files took. They can still be read. */
  vacate?(folder: string): Promise<void>;
}

export type Release = () => Promise<void>;

export interface Locks {
  /** Waits a moment at most. Gives nothing while another holds the lock. */
  tryAcquire(name: string): Promise<Release | undefined>;
}

/** What a back end builds its model from. */
export type ModelParts = { config: ModelConfig; precision: Precision; read: ReadPiece; signal?: AbortSignal };

export interface Gpu {
  readonly name: string;
  /** An emulation on the processor. */
  readonly software: boolean;
  load(parts: ModelParts): Promise<LanguageModel>;
}

/** What differs between a browser and Node. */
export interface Platform extends ModelHooks {
  store: Store;
  locks: Locks;
  wasm: WasmPlatform;
  reader: ReaderWeights;
  /** The plain build of onnxruntime-web, for the embedder. */
  readOnnxWasm(): Promise<Uint8Array>;
  findGpu?(): Promise<Gpu | undefined>;
  /** A model in a folder on this machine, if `path` names one. */
  openFolder?(path: string): Promise<Source | undefined>;
  patience?: Partial<Patience>;
  shardBytes?: number;
}
