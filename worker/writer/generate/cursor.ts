import { SaysoError } from '../../../core/errors.ts';
import type { LanguageModel, State } from '../../engine/types.ts';

/** A sequence that is being written. Tokens are fed in one batch, when the model is next asked what follows. */
export class Cursor {
  readonly #model: LanguageModel;
  readonly #borrowed: State;
  readonly #signal?: AbortSignal;
  #state: State;
  #waiting: number[];

  constructor(model: LanguageModel, state: State, lead: number[], signal?: AbortSignal) {
    if (state.length + lead.length >= model.contextLength) {
      const size = state.length + lead.length;
      throw new SaysoError(
        'limit',
        `The prompt has ${size} tokens, and the model has room for ${model.contextLength}.`,
      );
    }
    this.#model = model;
    this.#borrowed = state;
    this.#state = state;
    this.#waiting = [...lead];
    this.#signal = signal;
  }

  get isFull(): boolean {
    return this.#state.length + this.#waiting.length >= this.#model.contextLength;
  }

  append(tokens: number[]): void {
    this.#waiting.push(...tokens);
  }

  async logprobs(): Promise<Float32Array> {
    this.#signal?.throwIfAborted();
    const tokens = this.#waiting;
    this.#waiting = [];
    const [state] = await this.#model.extend([{ state: this.#state, tokens }], this.#signal);
    this.release();
    this.#state = state;
    const [logprobs] = await this.#model.logprobs([{ state, position: tokens.length - 1 }]);
    this.#signal?.throwIfAborted();
    return logprobs;
  }

  release(): void {
    if (this.#state !== this.#borrowed) this.#model.release(this.#state);
    this.#state = this.#borrowed;
  }
}

/** The likeliest token first. The first choice is nearly always taken, so sorting waits until it has been refused. */
export function* byProbability(logprobs: Float32Array): Generator<number> {
  let best = 0;
  for (let token = 1; token < logprobs.length; token++) if (logprobs[token] > logprobs[best]) best = token;
  yield best;
  let ceiling = Infinity;
  for (const gap of [6, 12, 20, Infinity]) {
    const floor = logprobs[best] - gap;
    const band: number[] = [];
    for (let token = 0; token < logprobs.length; token++) {
      if (token !== best && logprobs[token] >= floor && logprobs[token] < ceiling) band.push(token);
    }
    yield* band.sort((a, b) => logprobs[b] - logprobs[a]);
    ceiling = floor;
  }
}
