import { SaysoError } from '../../../core/errors.ts';
import type { State } from '../types.ts';
import type { Kernels } from './kernels.ts';
import { type MemoryMap, PAGE_TOKENS } from './memory-map.ts';

/** A state as the engine sees it. Its last extension covers positions `start` up to `length`. */
export type Paged = { start: number; length: number; pages: number[] };

/**
 * The live states. A state shares its parent's full pages and copies only the unfinished one, so a fork costs the
 * same whatever it follows, and no page is written once its extension is done.
 */
export class States {
  readonly empty: State = Object.freeze({ length: 0 });
  readonly contextLength: number;
  readonly #live = new WeakMap<State, Paged>([[this.empty, { start: 0, length: 0, pages: [] }]]);
  readonly #users: Uint32Array;
  readonly #kernels: Kernels;

  constructor(kernels: Kernels, cache: MemoryMap['cache'], maxPositions: number) {
    this.#kernels = kernels;
    this.#users = new Uint32Array(cache.pages);
    // The spare page lets the longest state be reached in steps.
    this.contextLength = Math.min(maxPositions, (cache.pages - 1) * PAGE_TOKENS);
  }

  find(state: State): Paged {
    const paged = this.#live.get(state);
    if (!paged) throw new SaysoError('invalid_argument', 'This state was released, or belongs to another model.');
    return paged;
  }

  /** A state with room for `tokens` more than `parent`, which the caller must fill or release. */
  open(parent: State, tokens: number): State {
    const { length: start, pages: inherited } = this.find(parent);
    const length = start + tokens;
    if (length > this.contextLength) {
      throw new SaysoError(
        'limit',
        `The model can hold ${this.contextLength} tokens, not ${length}. Shorten the input.`,
      );
    }
    const shared = Math.floor(start / PAGE_TOKENS);
    const fresh = this.#freePages(Math.ceil(length / PAGE_TOKENS) - shared);
    for (const [index, page] of fresh.entries()) this.#kernels.startPage(page, inherited[shared + index] ?? -1);

    const pages = [...inherited.slice(0, shared), ...fresh];
    for (const page of pages) this.#users[page]++;
    const state = Object.freeze({ length });
    this.#live.set(state, { start, length, pages });
    return state;
  }

  release(state: State): void {
    if (state === this.empty) return;
    for (const page of this.#live.get(state)?.pages ?? []) this.#users[page]--;
    this.#live.delete(state);
  }

  /** The lowest ones, so that memory which was never needed is never touched. */
  #freePages(count: number): number[] {
    const free: number[] = [];
    for (let page = 0; page < this.#users.length && free.length < count; page++) {
      if (this.#users[page] === 0) free.push(page);
    }
    if (free.length === count) return free;
    throw new SaysoError(
      'limit',
      `The model's memory for ${this.#users.length * PAGE_TOKENS} tokens is full. Shorten the input, or run fewer requests at once.`,
    );
  }
}
