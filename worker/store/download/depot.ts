import { SaysoError } from '../../../core/errors.ts';
import { sha256 } from '../../../core/hash.ts';
import { sumOf } from '../../engine/files.ts';
import type { WasmPlatform } from '../../engine/wasm/platform.ts';
import { type Precision, WEIGHT_FORMAT } from '../../engine/weights/layout.ts';
import { createCodec } from '../../engine/weights/layout-codec.ts';
import { DEFAULT_EMBEDDER, PINNED } from '../pins.ts';
import { shardsOf } from '../storage/manifest.ts';
import { NotStored, type Published, Shelf } from '../storage/shelf.ts';
import type { Locks, Release, Store } from '../storage/types.ts';
import {
  checkoutBytes,
  checkpointProgress,
  type Download,
  downloadEmbedder,
  downloadModel,
  embedderBytes,
  pinnedBytes,
} from './checkout.ts';
import { downloadPacked, findPack, type Pack, type Role } from './packed.ts';
import type { Meter, ProgressBoard } from './progress.ts';
import { PATIENCE, type Patience, type Transfer } from './reader.ts';
import { httpSource, isUrl, type Source } from './source.ts';

const SHARD_BYTES = 2 ** 23;
const SIZE_TIMEOUT_MS = 5000;
const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Where the models come from, and how they are kept. */
export type DepotSettings = { model: string; hub: string; precision: Precision; embedder?: string; sha256?: string };

/** What a download needs of a browser or of Node. */
export interface DepotPlatform {
  store: Store;
  locks: Locks;
  wasm: WasmPlatform;
  warn(message: string): void;
  /** A model in a folder on this machine, if `path` names one. */
  openFolder?(path: string): Promise<Source | undefined>;
  patience?: Partial<Patience>;
  shardBytes?: number;
}

/** Gets one model, the language model or the embedder, from where the options say into storage. */
export class Depot {
  readonly #role: Role;
  readonly #settings: DepotSettings;
  readonly #platform: DepotPlatform;
  readonly #store: Store;
  readonly #board: ProgressBoard;
  #source: Promise<Source> | undefined;

  constructor(role: Role, settings: DepotSettings, platform: DepotPlatform, board: ProgressBoard) {
    this.#role = role;
    this.#settings = settings;
    this.#platform = platform;
    this.#store = platform.store;
    this.#board = board;
  }

  async shelf(): Promise<Shelf> {
    const { identity } = await this.#mainSource();
    const variant = this.#role === 'model' ? this.#settings.precision : '';
    return new Shelf(this.#store, `${this.#role}-${(await sha256(`${identity}\n${variant}`)).slice(0, 24)}`);
  }

  /** Touches no network. Throws `NotStored` unless storage has the very model that the options ask for. */
  async published(): Promise<Published> {
    const published = await (await this.shelf()).published();
    if (!published || published.edition !== (await this.#mainSource()).edition) throw new NotStored();
    const expected = this.#role === 'model' || published.packed ? this.#expectedHash() : undefined;
    if (expected && published.sha256 !== expected) throw new NotStored();
    if (this.#role === 'model' && published.contents.weights?.format !== WEIGHT_FORMAT) throw new NotStored();
    return published;
  }

  async isStored(): Promise<boolean> {
    try {
      await this.published();
      return true;
    } catch (error) {
      if (error instanceof NotStored) return false;
      throw error;
    }
  }

  /** One tab downloads at a time. The others wait, then find the model stored or go on from its checkpoint. */
  async download(signal: AbortSignal): Promise<void> {
    const shelf = await this.shelf();
    const release = await this.#lock(shelf, signal);
    const meter = this.#board.start('download');
    try {
      if (await this.isStored()) return;
      const transfer = this.#transfer(await this.#mainSource(), signal, meter);
      await shelf.publish({ ...(await this.#fetch({ transfer, shelf, meter })), edition: transfer.source.edition });
      await this.#store.vacate?.(shelf.folder);
    } finally {
      meter.end();
      await release();
    }
  }

  /** What is still to download. It is 0 where the server will not say. */
  async remainingBytes(): Promise<number> {
    const shelf = await this.shelf();
    const begun = await checkpointProgress(shelf);
    if (begun) return begun.total - begun.loaded;
    const signal = AbortSignal.timeout(SIZE_TIMEOUT_MS);
    try {
      const pack = await this.#findPack(this.#transfer(await this.#mainSource(), signal));
      if (pack) return sumOf(await shelf.missing(shardsOf(pack.manifest[this.#role])), ({ bytes }) => bytes);
      const source = await this.#checkoutSource();
      const ask = this.#role === 'model' ? checkoutBytes : embedderBytes;
      return pinnedBytes(source) ?? (await ask(this.#transfer(source, signal)));
    } catch {
      return 0;
    }
  }

  async #fetch(download: Download): Promise<Published> {
    const pack = await this.#findPack(download.transfer);
    if (pack) return downloadPacked(download, pack, this.#role);
    const { sha256, precision } = this.#settings;
    if (this.#role === 'embedder') {
      const transfer = { ...download.transfer, source: await this.#checkoutSource() };
      return downloadEmbedder({ ...download, transfer });
    }
    const request = { sha256, precision, shardBytes: this.#platform.shardBytes ?? SHARD_BYTES };
    return downloadModel(download, request, await createCodec(this.#platform.wasm));
  }

  #findPack(transfer: Transfer): Promise<Pack | undefined> {
    return findPack(transfer, this.#expectedHash());
  }

  /** The `sha256` option speaks of the `model` option, so it covers an embedder only when that is packed with it. */
  #expectedHash(): string | undefined {
    return this.#role === 'model' || !this.#settings.embedder ? this.#settings.sha256 : undefined;
  }

  /** Unless an embedder is named, it is looked for beside the model, which may turn out to be packed. */
  #mainSource(): Promise<Source> {
    const { model, embedder } = this.#settings;
    const location = this.#role === 'model' ? model : (embedder ?? (PINNED.has(model) ? DEFAULT_EMBEDDER : model));
    this.#source ??= this.#sourceOf(location).catch((error) => {
      this.#source = undefined;
      throw error;
    });
    return this.#source;
  }

  #checkoutSource(): Promise<Source> {
    return this.#role === 'embedder' && !this.#settings.embedder
      ? this.#sourceOf(DEFAULT_EMBEDDER)
      : this.#mainSource();
  }

  async #sourceOf(location: string): Promise<Source> {
    if (isUrl(location)) {
      // A query, such as an expiring signature, is sent along but does not make it another model.
      const name = location.replace(/\/?([?#].*)?$/, '');
      return httpSource(location, { identity: name, name });
    }
    const pinned = PINNED.get(location);
    const folder = pinned ? undefined : await this.#platform.openFolder?.(location);
    if (folder) return folder;
    if (!HUB_ID.test(location)) {
      const kinds = this.#platform.openFolder ? 'a URL or a folder that exists' : 'or the URL of a folder';
      throw new SaysoError('invalid_argument', `"${location}" is not a hub id (owner/name), ${kinds}.`);
    }
    const url = `${this.#settings.hub}/${location}/resolve/${pinned?.revision ?? 'main'}/`;
    // Pinned files are the same on every mirror.
    return httpSource(url, {
      identity: pinned ? `${location}@${pinned.revision}` : url,
      name: location,
      pins: pinned?.files,
    });
  }

  #transfer(source: Source, signal: AbortSignal, meter?: Meter): Transfer {
    const { patience, warn } = this.#platform;
    return { source, signal, patience: { ...PATIENCE, ...patience }, onBytes: (count) => meter?.add(count), warn };
  }

  async #lock(shelf: Shelf, signal: AbortSignal): Promise<Release> {
    let meter: Meter | undefined;
    try {
      for (;;) {
        signal.throwIfAborted();
        // Where storage is blocked, so are locks, and there is no download to share.
        const release = await this.#platform.locks.tryAcquire(shelf.folder).catch((): Release => async () => {});
        if (release) return release;
        const progress = await checkpointProgress(shelf);
        meter ??= this.#board.start('wait');
        meter.set(progress?.loaded ?? 0, progress?.total ?? 0);
      }
    } finally {
      meter?.end();
    }
  }
}
