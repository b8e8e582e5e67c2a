import { SaysoError } from '../../core/errors.ts';
import type { Job, Progress } from '../../core/types.ts';
import { Depot } from '../store/download/depot.ts';
import { ProgressBoard } from '../store/download/progress.ts';
import { sumOf } from '../store/files.ts';
import { CacheFiles } from '../store/storage/cache-files.ts';
import { withMemoryFallback } from '../store/storage/fallback.ts';
import { identityOf } from '../store/storage/manifest.ts';
import { Shelf } from '../store/storage/shelf.ts';
import { type LoadedEngine, loadEngine } from '../writer/engine.ts';
import { createEmbedder, type LoadedEmbedder } from './embedder.ts';
import { type Settings, settingsOf } from './options.ts';
import type { ModelInfo, ModelOptions, ModelStatus, Models, Platform } from './platform.ts';
import { profile, timedEmbedder } from './profile.ts';
import { Resident } from './resident.ts';
import { VECTOR_FORMAT, withStoredVectors } from './stored-vectors.ts';
import type { Embedder, Engine, ModelSource } from './types.ts';

const MAX_VECTOR_BYTES = 2 ** 26;

/** Nothing is read or fetched until a model is needed. */
export function openModels(options: ModelOptions, platform: Platform): Models {
  return new ModelKeeper(settingsOf(options), platform);
}

class ModelKeeper implements Models {
  info: ModelInfo;
  readonly storedOnly: ModelSource = {
    withEngine: (work, signal) => this.#withEngine(work, false, signal),
    embedder: (signal) => this.#get(this.#embedder, false, signal),
  };

  readonly #settings: Settings;
  /** Its store falls back to memory. Caches go to `#plainStore`, since a second copy in memory is of no use. */
  readonly #platform: Platform;
  readonly #plainStore: Platform['store'];
  readonly #board = new ProgressBoard();
  readonly #depots: { model: Depot; embedder: Depot };
  readonly #engine: Resident<LoadedEngine>;
  readonly #embedder: Resident<LoadedEmbedder>;
  #backend: Settings['backend'];
  #running = 0;
  #removing: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(settings: Settings, platform: Platform) {
    const store = withMemoryFallback(platform.store, (warning) => {
      platform.warn(warning);
      this.#tell({ storage: 'session' });
    });
    this.#settings = settings;
    this.#backend = settings.backend;
    this.#platform = { ...platform, store };
    this.#plainStore = platform.store;
    this.info = { model: settings.model, backend: null, threads: threadsOf(settings, platform), storage: 'evictable' };
    this.#depots = {
      model: new Depot('model', settings, this.#platform, this.#board),
      embedder: new Depot('embedder', settings, this.#platform, this.#board),
    };
    this.#engine = new Resident(
      this.#depots.model,
      (signal) => this.#loadEngine(signal),
      (engine) => this.#closeEngine(engine),
    );
    this.#embedder = new Resident(
      this.#depots.embedder,
      () => this.#loadEmbedder(),
      (embedder) => embedder.close(),
    );
    if (platform.onProgress) this.#board.listeners.add(platform.onProgress);
    void this.#checkDurability();
  }

  withEngine<T>(work: (engine: Engine) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#withEngine(work, true, signal);
  }

  embedder(signal?: AbortSignal): Promise<Embedder> {
    return this.#get(this.#embedder, true, signal);
  }

  async isStored(): Promise<boolean> {
    await this.#ready();
    if (this.#engine.value && this.#embedder.value) return true;
    return (await this.#depots.model.isStored()) && this.#depots.embedder.isStored();
  }

  async status(): Promise<ModelStatus> {
    await this.#ready();
    await this.#checkDurability();
    const parts = await Promise.all(
      Object.values(this.#depots).map(async (depot) => {
        const stored = await depot.isStored();
        return { stored, downloadBytes: stored ? 0 : await depot.remainingBytes() };
      }),
    );
    const sizes = await Promise.all((await this.#shelves()).map((shelf) => shelf.bytes()));
    return {
      stored: parts.every(({ stored }) => stored),
      downloadBytes: sumOf(parts, ({ downloadBytes }) => downloadBytes),
      storedBytes: sumOf(sizes, (bytes) => bytes),
    };
  }

  async load({ signal, onProgress }: Job = {}): Promise<void> {
    const listener = (progress: Progress): void => onProgress?.(progress);
    const finished = new AbortController();
    const either = signal ? AbortSignal.any([signal, finished.signal]) : finished.signal;
    this.#board.listeners.add(listener);
    try {
      await Promise.all([this.#get(this.#engine, true, either), this.#get(this.#embedder, true, either)]);
    } finally {
      finished.abort();
      this.#board.listeners.delete(listener);
    }
  }

  async remove(): Promise<void> {
    await this.#ready();
    const removing = this.#unload(removed()).then(async () => {
      for (const shelf of await this.#shelves()) await shelf.clear();
    });
    this.#removing = removing.catch(() => {});
    await removing;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#engine.value?.prefixes.flush();
    await this.#unload(closed());
  }

  async #ready(): Promise<void> {
    await this.#removing;
    if (this.#closed) throw closed();
  }

  async #get<T>(resident: Resident<T>, mayDownload: boolean, signal?: AbortSignal): Promise<T> {
    await this.#ready();
    return resident.get(mayDownload, signal);
  }

  async #withEngine<T>(work: (engine: Engine) => Promise<T>, mayDownload: boolean, signal?: AbortSignal): Promise<T> {
    const engine = await this.#get(this.#engine, mayDownload, signal);
    this.#running++;
    try {
      return await work(engine);
    } catch (error) {
      if (!engine.failure) throw this.#engine.value === engine || this.#closed ? error : removed();
      await this.#retire(engine, engine.failure);
      if (engine.model.backend === 'wasm') throw error;
    } finally {
      this.#running--;
      // After the answer has gone out, and only while no other work waits for the model.
      setTimeout(() => engine.prefixes.flush(() => this.#running === 0 && this.#engine.value === engine));
    }
    return this.#withEngine(work, mayDownload, signal);
  }

  /** Drops a broken engine, so that the next work gets a new one. */
  async #retire(engine: LoadedEngine, failure: Error): Promise<void> {
    if (this.#engine.value !== engine) return;
    if (engine.model.backend === 'webgpu') {
      this.#backend = 'wasm';
      this.#platform.warn(`${failure.message} The model now runs on WASM.`);
    }
    await this.#engine.unload(failure);
  }

  async #loadEngine(signal: AbortSignal): Promise<LoadedEngine> {
    const { contents } = await this.#depots.model.published();
    const shelf = await this.#depots.model.shelf();
    const prefixFiles = await this.#cacheBeside(shelf);
    const meter = this.#board.start('load');
    try {
      const choice = { backend: this.#backend, threads: this.#settings.threads, platform: this.#platform };
      const engine = await loadEngine({ ...choice, shelf, contents, prefixFiles, meter, signal });
      this.#tell({ backend: engine.model.backend, threads: engine.model.threads });
      return engine;
    } finally {
      meter.end();
    }
  }

  async #closeEngine(engine: LoadedEngine): Promise<void> {
    profile.model = undefined;
    this.#tell({ backend: null });
    // A prefix that is being written would otherwise outlive `remove`.
    await engine.prefixes.flush(() => false);
    await engine.model.close();
  }

  async #loadEmbedder(): Promise<LoadedEmbedder> {
    const { contents } = await this.#depots.embedder.published();
    const shelf = await this.#depots.embedder.shelf();
    const [files, wasm] = await Promise.all([shelf.readFiles(contents), this.#platform.readOnnxWasm()]);
    const embedder = timedEmbedder(await createEmbedder(contents.name, files, wasm));
    const cache = await this.#cacheBeside(shelf, MAX_VECTOR_BYTES);
    return cache ? withStoredVectors(embedder, cache, await identityOf(contents, VECTOR_FORMAT)) : embedder;
  }

  async #cacheBeside(shelf: Shelf, maxBytes?: number): Promise<CacheFiles | undefined> {
    await this.#checkDurability();
    return this.info.storage === 'session' ? undefined : new CacheFiles(this.#plainStore, cacheFolder(shelf), maxBytes);
  }

  async #unload(reason: Error): Promise<void> {
    await Promise.all([this.#engine.unload(reason), this.#embedder.unload(reason)]);
  }

  async #shelves(): Promise<Shelf[]> {
    const shelves = await Promise.all(Object.values(this.#depots).map((depot) => depot.shelf()));
    return shelves.flatMap((shelf) => [shelf, new Shelf(this.#platform.store, cacheFolder(shelf))]);
  }

  async #checkDurability(): Promise<void> {
    const storage = await this.#platform.store.durability();
    if (storage !== this.info.storage) this.#tell({ storage });
  }

  #tell(change: Partial<ModelInfo>): void {
    this.info = { ...this.info, ...change };
    if (!this.#closed) this.#platform.onInfo?.(this.info);
  }
}

function threadsOf({ threads }: Settings, { wasm }: Platform): number {
  return Math.min(threads ?? wasm.cores, wasm.cores);
}

function cacheFolder(model: Shelf): string {
  return `${model.folder}-cache`;
}

function removed(): SaysoError {
  return new SaysoError('storage', 'The model was removed while it was in use. Try again to download it.');
}

function closed(): SaysoError {
  return new SaysoError('closed', 'The host is closed. Open a new one.');
}
