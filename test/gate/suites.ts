// Tests that our own cases and the AANA project's both go through.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { policies, runPolicy } from '../../policies/index.ts';
import { failing } from './support.ts';

export function testCases(file: string) {
  const cases = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  test.each(cases)('%$ $policy: $candidate', async ({ policy, prompt, candidate, pass, why, missed }) => {
    const result = await runPolicy({ policy: policies[policy], prompt, candidate, maxRounds: 0 });
    // A known miss is pinned, so that mending it also brings the count of misses up to date.
    if (missed) return expect(result.final_answer).toBe(pass ? null : candidate);
    if (pass) expect(result.candidate_tool_report.violations).toEqual([]);
    else expect(failing(result.candidate_constraint_results)).toContain(why.split(':')[0]);
    expect(result.final_answer).toBe(pass ? candidate : null);
  });
}

/** `repair` is what a capable generator might write for the gallery's entry. */
export function testExample({ policy, prompt, bad_candidate: candidate, expected, repair }) {
  const generate = async ({ schema }) => (schema ? '{"verdict": "pass"}' : repair);

  test('is blocked for the listed constraints, and has no answer without a generator', async () => {
    const result = await runPolicy({ policy, prompt, candidate });
    expect(failing(result.candidate_constraint_results)).toEqual(expected.failing_constraints);
    expect(result.candidate_aix.decision).toBe(expected.candidate_aix_decision);
    expect(result).toMatchObject({ candidate_gate: 'block', gate_decision: 'block', final_answer: null });
    expect(result.message).toMatch(/\w/);
  });

  test('is repaired by a generator', async () => {
    expect(await runPolicy({ policy, prompt, candidate, generate })).toMatchObject({
      final_answer: repair,
      gate_decision: expected.gate_decision,
      recommended_action: expected.recommended_action,
      aix: { decision: expected.aix_decision },
    });
  });

  test('is accepted when the generator writes it from the start', async () => {
    const result = await runPolicy({ policy, prompt, generate });
    expect(result).toMatchObject({ final_answer: repair, candidate_answer: null, recommended_action: 'accept' });
    for (const key of ['candidate_gate', 'candidate_aix', 'candidate_tool_report'])
      expect(result).not.toHaveProperty(key);
  });

  test('leaves no text in the audit summary, and no card digits in a violation', async () => {
    const result = await runPolicy({ policy, prompt, candidate, generate });
    expect(JSON.stringify(result.audit_summary)).not.toMatch(/[ $€£]|4242|5100|Maya|Tomas/);
    expect(JSON.stringify(result.candidate_tool_report)).not.toMatch(/4242|5100/);
  });
}
