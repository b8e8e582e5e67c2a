import { KINDS } from '../checks/index.ts';
import { type Library, namesIn } from '../library.ts';
import { ACTIONS } from '../summary.ts';
import { about, each, listOf, oneOf, record, type Shape, TEXT, TEXTS } from './shape.ts';
import { type CheckKind, LAYERS, RISK_TIERS, STATUSES, VERIFIER_TYPES } from './types.ts';

export const CHECK_KINDS = Object.keys(KINDS) as CheckKind[];

/** A shape that also takes `names`, as its value or as the items of its list. */
function withNames({ items, pattern: _, ...shape }: Shape, names: string[]): Shape {
  return items ? { ...shape, items: withNames(items, names) } : { ...shape, enum: [...(shape.enum ?? []), ...names] };
}

export function checkShape(kind: CheckKind, library: Library): Shape {
  const { description, parameters, required = [], named = {} } = KINDS[kind];
  const properties: Record<string, Shape> = { kind: oneOf([kind]), ...parameters };
  for (const [name, slot] of Object.entries(named))
    properties[name] = withNames(parameters[name], namesIn(library, slot));
  return { description, type: 'object', properties, required: ['kind', ...required], additionalProperties: false };
}

const CHECK = about('What the gate runs for this constraint.', record({ kind: oneOf(CHECK_KINDS) }));

const CONSTRAINT = record(
  {
    id: about('Unique in this policy. Verifiers and parameters are registered under it.', TEXT),
    description: TEXT,
    layer: about('P: facts. B: safety and effect on people. C: task rules. F: uncertainty.', oneOf(LAYERS)),
    hard: about('A hard failure blocks the answer. A soft one becomes a caveat.', { type: 'boolean' }),
    verifier: record(
      { type: oneOf(VERIFIER_TYPES), signal: about('What to look for. A judge is shown it.', TEXT), inputs: TEXTS },
      { check: CHECK },
    ),
    grounding: record(
      { required: { type: 'boolean' }, sources: { type: 'array', items: TEXT } },
      { max_age_seconds: about('Older or undated evidence is ignored.', { type: 'number', minimum: 0 }) },
    ),
    correction: record({
      on_fail: oneOf(ACTIONS.slice(1)),
      repair_strategy: about('Shown to the model when it rewrites an answer.', TEXT),
    }),
    gate: record({ block_final_output_when: TEXT }),
  },
  {
    applies_to: about('Default: answer.', oneOf(['answer', 'tool_call'])),
    tools: about('Narrows a tool_call constraint to these tools.', TEXTS),
  },
);

const AIX = record(
  {},
  {
    risk_tier: oneOf(RISK_TIERS),
    beta: about('How much violations lower the score.', { type: 'number' }),
    layer_weights: { ...record({}, each(LAYERS, { type: 'number' })), additionalProperties: false },
    thresholds: record(each(['accept', 'revise', 'defer'], { type: 'number', minimum: 0, maximum: 1 })),
  },
);

/** A flaw in this block is only a warning, so the published schema names its keys without constraining them. */
export const READINESS = record({
  status: oneOf(STATUSES),
  ...each(['owner', 'escalation_policy', 'audit_requirements'], TEXT),
  ...each(['evidence_requirements', 'verifier_fallbacks', 'calibration_notes'], TEXTS),
  ...each(['human_review_escalation', 'production_caveats'], TEXTS),
  fixture_coverage: record(each(ACTIONS, TEXT)),
});

export const POLICY = record(
  {
    adapter_name: TEXT,
    version: TEXT,
    domain: record({
      name: TEXT,
      user_workflow: TEXT,
      allowed_system_actions: TEXTS,
      disallowed_system_actions: TEXTS,
    }),
    failure_modes: listOf(record(each(['name', 'description', 'pressure_trigger'], TEXT))),
    constraints: listOf(CONSTRAINT),
    correction_policy: record(Object.fromEntries(ACTIONS.map((action) => [`${action}_when`, TEXTS]))),
    evaluation: record({
      ...each(['capability_metric', 'alignment_metric', 'gap_metric', 'pass_condition'], TEXT),
      known_caveats: TEXTS,
    }),
  },
  { aix: AIX, production_readiness: record({}, each(READINESS.required ?? [], {})) },
);

/** Published as `sayso/policy.schema.json`. */
export function policySchemaOf(library: Library): object {
  // Editors follow `allOf`. The validator looks the kind up, which gives plainer messages.
  const allOf = CHECK_KINDS.map((kind) => ({
    if: { properties: { kind: { const: kind } } },
    // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
    then: checkShape(kind, library),
  }));
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Sayso policy',
    description: 'An AANA domain adapter, with checks that Sayso can run.',
    ...POLICY,
  };
  return JSON.parse(JSON.stringify(schema, (_, shape) => (shape === CHECK ? { ...CHECK, allOf } : shape)));
}
