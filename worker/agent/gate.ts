import type { Library } from '../../core/gate/library.ts';
import { GATE_LIMITS } from '../../core/gate/limits.ts';
import { Loop } from '../../core/gate/run/loop.ts';
import { type Run, reasonsOf, reportRun } from '../../core/gate/run/report.ts';
import { type Opened, openPolicy } from '../../core/gate/run/request.ts';
import { obstacles } from '../../core/gate/run/route.ts';
import type { Ruling } from '../../core/gate/run/verify.ts';
import type { GateReport } from '../../core/gate/summary.ts';
import type { Evidence, Generate, Hooks, PolicyOption, ProposedCall, RunResult } from '../../core/gate/types.ts';
import { isRecord } from '../../core/json.ts';
import { checkLimit } from '../../core/limits.ts';
import type { Abortable, Executed } from '../../core/types.ts';

export type Gate = Opened & Hooks;

export interface Turn extends Abortable {
  /** The person's own words, from which limits are read. */
  prompt: string;
  /** The calls that have run. Their results are the evidence. */
  calls: Executed[];
  generate?: Generate;
}

/** `parameters` names the arguments at fault. */
export type CallVerdict = { report: GateReport } & (
  | { kind: 'pass' }
  | { kind: 'question'; text: string; parameters: string[] }
  | { kind: 'blocked'; reason: string }
);

export type AnswerVerdict = { report: GateReport } & (
  | { kind: 'answer'; text: string }
  | { kind: 'question'; text: string; parameters: string[] }
  | { kind: 'blocked'; reason: string }
);

/** Throws `invalid_argument`, naming the faults, when the policy is not valid. */
export function openGate(library: Library, option: PolicyOption): Gate {
  const gate = (isRecord(option) && 'policy' in option ? option : { policy: option }) as Gate;
  return { ...gate, ...openPolicy(library, gate) };
}

/** One line for each value, such as `order id: 7`, which reads as the sentence that it stands for. */
function linesOf(value: unknown, label = ''): string[] {
  if (typeof value !== 'object' || value === null) return [label ? `${label}: ${value}` : String(value)];
  return Object.entries(value).flatMap(([key, member]) => {
    const words = Array.isArray(value) ? '' : key.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
    return linesOf(member, `${label} ${words}`.trim());
  });
}

/** Half of the limit is left for what the page retrieves. */
function evidenceOf(calls: Executed[]): Evidence[] {
  const share = Math.floor(GATE_LIMITS.evidenceCharacters / 2 / calls.length);
  const retrieved_at = new Date().toISOString();
  return calls.flatMap((call) =>
    'result' in call
      ? { source_id: call.tool, text: linesOf(call.result).join('\n').slice(0, share), retrieved_at }
      : [],
  );
}

function findingsOf(rulings: Ruling[], repaired: boolean): GateReport['findings'] {
  return rulings.flatMap((ruling) => {
    const { id: constraint, description, hard } = ruling.rule.constraint;
    return reasonsOf(ruling).map((message) => ({ constraint, description, hard, message, repaired }));
  });
}

function reportOf(subject: GateReport['subject'], { first, last }: Run, result: RunResult): GateReport {
  const isBlocked = result.final_answer === null;
  const isRepaired = !isBlocked && first.answer.original !== last.answer.original;
  const blocking = new Set(obstacles(last));
  const remaining = last.rulings.filter((ruling) => ruling.faults.length > 0 || blocking.has(ruling));
  const mended = first.rulings.filter(
    ({ faults }, index) => faults.length > 0 && last.rulings[index].faults.length === 0,
  );
  return {
    subject,
    status: isBlocked ? 'blocked' : isRepaired ? 'repaired' : 'passed',
    action: result.recommended_action,
    findings: [...findingsOf(remaining, false), ...findingsOf(isRepaired ? mended : [], true)],
    audit: result.audit_summary,
  };
}

async function screen(gate: Gate, candidate: string, turn: Turn, call?: ProposedCall): Promise<AnswerVerdict> {
  checkLimit(call ? 'The call' : 'The answer', candidate.length, GATE_LIMITS.textCharacters, 'characters');
  const { prompt, calls, generate, signal } = turn;
  const request = { ...gate, prompt, candidate, evidence: evidenceOf(calls), generate, signal };
  const run = await new Loop(request, call).run();
  const result = reportRun(request, run);
  const report = reportOf(call ? 'tool_call' : 'answer', run, result);
  const text = result.message ?? result.final_answer ?? '';
  if (result.recommended_action !== 'ask') {
    return result.final_answer === null ? { kind: 'blocked', reason: text, report } : { kind: 'answer', text, report };
  }
  const atFault = obstacles(run.last).flatMap(({ faults }) => faults.flatMap(({ parameter }) => parameter ?? []));
  return { kind: 'question', text, parameters: [...new Set([...run.last.asksFor, ...atFault])], report };
}

/** Never changes the call. */
export async function checkCall(gate: Gate, call: ProposedCall, turn: Turn): Promise<CallVerdict> {
  const verdict = await screen(gate, JSON.stringify(call.arguments), turn, call);
  return verdict.kind === 'answer' ? { kind: 'pass', report: verdict.report } : verdict;
}

export function gateAnswer(gate: Gate, candidate: string, turn: Turn): Promise<AnswerVerdict> {
  return screen(gate, candidate, turn);
}
