import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { toPointer } from '../../../core/json.ts';
import type { Args, Json } from '../../../core/types.ts';
import { ACTION_TYPES, type Action } from '../protocol.ts';
import { refuse } from './refuse.ts';

const SHOWN_PROBLEMS = 5;
const { localeError } = english();

/** The value with its defaults filled, or an error that says where it is wrong. */
export function conform<T>(shape: z.ZodMiniType<T>, value: unknown, subject: string): T {
  const result = shape.safeParse(value, { error: localeError });
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, SHOWN_PROBLEMS)
    .map(({ path, message }) => (path.length > 0 ? `${toPointer(path.map(String))}: ${message}` : message));
  return refuse(`${subject} is not valid. ${problems.join('; ')}.`);
}

export const or = z._default;
export const filled = z.string().check(z.minLength(1));
export const strings = or(z.array(z.string()), []);
export const anyJson = z.unknown() as z.ZodMiniType<Json>;
export const members: z.ZodMiniType<Args> = z.record(z.string(), anyJson);
/** Text, though task files often give a number. */
export const scalar = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
/** A number, though task files sometimes quote it. */
export const numeric = z.union([z.number(), z.pipe(z.string().check(z.regex(/^-?\d+(\.\d+)?$/)), z.transform(Number))]);

export const actionShape = z.object({
  action_type: z.enum([...ACTION_TYPES, 'done']),
  target: z.string(),
  params: or(members, {}),
  expect_observation: or(z.boolean(), true),
});

export function readAction(action: unknown): Required<Action> {
  return conform(actionShape, action, 'The action');
}
