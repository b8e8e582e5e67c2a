import type { Validation } from './policy/types.ts';
import type { RunRequest, RunResult } from './types.ts';

export { type ActionContract, type ActionDecision, checkAction } from './action.ts';
export { policies } from './builtin/index.ts';
export type { Action, Check, Constraint, Issue, Policy, Validation } from './policy/types.ts';
export type {
  Aix,
  AuditSummary,
  ConstraintResult,
  Evidence,
  EvidenceNeed,
  GateReport,
  Generate,
  Hooks,
  RunRequest,
  RunResult,
  Verdict,
  VerifierInput,
  Violation,
} from './types.ts';

export function validatePolicy(_policy: unknown): Validation {
  throw new Error('Not built yet.');
}
export function runPolicy(_request: RunRequest): Promise<RunResult> {
  throw new Error('Not built yet.');
}
