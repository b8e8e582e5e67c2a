import { type ErrorCode, messageOf, SaysoError } from '../../core/errors.ts';

/** A copy as JSON. It also unwraps the proxies in which frameworks keep state, which cannot be posted. */
export function plain<T>(
  value: T,
  subject: string,
  code: ErrorCode = 'invalid_argument',
  replacer?: (key: string, value: unknown) => unknown,
): T {
  try {
    const text = JSON.stringify(value, replacer);
    return text === undefined ? (undefined as T) : JSON.parse(text);
  } catch (cause) {
    throw new SaysoError(code, `${subject} cannot be written as JSON: ${messageOf(cause)}`, { cause });
  }
}
