import type { Job } from '../../core/types.ts';
import type { Engine } from '../engine/types.ts';
import type { Network } from '../reader/network.ts';

export interface Embedder {
  readonly model: string;
  /** One unit vector for each text, which does not depend on the other texts. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
}

/** Asked before a download. If it says no, the call that needed the model throws `Declined`. */
export type Consent = () => Promise<boolean>;

/** Each model is loaded on first need, and apart from the others. */
export interface ModelSource {
  /** Ask for it on each request: `models.remove()` closes it. */
  reader(signal?: AbortSignal): Promise<Network>;
  /** Runs `work` on the writer. If the GPU is lost meanwhile, it runs again on WASM. */
  withEngine<T>(work: (engine: Engine) => Promise<T>, signal?: AbortSignal, consent?: Consent): Promise<T>;
  embedder(signal?: AbortSignal, consent?: Consent): Promise<Embedder>;
}

/** The models as one agent may use them. Its page can have a say in each download but the reader's. */
export interface AgentModels {
  /** Whether the page set `model`. If not, the writer serves `compose` alone. */
  readonly isWriterChosen: boolean;
  isReaderStored(): Promise<boolean>;
  loadReader(job: Job): Promise<void>;
  /** Nothing if the writer does not serve that purpose here, or its download is declined. */
  withWriter<T>(
    purpose: 'compose' | 'model',
    work: (engine: Engine) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T | undefined>;
  /** Nothing unless the writer is on the device. It never downloads, and never asks. */
  withStoredWriter<T>(work: (engine: Engine) => Promise<T>, signal?: AbortSignal): Promise<T | undefined>;
  /** Runs `work` if the page set `model`, and the writer can be had without asking anyone. */
  prepareWriter(work: (engine: Engine) => Promise<void>, job: Job): Promise<void>;
  /** For memory to ask before it downloads its embedder. */
  memoryConsent(signal: AbortSignal): Consent | undefined;
}
