import { format as formats } from '@cfworker/json-schema';
import { isRecord } from '../json.ts';
import { compilePattern } from './pattern.ts';
import type { JsonSchema, SchemaType } from './types.ts';

export function hasType(value: unknown, type: SchemaType): boolean {
  if (type === 'null') return value === null;
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isRecord(value);
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'number') return Number.isFinite(value);
  return typeof value === type;
}

/** A format that we do not know is an annotation. */
export function fitsFormat(text: string, format: string): boolean {
  // The library's `url` test backtracks, and refuses private addresses.
  const name = format === 'url' ? 'uri' : format;
  return !Object.hasOwn(formats, name) || formats[name](text);
}

/** In decimal, as the schema's author means it: 0.3 is a multiple of 0.1. */
function isMultiple(value: number, step: number): boolean {
  const [dividend, divisor] = [value, step].map((number) => {
    const [mantissa, exponent] = number.toExponential().split('e');
    const [whole, fraction = ''] = mantissa.split('.');
    return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
  });
  const unit = Math.min(dividend.exponent, divisor.exponent);
  const [a, b] = [dividend, divisor].map(({ digits, exponent }) => digits * 10n ** BigInt(exponent - unit));
  return a % b === 0n;
}

export function* numberFaults(schema: JsonSchema, value: number): Generator<string> {
  const { minimum, maximum, multipleOf } = schema;
  // In draft 4 these are flags on `minimum` and `maximum`.
  const exclusiveMinimum = schema.exclusiveMinimum === true ? minimum : schema.exclusiveMinimum;
  const exclusiveMaximum = schema.exclusiveMaximum === true ? maximum : schema.exclusiveMaximum;
  if (minimum !== undefined && minimum !== exclusiveMinimum && value < minimum) yield `must be at least ${minimum}`;
  if (maximum !== undefined && maximum !== exclusiveMaximum && value > maximum) yield `must be at most ${maximum}`;
  if (typeof exclusiveMinimum === 'number' && value <= exclusiveMinimum) yield `must be more than ${exclusiveMinimum}`;
  if (typeof exclusiveMaximum === 'number' && value >= exclusiveMaximum) yield `must be less than ${exclusiveMaximum}`;
  if (typeof multipleOf === 'number' && !isMultiple(value, multipleOf)) yield `must be a multiple of ${multipleOf}`;
}

export function* countFaults(count: number, least: unknown, most: unknown, [one, many]: string[]): Generator<string> {
  if (typeof least === 'number' && count < least) yield `must have at least ${least} ${least === 1 ? one : many}`;
  if (typeof most === 'number' && count > most) yield `must have at most ${most} ${most === 1 ? one : many}`;
}

export function* stringFaults(schema: JsonSchema, value: string): Generator<string> {
  const { minLength, maxLength, pattern, format } = schema;
  if (minLength !== undefined || maxLength !== undefined) {
    yield* countFaults([...value].length, minLength, maxLength, ['character', 'characters']);
  }
  if (format !== undefined && !fitsFormat(value, format)) yield `must be a valid ${format}`;
  else if (pattern !== undefined && !compilePattern(pattern).test(value)) yield `must match ${pattern}`;
}
