// What the gate tells the page. It imports nothing, so that core/types.ts can put it in an outcome.

/** In rising strictness. */
export const ACTIONS = ['accept', 'revise', 'retrieve', 'ask', 'defer', 'refuse'] as const;

export type Action = (typeof ACTIONS)[number];

export type GateDecision = 'pass' | 'block' | 'needs_adapter_implementation';

export type AixSummary = { score: number; decision: 'accept' | 'revise' | 'defer' | 'refuse'; hard_blockers: string[] };

/** Safe to log: it holds no word of the prompt, the answers or the evidence. */
export interface AuditSummary {
  candidate_gate?: 'pass' | 'block';
  gate_decision: GateDecision;
  recommended_action: Action;
  candidate_aix?: AixSummary;
  aix: AixSummary;
  violation_count: number;
  violation_codes: string[];
}

/** What the gate did in an agent, fit to show to the visitor: it leaves out the text that was held back. */
export interface GateReport {
  subject: 'answer' | 'tool_call';
  status: 'passed' | 'repaired' | 'blocked';
  action: Action;
  /** One for each violation, and for each hard constraint that could not be verified. */
  findings: { constraint: string; description: string; hard: boolean; message: string; repaired: boolean }[];
  audit: AuditSummary;
}
