export { type ActionContract, type ActionDecision, checkAction } from './action.ts';
export { policies } from './builtin/index.ts';
export type { Action, Check, Constraint, Issue, Policy, Validation } from './policy/types.ts';
export { validatePolicy } from './policy/validate.ts';
export { runPolicy } from './run/loop.ts';
export type {
  Aix,
  Attempt,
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
