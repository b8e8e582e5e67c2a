import type { Abortable, Executed } from '../types.ts';
import type { Policy } from './policy/types.ts';
import type { GateReport, Generate, Hooks, ToolCall } from './types.ts';

export type PolicyOption = Policy | ({ policy: Policy } & Hooks);
export type Gate = { policy: Policy } & Hooks;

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
export function openGate(_option: PolicyOption): Gate {
  throw new Error('Not built yet.');
}

/** Never changes the call. */
export function checkCall(_gate: Gate, _call: ToolCall, _turn: Turn): Promise<CallVerdict> {
  throw new Error('Not built yet.');
}

export function gateAnswer(_gate: Gate, _candidate: string, _turn: Turn): Promise<AnswerVerdict> {
  throw new Error('Not built yet.');
}
