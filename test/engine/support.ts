import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { buildKernels } from '../../scripts/build-kernels.ts';
import { parseConfig } from '../../worker/engine/config.ts';
import { loadWasmModel } from '../../worker/engine/wasm/model.ts';
import { nodePlatform } from '../../worker/engine/wasm/node.ts';
import { tensorsOf } from '../../worker/engine/weights/layout.ts';
import { createCodec } from '../../worker/engine/weights/layout-codec.ts';

// The baseline compiler of Node 20 gets the wide dot wrong. The engine would notice and avoid it, but we test it.
setFlagsFromString('--no-liftoff');

/** It claims two cores, so that threads are tested on any machine. */
export const platform = { ...nodePlatform(await buildKernels()), cores: 2 };

export function fixture(name) {
  return fileURLToPath(new URL(`../fixtures/engine/${name}`, import.meta.url));
}

export async function readJson(...path) {
  return JSON.parse(await readFile(join(...path), 'utf8'));
}

/** Converts a model folder once. The result loads it any number of times. */
export async function convertModel(folder, precision = 'standard') {
  const config = parseConfig(await readJson(folder, 'config.json'));
  const codec = await createCodec(platform);
  const file = await open(join(folder, 'model.safetensors'));
  const bytesAt = async (position, length) => (await file.read(Buffer.allocUnsafe(length), 0, length, position)).buffer;
  const headerBytes = (await bytesAt(0, 8)).readUInt32LE();
  const header = JSON.parse(await bytesAt(8, headerBytes));

  const stored = new Map();
  for (const piece of tensorsOf(config, precision).flatMap((tensor) => tensor.pieces)) {
    const start = 8 + headerBytes + header[piece.tensor].data_offsets[0] + piece.firstRow * piece.columns * 2;
    stored.set(piece.key, codec.convert(piece, 'BF16', await bytesAt(start, piece.rows * piece.columns * 2)));
  }
  await file.close();
  const read = async (piece) => stored.get(piece.key);
  return { config, stored, load: (options) => loadWasmModel({ config, platform, read, precision, ...options }) };
}

export function bestOf(logprobs) {
  return logprobs.reduce((best, value, token) => (value > logprobs[best] ? token : best), 0);
}

/** What follows each token of a state's last extension. */
export function readAll(model, state, count) {
  return model.logprobs(Array.from({ length: count }, (_, position) => ({ state, position })));
}

/** Log-probabilities along each case's continuation. A start that a prompt shares with the next is read once. */
export async function followCases(model, cases) {
  const [first, second] = cases.map((each) => each.promptIds);
  const common = first.slice(
    0,
    first.findIndex((token, index) => token !== second[index]),
  );
  const [prefix] = await model.extend([{ state: model.empty, tokens: common }]);
  const branches = cases.map(({ promptIds, continuationIds }) => {
    const state = common.every((token, index) => token === promptIds[index]) ? prefix : model.empty;
    return { state, tokens: [...promptIds.slice(state.length), ...continuationIds.slice(0, -1)] };
  });
  const states = await model.extend(branches);
  return model.logprobs(
    cases.flatMap(({ top }, index) =>
      top.map((_, step) => ({ state: states[index], position: branches[index].tokens.length - top.length + step })),
    ),
  );
}

export function sameBits(some, others) {
  const bytesOf = (floats) => Buffer.from(floats.buffer, floats.byteOffset, floats.byteLength);
  return some.length === others.length && some.every((floats, at) => bytesOf(floats).equals(bytesOf(others[at])));
}

/** How far log-probabilities are from the reference's, over its eight likeliest tokens at each position. */
export function compare(logprobs, tops) {
  const pairs = tops.map((top, at) => top.ids.map((id, rank) => [top.logprobs[rank], logprobs[at][id]]));
  const errorsOf = (some) => some.map(([expected, actual]) => Math.abs(actual - expected));
  const errors = errorsOf(pairs.flat());
  const clear = tops.map((top, at) => ({ top, at })).filter(({ top }) => top.logprobs[0] - top.logprobs[1] > 1);
  return {
    meanError: sum(errors) / errors.length,
    worstError: Math.max(...errors),
    /** The worst among tokens with a chance of over one in ten. */
    likelyError: Math.max(...errorsOf(pairs.flat().filter(([expected]) => expected > Math.log(0.1)))),
    divergence: sum(pairs.map(divergenceOf)) / pairs.length,
    wrongTopTokens: clear.filter(({ top, at }) => bestOf(logprobs[at]) !== top.ids[0]).length,
  };
}

/** Kullback-Leibler, with all other tokens counted as one. */
function divergenceOf(pairs) {
  const rest = [0, 1].map((side) => Math.log(Math.max(1e-6, 1 - sum(pairs.map((pair) => Math.exp(pair[side]))))));
  return sum([...pairs, rest].map(([expected, actual]) => Math.exp(expected) * (expected - actual)));
}

function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}
