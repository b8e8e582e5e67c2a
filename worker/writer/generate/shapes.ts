import { itemSchemas, resolveRef } from '../../../core/schema/refs.ts';
import type { JsonSchema, Schema, SchemaType } from '../../../core/schema/types.ts';
import { propertySchemas } from '../../../core/schema/validate.ts';
import type { Json } from '../../../core/types.ts';

const MOST_SHAPES = 256;
const ALL_TYPES: SchemaType[] = ['string', 'integer', 'number', 'boolean', 'null', 'array', 'object'];

/** One way through a schema's unions: schemas that all apply, with their references followed. */
export class Shape {
  readonly parts: JsonSchema[];

  constructor(parts: JsonSchema[]) {
    this.parts = parts;
  }

  /** Every value given to `keyword`. */
  all<T>(keyword: string): T[] {
    return this.parts.flatMap((part) => (part[keyword] === undefined ? [] : [part[keyword] as T]));
  }

  /** The tightest of some lower bounds. */
  atLeast(keyword: string, otherwise = 0): number {
    return Math.max(otherwise, ...this.all<number>(keyword));
  }

  get types(): SchemaType[] {
    const lists = this.parts.flatMap(({ type, nullable }) => (type ? [[type, nullable ? 'null' : []].flat()] : []));
    const allowed = ALL_TYPES.filter((type) =>
      lists.every((list) => list.includes(type) || (type === 'integer' && list.includes('number'))),
    );
    // A schema that lists properties means an object, even if it forgets to say so.
    if (lists.length === 0 && this.keys.length > 0) return ['object'];
    return lists.length === 0 && this.all('items').length > 0 ? ['array'] : allowed;
  }

  /** The only values there are, if the shape lists them. */
  get literals(): Json[] | undefined {
    const [constant] = this.all<Json>('const');
    return constant === undefined ? this.all<Json[]>('enum')[0] : [constant];
  }

  get keys(): string[] {
    return [
      ...new Set([...this.all<object>('properties').flatMap(Object.keys), ...this.all<string[]>('required').flat()]),
    ];
  }

  /** Whether the writer may make keys up. An object with listed properties gets others only if it describes them. */
  get takesOtherKeys(): boolean {
    const others = [...this.all<Schema>('additionalProperties'), ...this.all<Schema>('patternProperties')];
    return this.keys.length === 0 || others.some((schema) => Object.keys(schema).length > 0);
  }

  /** In the order in which they are declared. */
  required(present: string[]): string[] {
    const needed = new Set(this.all<string[]>('required').flat());
    const dependencies = [...this.all<object>('dependentRequired'), ...this.all<object>('dependencies')].flatMap(
      Object.entries,
    );
    const reached = new Set([...present, ...needed]);
    for (const key of reached) {
      for (const [trigger, names] of dependencies) {
        if (trigger !== key || !Array.isArray(names)) continue;
        for (const name of names) {
          needed.add(name);
          reached.add(name);
        }
      }
    }
    return [...new Set([...this.keys, ...needed])].filter((key) => needed.has(key) && !present.includes(key));
  }

  property(key: string): Schema[] {
    return this.parts.flatMap((part) => propertySchemas(part, key));
  }

  item(index: number): Schema[] {
    return this.parts.map(itemSchemas).map(({ first, rest }) => first[index] ?? rest ?? true);
  }
}

/** The shapes that satisfy all of `schemas`, the simplest first. */
export function shapesOf(schemas: Schema[], root: Schema): Shape[] {
  function both(left: JsonSchema[][], right: JsonSchema[][]): JsonSchema[][] {
    return left.flatMap((first) => right.map((second) => [...first, ...second])).slice(0, MOST_SHAPES);
  }

  function every(list: Schema[]): JsonSchema[][] {
    return list.map(expand).reduce(both, [[]]);
  }

  function expand(schema: Schema): JsonSchema[][] {
    if (typeof schema === 'boolean') return schema ? [[]] : [];
    const target = schema.$ref === undefined ? true : (resolveRef(root, schema.$ref) ?? false);
    const factors = [[[schema]], every([target, ...(schema.allOf ?? [])])];
    for (const union of [schema.anyOf, schema.oneOf]) if (union) factors.push(union.flatMap(expand));
    if (schema.if !== undefined) {
      factors.push([
        ...every([schema.if, schema.then ?? true] as Schema[]),
        ...expand((schema.else ?? true) as Schema),
      ]);
    }
    return factors.reduce(both);
  }

  const weight = (shape: Shape): number => shape.all<string[]>('required').flat().length + shape.atLeast('minItems');
  return every(schemas)
    .map((parts) => new Shape(parts))
    .sort((a, b) => weight(a) - weight(b));
}
