import { resolveRef } from './refs.ts';
import type { JsonSchema, SchemaType } from './types.ts';

/** A schema with its references and combinators resolved: one type, or none when any will do. */
export type Shape = Omit<JsonSchema, 'type'> &
  Pick<JsonSchema, KnownKeyword> & {
    type?: SchemaType;
    /** The title of a union's part that allows one value. `title` is then the whole union's. */
    optionTitle?: string;
  };
type KnownKeyword =
  | 'title'
  | 'description'
  | 'default'
  | 'examples'
  | 'enum'
  | 'format'
  | 'pattern'
  | 'minItems'
  | 'maxItems'
  | 'minimum'
  | 'maximum'
  | 'items'
  | 'prefixItems'
  | 'properties'
  | 'required';

const MAX_NESTING = 8;
const MAX_ALTERNATIVES = 64;

/** The forms that a value may take. They guide the search only: the validator has the last word. */
export function alternativesOf(schema: JsonSchema | boolean, root: JsonSchema, nesting = 0): Shape[] {
  if (typeof schema === 'boolean') return schema ? [{}] : [];
  if (nesting > MAX_NESTING) return [];
  const { $ref, allOf = [], anyOf, oneOf, ...own } = schema;
  const expand = (part: JsonSchema | boolean): Shape[] => alternativesOf(part, root, nesting + 1);
  const factors = [
    ...($ref ? [expand(resolveRef(root, $ref) ?? false)] : []),
    ...allOf.map(expand),
    ...[anyOf, oneOf].flatMap((union) => (union ? [union.flatMap(expand).map(asOption)] : [])),
    byType(own),
  ];
  return factors
    .reduce((shapes, factor) => shapes.flatMap((a) => factor.map((b) => merge(a, b))).slice(0, MAX_ALTERNATIVES))
    .filter((shape) => shape.type !== 'null');
}

function asOption(shape: Shape): Shape {
  const { title, ...rest } = shape;
  return title && shape.enum?.length === 1 ? { optionTitle: title, ...rest } : shape;
}

function byType({ type, ...rest }: JsonSchema): Shape[] {
  const values = rest.const === undefined ? {} : { enum: [rest.const] };
  const implied = rest.properties ? 'object' : rest.items || rest.prefixItems ? 'array' : undefined;
  return [type ?? implied].flat().map((one) => ({ ...rest, ...values, ...(one && { type: one }) }) as Shape);
}

function merge(a: Shape, b: Shape): Shape {
  const merged = { ...a, ...b };
  if (a.properties && b.properties) merged.properties = { ...b.properties, ...a.properties };
  if (a.required && b.required) merged.required = [...new Set([...a.required, ...b.required])];
  return merged;
}

export function propertiesOf(shape: Shape): [string, JsonSchema][] {
  const declared = Object.entries(shape.properties ?? {});
  const undeclared = (shape.required ?? []).filter((name) => !declared.some(([known]) => known === name));
  return [...declared, ...undeclared.map((name) => [name, true] as const)].flatMap(([name, schema]) =>
    schema === false ? [] : [[name, schema === true ? {} : schema] as [string, JsonSchema]],
  );
}

export function itemsOf(shape: Shape): JsonSchema {
  const items = shape.prefixItems?.[0] ?? shape.items;
  return typeof items === 'object' ? items : {};
}
