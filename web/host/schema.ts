import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { toPointer } from '../../core/json.ts';
import type { JsonSchema, Problem } from '../../core/schema/types.ts';
import { plain } from './plain.ts';

type Standard = StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>;

const LOOKAROUND_OR_BACKREFERENCE = /\(\?<?[=!]|\\[1-9]/;

export function standardOf(schema: unknown): Standard | undefined {
  return (schema as { '~standard'?: Standard } | null | undefined)?.['~standard'];
}

/** A JSON Schema with a validator of its own, as a tool's `parameters`. */
export function asStandard(schema: object, validate: Standard['validate']): object {
  return { '~standard': { version: 1, vendor: 'sayso', validate, jsonSchema: { input: () => schema } } };
}

/** The worker matches patterns in linear time, so it cannot take these. The schema's own validator enforces them. */
function withoutBacktracking(key: string, value: unknown): unknown {
  return key === 'pattern' && typeof value === 'string' && LOOKAROUND_OR_BACKREFERENCE.test(value) ? undefined : value;
}

/** A JSON Schema is copied, and a Standard Schema is converted. */
export function toJsonSchema(schema: object, subject = 'The schema'): JsonSchema {
  const standard = standardOf(schema);
  if (!standard) return plain(schema as JsonSchema, subject, 'invalid_schema');
  if (!standard.jsonSchema) {
    const fix =
      standard.vendor === 'valibot'
        ? 'Wrap it in toStandardJsonSchema from @valibot/to-json-schema'
        : 'Use a library that implements Standard JSON Schema, such as Zod 4.2 or later';
    throw new SaysoError('invalid_schema', `${subject} cannot be converted to JSON Schema. ${fix}.`);
  }
  try {
    return JSON.parse(JSON.stringify(standard.jsonSchema.input({ target: 'draft-2020-12' }), withoutBacktracking));
  } catch (cause) {
    throw new SaysoError('invalid_schema', `${subject} cannot be converted to JSON Schema: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Runs a Standard Schema's own validator, whose output has its defaults and transforms. */
export async function parse(schema: object, input: unknown): Promise<{ value?: unknown; problems: Problem[] }> {
  const result = (await standardOf(schema)?.validate(input)) ?? { value: input };
  if (!result.issues) return { value: result.value, problems: [] };
  const problems = result.issues.map(({ path = [], message }) => ({
    path: toPointer(Array.from(path, (step) => String(typeof step === 'object' ? step.key : step))),
    message,
  }));
  return { problems };
}
