import { canonicalJson, isRecord, toPointer } from '../json.ts';
import { compilePattern } from './pattern.ts';
import { itemSchemas, resolveRef } from './refs.ts';
import { countFaults, hasType, numberFaults, stringFaults } from './scalars.ts';
import type { JsonSchema, Problem, Schema, SchemaType } from './types.ts';

/** `evaluated` holds the keys or indexes that some keyword has looked at, for `unevaluated…`. */
type Result = { problems: Problem[]; evaluated: Set<string> };
type Visit = Result & { schema: JsonSchema; root: Schema; path: string; depth: number };

const TYPE_NAMES: Record<SchemaType, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};
const MOST_LISTED = 10;
const MOST_DEPTH = 500;

const enums = new WeakMap<object, Set<string>>();

/** Why `value` fails `schema`, which has passed `checkSchema`. For a part of a schema, `root` is the whole. */
export function validate(schema: Schema, value: unknown, root: Schema = schema): Problem[] {
  return evaluate(schema, value, root, '', 0).problems;
}

export function describeProblems(problems: Problem[]): string {
  return problems.map(({ path, message }) => `${path.slice(1) || 'the value'} ${message}`).join('; ');
}

/** The schemas that `schema` gives to one property. */
export function propertySchemas(schema: JsonSchema, key: string): Schema[] {
  const found = Object.entries((schema.patternProperties ?? {}) as Record<string, Schema>)
    .filter(([source]) => compilePattern(source).test(key))
    .map(([, member]) => member);
  if (schema.properties && Object.hasOwn(schema.properties, key)) found.unshift(schema.properties[key]);
  return found.length > 0 || schema.additionalProperties === undefined ? found : [schema.additionalProperties];
}

function evaluate(schema: Schema, value: unknown, root: Schema, path: string, depth: number): Result {
  if (typeof schema === 'boolean' || depth > MOST_DEPTH) {
    const message = schema === false ? 'is not allowed' : 'is nested too deeply';
    return { problems: schema === true ? [] : [{ path, message }], evaluated: new Set() };
  }
  const visit: Visit = { schema, root, path, depth, problems: [], evaluated: new Set() };
  report(visit, valueFaults(schema, value));
  if (Array.isArray(value)) checkArray(visit, value);
  else if (isRecord(value)) checkObject(visit, value);
  checkCombinations(visit, value);

  const rest = (Array.isArray(value) ? schema.unevaluatedItems : schema.unevaluatedProperties) as Schema | undefined;
  if (rest !== undefined && typeof value === 'object' && value !== null) {
    for (const [key, member] of Object.entries(value)) {
      if (!visit.evaluated.has(key)) checkMember(visit, rest, key, member);
    }
  }
  return visit;
}

function report(visit: Visit, messages: Iterable<string>, path: string = visit.path): void {
  for (const message of messages) visit.problems.push({ path, message });
}

function attempt(visit: Visit, schema: unknown, value: unknown, path: string = visit.path): Result {
  return evaluate(schema as Schema, value, visit.root, path, visit.depth + 1);
}

function passed(result: Result): boolean {
  return result.problems.length === 0;
}

function adopt(visit: Visit, result: Result): void {
  for (const problem of result.problems) visit.problems.push(problem);
  for (const key of result.evaluated) visit.evaluated.add(key);
}

function checkMember(visit: Visit, schema: Schema, key: string, value: unknown): void {
  const { problems } = attempt(visit, schema, value, visit.path + toPointer([key]));
  adopt(visit, { problems, evaluated: new Set([key]) });
}

function* valueFaults(schema: JsonSchema, value: unknown): Generator<string> {
  const types = [schema.type ?? []].flat();
  // `nullable` is OpenAPI's way to add the type `null`.
  if (
    types.length > 0 &&
    !types.some((type) => hasType(value, type)) &&
    !(value === null && schema.nullable === true)
  ) {
    yield `must be ${types.map((type) => TYPE_NAMES[type]).join(' or ')}`;
    return;
  }
  if (schema.const !== undefined && canonicalJson(schema.const) !== canonicalJson(value)) {
    yield `must be ${canonicalJson(schema.const)}`;
  }
  if (schema.enum) {
    const allowed = enums.get(schema.enum) ?? new Set(schema.enum.map(canonicalJson));
    enums.set(schema.enum, allowed);
    if (!allowed.has(canonicalJson(value))) {
      const listed = schema.enum.slice(0, MOST_LISTED).map(canonicalJson).join(', ');
      yield `must be one of ${listed}${allowed.size > MOST_LISTED ? ', …' : ''}`;
    }
  }
  if (typeof value === 'string') yield* stringFaults(schema, value);
  if (typeof value === 'number') yield* Number.isFinite(value) ? numberFaults(schema, value) : ['must be finite'];
}

function checkArray(visit: Visit, items: unknown[]): void {
  const { schema } = visit;
  report(visit, countFaults(items.length, schema.minItems, schema.maxItems, ['item', 'items']));
  if (schema.uniqueItems && new Set(items.map(canonicalJson)).size < items.length) {
    report(visit, ['must not repeat an item']);
  }
  const { first, rest } = itemSchemas(schema);
  for (const [index, item] of items.entries()) {
    const member = first[index] ?? rest;
    if (member !== undefined) checkMember(visit, member, String(index), item);
  }
  if (schema.contains === undefined) return;
  const matching = [...items.keys()].filter((index) => passed(attempt(visit, schema.contains, items[index])));
  for (const index of matching) visit.evaluated.add(String(index));
  const nouns = ['item of the required kind', 'items of the required kind'];
  report(visit, countFaults(matching.length, schema.minContains ?? 1, schema.maxContains, nouns));
}

function checkObject(visit: Visit, object: Record<string, unknown>): void {
  const { schema } = visit;
  const keys = Object.keys(object).filter((key) => object[key] !== undefined);
  const present = new Set(keys);
  report(visit, countFaults(keys.length, schema.minProperties, schema.maxProperties, ['property', 'properties']));

  const required = [...(schema.required ?? [])];
  for (const dependencies of [schema.dependentRequired, schema.dependentSchemas, schema.dependencies]) {
    for (const [key, dependency] of Object.entries(dependencies ?? {})) {
      if (!present.has(key)) continue;
      if (Array.isArray(dependency)) required.push(...dependency);
      else adopt(visit, attempt(visit, dependency, object));
    }
  }
  for (const key of required) if (!present.has(key)) report(visit, ['is required'], visit.path + toPointer([key]));

  for (const key of keys) {
    if (schema.propertyNames !== undefined && !passed(attempt(visit, schema.propertyNames, key))) {
      report(visit, ['is not an allowed name'], visit.path + toPointer([key]));
    }
    for (const member of propertySchemas(schema, key)) checkMember(visit, member, key, object[key]);
  }
}

function checkCombinations(visit: Visit, value: unknown): void {
  const { schema } = visit;
  if (schema.$ref !== undefined) adopt(visit, attempt(visit, resolveRef(visit.root, schema.$ref) ?? false, value));
  for (const part of schema.allOf ?? []) adopt(visit, attempt(visit, part, value));

  for (const keyword of ['anyOf', 'oneOf'] as const) {
    const results = schema[keyword]?.map((part) => attempt(visit, part, value));
    if (!results) continue;
    const passing = results.filter(passed);
    for (const result of passing) adopt(visit, result);
    if (passing.length === 0) adopt(visit, nearest(results));
    if (passing.length > 1 && keyword === 'oneOf') report(visit, ['must fit only one of the allowed forms']);
  }

  if (schema.not !== undefined && passed(attempt(visit, schema.not, value)))
    report(visit, ['has a form that is not allowed']);
  if (schema.if !== undefined) {
    const condition = attempt(visit, schema.if, value);
    if (passed(condition)) adopt(visit, condition);
    adopt(visit, attempt(visit, (passed(condition) ? schema.then : schema.else) ?? true, value));
  }
}

/** The alternative that the value came closest to, whose problems are the ones worth fixing. */
function nearest(results: Result[]): Result {
  return results.toSorted((a, b) => b.evaluated.size - a.evaluated.size || a.problems.length - b.problems.length)[0];
}
