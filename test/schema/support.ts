import { readdirSync, readFileSync } from 'node:fs';
import { checkSchema } from '../../core/schema/index.ts';

const FIXTURES = new URL('../fixtures/schema/', import.meta.url);
const read = (name) => readFileSync(new URL(name, FIXTURES), 'utf8');

export const mcpTools = read('mcp-tools.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** Each group of the official suite, with the error if we refuse its schema. */
export const suite = readdirSync(new URL('suite/', FIXTURES))
  .filter((file) => file.endsWith('.json'))
  .flatMap((file) =>
    JSON.parse(read(`suite/${file}`)).map((group) => ({
      ...group,
      file,
      refusal: thrownBy(() => checkSchema(group.schema)),
    })),
  );

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}
