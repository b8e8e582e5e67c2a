import { expect, test } from 'vitest';
import { fromOpenApi } from '../../web/apps/onboarding/openapi.ts';
import { redact } from '../../web/apps/shared/redact.ts';

const YAML = `
openapi: 3.1.0
info: { title: Notes }
servers: [{ url: 'https://{host}/api/{v}', variables: { v: { default: v2 } } }]
paths:
  /notes: { $ref: '#/components/pathItems/notes' }
components:
  schemas:
    Id: { type: integer, readOnly: true }
    Note:
      properties:
        id: { $ref: '#/components/schemas/Id' }
        stars: { anyOf: [{ type: integer, maximum: 5 }, { type: 'null' }] }
  pathItems:
    notes:
      get:
        responses: { 200: { content: { application/json: { schema: { type: array, items: { $ref: '#/components/schemas/Note' } } } } } }
      post:
        requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Note' } } } }
`;
const plan = (text) => fromOpenApi(text, { endpoints: ['GET /notes', 'POST /notes'], runtime: {} }).plan;

test('OpenAPI: YAML, server variables, references and nullable types', () => {
  expect(plan(YAML).operations).toMatchObject([
    { request: { path: '/api/v2/notes' }, parameters: [{ name: 'stars', value_type: 'integer', maximum: 5 }] },
  ]);
  expect(plan(YAML.replaceAll('\n', '\r'))).toEqual(plan(YAML));
});

test.each([
  ['maximum: 5', "maximum: '5'", 'maximum of the parameter stars must be a number'],
  ['maximum: 5', 'enum: 5', 'enum of the parameter stars must be a list'],
  ['default: v2', '', 'variable {v} has no default'],
  ['title: Notes }', 'title: [', 'not valid YAML'],
])('OpenAPI: %j as %j is refused', (old, broken, cause) => {
  expect(() => plan(YAML.replace(old, broken))).toThrow(cause);
});

test('redaction hides credentials, and leaves sentences about them', () => {
  const error = 'token does not have at least one of required scope(s): [read:user], token scope=write:issue';
  expect(redact(error)).toBe(error);
  expect(redact(['token abc', 'sent token 4f9c2a and Bearer abc'])).toEqual([
    'token <redacted>',
    'sent token <redacted> and Bearer <redacted>',
  ]);
});
