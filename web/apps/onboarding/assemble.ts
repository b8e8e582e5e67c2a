import { sha256Sync } from '../../../core/hash-sync.ts';
import type { Json } from '../../../core/types.ts';
import { DONE } from '../action-schema.ts';
import { refuse } from '../shared/refuse.ts';
import { type AuditReport, audit, describeFindings } from './audit.ts';
import { planHash, profileHash, toText } from './canonical.ts';
import { qualify } from './qualify.ts';
import { readPlan, readProfile } from './read.ts';
import { constraintsOf } from './runtime.ts';
import type { Bundle, Profile, Provenance } from './types.ts';

export const ARTIFACTS = ['action_schema.json', 'adapter.js', 'extension.json'] as const;
export const GENERATION_REPORT = 'generation_report.json';

/** Where a plan came from. The default describes one that a person reviewed. */
export type Origin = Partial<Omit<Provenance, 'profile_sha256' | 'plan_sha256'>> & { provider_trace?: Json[] };

export interface GenerationReport extends Provenance {
  ok: boolean;
  audit: AuditReport;
  evidence_count: number;
  observation_view_count: number;
  operation_count: number;
  provider_trace: Json[];
  artifact_sha256: Record<string, string>;
}

export interface Assembly {
  bundle: Bundle;
  report: GenerationReport;
  /** The four files, by name. */
  files: Record<string, string>;
}

/** The same for every bundle, so that no generated text is ever run. */
const WRAPPER = `import { fromBundle } from 'sayso/apps';

// Read as text, because the hashes depend on how its numbers are written.
const bundle = await (await fetch(new URL('./extension.json', import.meta.url))).text();

export default function createAdapter(environment) {
  return fromBundle(bundle, environment);
}
`;

export function eligibleProfile(source: unknown): Profile {
  const { eligible, blockers, software_id } = qualify(source);
  return eligible ? readProfile(source) : refuse(`${software_id} is out of scope. ${blockers.join(' ')}`);
}

export function bundleOf(profile: Profile, planSource: unknown, origin: Origin = {}): Bundle {
  const plan = readPlan(planSource);
  const {
    provider = 'deterministic',
    model = 'reviewed-plan',
    prompt_sha256 = '',
    api_calls = 0,
    elapsed_s = 0,
  } = origin;
  const hashes = { profile_sha256: profileHash(profile), plan_sha256: planHash(plan) };
  return {
    schema_version: '1.0',
    profile,
    plan,
    provenance: { provider, model, ...hashes, prompt_sha256, api_calls, elapsed_s },
  };
}

/** Joins a profile, untouched, with a plan. Throws unless the profile qualifies and the result passes the audit. */
export function assemble(profile: unknown, plan: unknown, origin: Origin = {}): Assembly {
  const bundle = bundleOf(eligibleProfile(profile), plan, origin);
  const checked = audit(bundle);
  if (!checked.ok) refuse(`The bundle would fail its audit, so nothing was generated.\n${describeFindings(checked)}`);
  const artifacts: Record<(typeof ARTIFACTS)[number], string> = {
    'action_schema.json': toText(publishedSchema(bundle)),
    'adapter.js': WRAPPER,
    'extension.json': toText(bundle),
  };
  const report: GenerationReport = {
    ok: true,
    ...bundle.provenance,
    audit: checked,
    evidence_count: bundle.profile.evidence.length,
    observation_view_count: bundle.plan.observation_views.length,
    operation_count: bundle.plan.operations.length,
    provider_trace: origin.provider_trace ?? [],
    artifact_sha256: Object.fromEntries(ARTIFACTS.map((name) => [name, sha256Sync(artifacts[name])])),
  };
  return { bundle, report, files: { ...artifacts, [GENERATION_REPORT]: toText(report) } };
}

function publishedSchema({ profile, plan }: Bundle): object {
  return {
    software: profile.software_id,
    supported_action_types: [...new Set(plan.operations.map(({ action_type }) => action_type))],
    target: plan.operations[0].target,
    description: plan.summary,
    actions: plan.operations.map(({ name, description, action_type, target, parameters }) => ({
      name,
      description,
      action_type,
      target,
      params_schema: {
        operation: name,
        arguments: Object.fromEntries(
          parameters.map((each) => [each.name, { ...constraintsOf(each), required: each.required }]),
        ),
      },
    })),
    done_action: DONE,
    limitations: [...profile.known_limitations, ...plan.limitations],
  };
}
