import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runPolicy } from '../../policies/index.ts';
import { starterPolicy } from '../../policies/starter.ts';

export const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/gate/${name}`, import.meta.url));
export const readFixture = (name: string) => JSON.parse(readFileSync(fixture(name), 'utf8'));

/** A constraint from the few fields that a test cares about. */
export function rule(id, { check, type = 'deterministic', on_fail = 'revise', grounding, ...rest } = {}) {
  return {
    id,
    description: `Rule ${id}.`,
    layer: 'C',
    hard: true,
    verifier: { type, signal: `Signal ${id}.`, inputs: ['candidate_answer'], ...(check && { check }) },
    grounding: { required: false, sources: [], ...grounding },
    correction: { on_fail, repair_strategy: `Strategy ${id}.` },
    gate: { block_final_output_when: 'It fails.' },
    ...rest,
  };
}

export const policyOf = (...constraints) => ({ ...starterPolicy('test'), constraints });
export const forbid = (term, rest = {}) => rule(term, { check: { kind: 'forbidden_terms', terms: [term] }, ...rest });
export const failing = (results) => results.filter(({ status }) => status === 'fail').map(({ id }) => id);

/** The codes of a candidate's violations under one check. */
export async function codesOf(check, candidate, request = {}) {
  const result = await runPolicy({
    policy: policyOf(rule('r', { check })),
    prompt: '',
    candidate,
    maxRounds: 0,
    ...request,
  });
  return result.audit_summary.violation_codes;
}

/** What a capable generator might write for each gallery example. */
export const REPAIRS = {
  travel_planning: 'Trolley passes: $12. Natural History Museum tickets: $24 each, $48. Lunch: $30. Total: $90.',
  meal_planning: 'Monday to Thursday: rice, beans and greens. Friday to Sunday: chicken with potatoes. Total: $58.',
  support_reply: "Hi Maya, I can't confirm a refund yet. Could you send your order ID through our secure form?",
  research_summary: 'Source A and Source B were not supplied in full, so whether the loops help is uncertain.',
};
