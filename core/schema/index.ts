export { checkSchema } from './check.ts';
export { resolveRef } from './refs.ts';
export type { JsonSchema, Problem, Schema } from './types.ts';
export { describeProblems, validate } from './validate.ts';
