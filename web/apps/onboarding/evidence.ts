import * as z from 'zod/mini';
import { sha256Sync } from '../../../core/hash-sync.ts';
import { decodeText } from '../../../core/text/decode.ts';
import { refuse } from '../shared/refuse.ts';
import { conform, filled } from '../shared/shape.ts';
import { distinct } from '../shared/words.ts';
import { ARTIFACTS, GENERATION_REPORT } from './assemble.ts';
import { type AuditReport, audit, citationsOf, describeFindings } from './audit.ts';
import { bundleHash, profileHash } from './canonical.ts';
import { CLAIM_BOUNDARY, HUMAN_WORK, type Qualification, qualify } from './qualify.ts';
import { parsed, readBundle, readProfile } from './read.ts';

export interface EvidenceInput {
  profile: unknown;
  /** What `assemble` wrote, by name, as it is now. */
  files: Record<string, string | Uint8Array>;
  /** Reports of `probe`, in order. */
  host: unknown[];
  /** Reports of `probeIsolated`, in order. */
  docker: unknown[];
}

export interface ProbeSummary {
  environment: string;
  reports: number;
  passed: number;
  action_reports: number;
  validated_state_changes: number;
  element_counts: number[];
}

export interface EvidenceReport {
  schema_version: string;
  ready: true;
  software_id: string;
  qualification: Qualification;
  provider: string;
  model: string;
  api_calls: number;
  generation_elapsed_s: number;
  bundle_sha256: string;
  profile_sha256: string;
  plan_sha256: string;
  artifact_sha256: Record<string, string>;
  artifact_file_hashes_match: boolean;
  audit: AuditReport;
  observation_view_count: number;
  operation_count: number;
  evidence_reference_coverage: {
    available: number;
    used: number;
    coverage: number;
    unused_evidence_ids: string[];
    missing_evidence_ids: string[];
  };
  host: ProbeSummary;
  docker: ProbeSummary;
  generated_stages: string[];
  reviewed_stages: string[];
  limitations: string[];
  claim_boundary: string;
}

const passed = z.literal(true);
const generationShape = z.object({
  ok: passed,
  audit: z.object({ ok: passed }),
  profile_sha256: filled,
  plan_sha256: filled,
  artifact_sha256: z.record(z.string(), filled),
});
const probeShape = z.object({
  ok: passed,
  bundle_sha256: filled,
  environment: z.optional(z.string()),
  audit: z.object({ ok: passed }),
  observation: z.object({ element_count: z.int().check(z.gte(0)) }),
  action: z.nullish(
    z.object({ validated: passed, state_changed: passed, before_sha256: filled, after_sha256: filled }),
  ),
});

/** Ties a profile, a generated bundle and its probes together. Throws, naming the gap, unless all of it holds. */
export function evidenceReport({ profile: source, files, host, docker }: EvidenceInput): EvidenceReport {
  const fileOf = (name: string): string | Uint8Array =>
    Object.hasOwn(files, name) ? files[name] : refuse(`${name} is missing.`);
  const textOf = (name: string): string => {
    const file = fileOf(name);
    return typeof file === 'string' ? file : decodeText(file, name);
  };
  const bundle = readBundle(textOf('extension.json'));
  const { profile, plan, provenance } = bundle;
  if (profileHash(readProfile(source)) !== profileHash(profile)) refuse("The profile differs from the bundle's.");
  const qualification = qualify(profile);
  if (!qualification.eligible) refuse(`The profile is out of scope. ${qualification.blockers.join(' ')}`);
  const checked = audit(bundle);
  if (!checked.ok) refuse(`The bundle fails its audit.\n${describeFindings(checked)}`);

  const generation = conform(generationShape, parsed(textOf(GENERATION_REPORT), GENERATION_REPORT), GENERATION_REPORT);
  if (generation.profile_sha256 !== provenance.profile_sha256 || generation.plan_sha256 !== provenance.plan_sha256) {
    refuse(`${GENERATION_REPORT} is about another profile or plan than the bundle's.`);
  }
  const listed = Object.keys(generation.artifact_sha256);
  if (!listed.includes('extension.json') || listed.length < ARTIFACTS.length)
    refuse(`${GENERATION_REPORT} does not list every artifact.`);
  for (const name of listed) {
    if (sha256Sync(fileOf(name)) !== generation.artifact_sha256[name])
      refuse(`${name} has changed since it was generated.`);
  }

  const hash = bundleHash(bundle);
  const available = profile.evidence.map(({ id }) => id);
  const cited = distinct(citationsOf(plan).flatMap(([, ids]) => ids));
  return {
    schema_version: bundle.schema_version,
    ready: true,
    software_id: profile.software_id,
    qualification,
    provider: provenance.provider,
    model: provenance.model,
    api_calls: provenance.api_calls,
    generation_elapsed_s: provenance.elapsed_s,
    bundle_sha256: hash,
    profile_sha256: provenance.profile_sha256,
    plan_sha256: provenance.plan_sha256,
    artifact_sha256: generation.artifact_sha256,
    artifact_file_hashes_match: true,
    audit: checked,
    observation_view_count: plan.observation_views.length,
    operation_count: plan.operations.length,
    evidence_reference_coverage: {
      available: available.length,
      used: cited.length,
      coverage: cited.length / available.length,
      unused_evidence_ids: available.filter((id) => !cited.includes(id)),
      missing_evidence_ids: cited.filter((id) => !available.includes(id)),
    },
    host: summarize(host, 'page', hash),
    docker: summarize(docker, 'isolated_frame', hash),
    generated_stages: ['observation views', 'operations', 'action schema', 'wrapper module'],
    reviewed_stages: HUMAN_WORK,
    limitations: [...profile.known_limitations, ...plan.limitations],
    claim_boundary: CLAIM_BOUNDARY,
  };
}

function summarize(sources: unknown[], environment: string, hash: string): ProbeSummary {
  const place = environment.replace('_', ' ');
  if (!sources?.length) refuse(`There is no report of a probe in the ${place}.`);
  const reports = sources.map((source, index) => {
    const subject = `Report ${index + 1} from the ${place}`;
    const report = conform(probeShape, parsed(source, subject), subject);
    if (report.bundle_sha256 !== hash) refuse(`${subject} is about another bundle.`);
    if ((report.environment ?? environment) !== environment) refuse(`${subject} was made in the other environment.`);
    if (report.action && report.action.before_sha256 === report.action.after_sha256)
      refuse(`${subject} shows no change of state.`);
    return report;
  });
  const actions = reports.filter(({ action }) => action).length;
  return {
    environment,
    reports: reports.length,
    passed: reports.length,
    action_reports: actions,
    validated_state_changes: actions,
    element_counts: reports.map(({ observation }) => observation.element_count),
  };
}
