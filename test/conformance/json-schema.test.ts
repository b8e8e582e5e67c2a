import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSchema, validate } from '../../core/schema/index.ts';
import { Grammar } from '../../worker/writer/generate/grammar.ts';
import { thrownBy } from '../schema/support.ts';
import { withSharedData } from '../support/shared-data.ts';

withSharedData('json-schema-suite/draft2020-12', 'the JSON Schema Test Suite', (folder) => {
  const suite = readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).map((group) => ({ ...group, file })))
    .map((group) => ({ ...group, refusal: thrownBy(() => checkSchema(group.schema)) }));
  const cases = suite
    .filter(({ refusal }) => !refusal)
    .flatMap(({ schema, tests, file }) =>
      tests.map((each) => ({ ...each, file, ours: validate(schema, each.data).length === 0 })),
    );

  test('we agree on every accepted schema, except that we enforce formats', () => {
    const differing = cases.filter(({ valid, ours }) => valid !== ours);
    expect(cases).toHaveLength(1179);
    expect(differing).toHaveLength(15);
    for (const { file, description } of differing)
      expect(`${file} ${description}`).toMatch(/^format.json invalid .* only an annotation by default$/);
  });

  test('only references to other documents and scopes are refused, by path', () => {
    for (const { refusal } of suite.filter(({ refusal }) => refusal)) {
      expect(refusal.code).toBe('invalid_schema');
      expect(refusal.message).toMatch(/at \S*\/\$(ref|id|dynamicRef|dynamicAnchor|schema):/);
    }
  });

  test('the writer’s grammar finds a value for all but two of the accepted schemas that have one', () => {
    const satisfiable = suite.filter(({ refusal, tests }) => !refusal && tests.some(({ valid }) => valid));
    const failures = satisfiable.filter(({ schema }) => {
      const ending = new Grammar(schema).endingOf('');
      return !ending || validate(schema, JSON.parse(ending.tail)).length > 0;
    });
    expect(failures.map(({ description }) => description)).toEqual([
      "collect annotations inside a 'not', even if collection is disabled",
      'unevaluatedItems with oneOf',
    ]);
  });
});
