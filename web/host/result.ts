// What a handler's return value means.
import { isRecord } from '../../core/json.ts';
import type { Json } from '../../core/types.ts';
import { plain } from './plain.ts';

const NO_REASON = 'The tool reported an error.';
const REASON_CHARACTERS = 1_000;
const KEYED = ['Map', 'Headers', 'URLSearchParams', 'FormData'];

/** Unlike `instanceof`, this also knows the objects of another frame. */
const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

function reasonIn(value: unknown): string | undefined {
  if (typeof value === 'string' || typeof value === 'number') return String(value).trim() || undefined;
  if (Array.isArray(value)) return value.flatMap((each) => reasonIn(each) ?? []).join('\n') || undefined;
  if (!isRecord(value)) return undefined;
  const { error, message, reason, content, text, code } = value;
  return [error || undefined, message, reason, content, text, code].map(reasonIn).find(Boolean);
}

function hasFailed(result: Record<string, unknown>): boolean {
  if (result instanceof Error || ['Error', 'DOMException'].includes(kindOf(result))) return true;
  const { error, ok, success, isError } = result;
  return (
    (Array.isArray(error) ? error.length > 0 : Boolean(error)) || ok === false || success === false || isError === true
  );
}

/** Throws the failure that a handler returned rather than threw. */
export function throwIfFailed(result: unknown): void {
  if (kindOf(result) === 'Response') {
    const { ok, status, statusText, type } = result as Response;
    // An opaque response is never `ok`, whatever happened.
    if (!ok && !type.startsWith('opaque')) throw new Error(`The server answered ${`${status} ${statusText}`.trim()}.`);
  } else if (isRecord(result) && hasFailed(result)) {
    throw new Error(reasonIn(result)?.slice(0, REASON_CHARACTERS) ?? NO_REASON);
  }
}

export function parseIfJson(text: unknown): unknown {
  try {
    return typeof text === 'string' && /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** JSON would write each of these as `{}`. */
function withCollections(_: string, value: unknown): unknown {
  const kind = kindOf(value);
  if (kind === 'Set' || /^(?:Map|Set|Array) Iterator$/.test(kind)) return [...(value as Iterable<unknown>)];
  if (!KEYED.includes(kind)) return value;
  const entries = [...(value as Iterable<[unknown, unknown]>)];
  const names = new Set(entries.flatMap(([key]) => (typeof key === 'object' ? [] : String(key))));
  return names.size === entries.length ? Object.fromEntries(entries) : entries;
}

/** The body of a response, which is left unread for the tool's `reply`. Any other result is its own content. */
export async function contentOf(result: unknown): Promise<unknown> {
  if (kindOf(result) !== 'Response' || (result as Response).bodyUsed) return result;
  return parseIfJson(await (result as Response).clone().text());
}

export function resultAsJson(result: unknown): Json {
  return plain(result as Json, 'The handler ran, but its result', 'invalid_argument', withCollections) ?? null;
}
