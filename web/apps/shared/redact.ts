import { isRecord } from '../../../core/json.ts';

const HIDDEN = '<redacted>';
const SECRET_KEY = /^(authorization|cookie|set-cookie|token|access_token|api_key|apikey|password|secret)$/i;
const INLINE_SECRET = /\b(bearer|token)\s+([^\s,;"']+)/gi;
/** "token does not have the scope" is a sentence, and holds no credential. */
const PLAIN_WORD = /^[A-Z]?[a-z]{1,12}(\(s\))?[.:!?)]*$|^scope=/;

/** A copy without credentials. `secrets` are known values, hidden wherever they stand. */
export function redact<T>(value: T, secrets: string[] = []): T {
  if (typeof value === 'string') {
    const known = secrets.filter(Boolean).reduce<string>((text, secret) => text.replaceAll(secret, HIDDEN), value);
    return known.replace(INLINE_SECRET, (all, scheme: string, word: string) =>
      scheme.toLowerCase() === 'token' && PLAIN_WORD.test(word) && all !== known.trim() ? all : `${scheme} ${HIDDEN}`,
    ) as T;
  }
  if (Array.isArray(value)) return value.map((item) => redact(item, secrets)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, SECRET_KEY.test(key) ? HIDDEN : redact(member, secrets)]),
  ) as T;
}
