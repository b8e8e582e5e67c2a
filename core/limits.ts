import { SaysoError } from './errors.ts';

export const LIMITS = {
  requestCharacters: 8_000,
  tools: 1_000,
  schemaBytes: 64 * 1024,
  schemaDepth: 16,
  memoryBytes: 1024 * 1024,
  historyBytes: 256 * 1024,
} as const;

export const DEFAULT_MAX_STEPS = 8;
export const DEFAULT_TIMEOUT_MS = 30_000;
export const PROPOSAL_LIFETIME_MS = 5 * 60_000;

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** Throws `limit` when `size` is over `most`. */
export function checkLimit(subject: string, size: number, most: number, unit: string): void {
  if (size <= most) return;
  const [actual, allowed] = [size, most].map((count) => count.toLocaleString('en'));
  throw new SaysoError('limit', `${subject} has ${actual} ${unit}. The limit is ${allowed}.`);
}

export function checkRequest(message: unknown): asserts message is string {
  if (typeof message !== 'string') throw new SaysoError('invalid_argument', 'The request must be a string.');
  checkLimit('The request', message.length, LIMITS.requestCharacters, 'characters');
  if (message.trim() === '') throw new SaysoError('invalid_argument', 'The request is empty. Pass some text.');
}
