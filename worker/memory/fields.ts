import { SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { byteLength, LIMITS } from '../../core/limits.ts';
import type { Avec } from '../../core/memory/index.ts';
import { avecFrom } from './avec.ts';
import { toUtc } from './time.ts';

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

export function refuseOversized(text: string, name: string): void {
  const { memoryBytes } = LIMITS;
  const fits = text.length * 3 <= memoryBytes || (text.length <= memoryBytes && byteLength(text) <= memoryBytes);
  if (!fits) throw new SaysoError('limit', `${name} is over 1 MiB, the limit for one memory. Store it in parts.`);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'a list' : 'an object';
}

/** Reads one object of a request. Absent and null fields give undefined; wrong ones throw, naming their path. */
export class Fields {
  readonly #values: Record<string, unknown>;
  readonly path: string;

  /** With `known`, other keys are refused: a misspelt condition would otherwise select too much. */
  constructor(value: unknown, path: string, known?: readonly string[]) {
    const values = value ?? {};
    if (!isRecord(values)) {
      throw new SaysoError('invalid_argument', `${path} must be an object, not ${describe(value)}.`);
    }
    this.#values = values;
    this.path = path;
    const unknown = known && this.keys().find((key) => !known.includes(key));
    if (unknown !== undefined) {
      throw new SaysoError('invalid_argument', `${path} has no field "${unknown}". It takes ${known?.join(', ')}.`);
    }
  }

  keys(): string[] {
    return Object.keys(this.#values).filter((key) => this.get(key) !== undefined);
  }

  get(key: string): unknown {
    return this.#values[key] ?? undefined;
  }

  refuse(key: string, expected: string, value: unknown = this.get(key)): never {
    const problem =
      value === undefined ? `is missing. It must be ${expected}` : `must be ${expected}, not ${describe(value)}`;
    throw new SaysoError('invalid_argument', `${this.path}.${key} ${problem}.`);
  }

  #read<T>(key: string, expected: string, convert: (value: unknown) => T | undefined): T | undefined {
    const value = this.get(key);
    return value === undefined ? undefined : (convert(value) ?? this.refuse(key, expected));
  }

  object(key: string, known?: readonly string[]): Fields {
    return new Fields(this.get(key), `${this.path}.${key}`, known);
  }

  string(key: string): string | undefined {
    return this.#read(key, 'a string', (value) => (typeof value === 'string' ? value : undefined));
  }

  /** A string with something in it. */
  name(key: string): string | undefined {
    const value = this.string(key);
    return value?.trim() === '' ? this.refuse(key, 'a string that is not blank') : value;
  }

  /** A required string, no longer than a memory. */
  text(key: string): string {
    const text = this.string(key) ?? this.refuse(key, 'a string');
    refuseOversized(text, `${this.path}.${key}`);
    return text;
  }

  query(key: string): string | undefined {
    const text = this.string(key);
    if (text && text.length > LIMITS.requestCharacters) {
      throw new SaysoError('limit', `${this.path}.${key} is over 8,000 characters. Use a shorter query.`);
    }
    return text?.trim();
  }

  boolean(key: string): boolean | undefined {
    return this.#read(key, 'true or false', (value) => (typeof value === 'boolean' ? value : undefined));
  }

  number(key: string): number | undefined {
    return this.#read(key, 'a finite number', (value) => (Number.isFinite(value) ? (value as number) : undefined));
  }

  /** A whole number, clamped from 1 to `max`. */
  count(key: string, fallback: number, max = Number.MAX_SAFE_INTEGER): number {
    return clamp(Math.floor(this.number(key) ?? fallback), 1, max);
  }

  /** As `count`, but 0 asks for the default. */
  cap(key: string, fallback: number, max: number): number {
    return this.number(key) === 0 ? fallback : this.count(key, fallback, max);
  }

  choice<T extends string>(key: string, options: readonly T[]): T | undefined {
    return this.#read(key, `one of ${options.join(', ')}`, (value) => options.find((option) => option === value));
  }

  list(key: string): unknown[] | undefined {
    return this.#read(key, 'a list', (value) => (Array.isArray(value) ? [...value] : undefined));
  }

  strings(key: string): string[] | undefined {
    return this.list(key)?.map((item, index) =>
      typeof item === 'string' ? item : this.refuse(`${key}[${index}]`, 'a string', item),
    );
  }

  timestamp(key: string): string | undefined {
    return this.#read(key, 'an RFC 3339 time such as "2026-06-01T09:30:00Z"', (value) => {
      const text = value instanceof Date ? value.toJSON() : value;
      return typeof text === 'string' ? toUtc(text) : undefined;
    });
  }

  avec(key: string): Avec | undefined {
    return this.get(key) === undefined ? undefined : this.object(key).asAvec();
  }

  asAvec(): Avec {
    return avecFrom((dimension) => {
      const value = this.number(dimension);
      return value !== undefined && value >= 0 && value <= 1 ? value : this.refuse(dimension, 'a number from 0 to 1');
    });
  }

  vector(key: string): number[] | undefined {
    return this.#read(key, 'a list of finite numbers', (value) => {
      const isList = Array.isArray(value) || value instanceof Float32Array || value instanceof Float64Array;
      const numbers = isList ? [...value] : undefined;
      return numbers?.every(Number.isFinite) ? numbers : undefined;
    });
  }
}
