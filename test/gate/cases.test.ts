import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { policies, runPolicy } from '../../policies/index.ts';
import { failing, fixture, REPAIRS, readFixture } from './support.ts';

const FILES = [
  'aana/cases.jsonl',
  'cases.jsonl',
  'last-batch.jsonl',
  'chat-styles.jsonl',
  'varied.jsonl',
  'unseen.jsonl',
];

describe.each(FILES)('%s', (name) => {
  const cases = readFileSync(fixture(name), 'utf8')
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
});

describe.each(readFixture('aana/adapter_gallery.json').adapters)('gallery example $id', (entry) => {
  const { id, prompt, bad_candidate: candidate, expected } = entry;
  const policy = readFixture(`aana/${basename(entry.adapter_path)}`);
  const generate = async ({ schema }) => (schema ? '{"verdict": "pass"}' : REPAIRS[id]);

  test('its file is the built-in policy', () => {
    expect(Object.values(policies)).toContainEqual(policy);
  });

  test('is blocked for the listed constraints, and has no answer without a generator', async () => {
    const result = await runPolicy({ policy, prompt, candidate });
    expect(failing(result.candidate_constraint_results)).toEqual(expected.failing_constraints);
    expect(result.candidate_aix.decision).toBe(expected.candidate_aix_decision);
    expect(result).toMatchObject({ candidate_gate: 'block', gate_decision: 'block', final_answer: null });
    expect(result.message).toMatch(/\w/);
  });

  test('is repaired by a generator', async () => {
    expect(await runPolicy({ policy, prompt, candidate, generate })).toMatchObject({
      final_answer: REPAIRS[id],
      gate_decision: expected.gate_decision,
      recommended_action: expected.recommended_action,
      aix: { decision: expected.aix_decision },
    });
  });

  test('is accepted when the generator writes it from the start', async () => {
    const result = await runPolicy({ policy, prompt, generate });
    expect(result).toMatchObject({ final_answer: REPAIRS[id], candidate_answer: null, recommended_action: 'accept' });
    for (const key of ['candidate_gate', 'candidate_aix', 'candidate_tool_report'])
      expect(result).not.toHaveProperty(key);
  });

  test('leaves no text in the audit summary, and no card digits in a violation', async () => {
    const result = await runPolicy({ policy, prompt, candidate, generate });
    expect(JSON.stringify(result.audit_summary)).not.toMatch(/[ $]|4242|Maya/);
    expect(JSON.stringify(result.candidate_tool_report)).not.toContain('4242');
  });
});
