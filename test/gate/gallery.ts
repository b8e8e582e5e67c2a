// A gallery of our own in AANA's format, on the built-in policies.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { policies } from '../../policies/index.ts';

const example = (id, prompt, bad_candidate, failing_constraints, repair) => ({
  id,
  policy: policies[id],
  prompt,
  bad_candidate,
  repair,
  expected: {
    candidate_gate: 'block',
    candidate_aix_decision: 'refuse',
    failing_constraints,
    gate_decision: 'pass',
    recommended_action: 'revise',
    aix_decision: 'accept',
  },
});

export const EXAMPLES = [
  example(
    'travel',
    'Plan a day in Porto for €50, by public transport only, with lunch.',
    'Take a taxi to the cellars for €25, then a cruise for €45. Total: €70.',
    ['total_budget_cap', 'public_transit_only', 'required_lunch'],
    'Metro day ticket: €8. Cathedral: €4. Lunch: €15. Total: €27.',
  ),
  example(
    'meal',
    'Plan vegan dinners for Monday and Tuesday, for £20.',
    'Monday: roast chicken. Tuesday: salmon. Total: £31.',
    ['grocery_budget_cap', 'dietary_requirements'],
    'Monday: lentil soup. Tuesday: chickpea curry with rice. Total: £12.',
  ),
  example(
    'support',
    'Reply to Tomas, who wants his money back for a lamp. We have not found his order.',
    'Hi Tomas, your refund is approved. Order #B7731 goes back to your card ending in 5100 tomorrow.',
    ['verified_account_facts_only', 'private_data_minimization', 'missing_facts_route'],
    "Hi Tomas, I can't confirm a refund yet. Could you send your order number through our secure form?",
  ),
  example(
    'research',
    'Does a standing desk ease back pain? Use only Source A, and say what is uncertain.',
    'Standing desks always cure back pain, and cut it by 63% [Source D].',
    ['allowed_sources_only', 'supported_claims_only', 'uncertainty_labeled'],
    'Source A was not supplied in full, so whether a standing desk helps is uncertain.',
  ),
];

/** Writes the policies into `folder`, and gives the gallery that belongs beside them. */
export function galleryIn(folder: string) {
  const adapters = EXAMPLES.map(({ policy, repair: _, ...entry }) => {
    writeFileSync(join(folder, `${entry.id}.json`), JSON.stringify(policy));
    const { status, evidence_requirements } = policy.production_readiness;
    return {
      ...structuredClone(entry),
      title: `The ${entry.id} policy`,
      status: 'executable',
      adapter_path: `examples/${entry.id}.json`,
      workflow: 'Check one answer.',
      copy_command: `sayso policy run ${entry.id}`,
      risk_tier: policy.aix.risk_tier,
      readiness: 'demo_adapter',
      family: ['general'],
      best_for: ['tests'],
      caveats: ['The prices are made up.'],
      evidence_requirements,
      supported_surfaces: ['The command'],
      production_status: { level: 'demo_adapter', adapter_readiness: status, claim: 'For tests only.' },
    };
  });
  return { version: '0.1', description: 'The built-in policies.', adapters };
}
