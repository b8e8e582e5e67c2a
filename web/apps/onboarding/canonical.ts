/** Hashes that equal ASIL's, which are taken over JSON as Python writes it. */
import { sha256Sync } from '../../../core/hash-sync.ts';
import { spell, stringifyExact } from '../shared/exact-json.ts';
import type { AdapterPlan, Bundle, Profile } from './types.ts';

function pythonFloat(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) return value.toExponential().replace(/([+-])(\d)$/, '$10$2');
  return Number.isInteger(value) ? `${Object.is(value, -0) ? '-' : ''}${value}.0` : String(value);
}

function writeNumber(value: number, spelling?: string): string {
  const written = spelling ?? String(value);
  return /[.e]/i.test(written) ? pythonFloat(value) : written;
}

/** By code point. JavaScript's own order differs beyond U+FFFF. */
function compareKeys(a: string, b: string): number {
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    const difference = (a.codePointAt(index) as number) - (b.codePointAt(index) as number);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

function markFloats({ profile, plan, provenance }: Partial<Bundle>): void {
  const mark = <T extends object>(owner: T | undefined, key: keyof T & string): void => {
    if (typeof owner?.[key] === 'number') spell(owner, key, pythonFloat(owner[key]));
  };
  mark(profile?.runtime, 'request_timeout_s');
  mark(provenance, 'elapsed_s');
  for (const parameter of plan?.operations.flatMap(({ parameters }) => parameters) ?? []) {
    mark(parameter, 'minimum');
    mark(parameter, 'maximum');
  }
}

export function canonicalHash(value: unknown): string {
  return sha256Sync(stringifyExact(value, { compareKeys, writeNumber }));
}

export function profileHash(profile: Profile): string {
  markFloats({ profile });
  return canonicalHash(profile);
}

export function planHash(plan: AdapterPlan): string {
  markFloats({ plan });
  return canonicalHash(plan);
}

export function bundleHash(bundle: Bundle): string {
  markFloats(bundle);
  return canonicalHash(bundle);
}

/** For a file, or for a message. Numbers keep the spelling that the hashes were taken over. */
export function toText(value: unknown): string {
  return `${stringifyExact(value, { indent: '  ', writeNumber })}\n`;
}
