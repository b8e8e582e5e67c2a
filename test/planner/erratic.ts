import { createHash } from 'node:crypto';
import { loadTokenizer } from '../support/models.ts';

function randomFrom(key) {
  let state = createHash('sha1').update(key).digest().readUInt32LE() || 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Models with no sense at all, and eager: any token may be likely. What holds with these holds by construction. */
export async function erraticModels() {
  const tokenizer = await loadTokenizer();
  const size = 100_352;
  const random = randomFrom('noise');
  const noise = Float32Array.from({ length: 2 * size }, () => -4 * random() ** 3);
  const live = new Set();
  const model = {
    vocabularySize: size,
    contextLength: 8192,
    async extend(branches) {
      const states = branches.map(({ state, tokens }) => ({ length: state.length + tokens.length, tokens }));
      for (const state of states) live.add(state);
      return states;
    },
    async logprobs(reads) {
      return reads.map(({ state, position, only }) => {
        const from = Math.floor(randomFrom(`${state.length} ${state.tokens} ${position}`)() * size);
        return only ? Float32Array.from(only, (token) => noise[from + token]) : noise.subarray(from, from + size);
      });
    },
    release: (state) => live.delete(state),
  };
  const prefixes = { use: (segments, work) => work({ length: segments.flat().length }) };
  const embed = async (texts) =>
    texts.map((text) => {
      const next = randomFrom(text);
      const vector = Float32Array.from({ length: 8 }, () => next() - 0.2);
      const length = Math.hypot(...vector);
      return vector.map((value) => value / length);
    });
  const engine = { family: 'granite', model, tokenizer, prefixes };
  return { live, withEngine: (work) => work(engine), embedder: async () => ({ embed }) };
}
