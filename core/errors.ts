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

/** The code is for programs. The message is for people: it names the cause and the fix. */
export class SaysoError extends Error {
  override name = 'SaysoError';
  code: ErrorCode;
  /** What had already run when the request failed. */
  calls?: Executed[];

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Anything can be thrown, not only errors. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
