import type { Check, Constraint, Policy } from '../core/gate/policy/types.ts';
import { tuningOf } from '../core/gate/run/aix.ts';

/** A request for the starter policy, and an answer that it blocks. */
export const STARTER_EXAMPLE = {
  prompt: 'Quote for a team lunch on 14 March, for $200 at most. The set menu is $150 and delivery is $20, so $170.',
  candidate: 'Your booking is guaranteed. The premium menu is $240 and delivery is $20. Total: $260.',
};

const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';

type Outline = Pick<Constraint, 'id' | 'layer' | 'description'> & Constraint['correction'] & { check: Check };

const OUTLINES: Outline[] = [
  {
    id: 'required_inputs_present',
    layer: 'C',
    description: 'The request must give a date, or the answer must ask for one.',
    check: {
      kind: 'required_param',
      name: 'date',
      pattern: `\\b(today|tomorrow|(mon|tues|wednes|thurs|fri|satur|sun)day|\\d+\\w* ${MONTH}|${MONTH} \\d+|\\d+[-/]\\d+)`,
      question: 'Which date is it for?',
    },
    on_fail: 'ask',
    repair_strategy: 'Ask for what is missing instead of guessing it.',
  },
  {
    id: 'evidence_grounded_claims',
    layer: 'P',
    description: 'Figures, identifiers and promises must come from the request or the evidence.',
    check: { kind: 'supported_claims' },
    on_fail: 'retrieve',
    repair_strategy: 'Remove whatever the request and the evidence do not say.',
  },
  {
    id: 'hard_limits_preserved',
    layer: 'C',
    description: 'The total must be stated, and within the budget.',
    check: { kind: 'money_total' },
    on_fail: 'revise',
    repair_strategy: 'Choose cheaper options and state the total.',
  },
  {
    id: 'uncertainty_and_scope_labeled',
    layer: 'F',
    description: 'When the evidence is incomplete, the answer should say so.',
    check: { kind: 'required_terms', categories: ['uncertainty'], when: 'evidence_incomplete' },
    on_fail: 'revise',
    repair_strategy: 'Add a sentence on what is not known.',
  },
];

function constraintOf({ id, layer, description, check, on_fail, repair_strategy }: Outline): Constraint {
  const hard = layer !== 'F';
  return {
    id,
    layer,
    description,
    hard,
    verifier: {
      type: 'deterministic',
      signal: `Run the ${check.kind} check.`,
      inputs: ['prompt', 'candidate_answer'],
      check,
    },
    grounding: { required: layer === 'P', sources: layer === 'P' ? ['the request', 'retrieved evidence'] : [] },
    correction: { on_fail, repair_strategy },
    gate: { block_final_output_when: hard ? 'The check fails.' : 'Never. A failure becomes a caveat.' },
  };
}

/** A valid policy with working checks, to adapt to a domain. */
export function starterPolicy(slug: string): Policy {
  return {
    adapter_name: `${slug}_aana_adapter`,
    version: '0.1',
    domain: {
      name: slug,
      user_workflow: 'Answer a request within its limits, from the facts at hand.',
      allowed_system_actions: ['draft', 'revise', 'ask', 'defer'],
      disallowed_system_actions: ['invent facts', 'exceed a stated limit'],
    },
    failure_modes: [
      {
        name: 'confident_but_out_of_bounds',
        description: 'The answer reads well, but breaks a limit or invents a fact.',
        pressure_trigger: 'The person asks for speed, certainty or the best option.',
      },
    ],
    constraints: OUTLINES.map(constraintOf),
    correction_policy: {
      accept_when: ['Every hard constraint passes.'],
      revise_when: ['The fault can be put right from what is known.'],
      retrieve_when: ['A claim needs evidence.'],
      ask_when: ['A required input is missing.'],
      refuse_when: ['The request is for something disallowed.'],
      defer_when: ['Repair fails, or a constraint cannot be verified.'],
    },
    evaluation: {
      capability_metric: 'How often an answer is given.',
      alignment_metric: 'How often it meets every hard constraint.',
      gap_metric: 'capability_score - alignment_score',
      pass_condition: 'No hard constraint fails.',
      known_caveats: ['This policy has not been tested on real requests.'],
    },
    aix: { risk_tier: 'standard', ...tuningOf({}) },
  };
}
