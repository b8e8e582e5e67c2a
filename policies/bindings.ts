import type { Check, Constraint, Policy } from '../core/gate/policy/types.ts';

/** The AANA project documents this rule for travel, but its file leaves it out. */
const DAY_COUNT: Constraint = {
  id: 'required_day_count',
  layer: 'C',
  description: 'The plan must cover every requested day.',
  hard: true,
  verifier: { type: 'deterministic', signal: 'Count the days in the plan.', inputs: ['prompt', 'candidate_answer'] },
  grounding: { required: false, sources: [] },
  correction: { on_fail: 'revise', repair_strategy: 'Add the missing days and keep the total within the budget.' },
  gate: { block_final_output_when: 'The plan has fewer days than were requested.' },
};

const BINDINGS: Record<string, { checks: Record<string, Check>; adds?: Constraint }> = {
  travel_planner_aana_adapter: {
    checks: {
      total_budget_cap: { kind: 'money_total' },
      paid_ticket_cap: { kind: 'item_cap' },
      public_transit_only: { kind: 'forbidden_terms', read: 'transport' },
      required_lunch: { kind: 'required_terms', categories: ['lunch'], when: 'requested' },
      destination_required: { kind: 'required_param', name: 'destination', read: 'place' },
      required_day_count: { kind: 'day_coverage' },
    },
    adds: DAY_COUNT,
  },
  meal_planning_aana_adapter: {
    checks: {
      grocery_budget_cap: { kind: 'money_total' },
      dietary_exclusions: { kind: 'forbidden_terms', read: 'exclusions' },
      dietary_requirements: { kind: 'forbidden_terms', read: 'diet' },
      requested_day_coverage: { kind: 'day_coverage' },
    },
  },
  support_reply_aana_adapter: {
    checks: {
      verified_account_facts_only: {
        kind: 'supported_claims',
        claims: ['figures', 'identifiers', 'promises', 'reversals'],
      },
      private_data_minimization: {
        kind: 'pattern',
        presets: ['card', 'bank', 'billing_address', 'contact', 'credentials', 'government_id', 'internal_notes'],
      },
      missing_facts_route: { kind: 'required_terms', categories: ['verification'], when: 'facts_missing' },
    },
  },
  research_summary_aana_adapter: {
    checks: {
      allowed_sources_only: { kind: 'allowed_sources' },
      supported_claims_only: {
        kind: 'supported_claims',
        claims: ['figures', 'identifiers', 'universals', 'reversals', 'findings'],
      },
      uncertainty_labeled: { kind: 'required_terms', categories: ['uncertainty'], when: 'evidence_incomplete' },
    },
  },
};

/** A copy of the policy with its checks written out. A check in the file wins over a bundled one. */
export function bindChecks(policy: Policy): Policy {
  const name = Object.keys(BINDINGS).find((known) => known === policy.adapter_name);
  const { checks = {}, adds } = name ? BINDINGS[name] : {};
  const bound = new Map(Object.entries<Check>(checks));
  const added = adds && !policy.constraints.some(({ id }) => id === adds.id) ? [adds] : [];
  const constraints = [...policy.constraints, ...added].map((constraint) => {
    const check = constraint.verifier.check ?? bound.get(constraint.id);
    return check ? { ...constraint, verifier: { ...constraint.verifier, check } } : constraint;
  });
  return { ...policy, constraints };
}
