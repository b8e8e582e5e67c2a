import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { checkSchema, validate } from '../../core/schema/index.ts';
import { compilePattern } from '../../core/schema/pattern.ts';
import { thrownBy } from './support.ts';

test.each([
  [{ type: ['integer', 'null'] }, [3, null], [3.5, '3']],
  [{ const: { a: [1] } }, [{ a: [1] }], [{ a: [true] }]],
  [{ enum: [0, 'a', [1]] }, [0, [1]], [false, 'A']],
  [{ minimum: 1, exclusiveMaximum: 3 }, [1, 'any text'], [0.9, 3]],
  [{ exclusiveMinimum: 1, maximum: 3 }, [3], [1, 3.1]],
  [{ multipleOf: 1e-8 }, [0.12345678], [0.123456789]],
  [{ minLength: 2, maxLength: 2 }, ['😀😀'], ['😀', 'abc']],
  [{ pattern: '^a\\-b' }, ['a-bc'], ['ca-b']],
  [
    { minItems: 1, maxItems: 2, uniqueItems: true },
    [[1, true]],
    [
      [],
      [1, 2, 3],
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  [{ prefixItems: [{ type: 'string' }], items: { type: 'number' } }, [[], ['a', 1]], [[1], ['a', 'b']]],
  [{ contains: { const: 1 }, minContains: 2, maxContains: 2 }, [[1, 0, 1]], [[1], [1, 1, 1]]],
  [{ minProperties: 1, maxProperties: 1 }, [{ a: 1 }], [{}, { a: 1, b: 2 }]],
  [
    { properties: { a: true }, patternProperties: { '^x': { type: 'null' } }, additionalProperties: false },
    [{ a: 1, x1: null }],
    [{ x1: 1 }, { b: 1 }],
  ],
  [{ propertyNames: { maxLength: 1 } }, [{ a: 1 }], [{ ab: 1 }]],
  [{ dependentRequired: { a: ['b'] }, dependentSchemas: { b: { required: ['c'] } } }, [{ c: 1 }], [{ a: 1 }, { b: 1 }]],
  [{ allOf: [{ minimum: 1 }, { not: { const: 2 } }] }, [1], [0, 2]],
  [{ anyOf: [{ minimum: 5 }, { maximum: 1 }] }, [0, 6], [3]],
  [{ oneOf: [{ multipleOf: 2 }, { multipleOf: 3 }] }, [2, 3], [5, 6]],
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  [{ if: { minimum: 10 }, then: { multipleOf: 10 }, else: { const: 1 } }, [20, 1], [11, 2]],
  [
    {
      $defs: { n: { $anchor: 'n', type: 'number' } },
      items: { anyOf: [{ $ref: '#n' }, { $ref: '#' }] },
      type: 'array',
    },
    [[1, [2]]],
    [[['a']]],
  ],
  [{ allOf: [{ properties: { a: true } }], unevaluatedProperties: false }, [{ a: 1 }], [{ b: 1 }]],
  [{ allOf: [{ prefixItems: [true] }], unevaluatedItems: false }, [[1]], [[1, 2]]],
])('%j is enforced', (schema, good, bad) => {
  checkSchema(schema);
  const passes = (value) => validate(schema, value).length === 0;
  expect([...good, ...bad].filter(passes)).toEqual(good);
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
