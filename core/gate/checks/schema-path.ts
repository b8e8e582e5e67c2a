// A rule on an argument that can never be there would pass every call, so its name is held against the tool's schema.
import { isRecord } from '../../json.ts';
import { itemSchemas, resolveRef } from '../../schema/refs.ts';
import type { JsonSchema, Schema } from '../../schema/types.ts';
import type { ProposedCall } from '../types.ts';

const loosely = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Each schema, and all that it refers to or is combined with. */
function partsOf(root: JsonSchema, schemas: (Schema | undefined)[]): JsonSchema[] {
  const parts = new Set<unknown>(schemas);
  for (const part of parts) {
    if (!isRecord(part)) continue;
    const { $ref, allOf = [], anyOf = [], oneOf = [], then, else: otherwise } = part as JsonSchema;
    for (const other of [$ref && resolveRef(root, $ref), ...allOf, ...anyOf, ...oneOf, then, otherwise])
      parts.add(other);
  }
  return [...parts].filter(isRecord);
}

function membersOf(part: JsonSchema, step: string): (Schema | undefined)[] {
  if (part.properties && Object.hasOwn(part.properties, step)) return [part.properties[step]];
  if (part.required?.includes(step)) return [true];
  if (!/^\d+$/.test(step) || ![part.type].flat().includes('array')) return [];
  const { first, rest = true } = itemSchemas(part);
  return [first[Number(step)] ?? rest];
}

/** Whether a value may have keys that its schema does not list. */
function isOpen(parts: JsonSchema[]): boolean {
  const hasOtherType = ({ type = 'object' }: JsonSchema): boolean => ![type].flat().includes('object');
  return (
    parts.some((part) => part.additionalProperties || part.patternProperties) ||
    !parts.some((part) => part.properties || part.additionalProperties === false || hasOtherType(part))
  );
}

/** Nothing if the tool may take an argument at `path`. `meant` is a key that differs only in case or punctuation. */
export function flawInPath(call: ProposedCall, path: string[]): { meant?: string } | undefined {
  const root = call.parameters ?? {};
  let parts = partsOf(root, [root]);
  let value: unknown = call.arguments;
  for (const step of path) {
    const given = isRecord(value) ? Object.keys(value) : [];
    const members = parts.flatMap((part) => membersOf(part, step));
    if (members.length === 0 && !given.includes(step)) {
      const keys = [...parts.flatMap(({ properties = {} }) => Object.keys(properties)), ...given];
      const meant = keys.find((key) => loosely(key) === loosely(step));
      if (meant !== undefined || !isOpen(parts)) return { meant };
    }
    parts = partsOf(root, members);
    value = typeof value === 'object' && value !== null ? Reflect.get(value, step) : undefined;
  }
  return undefined;
}
