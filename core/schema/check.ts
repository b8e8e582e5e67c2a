import { messageOf, SaysoError } from '../errors.ts';
import { isRecord, toPointer } from '../json.ts';
import { byteLength, checkLimit, LIMITS } from '../limits.ts';
import { compilePattern } from './pattern.ts';
import { isSchema, LIST_KEYWORDS, MAP_KEYWORDS, resolveRef, subschemas } from './refs.ts';
import type { JsonSchema, Schema } from './types.ts';

const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const UNSUPPORTED = ['$dynamicRef', '$dynamicAnchor', '$recursiveRef', '$recursiveAnchor', '$vocabulary'];
/** These apply to the same value as their parent, so a cycle through them would never end. */
const IN_PLACE = ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas', 'dependencies'];
const STANDARD_DIALECT = /^https?:\/\/json-schema\.org\//;

function isNames(value: unknown): boolean {
  return Array.isArray(value) && value.every((name) => typeof name === 'string');
}

const SHAPES: { keywords: string[]; fits(value: unknown): boolean; expected: string }[] = [
  {
    keywords: ['type'],
    fits: (value) => [value].flat().length > 0 && [value].flat().every((type) => TYPES.includes(type)),
    expected: `one or more of ${TYPES.join(', ')}`,
  },
  { keywords: ['minimum', 'maximum'], fits: Number.isFinite, expected: 'a number' },
  {
    keywords: ['exclusiveMinimum', 'exclusiveMaximum'],
    fits: (value) => Number.isFinite(value) || typeof value === 'boolean',
    expected: 'a number, or true or false as in draft 4',
  },
  { keywords: ['multipleOf'], fits: (value) => Number.isFinite(value) && Number(value) > 0, expected: 'above 0' },
  {
    keywords: ['Length', 'Items', 'Properties', 'Contains'].flatMap((counted) => [`min${counted}`, `max${counted}`]),
    fits: (value) => Number.isInteger(value) && Number(value) >= 0,
    expected: 'a whole number, 0 or more',
  },
  { keywords: ['pattern', 'format', '$ref'], fits: (value) => typeof value === 'string', expected: 'a string' },
  { keywords: ['uniqueItems'], fits: (value) => typeof value === 'boolean', expected: 'true or false' },
  { keywords: ['enum'], fits: Array.isArray, expected: 'a list' },
  { keywords: ['required'], fits: isNames, expected: 'a list of property names' },
  {
    keywords: ['dependentRequired'],
    fits: (value) => isRecord(value) && Object.values(value).every(isNames),
    expected: 'an object whose values list property names',
  },
  { keywords: LIST_KEYWORDS, fits: (value) => Array.isArray(value) && value.length > 0, expected: 'a list of schemas' },
  { keywords: MAP_KEYWORDS, fits: isRecord, expected: 'an object of schemas' },
  {
    keywords: ['$schema'],
    fits: (value) => STANDARD_DIALECT.test(String(value)),
    expected: 'a json-schema.org dialect, or left out',
  },
];

/**
 * Throws `invalid_schema`, naming the path, unless `validate` can enforce all of `schema`, and `limit` if it is too
 * large. Keywords that JSON Schema does not define are annotations, and pass. `subject` starts the message.
 */
export function checkSchema(schema: unknown, subject = 'The schema'): asserts schema is JsonSchema {
  function refuse(path: string, reason: string): never {
    throw new SaysoError('invalid_schema', `${subject} cannot be enforced at ${path || 'its root'}: ${reason}.`);
  }

  const paths = new Map<JsonSchema, string>();

  function checkPattern(source: string, path: string): void {
    try {
      compilePattern(source);
    } catch (error) {
      refuse(path, messageOf(error));
    }
  }

  function checkNode(node: unknown, path: string, depth: number): void {
    if (!isSchema(node)) refuse(path, 'a schema must be an object or a boolean');
    if (typeof node === 'boolean') return;
    checkLimit(`${subject}, at ${path},`, depth, LIMITS.schemaDepth, 'levels');
    paths.set(node, path);
    for (const keyword of UNSUPPORTED) {
      if (keyword in node) refuse(`${path}/${keyword}`, 'this keyword is not supported. Use a plain $ref');
    }
    if (node !== schema && '$id' in node) refuse(`${path}/$id`, 'only the root may have an $id. Use $defs and $ref');
    for (const { keywords, fits, expected } of SHAPES) {
      const wrong = keywords.find((keyword) => node[keyword] !== undefined && !fits(node[keyword]));
      if (wrong) refuse(`${path}/${wrong}`, `it must be ${expected}`);
    }
    if (node.pattern !== undefined) checkPattern(node.pattern, `${path}/pattern`);
    for (const source of Object.keys(node.patternProperties ?? {})) {
      checkPattern(source, path + toPointer(['patternProperties', source]));
    }
    for (const { steps, value } of subschemas(node)) checkNode(value, path + toPointer(steps), depth + 1);
  }

  function targetOf(node: JsonSchema): Schema | undefined {
    if (node.$ref === undefined) return undefined;
    const target = resolveRef(schema as Schema, node.$ref);
    return (
      target ?? refuse(`${paths.get(node)}/$ref`, `"${node.$ref}" names no part of this schema. Copy it into $defs`)
    );
  }

  const finite = new Set<JsonSchema>();

  function checkCycles(node: unknown, above: JsonSchema[]): void {
    if (!isRecord(node) || finite.has(node)) return;
    if (above.includes(node)) refuse(`${paths.get(above.at(-1) ?? node)}/$ref`, 'it refers to itself without end');
    const inPlace = subschemas(node).filter(({ steps }) => IN_PLACE.includes(steps[0]));
    for (const next of [targetOf(node), ...inPlace.map(({ value }) => value)]) checkCycles(next, [...above, node]);
    finite.add(node);
  }

  let text: string | undefined;
  try {
    text = JSON.stringify(schema);
  } catch (error) {
    if (error instanceof RangeError) throw new SaysoError('limit', `${subject} is deeper than ${LIMITS.schemaDepth}.`);
    refuse('', 'it must be plain JSON. Write a recursive schema with $ref');
  }
  checkLimit(subject, byteLength(text ?? ''), LIMITS.schemaBytes, 'bytes');
  checkNode(schema, '', 1);
  // A $ref may point under an unknown keyword. Such targets join `paths` while it is being walked.
  for (const node of paths.keys()) {
    const target = targetOf(node);
    if (isRecord(target) && !paths.has(target)) checkNode(target, String(node.$ref).replace(/^.*#/, ''), 1);
  }
  for (const node of paths.keys()) checkCycles(node, []);
}
