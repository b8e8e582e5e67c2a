import { SaysoError } from '../../core/errors.ts';
import { sumOf } from './files.ts';
import type { LanguageModel, Prefixes, State } from './types.ts';

/** It can be evicted while no caller holds it. */
type Entry = { key: string; state: State; holds: number };

/** The model's context length is what its memory budget in bytes allows. The rest of it is left to requests. */
const SHARE_OF_CONTEXT = 0.3;

/** Keeps the states after recently used beginnings of prompts. */
export class PrefixCache implements Prefixes {
  readonly #model: LanguageModel;
  /** Least recently used first. */
  readonly #entries = new Set<Entry>();

  constructor(model: LanguageModel) {
    this.#model = model;
  }

  async use<T>(tokens: number[], work: (state: State) => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (tokens.length === 0) return work(this.#model.empty);
    const key = tokens.join();
    const entry = [...this.#entries].find((known) => known.key === key) ?? {
      key,
      state: (await this.withRoom(() => this.#model.extend([{ state: this.#model.empty, tokens }], signal)))[0],
      holds: 0,
    };
    entry.holds++;
    this.#entries.delete(entry);
    this.#entries.add(entry);
    try {
      return await work(entry.state);
    } finally {
      entry.holds--;
      this.#trim();
    }
  }

  /** Runs an allocation, giving up idle prefixes for as long as the model has no room for it. */
  async withRoom<T>(allocate: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await allocate();
      } catch (error) {
        const isFull = error instanceof SaysoError && error.code === 'limit';
        if (!isFull || !this.#evictOldest()) throw error;
      }
    }
  }

  #trim(): void {
    while (sumOf(this.#entries, ({ state }) => state.length) > this.#model.contextLength * SHARE_OF_CONTEXT) {
      if (!this.#evictOldest()) return;
    }
  }

  /** False if every prefix is in use. */
  #evictOldest(): boolean {
    const oldest = [...this.#entries].find(({ holds }) => holds === 0);
    if (!oldest) return false;
    this.#entries.delete(oldest);
    this.#model.release(oldest.state);
    return true;
  }
}
