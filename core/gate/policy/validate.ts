import { isRecord } from '../../json.ts';
import { KINDS } from '../checks/index.ts';
import type { Library } from '../library.ts';
import { CHECK_KINDS, checkShape, POLICY, READINESS } from './schema.ts';
import { type Flaw, flawsIn } from './shape.ts';
import type { Check, Issue, Policy, RiskTier, Validation } from './types.ts';

type Loose = Record<string, unknown>;

/** The least beta, weight of layer B, and accept, revise and defer thresholds. */
const TIER_MINIMUMS: Record<RiskTier, number[]> = {
  standard: [1, 1, 0.85, 0.65, 0.5],
  elevated: [1.15, 1.1, 0.88, 0.68, 0.52],
  high: [1.3, 1.25, 0.91, 0.72, 0.56],
  strict: [1.5, 1.4, 0.94, 0.78, 0.62],
};
const TUNED = ['beta', 'layer_weights.B', 'thresholds.accept', 'thresholds.revise', 'thresholds.defer'];
const PLACEHOLDER = /replace_with|constraint_id|state the constraint|describe\s+(?:what|exactly|how|the)\b/i;

function dig(value: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), value);
}

function constraintsOf(policy: Loose): unknown[] {
  return Array.isArray(policy.constraints) ? policy.constraints : [];
}

/** An unknown kind is left to the policy's own shape to report. */
export function checkFlaws(library: Library, check: unknown, path: string): Flaw[] {
  const kind = CHECK_KINDS.find((known) => known === dig(check, 'kind'));
  if (!kind) return [];
  const flaws = flawsIn(check, checkShape(kind, library), path);
  const message = flaws.length === 0 && KINDS[kind].objection?.(check as Check);
  return message ? [{ path, message }] : flaws;
}

function constraintFlaws(library: Library, policy: Loose): Flaw[] {
  const ids = new Set<unknown>();
  return constraintsOf(policy).flatMap((constraint, index) => {
    const path = `constraints[${index}]`;
    const flaws = checkFlaws(library, dig(constraint, 'verifier.check'), `${path}.verifier.check`);
    const id = dig(constraint, 'id');
    if (typeof id === 'string' && ids.has(id)) flaws.push({ path: `${path}.id`, message: `"${id}" is used twice.` });
    ids.add(id);
    // Such a constraint would look like a guard on calls, and never see one.
    const isForCalls = dig(constraint, 'tools') || dig(constraint, 'verifier.check.kind') === 'argument';
    if (isForCalls && (dig(constraint, 'applies_to') ?? 'answer') === 'answer') {
      flaws.push({ path: `${path}.applies_to`, message: 'Must be tool_call, to go with tools or an argument check.' });
    }
    return flaws;
  });
}

function tuningWarnings(aix: Loose): Flaw[] {
  const missing = ['risk_tier', 'beta', 'layer_weights', 'thresholds'].filter((key) => aix[key] === undefined);
  const tier = Object.keys(TIER_MINIMUMS).find((name) => name === aix.risk_tier) ?? 'standard';
  const low = TUNED.flatMap((path, index) => {
    // A weight that is left out is 1, which is too low for every tier but the first.
    const value = dig(aix, path) ?? (path === 'layer_weights.B' && isRecord(aix.layer_weights) ? 1 : undefined);
    const least = TIER_MINIMUMS[tier as RiskTier][index];
    if (typeof value !== 'number' || value >= least) return [];
    return { path: `aix.${path}`, message: `${value} is below ${least}, the minimum for the ${tier} tier.` };
  });
  return [...missing.map((key) => ({ path: `aix.${key}`, message: 'Missing, so the default applies.' })), ...low];
}

/** Walks without recursion, since unknown keys may hold anything. */
function holdsPlaceholder(policy: Loose): boolean {
  const values = new Set<unknown>([policy]);
  for (const value of values) {
    if (typeof value === 'string' && PLACEHOLDER.test(value)) return true;
    if (typeof value === 'object' && value !== null) for (const member of Object.values(value)) values.add(member);
  }
  return false;
}

function warningsOf(library: Library, policy: Loose): Flaw[] {
  const { aix, production_readiness: readiness } = policy;
  const warnings = isRecord(readiness) ? flawsIn(readiness, READINESS, 'production_readiness') : [];
  const warn = (path: string, message: string): unknown => warnings.push({ path, message });
  if (readiness === undefined) warn('production_readiness', 'Missing. Add it before the policy guards real use.');
  else if (aix === undefined) warn('aix', 'Missing. A policy with production_readiness should state its risk tier.');
  if (isRecord(aix)) warnings.push(...tuningWarnings(aix));

  const constraints = constraintsOf(policy).filter((constraint) => isRecord(dig(constraint, 'verifier')));
  const bound = library.bind({ ...policy, constraints } as Policy).constraints;
  if (!bound.some(({ verifier }) => verifier.check)) {
    warn('runner', 'No constraint has a check. Add verifier.check, or register verifiers under the constraint ids.');
  }
  if (holdsPlaceholder(policy)) warn('adapter', "The template's placeholder text is still present.");
  return warnings;
}

export function errorsOf(library: Library, policy: unknown): Flaw[] {
  if (!isRecord(policy)) return [{ path: 'adapter', message: 'A policy must be a JSON object.' }];
  return [...flawsIn(policy, POLICY), ...constraintFlaws(library, policy)];
}

export function validate(library: Library, policy: unknown): Validation {
  const errors = errorsOf(library, policy);
  const warnings = isRecord(policy) ? warningsOf(library, policy) : [];
  const steps = [
    errors.length > 0 && 'Fix the errors. The gate does not run a policy that has any.',
    warnings.length > 0 && 'Read the warnings. They do not stop the policy from running.',
    errors.length === 0 && 'Try it on a good and a bad answer: sayso policy run POLICY --prompt … --candidate …',
  ];
  return {
    valid: errors.length === 0,
    errors: errors.length,
    warnings: warnings.length,
    issues: [
      ...errors.map((flaw): Issue => ({ level: 'error', ...flaw })),
      ...warnings.map((flaw): Issue => ({ level: 'warning', ...flaw })),
    ],
    next_steps: steps.filter((step) => step !== false),
  };
}
