import { atPointer, isRecord } from '../json.ts';
import type { JsonSchema, Schema } from './types.ts';

export const SINGLE_KEYWORDS = [
  'items',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
];
export const LIST_KEYWORDS = ['prefixItems', 'allOf', 'anyOf', 'oneOf'];
export const MAP_KEYWORDS = [
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
];

export function isSchema(value: unknown): value is Schema {
  return typeof value === 'boolean' || isRecord(value);
}

/** What stands directly under `schema` where a schema belongs, each with the steps that lead to it. */
export function subschemas(schema: JsonSchema): { steps: string[]; value: unknown }[] {
  return Object.entries(schema).flatMap(([keyword, value]) => {
    const isList = LIST_KEYWORDS.includes(keyword) || (keyword === 'items' && Array.isArray(value));
    if (isList || MAP_KEYWORDS.includes(keyword)) {
      return Object.entries(value ?? {})
        .filter(([, member]) => !(keyword === 'dependencies' && Array.isArray(member)))
        .map(([key, member]) => ({ steps: [keyword, key], value: member }));
    }
    return SINGLE_KEYWORDS.includes(keyword) && value !== undefined ? [{ steps: [keyword], value }] : [];
  });
}

function findAnchor(schema: unknown, name: string): Schema | undefined {
  if (!isRecord(schema)) return undefined;
  if (schema.$anchor === name) return schema;
  for (const { value } of subschemas(schema)) {
    const found = findAnchor(value, name);
    if (found) return found;
  }
  return undefined;
}

/** The part of `root` that a `$ref` names, by pointer or by anchor. Other documents are never fetched. */
export function resolveRef(root: Schema, ref: string): Schema | undefined {
  const [document, encoded = ''] = ref.split('#');
  if (document !== '' && (typeof root === 'boolean' || document !== root.$id)) return undefined;
  let fragment: string;
  try {
    fragment = decodeURIComponent(encoded);
  } catch {
    return undefined;
  }
  const target = fragment === '' || fragment.startsWith('/') ? atPointer(root, fragment) : findAnchor(root, fragment);
  return isSchema(target) ? target : undefined;
}

/** The schemas for an array's first items and for the rest, in the 2020-12 spelling or the older one. */
export function itemSchemas(schema: JsonSchema): { first: Schema[]; rest?: Schema } {
  if (Array.isArray(schema.items)) return { first: schema.items, rest: schema.additionalItems as Schema | undefined };
  return { first: schema.prefixItems ?? [], rest: schema.items };
}
