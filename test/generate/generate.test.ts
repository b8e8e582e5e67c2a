import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { continueJson, generate, generateWith } from '../../worker/writer/generate/index.ts';
import { spell } from '../../worker/writer/generate/partial.ts';
import { toolsIn } from '../schema/support.ts';
import { expectValidWhenCut, noisyEngine, wishfulEngine } from './support.ts';

const prompt = 'Write.';
const object = (properties, extra = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...extra,
});

/** Each schema with a value that the grammar must let a model write. */
const HARD = [
  [{ type: 'integer', minimum: 1990, maximum: 2030, multipleOf: 7 }, 2023],
  [{ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 0.001 }, 0.00025],
  [{ type: 'number', maximum: -40.5 }, -273.15],
  [{ type: 'string', minLength: 3, maxLength: 5 }, '東京😀"'],
  [{ type: 'string', pattern: '^[a-z]+\\d$', minLength: 6 }, 'abcdefg1'],
  [{ type: 'string', pattern: '^(?=.*[A-Z])(?=.*\\d).{8,}$' }, 'correct Horse 9'],
  [{ type: 'string', pattern: '^\\p{sc=Greek}{3}$' }, 'αβγ'],
  [{ type: 'string', format: 'date' }, '2028-02-29'],
  [{ type: 'string', format: 'date-time' }, '2030-12-31T23:59:00+01:00'],
  [{ type: 'string', format: 'time' }, '15:15:00Z'],
  [{ type: 'string', format: 'duration' }, 'PT1H30M'],
  [{ type: 'string', format: 'email' }, 'ines.silva+news@example.co.uk'],
  [{ type: 'string', format: 'uri' }, 'https://example.com/a%20b?c=d#e'],
  [{ type: 'string', format: 'uuid' }, '3f2504e0-4f89-41d3-9a0c-0305e82c3301'],
  [{ type: 'string', format: 'ipv4' }, '192.0.2.255'],
  [{ type: 'string', format: 'ipv6' }, '2001:db8::1'],
  [{ enum: ['red', 'redder', 1, 12, null, { a: [1] }] }, 'redder'],
  [{ type: 'array', items: { enum: ['a', 'b', 'c'] }, minItems: 3, uniqueItems: true }, ['c', 'a', 'b']],
  [{ type: 'array', items: { type: 'integer' }, contains: { minimum: 100 }, maxItems: 3 }, [1, 2, 300]],
  [{ type: 'array', prefixItems: [{ type: 'boolean' }, { const: 'x' }], items: false, minItems: 2 }, [true, 'x']],
  [
    {
      type: 'object',
      additionalProperties: { type: 'integer' },
      propertyNames: { pattern: '^[A-Z]{2}$' },
      minProperties: 2,
    },
    { NO: 47, PT: 351 },
  ],
  [
    {
      oneOf: [
        object({ kind: { const: 'circle' }, radius: { type: 'number' } }),
        object({ kind: { const: 'box' }, side: { type: 'number' } }),
      ],
    },
    { kind: 'box', side: 2.5 },
  ],
  [
    {
      $ref: '#/$defs/sum',
      $defs: { sum: { anyOf: [object({ left: { $ref: '#/$defs/sum' } }), object({ value: { type: 'integer' } })] } },
    },
    { left: { left: { value: 1 } } },
  ],
  [
    {
      type: 'object',
      properties: { card: { type: 'string' }, code: { type: 'integer' } },
      dependentRequired: { card: ['code'] },
    },
    { card: 'visa', code: 123 },
  ],
  [{ type: 'string', not: { enum: ['', 'a'] } }, 'ab'],
  [
    z.toJSONSchema(
      z.object({
        to: z.array(z.email()).min(1),
        at: z.iso.datetime(),
        note: z.string().nullable(),
        copies: z.int().positive().optional(),
      }),
    ),
    { to: ['ines@example.com'], at: '2030-01-02T03:04:05Z', note: null, copies: 2 },
  ],
];

describe('with a schema', () => {
  test.each(HARD)('a model may write any valid value: %j', async (schema, value) => {
    expect(await generate(wishfulEngine(spell(value)), { prompt, schema })).toBe(spell(value));
  });

  test('whatever a model wants, and wherever it is cut short, a second validator passes the text', async () => {
    const schemas = [
      ...HARD.map(([schema]) => schema),
      ...toolsIn('test/fixtures/schema/mcp-tools.jsonl').map(({ inputSchema }) => inputSchema),
    ];
    for (const [seed, schema] of schemas.entries()) {
      await expectValidWhenCut(schema, seed);
      await expectValidWhenCut(schema, seed, 12);
    }
  });

  test('keys and the rest of an enum are fed in one batch', async () => {
    const engine = wishfulEngine('{"temperature": 12.50, "scale": "fahrenheit"}');
    const schema = object({ temperature: { type: 'number' }, scale: { enum: ['celsius', 'fahrenheit'] } });
    expect(JSON.parse(await generate(engine, { prompt, schema }))).toEqual({ temperature: 12.5, scale: 'fahrenheit' });
    expect(engine.batches).toEqual([
      `${prompt}{"temperature":`,
      ' ',
      '12',
      '.',
      '5',
      '0',
      ', "scale":',
      ' "',
      'fahrenheit',
    ]);
  });

  test('the value closes when the context is full', async () => {
    const text = await generate(wishfulEngine(`["${'a'.repeat(500)}"]`, 200), { prompt, schema: { type: 'array' } });
    expect(JSON.parse(text)[0]).toMatch(/^a{20,199}$/);
  });

  test('a schema that nothing passes is an error', async () => {
    for (const schema of [
      { type: 'integer', minimum: 2, maximum: 1 },
      object({ self: { $ref: '#' } }),
      { type: 'string', pattern: '^a$', minLength: 2 },
    ]) {
      await expect(generate(noisyEngine(1), { prompt, schema })).rejects.toMatchObject({ code: 'invalid_schema' });
    }
  });

  test('continueJson stops at the end of the value, even inside a token', async () => {
    const engine = wishfulEngine('{"body": "the"}, and more');
    const root = { $defs: { text: { type: 'string' } } };
    const lead = [...engine.tokenizer.encodeChat([]), ...engine.tokenizer.encode('{"body":')];
    const value = await continueJson(engine, {
      lead,
      schema: { $ref: '#/$defs/text' },
      root,
      maxTokens: 20,
    });
    expect(value).toBe('the');
    expect(engine.live.size).toBe(0);
  });
});

describe('plain text', () => {
  test('streams whole characters, and stops at maxTokens', async () => {
    const deltas = [];
    expect(await generate(wishfulEngine('東京 😀'), { prompt, onText: (delta) => deltas.push(delta) })).toBe('東京 😀');
    expect(deltas).toEqual(['東', '京', ' ', '😀']);
    expect(await generate(wishfulEngine('東京'), { prompt, maxTokens: 4 })).toBe('東');
  });

  test('an abort throws its reason and releases the states', async () => {
    const engine = wishfulEngine('a long answer');
    const controller = new AbortController();
    await expect(
      generate(engine, { prompt, signal: controller.signal, onText: () => controller.abort('stop') }),
    ).rejects.toBe('stop');
    expect(engine.live.size).toBe(0);
  });

  test('a second try on another backend repeats no text', async () => {
    const models = { withEngine: (work) => work(wishfulEngine('Hel')).then(() => work(wishfulEngine('Hello'))) };
    let streamed = '';
    await generateWith(models, { prompt, onText: (delta) => (streamed += delta) });
    expect(streamed).toBe('Hello');
  });

  test.each([
    [{ prompt: ' ' }, 'invalid_argument'],
    [{ prompt, maxTokens: 0 }, 'invalid_argument'],
    [{ prompt: 'x'.repeat(64_001) }, 'limit'],
    [{ prompt, schema: { type: 'text' } }, 'invalid_schema'],
  ])('bad request %# is refused before a model loads', async (request, code) => {
    await expect(generateWith({ withEngine: () => expect.unreachable() }, request)).rejects.toMatchObject({ code });
  });
});
