import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { each, type Flaw, flawsIn, listOf, oneOf, record, TEXT, TEXTS } from '../../core/gate/policy/shape.ts';
import { type Issue, type Policy, RISK_TIERS } from '../../core/gate/policy/types.ts';
import { ACTIONS } from '../../core/gate/summary.ts';
import type { ConstraintResult } from '../../core/gate/types.ts';
import { isRecord } from '../../core/json.ts';
import { runPolicy, validatePolicy } from '../../node/gate.ts';
import { readJson } from './files.ts';
import type { Helpers } from './hooks.ts';

const VERDICTS = [
  'candidate_gate',
  'candidate_aix_decision',
  'gate_decision',
  'recommended_action',
  'aix_decision',
] as const;
type Verdicts = Record<(typeof VERDICTS)[number], string | undefined> & { failing_constraints: string[] };

type Entry = Record<'id' | 'title' | 'status' | 'adapter_path' | 'prompt' | 'bad_candidate' | 'risk_tier', string> & {
  evidence_requirements: string[];
  production_status: { adapter_readiness: string };
  expected: Verdicts;
};

const DECISION = oneOf(['accept', 'revise', 'defer', 'refuse']);
const ENTRY = record({
  ...each(['id', 'title', 'status', 'adapter_path', 'workflow', 'prompt', 'bad_candidate', 'copy_command'], TEXT),
  risk_tier: oneOf(RISK_TIERS),
  readiness: oneOf(['demo_adapter', 'pilot_ready', 'production_candidate']),
  ...each(['family', 'best_for', 'caveats', 'evidence_requirements', 'supported_surfaces'], TEXTS),
  production_status: record(each(['level', 'adapter_readiness', 'claim'], TEXT)),
  expected: record({
    candidate_gate: oneOf(['pass', 'block']),
    gate_decision: oneOf(['pass', 'block', 'needs_adapter_implementation']),
    recommended_action: oneOf(ACTIONS),
    failing_constraints: { type: 'array', items: TEXT },
    aix_decision: DECISION,
    candidate_aix_decision: DECISION,
  }),
});
const GALLERY = record({ version: TEXT, description: TEXT, adapters: listOf({}) });

export interface GalleryReport {
  valid: boolean;
  errors: number;
  warnings: number;
  issues: Issue[];
  checked_examples: (Verdicts & { id: string })[];
}

export interface TuningReport {
  valid: boolean;
  adapter_count: number;
  failing_count: number;
  risk_tier_counts: Record<string, number>;
  issues: Issue[];
  adapters: (Pick<Entry, 'id' | 'title' | 'adapter_path' | 'risk_tier'> &
    Record<'beta' | 'layer_weights' | 'thresholds', unknown> & { meets_tier: boolean; issues: Issue[] })[];
}

const asErrors = (flaws: Flaw[]): Issue[] => flaws.map((flaw) => ({ level: 'error', ...flaw }));
const under = (path: string, issues: Issue[]): Issue[] =>
  issues.map((issue) => ({ ...issue, path: `${path}.${issue.path}` }));

async function openGallery(path: string): Promise<{ entries: unknown[]; issues: Issue[] }> {
  const gallery = await readJson(path);
  if (!isRecord(gallery))
    return { entries: [], issues: asErrors([{ path: 'gallery', message: 'Must be a JSON object.' }]) };
  return {
    entries: Array.isArray(gallery.adapters) ? gallery.adapters : [],
    issues: asErrors(flawsIn(gallery, GALLERY)),
  };
}

/** The AANA project's paths start at its repository's root, so the gallery's parent and its own folder are tried too. */
async function loadPolicy(gallery: string, path: unknown): Promise<{ policy?: Policy; issues: Issue[] }> {
  const folder = dirname(gallery);
  const name = String(path).replaceAll('\\', '/');
  const places = [resolve(folder, name), resolve(folder, '..', name), resolve(folder, basename(name))];
  try {
    const policy = await readJson(places.find((place) => existsSync(place)) ?? places[0]);
    return {
      policy: isRecord(policy) ? (policy as unknown as Policy) : undefined,
      issues: under('adapter', validatePolicy(policy).issues),
    };
  } catch (error) {
    return { issues: asErrors([{ path: 'adapter_path', message: messageOf(error) }]) };
  }
}

function mismatch(path: string, stated: unknown, actual: unknown, source: string): Flaw[] {
  return stated === actual ? [] : [{ path, message: `Says ${stated}, but ${source} ${actual ?? 'none'}.` }];
}

function disagreements(entry: Entry, { aix, production_readiness: readiness }: Policy): Flaw[] {
  const needs = Array.isArray(readiness?.evidence_requirements) ? readiness.evidence_requirements : [];
  return [
    ...mismatch('risk_tier', entry.risk_tier, aix?.risk_tier, 'the policy has'),
    ...mismatch(
      'production_status.adapter_readiness',
      entry.production_status.adapter_readiness,
      readiness?.status,
      'the policy has',
    ),
    ...needs
      .filter((need) => !entry.evidence_requirements.includes(need))
      .map((need) => ({ path: 'evidence_requirements', message: `Lacks the policy's requirement "${need}"` })),
  ];
}

async function runExample(
  entry: Entry,
  policy: Policy,
  helpers: Helpers,
): Promise<{ verdicts: Verdicts; flaws: Flaw[] }> {
  const result = await runPolicy({ ...helpers, policy, prompt: entry.prompt, candidate: entry.bad_candidate });
  const failing = (results: ConstraintResult[] = []): string[] =>
    results.filter(({ status }) => status === 'fail').map(({ id }) => id);
  const verdicts: Verdicts = {
    candidate_gate: result.candidate_gate,
    candidate_aix_decision: result.candidate_aix?.decision,
    failing_constraints: failing(result.candidate_constraint_results),
    gate_decision: result.gate_decision,
    recommended_action: result.recommended_action,
    aix_decision: result.aix.decision,
  };
  const compared = VERDICTS.filter((name) => helpers.generate || name.startsWith('candidate'));
  const missed = entry.expected.failing_constraints.filter((id) => !verdicts.failing_constraints.includes(id));
  const left = helpers.generate ? failing(result.constraint_results) : [];
  const flaws = [
    ...compared.flatMap((name) => mismatch(`expected.${name}`, entry.expected[name], verdicts[name], 'the run gave')),
    ...missed.map((id) => ({ path: 'expected.failing_constraints', message: `The candidate did not fail ${id}.` })),
    ...left.map((id) => ({ path: 'expected', message: `${id} still fails after repair.` })),
  ];
  return { verdicts, flaws };
}

/** With `helpers`, the executable examples are run too. */
export async function validateGallery(path: string, helpers?: Helpers): Promise<GalleryReport> {
  const { entries, issues } = await openGallery(path);
  const examples: GalleryReport['checked_examples'] = [];
  const ids = new Set<string>();
  for (const [index, given] of entries.entries()) {
    const at = `adapters[${index}]`;
    const flaws = flawsIn(given, ENTRY, at);
    issues.push(...asErrors(flaws));
    if (flaws.length > 0) continue;
    const entry = given as Entry;
    const { policy, issues: found } = await loadPolicy(path, entry.adapter_path);
    const canRun = helpers && entry.status === 'executable' && found.every(({ level }) => level !== 'error');
    if (ids.has(entry.id)) found.push(...asErrors([{ path: 'id', message: `"${entry.id}" is used twice.` }]));
    ids.add(entry.id);
    if (policy) found.push(...asErrors(disagreements(entry, policy)));
    if (policy && canRun) {
      const run = await runExample(entry, policy, helpers);
      examples.push({ id: entry.id, ...run.verdicts });
      found.push(...asErrors(run.flaws));
    }
    issues.push(...under(at, found));
  }
  if (helpers && !helpers.generate) {
    const message =
      'There is no generator, so only the verdicts on the candidates were compared. Pass --model or --hooks.';
    issues.push({ level: 'warning', path: 'examples', message });
  }
  const errors = issues.filter(({ level }) => level === 'error').length;
  return { valid: errors === 0, errors, warnings: issues.length - errors, issues, checked_examples: examples };
}

export async function aixTuning(path: string): Promise<TuningReport> {
  const { entries, issues } = await openGallery(path);
  const adapters: TuningReport['adapters'] = [];
  const counts = new Map<string, number>();
  for (const [index, given] of entries.entries()) {
    const { id, title, adapter_path } = (isRecord(given) ? given : {}) as Entry;
    const { policy, issues: all } = await loadPolicy(path, adapter_path);
    const { risk_tier = 'unspecified', beta = null, layer_weights = null, thresholds = null } = policy?.aix ?? {};
    const found = all
      .filter((issue) => !policy || /^adapter\.aix\b/.test(issue.path))
      .map((issue) => ({ ...issue, path: issue.path.replace(/^adapter\./, '') }));
    if (risk_tier === 'unspecified' && found.length === 0)
      found.push({ level: 'warning', path: 'aix.risk_tier', message: 'Missing.' });
    adapters.push({
      id,
      title,
      adapter_path,
      risk_tier,
      beta,
      layer_weights,
      thresholds,
      meets_tier: found.length === 0,
      issues: found,
    });
    counts.set(risk_tier, (counts.get(risk_tier) ?? 0) + 1);
    issues.push(...under(`adapters[${index}]`, found));
  }
  return {
    valid: issues.length === 0,
    adapter_count: adapters.length,
    failing_count: adapters.filter(({ meets_tier }) => !meets_tier).length,
    risk_tier_counts: Object.fromEntries(counts),
    issues,
    adapters,
  };
}
