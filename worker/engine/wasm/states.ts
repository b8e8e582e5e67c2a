import { SaysoError } from '../../../core/errors.ts';
import type { State } from '../../models/types.ts';
import type { Kernels } from './kernels.ts';
import { type MemoryMap, PAGE_TOKENS } from './memory-map.ts';

/** Changes whenever saved states, or the arithmetic that fills them, do. */
export const STATE_FORMAT = 1;

const HEADER_BYTES = 16;

/** A state as the engine sees it. Its last extension covers positions `start` up to `length`. */
export type Paged = { start: number; length: number; pages: number[]; readable: boolean };

/**
 * The live states. A state shares its parent's full pages and copies only the unfinished one, so a fork costs the
 * same whatever it follows, and no page is written once its extension is done.
 */
export class States {
  readonly empty: State = Object.freeze({ length: 0 });
  readonly contextLength: number;
  readonly #live = new WeakMap<State, Paged>([[this.empty, { start: 0, length: 0, pages: [], readable: false }]]);
  readonly #users: Uint32Array;
  readonly #cache: MemoryMap['cache'];
  readonly #kernels: Kernels;
  readonly #bytes: Uint8Array;

  constructor(kernels: Kernels, memory: WebAssembly.Memory, cache: MemoryMap['cache'], maxPositions: number) {
    this.#kernels = kernels;
    this.#bytes = new Uint8Array(memory.buffer);
    this.#cache = cache;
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
    this.#live.set(state, { start, length, pages, readable: true });
    return state;
  }

  release(state: State): void {
    if (state === this.empty) return;
    for (const page of this.#live.get(state)?.pages ?? []) this.#users[page]--;
    this.#live.delete(state);
  }

  save(state: State): Uint8Array {
    const paged = this.find(state);
    if (paged.length === 0) throw new SaysoError('invalid_argument', 'The empty state has nothing to save.');
    const { slotBytes } = this.#cache;
    const slots = this.#ownSlots(paged);
    const saved = new Uint8Array(HEADER_BYTES + slots.length * slotBytes);
    new Uint32Array(saved.buffer).set([STATE_FORMAT, slotBytes, paged.start, paged.length]);
    for (const [index, slot] of slots.entries()) {
      saved.set(this.#bytes.subarray(slot, slot + slotBytes), HEADER_BYTES + index * slotBytes);
    }
    return saved;
  }

  restore(parent: State, saved: Uint8Array): State {
    const { planes, slotBytes } = this.#cache;
    const header = new Uint8Array(HEADER_BYTES);
    header.set(saved.subarray(0, HEADER_BYTES));
    const [format, savedSlotBytes, start, length] = new Uint32Array(header.buffer);
    const pages = Math.ceil(length / PAGE_TOKENS) - Math.floor(start / PAGE_TOKENS);
    const whole = length > start && saved.length === HEADER_BYTES + planes * pages * slotBytes;
    if (format !== STATE_FORMAT || savedSlotBytes !== slotBytes || !whole) {
      throw new SaysoError('integrity', 'This saved state is damaged, or comes from another model. Compute it again.');
    }
    if (start !== parent.length) {
      throw new SaysoError('invalid_argument', `This saved state follows ${start} tokens, not ${parent.length}.`);
    }

    const state = this.open(parent, length - start);
    const paged = this.find(state);
    paged.readable = false;
    for (const [index, slot] of this.#ownSlots(paged).entries()) {
      const from = HEADER_BYTES + index * slotBytes;
      this.#bytes.set(saved.subarray(from, from + slotBytes), slot);
    }
    return state;
  }

  /** The addresses of the slots that hold a state's last extension. */
  #ownSlots({ start, pages }: Paged): number[] {
    const cache = this.#cache;
    const own = pages.slice(Math.floor(start / PAGE_TOKENS));
    return Array.from({ length: cache.planes }, (_, plane) =>
      own.map((page) => cache.address + (plane * cache.pages + page) * cache.slotBytes),
    ).flat();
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
