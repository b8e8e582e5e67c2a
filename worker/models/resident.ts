import { SaysoError } from '../../core/errors.ts';
import type { Depot } from '../store/download/depot.ts';
import { NotStored } from '../store/storage/shelf.ts';
import { abortable, SharedTask } from '../waiting.ts';

type Loading<T> = { result: Promise<T>; controller: AbortController };

/** A model that is loaded on first need, and downloaded first if storage lacks it. A failure is not remembered. */
export class Resident<T> {
  readonly #load: (signal: AbortSignal) => Promise<T>;
  readonly #dispose: (value: T) => Promise<void>;
  readonly #download: SharedTask<void>;
  #loading: Loading<T> | undefined;
  #unloading: Promise<unknown> = Promise.resolve();
  /** Aborted by `unload`, so that a caller who is between two steps starts no other. */
  #tenure = new AbortController();
  value: T | undefined;

  constructor(depot: Depot, load: (signal: AbortSignal) => Promise<T>, dispose: (value: T) => Promise<void>) {
    this.#load = load;
    this.#dispose = dispose;
    this.#download = new SharedTask((signal) => depot.download(signal));
  }

  /** A download stops when nobody waits for it. Loading goes on, as the next keystroke would start it again. */
  async get(mayDownload: boolean, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const tenure = this.#tenure.signal;
    const stored = await this.#loadIfStored(signal);
    tenure.throwIfAborted();
    if (stored) return stored;
    if (!mayDownload) throw new SaysoError('download', 'The model is not stored yet, and idle work does not download.');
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
    const { result, controller } = this.#loading;
    try {
      return await abortable(abortable(result, controller.signal), signal);
    } catch (error) {
      if (error instanceof NotStored) return undefined;
      throw error;
    }
  }

  #start(): Loading<T> {
    const controller = new AbortController();
    // After the last one has gone, so that two are never in memory.
    const loading = { controller, result: this.#unloading.then(() => this.#load(controller.signal)) };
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
