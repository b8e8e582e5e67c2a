import { isRecord, sameJson } from '../../../core/json.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import { momentInWords, optionInWords } from '../../../core/text/wording.ts';
import type { Choice, Json } from '../../../core/types.ts';

/** The values that a schema lists, by `enum` or as constants, which may have titles. */
export function listedValues(schema: JsonSchema): { value: Json; title?: string }[] | undefined {
  if (schema.enum) return schema.enum.map((value) => ({ value }));
  const branches = (schema.oneOf ?? schema.anyOf)?.filter((branch) => !isRecord(branch) || branch.type !== 'null');
  const constants = branches?.flatMap((branch) =>
    typeof branch === 'object' && branch.const !== undefined ? { value: branch.const, title: branch.title } : [],
  );
  return constants?.length && constants.length === branches?.length ? constants : undefined;
}

/** An option or a date as people write it. Any other text is shown exactly as it will be used. */
export function textInWords(value: string, schema: JsonSchema, language?: string): string {
  const listed = listedValues(schema)?.find((option) => option.value === value);
  return listed ? (listed.title ?? optionInWords(value)) : (momentInWords(value, language) ?? value);
}

/** `options`, after those of the `present` values that are not among them. */
export function including(present: Choice[], options: Choice[]): Choice[] {
  return [...present.filter(({ value }) => !options.some((option) => sameJson(option.value, value))), ...options];
}
