import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Network } from '../../worker/reader/network.ts';

export const TINY = fileURLToPath(new URL('../fixtures/reader/tiny/', import.meta.url));
export const expected = JSON.parse(readFileSync(new URL('../fixtures/reader/expected.json', import.meta.url), 'utf8'));
export const WIDTH = 128;

/** The inputs of test/fixtures/reader/make.py. */
export const wave = (length: number) => Float32Array.from({ length }, (_, at) => ((at * at) % 1009) / 504 - 1);
export const groupOf = (length: number) => ({ length, pairs: wave(length * length * 16) });
export const floatsOf = (text: string) => new Float32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);

/** The calls that expected.json answers. */
export function answersOf(network: Network) {
  return {
    encode: network.encode(expected.sequences),
    meet: network.meet(wave(15 * WIDTH), expected.groups.map(groupOf)),
    linear: network.linear('head', wave(7 * 256)),
    tensor: network.tensor('score.weight'),
  };
}

/** The length of the difference, as a share of the reference's. */
export function errorOf(actual: ArrayLike<number>, reference: Float32Array): number {
  if (actual.length !== reference.length) return Infinity;
  const squares = reference.reduce((sum, value, at) => sum + (actual[at] - value) ** 2, 0);
  return Math.sqrt(squares / reference.reduce((sum, value) => sum + value ** 2, 0));
}
