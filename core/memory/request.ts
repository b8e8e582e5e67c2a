import { messageOf, SaysoError } from '../errors.ts';

/**
 * A copy that can be posted to the worker, even of a framework's proxy. Plain JSON would turn NaN and an invalid date
 * into null, which drops the condition and would let `forget` delete too much.
 */
export function postable(request: unknown): unknown {
  function check(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (value instanceof Float32Array || value instanceof Float64Array) return Array.from(value);
    const isLost = typeof value === 'number' ? !Number.isFinite(value) : value === null && this[key] instanceof Date;
    if (isLost) throw new Error(`${Array.isArray(this) ? `item ${key} of a list` : key} is ${this[key]}.`);
    return value;
  }
  try {
    return JSON.parse(JSON.stringify({ request }, check)).request;
  } catch (cause) {
    throw new SaysoError('invalid_argument', `The request must be plain JSON: ${messageOf(cause)}`, { cause });
  }
}
