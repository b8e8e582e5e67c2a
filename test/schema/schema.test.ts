import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { checkSchema, validate } from '../../core/schema/index.ts';
import { compilePattern } from '../../core/schema/pattern.ts';
import { checkTool } from '../../core/tools.ts';
import { mcpTools, suite, thrownBy } from './support.ts';

describe('the JSON Schema Test Suite', () => {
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
});

test('97 of 100 MCP tools register, and the others name the misplaced parameter', () => {
  const errors = mcpTools.flatMap(
    ({ name, description, inputSchema }) =>
      thrownBy(() => checkTool({ id: 1, name, description, parameters: inputSchema, effect: 'read_only' })) ?? [],
  );
  expect(errors.map(({ message }) => message)).toEqual(
    Array(3).fill(expect.stringContaining('at /query: this looks like a parameter')),
  );
});

describe('checkSchema', () => {
  test.each([
    [{ properties: { a: { type: 'float' } } }, '/properties/a/type'],
    [{ properties: { a: { required: true } } }, '/properties/a/required'],
    [{ properties: { 'a/b': { pattern: '(' } } }, '/properties/a~1b/pattern'],
    [{ properties: { a: 'string' } }, '/properties/a'],
    [{ items: { minimum: '1' } }, '/items/minimum'],
    [{ anyOf: [{ $ref: 'https://example.com/a.json' }] }, '/anyOf/0/$ref'],
    [{ $defs: { a: { allOf: [{ $ref: '#/$defs/a' }] } } }, '/$defs/a/allOf/0/$ref'],
    [{ $ref: '#/components/a', components: { a: { maxLength: -1 } } }, '/components/a/maxLength'],
  ])('refuses %j at %s', (schema, path) => {
    expect(thrownBy(() => checkSchema(schema))).toMatchObject({
      code: 'invalid_schema',
      message: expect.stringContaining(`at ${path}:`),
    });
  });

  test('takes 16 levels and 64 KiB, and no more', () => {
    const nested = (levels) => Array.from({ length: levels - 1 }).reduce((items) => ({ items }), {});
    const sized = (bytes) => ({ title: 'x'.repeat(bytes - '{"title":""}'.length) });
    checkSchema(nested(16));
    checkSchema(sized(65_536));
    for (const schema of [nested(17), nested(100_000), sized(65_537)])
      expect(thrownBy(() => checkSchema(schema)).code).toBe('limit');
  });

  test('takes annotations, mistyped defaults, and what Zod writes in either dialect', () => {
    checkSchema({ type: 'integer', default: 'none', optional: true, 'x-order': 2, format: 'int32' });
    const model = z.object({ to: z.email(), at: z.iso.datetime(), pair: z.tuple([z.uuid(), z.int().positive()]) });
    const value = { to: 'ines@example.com', at: '2030-01-02T03:04:05Z', pair: [crypto.randomUUID(), 3] };
    for (const target of ['draft-7', 'draft-2020-12']) {
      const schema = z.toJSONSchema(model, { target });
      checkSchema(schema);
      expect(validate(schema, value)).toEqual([]);
      expect(validate(schema, { ...value, to: 'a..b@example.com', pair: ['x', 0] }).map(({ path }) => path)).toEqual([
        '/to',
        '/pair/0',
        '/pair/1',
      ]);
    }
  });
});

test('problems name the value and say what it must be', () => {
  const schema = {
    properties: {
      minutes: { type: 'integer', minimum: 1 },
      day: { format: 'date' },
      price: { multipleOf: 0.01 },
      note: { type: 'string', nullable: true },
      size: { anyOf: [{ type: 'null' }, { type: 'object', properties: { unit: { enum: ['cm', 'in'] } } }] },
    },
    required: ['toString'],
  };
  expect(validate(schema, { minutes: 0, day: '2030-02-30', price: 19.99, note: null, size: { unit: 'ft' } })).toEqual([
    { path: '/toString', message: 'is required' },
    { path: '/minutes', message: 'must be at least 1' },
    { path: '/day', message: 'must be a valid date' },
    { path: '/size/unit', message: 'must be one of "cm", "in"' },
  ]);
});

describe('patterns', () => {
  test('match exactly as the platform does', () => {
    const atoms = fc.constantFrom(
      'a',
      'b',
      '.',
      '\\d',
      '\\s',
      '[^a]',
      '[a\\]]',
      '\\p{Lu}',
      '😀',
      '\\u0061',
      '\\-',
      '^',
      '$',
      '\\b',
      '(?=a)',
      '(?<!b)',
      '\\1',
      '{',
      '[]',
    );
    const quantifier = fc.constantFrom('', '', '*', '+', '?', '{2}', '{0,2}', '{1,}?');
    const { pattern } = fc.letrec((tie) => ({
      group: fc
        .tuple(fc.constantFrom('(', '(?:'), tie('pattern'), tie('pattern'))
        .map(([open, a, b]) => `${open}${a}|${b})`),
      pattern: fc
        .array(fc.tuple(fc.oneof({ maxDepth: 2 }, atoms, atoms, tie('group')), quantifier), { maxLength: 3 })
        .map((parts) => parts.flat().join('')),
    }));
    const texts = fc.array(fc.string({ unit: fc.constantFrom(...'aab1 É😀\n\u00a0-]'), maxLength: 5 }), {
      minLength: 10,
    });
    fc.assert(
      fc.property(pattern, texts, (source, samples) => {
        const flags = ['u', ''].find((flags) => !thrownBy(() => new RegExp(source, flags)));
        fc.pre(flags !== undefined);
        for (const text of samples)
          expect(compilePattern(source).test(text), text).toBe(new RegExp(source, flags).test(text));
      }),
      { seed: 1, numRuns: 2_000 },
    );
  });

  test('that would backtrack for ever still finish', () => {
    for (const pattern of ['^(a+)+$', '^(\\w+\\s?)*$', '^(?!b)(a|aa)+$']) {
      expect(validate({ pattern }, `${'a'.repeat(8_000)}!`)).toHaveLength(1);
    }
  });
});
