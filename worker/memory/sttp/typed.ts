import type { Avec } from '../../../core/memory/index.ts';
import { avecFrom, DIMENSIONS } from '../avec.ts';
import { toUtc } from '../time.ts';
import type { Diagnostics, Gravity } from './diagnostics.ts';
import { lookUp, NUMBER, textOf, type Value } from './syntax.ts';

function numberOf(value: Value | undefined): number | undefined {
  const text = textOf(value) ?? '';
  // Adding 0 turns -0 into 0, which JSON could not tell apart.
  return NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) + 0 : undefined;
}

/** Reads the required keys of one object, with a diagnostic for each that is absent or of the wrong type. */
export class TypedObject {
  readonly value: Value | undefined;
  readonly #path: string;
  readonly #diagnostics: Diagnostics;

  constructor(value: Value | undefined, path: string, diagnostics: Diagnostics) {
    this.value = value?.kind === 'object' ? value : undefined;
    this.#path = path;
    this.#diagnostics = diagnostics;
  }

  #report(fault: string, key: string, problem: string, gravity: Gravity = 'typed'): undefined {
    const where = lookUp(this.value, key) ?? this.value;
    this.#diagnostics.add(gravity, `STTP_STRICT_${fault}`, `${this.#path}.${key} ${problem}.`, where);
  }

  required(key: string, gravity?: Gravity): Value | undefined {
    return lookUp(this.value, key) ?? this.#report('MISSING_REQUIRED_KEY', key, 'is missing', gravity);
  }

  object(key: string): TypedObject {
    const child = new TypedObject(lookUp(this.value, key), `${this.#path}.${key}`, this.#diagnostics);
    if (!child.value) this.#report('MISSING_REQUIRED_OBJECT', key, 'must be an object');
    return child;
  }

  text(key: string): string | undefined {
    const value = this.required(key);
    if (value?.kind !== 'object' && value?.kind !== 'array') return textOf(value);
    return this.#report('PROFILE_VIOLATION', key, 'must be text');
  }

  choice<T extends string>(key: string, options: readonly T[], gravity?: Gravity): T | undefined {
    const value = this.required(key, gravity);
    if (!value) return undefined;
    const found = options.find((option) => option === textOf(value)?.toLowerCase());
    return found ?? this.#report('INVALID_ENUM', key, `must be one of ${options.join(', ')}`, gravity);
  }

  number(key: string, expected = 'a number', accepts: (value: number) => boolean = () => true): number | undefined {
    const value = this.required(key);
    if (!value) return undefined;
    const number = numberOf(value);
    if (number !== undefined && accepts(number)) return number;
    return this.#report('INVALID_NUMERIC', key, `must be ${expected}`);
  }

  integer(key: string): number | undefined {
    return this.number(key, 'a whole number', Number.isSafeInteger);
  }

  timestamp(key: string): string | undefined {
    const value = this.required(key);
    if (!value) return undefined;
    return toUtc(textOf(value) ?? '') ?? this.#report('PROFILE_VIOLATION', key, 'must be an RFC 3339 time');
  }

  /** All zeros unless the four dimensions are sound. */
  asAvec(): Avec {
    const values = DIMENSIONS.map((key) => this.number(key, 'from 0 to 1', (value) => value >= 0 && value <= 1));
    return avecFrom((key) => (values.includes(undefined) ? 0 : (values[DIMENSIONS.indexOf(key)] ?? 0)));
  }
}
