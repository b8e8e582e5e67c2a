import type { Fault } from '../checks/types.ts';
import type { Policy } from '../policy/types.ts';
import { quoteSome } from '../quotes.ts';
import type { Action, AuditSummary } from '../summary.ts';
import type { Aix, Attempt, ConstraintResult, RunRequest, RunResult, ToolReport } from '../types.ts';
import { scoreAix } from './aix.ts';
import { decisionOf, lastRoute, obstacles, permitted, routeFor } from './route.ts';
import { type Ruling, statusOf, type Verification } from './verify.ts';

/** What a run went through. `first` is of the supplied candidate, or else of the first answer written. */
export interface Run {
  first: Verification;
  last: Verification;
  attempts: Attempt[];
  /** Why there was never an answer to verify. */
  unwritten?: string;
}

export function fullMessage({ message, quotes }: Fault): string {
  return quotes?.length ? `${message.replace(/\.$/, '')}: ${quoteSome(quotes)}.` : message;
}

function resultOf(ruling: Ruling): ConstraintResult {
  const { id, layer, hard, description } = ruling.rule.constraint;
  const status = statusOf(ruling);
  const violations = ruling.faults.map((fault) => ({
    code: fault.code,
    severity: fault.severity ?? (hard ? 'high' : 'medium'),
    message: fullMessage(fault),
  }));
  return {
    id,
    layer,
    hard,
    status,
    description,
    violations,
    ...(status !== 'fail' && ruling.doubt && { note: ruling.doubt }),
  };
}

export function aixOf(policy: Policy, verification: Verification): Aix {
  return scoreAix(
    policy,
    verification.rulings.map(resultOf),
    decisionOf(verification) === 'needs_adapter_implementation',
  );
}

function toolReport(verification: Verification, allowed: Action[] | undefined): ToolReport {
  const found = verification.rulings.flatMap((ruling) => resultOf(ruling).violations);
  // Two constraints may find one fault, as a diet and an allergy do.
  const violations = [...new Map(found.map((violation) => [JSON.stringify(violation), violation])).values()];
  const route = routeFor(verification);
  return {
    checks: verification.rulings.flatMap(({ rule, names }) =>
      names.map((name) => ({ constraint: rule.constraint.id, name, params: rule.params })),
    ),
    violations,
    tool_score: violations.length === 0 ? 1 : 0,
    recommended_action: route === 'accept' ? route : permitted(route, allowed),
  };
}

/** Why a constraint is unmet, in words that quote nothing from the text. */
export function reasonsOf({ rule, faults, doubt }: Ruling): string[] {
  if (faults.length > 0) return faults.map(({ message }) => message);
  return [`Could not verify "${rule.constraint.description.replace(/\.$/, '')}". ${doubt}`];
}

function messageFor(last: Verification, action: Action): string {
  const found = obstacles(last);
  const asking = found.filter(({ rule, faults }) => faults.length > 0 && rule.constraint.correction.on_fail === 'ask');
  return [...new Set((action === 'ask' && asking.length > 0 ? asking : found).flatMap(reasonsOf))].join(' ');
}

function caveatsOf({ policy, params = {}, verifiers = {} }: RunRequest, last: Verification): string[] {
  const soft = last.rulings.filter(
    (ruling) => !ruling.rule.constraint.hard && !ruling.postponed && statusOf(ruling) !== 'pass',
  );
  const strays = Object.keys({ ...params, ...verifiers }).filter(
    (name) => !policy.constraints.some(({ id }) => id === name),
  );
  return [
    ...soft.flatMap(reasonsOf),
    ...strays.map((name) => `The policy has no constraint "${name}", so what was registered for it was not used.`),
    ...policy.evaluation.known_caveats,
  ];
}

function summary({ score, decision, hard_blockers }: Aix): AuditSummary['aix'] {
  return { score, decision, hard_blockers };
}

export function reportRun(request: RunRequest, { first, last, attempts, unwritten }: Run): RunResult {
  const { policy, prompt, candidate, allowedActions: allowed } = request;
  const decision = unwritten ? 'block' : decisionOf(last);
  const passed = decision === 'pass';
  const asks = passed && last.asksFor.length > 0;
  const released: Action = first.answer.original === last.answer.original ? 'accept' : 'revise';
  const held = permitted(unwritten ? 'defer' : lastRoute(last), allowed);
  const action = passed ? (asks ? 'ask' : released) : held;
  const message = passed ? (asks ? last.answer.original : undefined) : (unwritten ?? messageFor(last, action));

  const [before, after] = [aixOf(policy, first), aixOf(policy, last)];
  const firstReport = toolReport(first, allowed);
  const gate = decisionOf(first) === 'pass' ? 'pass' : 'block';
  return {
    adapter: { name: policy.adapter_name, version: policy.version, domain: policy.domain.name },
    prompt,
    candidate_answer: candidate ?? null,
    final_answer: passed ? last.answer.original : null,
    gate_decision: decision,
    recommended_action: action,
    ...(message !== undefined && { message }),
    constraint_results: last.rulings.map(resultOf),
    tool_report: toolReport(last, allowed),
    aix: after,
    ...(candidate !== undefined && {
      candidate_gate: gate,
      candidate_constraint_results: first.rulings.map(resultOf),
      candidate_tool_report: firstReport,
      candidate_aix: before,
    }),
    attempts,
    caveats: caveatsOf(request, last),
    audit_summary: {
      ...(candidate !== undefined && { candidate_gate: gate, candidate_aix: summary(before) }),
      gate_decision: decision,
      recommended_action: action,
      aix: summary(after),
      violation_count: firstReport.violations.length,
      violation_codes: [...new Set(firstReport.violations.map(({ code }) => code))].sort(),
    },
  };
}
