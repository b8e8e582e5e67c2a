import { Validator } from '@cfworker/json-schema';
import { expect } from 'vitest';
import { generate } from '../../worker/writer/generate/index.ts';

const END = 0;
const CONTROL = 1;
const PIECES = [
  '{"',
  '":',
  ' "',
  '",',
  '"}',
  '"]',
  '},',
  ', ',
  'true',
  'false',
  'null',
  '12',
  '00',
  'the',
  ' and',
  '\\n',
  '\\u',
  'é',
  '"},',
  ' [',
  ' {',
];

const encoder = new TextEncoder();
const vocabulary = [
  [],
  [],
  ...Array.from({ length: 256 }, (_, byte) => [byte]),
  ...PIECES.map((piece) => [...encoder.encode(piece)]),
].map((bytes) => Uint8Array.from(bytes));

const tokenizer = {
  encode: (text) => [...encoder.encode(text)].map((byte) => byte + 2),
  encodeChat: (messages) => [...messages.flatMap(({ content }) => [CONTROL, ...tokenizer.encode(content)]), CONTROL],
  decode: (tokens) => new TextDecoder().decode(Uint8Array.from(tokens.flatMap((token) => [...vocabulary[token]]))),
  bytesOf: (token) => vocabulary[token],
  endTokens: [END],
};

/** An engine over a small byte vocabulary. `score(prompt, written)` gives each token's log-probability. */
function fakeEngine(score, contextLength = 20_000) {
  const live = new Set();
  const batches = [];
  const model = {
    contextLength,
    empty: { length: 0, tokens: [] },
    async extend([{ state, tokens }]) {
      const next = { length: state.length + tokens.length, tokens: [...state.tokens, ...tokens] };
      if (tokens.length === 0 || next.length > contextLength) throw new Error('The extension is empty or too long.');
      batches.push(tokenizer.decode(tokens));
      live.add(next);
      return [next];
    },
    async logprobs([{ state }]) {
      const start = state.tokens.lastIndexOf(CONTROL);
      return [score(tokenizer.decode(state.tokens.slice(0, start)), state.tokens.slice(start + 1))];
    },
    release: (state) => live.delete(state),
  };
  const prefixes = { use: (tokens, work) => work({ length: tokens.length, tokens }) };
  return { family: 'fake', model, tokenizer, prefixes, live, batches };
}

/** A model that tries to write `wish` (or what `wish` returns for the prompt), and then to stop. */
export function wishfulEngine(wish, contextLength) {
  return fakeEngine((prompt, written) => {
    const done = written.reduce((sum, token) => sum + vocabulary[token].length, 0);
    const rest = encoder.encode(typeof wish === 'function' ? wish(prompt) : wish).slice(done);
    return Float32Array.from(vocabulary, (bytes, token) => {
      if (token === END) return rest.length === 0 ? -0.5 : -40;
      return bytes.length > 0 && bytes.every((byte, index) => byte === rest[index]) ? -1 / bytes.length : -30;
    });
  }, contextLength);
}

/** A model that writes noise, with a taste for JSON's punctuation. */
export function noisyEngine(seed) {
  let state = seed * 7_919 + 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return fakeEngine(() => Float32Array.from(vocabulary, (_, token) => -random() * (token > 257 ? 3 : 20)));
}

/** Whatever a model wants, a second validator must pass the text. */
export async function expectValidWhenCut(schema, seed: number, maxTokens = [1, 5, 24][seed % 3]) {
  const engine = noisyEngine(seed + maxTokens);
  let streamed = '';
  const text = await generate(engine, { prompt: 'Write.', schema, maxTokens, onText: (delta) => (streamed += delta) });
  expect(new Validator(structuredClone(schema), '2020-12').validate(JSON.parse(text)).errors, text).toEqual([]);
  expect(streamed).toBe(text);
  expect(engine.live.size).toBe(0);
}
