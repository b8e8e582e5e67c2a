/** Short forms of the JSON Schemas that built-in operations declare. */
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Operation } from '../adapter.ts';

export function parameters(required: Record<string, JsonSchema>, optional: Record<string, JsonSchema> = {}): object {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

export const text = (description: string): JsonSchema => ({ type: 'string', description });
export const number = (description: string): JsonSchema => ({ type: 'number', description });
export const integer = (description: string): JsonSchema => ({ type: 'integer', description });
export const size = (description: string): JsonSchema => ({ type: 'number', minimum: 0, description });
export const flag = (description: string): JsonSchema => ({ type: 'boolean', description });
export const list = (description: string): JsonSchema => ({
  type: 'array',
  items: { type: 'string' },
  minItems: 1,
  description,
});
export const numbers = (description: string): JsonSchema => ({ ...list(description), items: { type: 'integer' } });
export const color = (description: string): JsonSchema => ({
  type: 'string',
  pattern: '^(#[0-9A-Fa-f]{3,6}|[A-Za-z]+( [A-Za-z]+){0,2})$',
  description: `${description}: a colour name or a hex code`,
});

export type Shift = { direction: 'left' | 'right' | 'up' | 'down'; distance: number };
export const SHIFT = { direction: { enum: ['left', 'right', 'up', 'down'] }, distance: size('How far') };

export function offsetOf({ direction, distance }: Shift): number[] {
  return { left: [-distance, 0], right: [distance, 0], up: [0, -distance], down: [0, distance] }[direction];
}

/** The agent checks arguments against `parameters`, which is what makes their type `A`. */
export function operation<A>(definition: Operation<A>): Operation {
  return definition as unknown as Operation;
}
