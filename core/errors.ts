import type { Executed } from './types.ts';

export type ErrorCode =
  | 'invalid_argument'
  | 'invalid_schema'
  | 'limit'
  | 'busy'
  | 'closed'
  | 'confirmation'
  | 'lapsed'
  | 'download'
  | 'integrity'
  | 'unsupported_model'
  | 'storage'
  | 'runtime';

const BRAND = Symbol.for('sayso.error');

/** The code is for programs. The message is for people: it names the cause and the fix. */
export class SaysoError extends Error {
  override name = 'SaysoError';
  code: ErrorCode;
  /** What had already run when the request failed. */
  calls?: Executed[];

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** The script-tag build, the package's entries and the Node build each hold a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this, and keeps the usual rule
    const { prototype } = this;
    if (prototype !== SaysoError.prototype) return Object.prototype.isPrototypeOf.call(prototype, value as object);
    return value instanceof Error && BRAND in value;
  }
}

/** Anything can be thrown, not only errors. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
