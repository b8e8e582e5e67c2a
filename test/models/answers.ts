import type { Engine } from '../../worker/engine/types.ts';

/** The log-probabilities after `ids`, as plain data. The last id is read after a prefix of the others. */
export function answerAfter({ model, prefixes }: Engine, ids: number[]): Promise<number[]> {
  return prefixes.use(ids.slice(0, -1), async (prefix) => {
    const [state] = await model.extend([{ state: prefix, tokens: ids.slice(-1) }]);
    const [logprobs] = await model.logprobs([{ state, position: 0 }]);
    model.release(state);
    return [...logprobs];
  });
}

/** The most by which an answer differs from the reference on the reference's likeliest tokens. */
export function errorOf(answer: ArrayLike<number>, top: { ids: number[]; logprobs: number[] }): number {
  return Math.max(...top.ids.map((id, rank) => Math.abs(answer[id] - top.logprobs[rank])));
}

export function likeliest(answer: ArrayLike<number>): number {
  return Array.from(answer).reduce((best, value, token) => (value > answer[best] ? token : best), 0);
}

/** In log-probability, for the tiny models. Rounding their weights costs about half of this, and a fault far more. */
export const MAX_ERROR = 0.3;
