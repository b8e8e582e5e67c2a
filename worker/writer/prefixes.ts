import { SaysoError } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import type { LanguageModel, Prefixes, State } from '../models/types.ts';
import { discard, sumOf } from '../store/files.ts';
import type { CacheFiles } from '../store/storage/cache-files.ts';
import { SharedTask } from '../waiting.ts';

/** One segment, after the segments before it. */
type Entry = {
  key: string;
  parent: Entry | undefined;
  tokens: number[];
  state?: State;
  build: SharedTask<State>;
  /** Callers that are using it, and entries that extend it. It can be evicted when there are none. */
  holds: number;
  wantedInStorage: boolean;
  /** Set once it is in storage or on its way. */
  stored?: Promise<void>;
};

export type PrefixOptions = {
  /** Names the weights and the format of saved states. Prefixes of another identity are never found. */
  identity: string;
  files?: CacheFiles;
  /** How many tokens to keep in memory. */
  maxTokens?: number;
};

/** The model's context length is what its memory budget in bytes allows. The rest of it is left to requests. */
const SHARE_OF_CONTEXT = 0.3;

/** A tree of prompt beginnings: the recently used in memory, and the others a file read away. */
export class PrefixCache implements Prefixes {
  readonly #model: LanguageModel;
  readonly #options: PrefixOptions;
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();
  #writes: Promise<void> = Promise.resolve();

  constructor(model: LanguageModel, options: PrefixOptions) {
    this.#model = model;
    this.#options = options;
  }

  async use<T>(
    segments: number[][],
    work: (state: State) => Promise<T>,
    { signal, store = true }: { signal?: AbortSignal; store?: boolean } = {},
  ): Promise<T> {
    signal?.throwIfAborted();
    const held: Entry[] = [];
    try {
      let state = this.#model.empty;
      for (const tokens of segments.filter((segment) => segment.length > 0)) {
        const parent = held.at(-1);
        const key = await sha256(`${parent?.key ?? this.#options.identity}\n${tokens.join()}`);
        const entry = this.#hold(key, parent, tokens);
        held.push(entry);
        entry.wantedInStorage ||= store;
        state = entry.state ?? (await entry.build.join(signal));
      }
      return await work(state);
    } finally {
      for (const entry of held.reverse()) this.#letGo(entry);
    }
  }

  /** Runs an allocation, giving up idle prefixes for as long as the model has no room for it. */
  async withRoom<T>(allocate: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await allocate();
      } catch (error) {
        const isFull = error instanceof SaysoError && error.code === 'limit';
        if (!isFull || !(await this.#evictOldest())) throw error;
      }
    }
  }

  /** Stores what is new, one prefix at a time for as long as `mayGoOn` says so. */
  async flush(mayGoOn: () => boolean = () => true): Promise<void> {
    for (const entry of [...this.#entries.values()]) {
      if (mayGoOn()) await this.#store(entry);
    }
    await this.#writes;
  }

  #hold(key: string, parent: Entry | undefined, tokens: number[]): Entry {
    const known = this.#entries.get(key);
    if (known) {
      known.holds++;
      return known;
    }
    const build = new SharedTask((signal) => this.#build(entry, signal));
    const entry: Entry = { key, parent, tokens: [...tokens], build, holds: 1, wantedInStorage: false };
    if (parent) parent.holds++;
    this.#entries.set(key, entry);
    return entry;
  }

  #letGo(entry: Entry): void {
    entry.holds--;
    this.#entries.delete(entry.key);
    this.#entries.set(entry.key, entry);
    if (entry.stored) void this.#options.files?.touch(entry.key);
    if (!entry.state && entry.holds === 0) this.#forget(entry);
  }

  async #build(entry: Entry, signal: AbortSignal): Promise<State> {
    // A build that everyone had left may have finished after all.
    if (entry.state) return entry.state;
    signal.throwIfAborted();
    entry.holds++;
    try {
      const parent = entry.parent?.state ?? this.#model.empty;
      const [saved] = await Promise.all([this.#options.files?.read(entry.key), this.#trim()]);
      entry.state = saved && (await this.#restore(parent, saved));
      if (entry.state) entry.stored = Promise.resolve();
      entry.state ??= (
        await this.withRoom(() => this.#model.extend([{ state: parent, tokens: entry.tokens }], signal))
      )[0];
      return entry.state;
    } finally {
      this.#letGo(entry);
    }
  }

  /** Nothing if the model refuses the bytes. Any other trouble shows again when the prefix is computed. */
  #restore(parent: State, saved: Uint8Array): Promise<State | undefined> {
    return this.withRoom(() => this.#model.restore(parent, saved))
      .catch(() => undefined)
      .finally(() => discard(saved));
  }

  async #trim(): Promise<void> {
    const maxTokens = this.#options.maxTokens ?? this.#model.contextLength * SHARE_OF_CONTEXT;
    while (sumOf(this.#entries.values(), ({ tokens }) => tokens.length) > maxTokens) {
      if (!(await this.#evictOldest())) return;
    }
  }

  /** False if every prefix is in use. */
  async #evictOldest(): Promise<boolean> {
    const oldest = [...this.#entries.values()].find(({ holds }) => holds === 0);
    if (!oldest) return false;
    await this.#store(oldest);
    if (oldest.holds === 0) this.#forget(oldest);
    return true;
  }

  #forget(entry: Entry): void {
    if (this.#entries.get(entry.key) !== entry) return;
    this.#entries.delete(entry.key);
    if (entry.state) this.#model.release(entry.state);
    entry.state = undefined;
    if (entry.parent) entry.parent.holds--;
  }

  /** Writes go one at a time, so that only one saved state is in memory. */
  #store(entry: Entry): Promise<void> | undefined {
    const { files } = this.#options;
    const { state } = entry;
    if (files && state && entry.wantedInStorage && !entry.stored) {
      this.#writes = this.#writes
        .then(() => this.#model.save(state))
        .then((saved) => files.write(entry.key, saved).finally(() => discard(saved)))
        .catch(() => {});
      entry.stored = this.#writes;
    }
    return entry.stored;
  }
}
