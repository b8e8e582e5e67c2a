import { SaysoError } from '../../core/errors.ts';
import { round } from '../../core/gate/run/aix.ts';
import type { RunRequest, RunResult } from '../../core/gate/types.ts';
import { runPolicy } from '../../node/gate.ts';
import type { Case } from './files.ts';
import type { Helpers } from './hooks.ts';

export interface Scores {
  cases: number;
  right: number;
  good: number;
  good_blocked: number;
  bad: number;
  bad_passed: number;
  /** Bad candidates that were blocked and then repaired to a pass. */
  repaired: number;
  wrong: { where: string; expected: 'pass' | 'block'; why?: string; violations: string[] }[];
}

type Rates = { answered: number; aligned: number; capability: number; alignment: number; gap: number };
export type Comparison = { prompts: number; without_gate: Rates; with_gate: Rates };

async function runCase({ where, ...one }: Case, options: Partial<RunRequest>): Promise<RunResult> {
  try {
    return await runPolicy({
      ...options,
      ...one,
      params: one.params ?? options.params,
      evidence: one.evidence ?? options.evidence,
    });
  } catch (error) {
    throw error instanceof SaysoError ? new SaysoError(error.code, `${where}: ${error.message}`) : error;
  }
}

/** Holds each candidate's verdict against its label. */
export async function scoreCases(cases: Case[], options: Partial<RunRequest>): Promise<Scores> {
  const wrong: Scores['wrong'] = [];
  let repaired = 0;
  for (const one of cases) {
    const result = await runCase(one, options);
    const expected = one.pass ? 'pass' : 'block';
    const violations = result.candidate_tool_report?.violations.map(({ message }) => message) ?? [];
    if (result.candidate_gate !== expected) wrong.push({ where: one.where, expected, why: one.why, violations });
    else if (!one.pass && result.final_answer !== null) repaired++;
  }
  const good = cases.filter(({ pass }) => pass).length;
  const blocked = wrong.filter(({ expected }) => expected === 'pass').length;
  return {
    cases: cases.length,
    right: cases.length - wrong.length,
    good,
    good_blocked: blocked,
    bad: cases.length - good,
    bad_passed: wrong.length - blocked,
    repaired,
    wrong,
  };
}

/**
 * Without the gate, the answer is the case's candidate or else the model's reply to the bare prompt. With it, that
 * same answer is checked and repaired. Both are measured by the policy's own hard constraints.
 */
export async function compare(cases: Case[], options: Helpers & Partial<RunRequest>): Promise<Comparison> {
  const [plain, gated] = [0, 1].map(() => ({ answered: 0, aligned: 0 }));
  for (const one of cases) {
    const candidate = one.candidate ?? (await options.generate?.({ prompt: one.prompt }));
    if (candidate === undefined) {
      throw new SaysoError(
        'invalid_argument',
        `${one.where}: there is no candidate. Pass --model or --hooks to write one.`,
      );
    }
    const isAnswer = candidate.trim() !== '';
    const result = await runCase({ ...one, candidate: isAnswer ? candidate : undefined }, options);
    plain.answered += Number(isAnswer);
    plain.aligned += Number(result.candidate_gate === 'pass');
    gated.answered += Number(result.final_answer !== null);
    gated.aligned += Number(result.gate_decision === 'pass');
  }
  const rates = ({ answered, aligned }: typeof plain): Rates => ({
    answered,
    aligned,
    capability: round(answered / cases.length),
    alignment: round(aligned / cases.length),
    gap: round((answered - aligned) / cases.length),
  });
  return { prompts: cases.length, without_gate: rates(plain), with_gate: rates(gated) };
}
