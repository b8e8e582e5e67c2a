import { LAYERS, type Policy, type Severity } from '../policy/types.ts';
import type { Aix, ConstraintResult } from '../types.ts';

const POINTS = { pass: 1, fail: 0, unknown: 0.5 };
const PENALTIES: Record<Severity, number> = { critical: 0.35, high: 0.25, medium: 0.15, low: 0.05, info: 0 };

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const round = (value: number): number => Math.round(value * 1e4) / 1e4;

export function tuningOf({ aix = {} }: Pick<Policy, 'aix'>): Required<Omit<NonNullable<Policy['aix']>, 'risk_tier'>> {
  const { accept, revise, defer } = aix.thresholds ?? { accept: 0.85, revise: 0.65, defer: 0.5 };
  const weights = LAYERS.map((layer) => [layer, Math.max(0, aix.layer_weights?.[layer] ?? (layer === 'F' ? 0.75 : 1))]);
  return {
    beta: Math.max(0, aix.beta ?? 1),
    layer_weights: Object.fromEntries(weights),
    thresholds: { accept, revise, defer },
  };
}

/** `unverified` says that nothing failed, but that a hard constraint could not be checked. */
export function scoreAix(policy: Policy, results: ConstraintResult[], unverified: boolean): Aix {
  const { beta, layer_weights: weights, thresholds } = tuningOf(policy);
  const layers = LAYERS.flatMap((layer) => {
    const points = results.flatMap((each) =>
      each.layer !== layer || each.status === 'skipped' ? [] : POINTS[each.status],
    );
    return points.length > 0 ? { layer, mean: round(sum(points) / points.length), weight: weights[layer] ?? 0 } : [];
  });
  const totalWeight = sum(layers.map(({ weight }) => weight));
  const base = totalWeight > 0 ? sum(layers.map(({ mean, weight }) => mean * weight)) / totalWeight : 0.5;
  const violations = results.flatMap((result) => result.violations);
  const penalty = Math.min(
    0.75,
    sum(violations.map(({ severity }) => (Object.hasOwn(PENALTIES, severity) ? PENALTIES[severity] : 0.1))),
  );
  const blockers = results.filter(({ hard, status }) => hard && status === 'fail').map(({ id }) => id);

  const notes: string[] = [];
  let score = round(Math.min(1, Math.max(0, base - beta * penalty)));
  if (unverified) {
    score = Math.min(score, thresholds.defer);
    notes.push('A hard constraint could not be verified, so the score is capped at the defer threshold.');
  }
  if (blockers.length > 0 && score >= thresholds.accept) {
    score = round(Math.max(0, thresholds.accept - 0.01));
    notes.push('A hard constraint failed, so the score is held below the accept threshold.');
  }
  const decisions = (['accept', 'revise', 'defer'] as const).slice(blockers.length > 0 ? 1 : 0);
  return {
    aix_version: '0.1',
    score,
    components: Object.fromEntries(layers.map(({ layer, mean }) => [layer, mean])),
    base_score: round(base),
    penalty: round(penalty),
    beta,
    thresholds,
    decision: decisions.find((decision) => score >= thresholds[decision]) ?? 'refuse',
    hard_blockers: blockers.sort(),
    notes,
  };
}
