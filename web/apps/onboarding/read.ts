/** Profiles, plans and bundles, from JSON text or parsed, with their defaults filled. Unknown keys are refused. */
import * as z from 'zod/mini';
import { ACTION_TYPES } from '../protocol.ts';
import { carrySpellings, parseExact } from '../shared/exact-json.ts';
import { anyJson, conform, filled, members, or, strings } from '../shared/shape.ts';
import type { AdapterPlan, Bundle, Profile } from './types.ts';

export const VALUE_TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array'] as const;

const some = <T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> => z.array(item).check(z.minLength(1));
const name = z.string().check(z.regex(/^[a-zA-Z][a-zA-Z0-9_.-]*$/));
const blank = or(z.string(), '');
const texts = or(z.record(z.string(), z.string()), {});
const bound = or(z.nullable(z.number()), null);
const evidence_refs = some(z.string());

const profileShape: z.ZodMiniType<Profile> = z.strictObject({
  software_id: z.string().check(z.regex(/^[a-z][a-z0-9_]*$/)),
  display_name: filled,
  version: z.pipe(
    z.nullish(z.string()),
    z.transform((version) => version ?? ''),
  ),
  description: z.string(),
  integration_pattern: z.enum(['file_backed', 'native_script', 'service_api', 'hybrid']),
  evidence: some(
    z.strictObject({
      id: name,
      kind: z.enum(['api_spec', 'command_help', 'sample_json', 'source_code', 'script', 'file_format']),
      locator: filled,
      excerpt: z.string(),
      sample: or(anyJson, null),
    }),
  ),
  runtime: z.prefault(
    z.strictObject({
      base_url: blank,
      base_url_env: blank,
      allowed_hosts: strings,
      allowed_executables: strings,
      filesystem_root: or(z.string(), '.'),
      headers: texts,
      request_timeout_s: or(z.number().check(z.gt(0), z.lte(120)), 10),
    }),
    {},
  ),
  requirements: strings,
  known_limitations: strings,
});

const http = { transport: z.literal('http_json'), path: z.string(), query: or(members, {}) };
const command = { transport: z.literal('command_json'), argv: some(z.string()) };
const probing = { items_pointer: blank, evidence_refs };

const viewShape = z.strictObject({
  id: name,
  description: z.string(),
  probe: z.discriminatedUnion('transport', [
    z.strictObject({ ...http, method: or(z.literal('GET'), 'GET'), ...probing }),
    z.strictObject({ ...command, ...probing }),
    z.strictObject({ transport: z.literal('json_file'), path: filled, ...probing }),
  ]),
  element: z.strictObject({
    id_prefix: blank,
    id_pointer: z.string(),
    type: filled,
    label_pointer: blank,
    value_fields: texts,
    metadata_fields: texts,
    editable: or(z.boolean(), true),
    actions: strings,
    evidence_refs,
  }),
  evidence_refs,
});

const parameterShape = z.strictObject({
  name: z.string().check(z.regex(/^[a-zA-Z_]\w*$/)),
  value_type: z.enum(VALUE_TYPES),
  required: or(z.boolean(), true),
  description: blank,
  enum: or(z.array(anyJson), []),
  minimum: bound,
  maximum: bound,
});

const operationShape = z.strictObject({
  name,
  description: z.string(),
  action_type: z.enum(ACTION_TYPES),
  target: filled,
  parameters: or(z.array(parameterShape), []),
  request: z.discriminatedUnion('transport', [
    z.strictObject({ ...http, method: z.enum(['POST', 'PUT', 'PATCH', 'DELETE']), body: or(anyJson, {}) }),
    z.strictObject({ ...command, stdin: or(anyJson, null) }),
  ]),
  evidence_refs,
});

const planShape: z.ZodMiniType<AdapterPlan> = z.strictObject({
  summary: z.string(),
  observation_views: some(viewShape),
  operations: some(operationShape),
  limitations: strings,
});

const bundleShape: z.ZodMiniType<Bundle> = z.strictObject({
  schema_version: or(z.literal('1.0'), '1.0'),
  profile: profileShape,
  plan: planShape,
  provenance: z.strictObject({
    provider: z.string(),
    model: z.string(),
    profile_sha256: z.string(),
    plan_sha256: z.string(),
    prompt_sha256: blank,
    api_calls: or(z.int().check(z.gte(0)), 0),
    elapsed_s: or(z.number().check(z.gte(0)), 0),
  }),
});

export function parsed(source: unknown, subject: string): unknown {
  return typeof source === 'string' ? parseExact(source, subject) : source;
}

/** The result shares nothing with its source, so what was audited cannot be changed afterwards. */
function read<T>(shape: z.ZodMiniType<T>, source: unknown, subject: string): T {
  const value = parsed(source, subject);
  return carrySpellings(value, structuredClone(conform(shape, value, subject)));
}

export const readProfile = (source: unknown): Profile => read(profileShape, source, 'The profile');
export const readPlan = (source: unknown): AdapterPlan => read(planShape, source, 'The plan');
export const readBundle = (source: unknown): Bundle => read(bundleShape, source, 'The bundle');
