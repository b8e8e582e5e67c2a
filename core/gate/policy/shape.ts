import { isRecord } from '../../json.ts';

/** The part of JSON Schema that describes a policy, so that the validator and the published schema cannot differ. */
export interface Shape {
  type?: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
  description?: string;
  enum?: readonly string[];
  /** Only ever "not blank". */
  pattern?: '\\S';
  minimum?: number;
  maximum?: number;
  items?: Shape;
  minItems?: 1;
  properties?: Record<string, Shape>;
  required?: string[];
  additionalProperties?: false;
}

export type Flaw = { path: string; message: string };

export const TEXT: Shape = { type: 'string', pattern: '\\S' };
export const TEXTS: Shape = { type: 'array', items: TEXT, minItems: 1 };

export function about(description: string, shape: Shape = {}): Shape {
  return { description, ...shape };
}

export function oneOf(values: readonly string[]): Shape {
  return { type: 'string', enum: values };
}

export function listOf(items: Shape): Shape {
  return { type: 'array', items, minItems: 1 };
}

export function record(required: Record<string, Shape>, optional: Record<string, Shape> = {}): Shape {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

export function each(names: readonly string[], shape: Shape): Record<string, Shape> {
  return Object.fromEntries(names.map((name) => [name, shape]));
}

function fits(value: unknown, shape: Shape): boolean {
  if (shape.enum) return shape.enum.includes(value as string);
  switch (shape.type) {
    case 'string':
      return typeof value === 'string' && (!shape.pattern || value.trim() !== '');
    case 'number':
    case 'integer':
      if (!(shape.type === 'integer' ? Number.isInteger(value) : Number.isFinite(value))) return false;
      return (value as number) >= (shape.minimum ?? -Infinity) && (value as number) <= (shape.maximum ?? Infinity);
    case 'boolean':
      return typeof value === 'boolean';
    case 'array':
      return Array.isArray(value) && value.length >= (shape.minItems ?? 0);
    case 'object':
      return isRecord(value);
    default:
      return true;
  }
}

function expected({ type, enum: values, pattern, minimum, maximum, minItems }: Shape): string {
  if (values) return `one of ${values.join(', ')}`;
  if (type === 'string') return pattern ? 'a non-empty string' : 'a string';
  if (type === 'boolean') return 'true or false';
  if (type === 'array') return minItems ? 'a non-empty list' : 'a list';
  if (type === 'object') return 'an object';
  const noun = type === 'integer' ? 'a whole number' : 'a number';
  if (minimum === undefined) return noun;
  return maximum === undefined ? `${noun}, ${minimum} or more` : `${noun} from ${minimum} to ${maximum}`;
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? 'a list' : 'an empty list';
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  return isRecord(value) ? 'an object' : String(value);
}

/** Every way in which a value departs from a shape. Paths look like `constraints[0].layer`. */
export function flawsIn(value: unknown, shape: Shape, path = ''): Flaw[] {
  if (value === undefined) return [{ path, message: `Missing. It must be ${expected(shape)}.` }];
  if (!fits(value, shape)) return [{ path, message: `Must be ${expected(shape)}, not ${shown(value)}.` }];
  const { items, properties, required = [] } = shape;
  if (items) return Array.from(value as unknown[], (item, index) => flawsIn(item, items, `${path}[${index}]`)).flat();
  if (!properties || !isRecord(value)) return [];

  const at = (key: string): string => (path ? `${path}.${key}` : key);
  const flaws = Object.entries(properties)
    .filter(([key]) => value[key] !== undefined || required.includes(key))
    .flatMap(([key, member]) => flawsIn(value[key], member, at(key)));
  if (shape.additionalProperties !== false) return flaws;
  const message = `Unknown key. The keys are ${Object.keys(properties).join(', ')}.`;
  const unknown = Object.keys(value).filter((key) => !Object.hasOwn(properties, key));
  return [...flaws, ...unknown.map((key) => ({ path: at(key), message }))];
}

/** For an error's message. */
export function summarize(flaws: Flaw[]): string {
  const first = flaws.slice(0, 5).map(({ path, message }) => `${path}: ${message}`);
  return first.join(' ') + (flaws.length > 5 ? ` There are ${flaws.length - 5} more.` : '');
}
