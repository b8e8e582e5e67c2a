import { fileURLToPath } from 'node:url';
import { runPolicy } from '../../policies/index.ts';
import { starterPolicy } from '../../policies/starter.ts';

export const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/gate/${name}`, import.meta.url));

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
