// `sayso/gate`: the gate, with the sample policies and the rules that they need.
import type { Validation } from '../core/gate/policy/types.ts';
import { validate } from '../core/gate/policy/validate.ts';
import { runGate } from '../core/gate/run/loop.ts';
import type { RunRequest, RunResult } from '../core/gate/types.ts';
import { library } from './library.ts';

export { type ActionContract, type ActionDecision, checkAction } from '../core/gate/action.ts';
export type { Check, Constraint, Issue, Policy, Validation } from '../core/gate/policy/types.ts';
export type { Action, AuditSummary, GateReport } from '../core/gate/summary.ts';
export type {
  Aix,
  Attempt,
  ConstraintResult,
  Evidence,
  EvidenceNeed,
  Examination,
  ExaminationRequest,
  Examine,
  Generate,
  Hooks,
  RunRequest,
  RunResult,
  Verdict,
  VerifierInput,
  Violation,
} from '../core/gate/types.ts';
export { policies } from './aana/index.ts';

/** Checks a candidate, or writes one, and repairs it if it can. Only `final_answer` may be shown as an answer. */
export function runPolicy(request: RunRequest): Promise<RunResult> {
  return runGate(library, request);
}

/** Reports every error and warning. It never throws, whatever it is given. */
export function validatePolicy(policy: unknown): Validation {
  return validate(library, policy);
}
