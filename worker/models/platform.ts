import type { ModelStatus } from '../../core/protocol.ts';
import type { Shipped } from '../../core/runtime-cache.ts';
import type { Job, ModelName, Progress } from '../../core/types.ts';
import type { Gpu } from '../engine/types.ts';
import type { Precision } from '../engine/weights/layout.ts';
import type { Network } from '../reader/network.ts';
import type { ReaderWeights } from '../reader/shipped/weights.ts';
import type { DepotPlatform } from '../store/download/depot.ts';
import type { Durability } from '../store/storage/types.ts';
import type { Consent, ModelSource } from './types.ts';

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

export type ModelInfo = { model: string; backend: 'wasm' | 'webgpu' | null; threads: number; storage: Durability };

export interface Models extends ModelSource {
  readonly info: ModelInfo;
  /** Whether the page set `model`. */
  readonly isWriterChosen: boolean;
  examiner(signal?: AbortSignal): Promise<Network>;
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

/** What differs between a browser and Node. */
export interface Platform extends ModelHooks, DepotPlatform {
  shipped(model: Shipped): ReaderWeights;
  /** The plain build of onnxruntime-web, for the embedder. */
  readOnnxWasm(): Promise<Uint8Array>;
  findGpu?(): Promise<Gpu | undefined>;
}
