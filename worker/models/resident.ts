import { abortable } from '../../core/abortable.ts';
import { SaysoError } from '../../core/errors.ts';
import { NotStored } from '../store/storage/shelf.ts';
import { SharedTask } from '../waiting.ts';
import type { Consent } from './types.ts';

export class Declined extends SaysoError {
  constructor() {
    super('download', 'The model is not stored, and its download was declined.');
  }
}

export interface Residence<T> {
  /** Throws `NotStored` to have `download` run first. */
  load(signal: AbortSignal): Promise<T>;
  download?(signal: AbortSignal): Promise<void>;
  /** For a model that `load` downloads by itself, which then stops soon after every caller has given up. */
  fetchesAsItLoads?: boolean;
  dispose(value: T): Promise<void>;
}

/** Long enough for the next keystroke to take over the download of the last. */
const GRACE_MS = 1000;

type Loading<T> = { result: Promise<T>; controller: AbortController; waiting: number };

/** A model that is loaded on first need, and downloaded first if storage lacks it. A failure is not remembered. */
export class Resident<T> {
  readonly #load: (signal: AbortSignal) => Promise<T>;
  readonly #dispose: (value: T) => Promise<void>;
  readonly #download: SharedTask<void>;
  readonly #fetchesAsItLoads: boolean;
  #loading: Loading<T> | undefined;
  #unloading: Promise<unknown> = Promise.resolve();
  /** Aborted by `unload`, so that a caller who is between two steps starts no other. */
  #tenure = new AbortController();
  value: T | undefined;

  constructor({ load, download, dispose, fetchesAsItLoads = false }: Residence<T>) {
    this.#load = load;
    this.#dispose = dispose;
    this.#fetchesAsItLoads = fetchesAsItLoads;
    this.#download = new SharedTask(async (signal) => download?.(signal));
  }

  /** A download stops when nobody waits for it. Loading goes on, as the next keystroke would start it again. */
  async get(signal?: AbortSignal, consent?: Consent): Promise<T> {
    signal?.throwIfAborted();
    const tenure = this.#tenure.signal;
    const stored = await this.#loadIfStored(signal);
    tenure.throwIfAborted();
    if (stored) return stored;
    if (consent && !(await abortable(consent(), signal))) throw new Declined();
    tenure.throwIfAborted();
    await this.#download.join(signal);
    tenure.throwIfAborted();
    const downloaded = await this.#loadIfStored(signal);
    if (downloaded) return downloaded;
    throw new SaysoError('storage', 'The model was lost from storage just after its download. Try again.');
  }

  /** Whoever was waiting for the model gets `reason`. */
  async unload(reason: Error): Promise<void> {
    const loading = this.#loading;
    this.#loading = undefined;
    this.value = undefined;
    this.#tenure.abort(reason);
    this.#tenure = new AbortController();
    loading?.controller.abort(reason);
    this.#unloading = Promise.allSettled([
      this.#unloading,
      this.#download.stop(reason),
      loading?.result.then(this.#dispose),
    ]);
    await this.#unloading;
  }

  async #loadIfStored(signal?: AbortSignal): Promise<T | undefined> {
    this.#loading ??= this.#start();
    const loading = this.#loading;
    loading.waiting++;
    try {
      return await abortable(abortable(loading.result, loading.controller.signal), signal);
    } catch (error) {
      if (error instanceof NotStored) return undefined;
      if (this.#fetchesAsItLoads && signal?.aborted) setTimeout(() => this.#abandon(loading, signal.reason), GRACE_MS);
      throw error;
    } finally {
      loading.waiting--;
    }
  }

  #abandon(loading: Loading<T>, reason: Error): void {
    if (this.#loading === loading && loading.waiting === 0 && !this.value) void this.unload(reason);
  }

  #start(): Loading<T> {
    const controller = new AbortController();
    // After the last one has gone, so that two are never in memory.
    const loading = { controller, waiting: 0, result: this.#unloading.then(() => this.#load(controller.signal)) };
    loading.result.then(
      (value) => {
        if (this.#loading === loading) this.value = value;
      },
      () => {
        if (this.#loading === loading) this.#loading = undefined;
      },
    );
    return loading;
  }
}
