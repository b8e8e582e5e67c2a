import { SaysoError } from '../../../core/errors.ts';
import { sha256 } from '../../../core/hash.ts';
import { canonicalJson } from '../../../core/json.ts';
import type { Fields } from '../fields.ts';
import type { SortKey } from '../order.ts';

export const MAX_PAGE = 200;

export interface Paging {
  limit: number;
  after?: SortKey;
  cursorAt(key: SortKey): string;
}

function decode(cursor: string): unknown[] {
  try {
    const decoded = JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(cursor), (byte) => byte.charCodeAt(0))));
    return Array.isArray(decoded) ? decoded : [];
  } catch {
    return [];
  }
}

function encode(parts: SortKey): string {
  return btoa(
    Array.from(new TextEncoder().encode(JSON.stringify(parts)), (byte) => String.fromCharCode(byte)).join(''),
  );
}

/** Numbers, then the sync key and the session id. */
function isSortKey(key: unknown[]): key is SortKey {
  return key.length > 2 && key.every((part, index) => typeof part === (index < key.length - 2 ? 'number' : 'string'));
}

/** A cursor works only with a request that has the same `meaning`. The page's size may change. */
export async function readPaging(request: Fields, meaning: object): Promise<Paging> {
  const page = request.object('page', ['limit', 'cursor']);
  const limit = page.count('limit', 50, MAX_PAGE);
  const cursor = page.string('cursor');
  const fingerprint = (await sha256(canonicalJson(meaning))).slice(0, 16);
  const cursorAt = (key: SortKey): string => encode([fingerprint, ...key]);
  if (cursor === undefined) return { limit, cursorAt };
  const [issuedFor, ...after] = decode(cursor);
  if (!isSortKey(after)) page.refuse('cursor', 'the nextCursor of an earlier page');
  if (issuedFor !== fingerprint) {
    throw new SaysoError(
      'invalid_argument',
      `${page.path}.cursor belongs to another request. Change nothing but the page, or start again without a cursor.`,
    );
  }
  return { limit, after: after as SortKey, cursorAt };
}
