import { SaysoError } from '../../core/errors.ts';
import type { ModelStatus } from '../../core/protocol.ts';
import { SHIPPED, type Shipped } from '../../core/runtime-cache.ts';
import type { Job, ModelName, Progress } from '../../core/types.ts';
import { sumOf } from '../engine/files.ts';
import type { Engine } from '../engine/types.ts';
import { loadNetwork } from '../reader/load.ts';
import type { Network } from '../reader/network.ts';
import { Depot } from '../store/download/depot.ts';
import { type Meter, ProgressBoard } from '../store/download/progress.ts';
import { withMemoryFallback } from '../store/storage/fallback.ts';
import { Shelf } from '../store/storage/shelf.ts';
import { createEmbedder, type LoadedEmbedder } from './embedder.ts';
import { MODEL_NAMES, type Settings, selectionOf, settingsOf } from './options.ts';
import type { ModelInfo, ModelOptions, Models, Platform } from './platform.ts';
import { profile } from './profile.ts';
import { Resident } from './resident.ts';
import type { Consent, Embedder } from './types.ts';
import { type LoadedEngine, loadEngine } from './writer.ts';

type Residents = Record<Shipped, Resident<Network>> & {
  writer: Resident<LoadedEngine>;
  embedder: Resident<LoadedEmbedder>;
};
/** Those that come from a hub or a pack. The others are part of the runtime folder. */
type Fetched = Exclude<ModelName, Shipped>;

const isShipped = (name: ModelName): name is Shipped => SHIPPED.includes(name as Shipped);

/** Nothing is read or fetched until a model is needed. */
export function openModels(options: ModelOptions, platform: Platform): Models {
  return new ModelKeeper(options, platform);
}

class ModelKeeper implements Models {
  info: ModelInfo;
  readonly isWriterChosen: boolean;

  readonly #settings: Settings;
  /** Its store falls back to memory. */
  readonly #platform: Platform;
  readonly #board = new ProgressBoard();
  readonly #depots: Record<Fetched, Depot>;
  readonly #residents: Residents;
  readonly #needed = new Set<ModelName>(['reader']);
  readonly #running: { [name in ModelName]?: Pick<ModelInfo, 'backend' | 'threads'> } = {};
  #backend: Settings['backend'];
  #removing: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(options: ModelOptions, platform: Platform) {
    const settings = settingsOf(options);
    const store = withMemoryFallback(platform.store, (warning) => {
      platform.warn(warning);
      this.#tell({ storage: 'session' });
    });
    this.isWriterChosen = options.model !== undefined;
    if (this.isWriterChosen) this.#needed.add('writer');
    if (options.embedder !== undefined) this.#needed.add('embedder');
    this.#settings = settings;
    this.#backend = settings.backend;
    this.#platform = { ...platform, store };
    this.info = { model: settings.model, backend: null, threads: threadsOf(settings, platform), storage: 'evictable' };
    this.#depots = {
      writer: new Depot('model', settings, this.#platform, this.#board),
      embedder: new Depot('embedder', settings, this.#platform, this.#board),
    };
    this.#residents = {
      reader: this.#shippedResident('reader'),
      examiner: this.#shippedResident('examiner'),
      writer: new Resident({
        load: (signal) => this.#loadEngine(signal),
        download: (signal) => this.#guarded(() => this.#download('writer', signal)),
        dispose: (engine) => this.#closeEngine(engine),
      }),
      embedder: new Resident({
        load: () => this.#loadEmbedder(),
        download: (signal) => this.#download('embedder', signal),
        dispose: (embedder) => embedder.close(),
      }),
    };
    if (platform.onProgress) this.#board.listeners.add(platform.onProgress);
    void this.#checkDurability();
  }

  reader(signal?: AbortSignal): Promise<Network> {
    return this.#network(this.#residents.reader, signal);
  }

  examiner(signal?: AbortSignal): Promise<Network> {
    return this.#network(this.#residents.examiner, signal);
  }

  async withEngine<T>(work: (engine: Engine) => Promise<T>, signal?: AbortSignal, consent?: Consent): Promise<T> {
    const { writer } = this.#residents;
    const engine = await this.#get(writer, signal, consent);
    try {
      return await work(engine);
    } catch (error) {
      if (!engine.failure) throw writer.value === engine || this.#closed ? error : removed();
      await this.#retire(engine, engine.failure);
      if (engine.model.backend === 'wasm') throw error;
    }
    return this.withEngine(work, signal, consent);
  }

  embedder(signal?: AbortSignal, consent?: Consent): Promise<Embedder> {
    return this.#get(this.#residents.embedder, signal, consent);
  }

  async isReaderStored(): Promise<boolean> {
    await this.#ready();
    return Boolean(this.#residents.reader.value) || (await this.#statusOf('reader')).stored;
  }

  expectMemory(): void {
    this.#needed.add('embedder');
  }

  async status(only?: ModelName[]): Promise<ModelStatus> {
    const wanted = selectionOf(only, this.#needed);
    await this.#ready();
    await this.#checkDurability();
    const parts = await Promise.all(wanted.map((name) => this.#statusOf(name)));
    const sizes = await Promise.all(selectionOf(only, MODEL_NAMES).map((name) => this.#storedBytes(name)));
    return {
      stored: parts.every(({ stored }) => stored),
      downloadBytes: sumOf(parts, ({ downloadBytes }) => downloadBytes),
      storedBytes: sumOf(sizes, (bytes) => bytes),
    };
  }

  async load(only?: ModelName[], { signal, onProgress }: Job = {}, consent?: Consent): Promise<void> {
    const wanted = selectionOf(only, this.#needed);
    const listener = (progress: Progress): void => onProgress?.(progress);
    const finished = new AbortController();
    const either = signal ? AbortSignal.any([signal, finished.signal]) : finished.signal;
    this.#board.listeners.add(listener);
    try {
      await this.#ready();
      await Promise.all(wanted.map((name) => this.#residents[name].get(either, consent)));
    } finally {
      finished.abort();
      this.#board.listeners.delete(listener);
    }
  }

  async remove(only?: ModelName[]): Promise<void> {
    const names = selectionOf(only, MODEL_NAMES);
    await this.#ready();
    const removing = this.#unload(names, removed()).then(async () => {
      for (const name of names) {
        if (isShipped(name)) await this.#platform.shipped(name).remove();
        else for (const shelf of await this.#shelves(name)) await shelf.clear();
      }
    });
    this.#removing = removing.catch(() => {});
    await removing;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#unload(MODEL_NAMES, closed());
  }

  async #ready(): Promise<void> {
    await this.#removing;
    if (this.#closed) throw closed();
  }

  async #get<T>(resident: Resident<T>, signal?: AbortSignal, consent?: Consent): Promise<T> {
    await this.#ready();
    return resident.get(signal, consent);
  }

  async #network(resident: Resident<Network>, signal?: AbortSignal): Promise<Network> {
    if (resident.value?.failure) await resident.unload(resident.value.failure);
    return this.#get(resident, signal);
  }

  async #statusOf(name: ModelName): Promise<Omit<ModelStatus, 'storedBytes'>> {
    if (isShipped(name)) return this.#platform.shipped(name).status();
    const stored = await this.#depots[name].isStored();
    return { stored, downloadBytes: stored ? 0 : await this.#depots[name].remainingBytes() };
  }

  async #storedBytes(name: ModelName): Promise<number> {
    if (isShipped(name)) return (await this.#platform.shipped(name).status()).storedBytes;
    const sizes = await Promise.all((await this.#shelves(name)).map((shelf) => shelf.bytes()));
    return sumOf(sizes, (bytes) => bytes);
  }

  async #download(name: Fetched, signal: AbortSignal): Promise<void> {
    await this.#depots[name].download(signal);
    // Not awaited: Firefox asks the person, who may never answer.
    this.#platform
      .persist?.()
      .then(() => this.#checkDurability())
      .catch(() => {});
  }

  #guarded<T>(work: () => Promise<T>): Promise<T> {
    return this.#platform.guard?.(work) ?? work();
  }

  #shippedResident(name: Shipped): Resident<Network> {
    return new Resident({
      load: (signal) => this.#loadShipped(name, signal),
      fetchesAsItLoads: true,
      dispose: (network) => {
        this.#tellRunning(name, undefined);
        return network.close();
      },
    });
  }

  async #loadShipped(name: Shipped, signal: AbortSignal): Promise<Network> {
    const [weights, wasm] = [this.#platform.shipped(name), this.#platform.wasm];
    let meter: Meter | undefined;
    const onDownload = (loaded: number, total: number): void => {
      meter ??= this.#board.start('download');
      meter.set(loaded, total);
    };
    const { threads } = this.#settings;
    const network = await loadNetwork({ weights, wasm, threads, signal, onDownload }).finally(() => meter?.end());
    this.#tellRunning(name, { backend: 'wasm', threads: network.threads });
    return network;
  }

  /** Drops a broken engine, so that the next work gets a new one. */
  async #retire(engine: LoadedEngine, failure: Error): Promise<void> {
    if (this.#residents.writer.value !== engine) return;
    if (engine.model.backend === 'webgpu') {
      this.#backend = 'wasm';
      this.#platform.warn(`${failure.message} The model now runs on WASM.`);
    }
    await this.#residents.writer.unload(failure);
  }

  async #loadEngine(signal: AbortSignal): Promise<LoadedEngine> {
    const { contents } = await this.#depots.writer.published();
    const shelf = await this.#depots.writer.shelf();
    const meter = this.#board.start('load');
    try {
      const choice = { backend: this.#backend, threads: this.#settings.threads, platform: this.#platform };
      const engine = await this.#guarded(() => loadEngine({ ...choice, shelf, contents, meter, signal }));
      this.#tellRunning('writer', { backend: engine.model.backend, threads: engine.model.threads });
      return engine;
    } finally {
      meter.end();
    }
  }

  async #closeEngine(engine: LoadedEngine): Promise<void> {
    profile.model = undefined;
    this.#tellRunning('writer', undefined);
    await engine.model.close();
  }

  async #loadEmbedder(): Promise<LoadedEmbedder> {
    const { contents } = await this.#depots.embedder.published();
    const shelf = await this.#depots.embedder.shelf();
    const [files, wasm] = await Promise.all([shelf.readFiles(contents), this.#platform.readOnnxWasm()]);
    return createEmbedder(contents.name, files, wasm);
  }

  async #unload(names: ModelName[], reason: Error): Promise<void> {
    await Promise.all(names.map((name) => this.#residents[name].unload(reason)));
  }

  async #shelves(name: Fetched): Promise<Shelf[]> {
    const shelf = await this.#depots[name].shelf();
    // Release 0.1 left up to 1 GiB of computed states in the second.
    return [shelf, new Shelf(this.#platform.store, `${shelf.folder}-cache`)];
  }

  async #checkDurability(): Promise<void> {
    const storage = await this.#platform.store.durability();
    if (storage !== this.info.storage) this.#tell({ storage });
  }

  #tellRunning(name: ModelName, how: Pick<ModelInfo, 'backend' | 'threads'> | undefined): void {
    this.#running[name] = how;
    this.#tell(this.#running.writer ?? this.#running.reader ?? this.#running.examiner ?? { backend: null });
  }

  #tell(change: Partial<ModelInfo>): void {
    this.info = { ...this.info, ...change };
    if (!this.#closed) this.#platform.onInfo?.(this.info);
  }
}

function threadsOf({ threads }: Settings, { wasm }: Platform): number {
  return Math.min(threads ?? wasm.cores, wasm.cores);
}

function removed(): SaysoError {
  return new SaysoError('storage', 'The model was removed while it was in use. Try again to download it.');
}

function closed(): SaysoError {
  return new SaysoError('closed', 'The host is closed. Open a new one.');
}
