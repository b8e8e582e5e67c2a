import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

const encoder = /* @__PURE__ */ new TextEncoder();

/** As `sha256` of hash.ts. That one is faster on megabytes, but each call of it costs a trip to another thread. */
export function sha256Sync(data: string | Uint8Array): string {
  return bytesToHex(sha256(typeof data === 'string' ? encoder.encode(data) : data));
}
