import type { JsonSchema } from '../schema/types.ts';
import type { Span } from '../text/spans.ts';
import type { Abortable, Args, Awaitable } from '../types.ts';
import type { Constraint, Layer, Policy, Severity, Thresholds } from './policy/types.ts';
import type { Action, AixSummary, AuditSummary, GateDecision } from './summary.ts';

export interface Evidence {
  source_id: string;
  text: string;
  /** RFC 3339. */
  retrieved_at?: string;
  trust_tier?: string;
  redaction_status?: string;
  /** Values for checks' parameters, by constraint id. */
  params?: Record<string, Args>;
}

export type Violation = { code: string; severity: Severity; message: string };
export type ToolCall = { tool: string; arguments: Args };
/** A call, with what its tool was called before it was imported, and the schema of its arguments. */
export type ProposedCall = ToolCall & { originalName?: string; parameters?: JsonSchema };

/** Plain JSON, as is all that hooks take and give, so that they work across a worker boundary. */
export interface VerifierInput {
  constraint: Constraint;
  prompt: string;
  /** The answer, or a call's arguments as JSON. */
  candidate: string;
  call?: ToolCall;
  evidence: Evidence[];
  params: Args;
}

type Finding = Pick<Violation, 'message'> & Partial<Violation>;

/** `true` and an empty list pass. Anything not listed here counts as no answer. */
export type Verdict =
  | boolean
  | Finding[]
  | {
      status: 'pass' | 'fail' | 'unknown' | 'needs_evidence';
      message?: string;
      violations?: Finding[];
      /** From 0 to 1. Below 0.5, the verdict counts as `unknown`. */
      confidence?: number;
    };

export interface EvidenceNeed {
  prompt: string;
  /** The constraints that lack evidence, with the sources that each one names and why it asks. */
  constraints: { id: string; description: string; sources: string[]; reasons: string[] }[];
}

export interface Hooks {
  /** Values for checks' parameters, by constraint id. */
  params?: Record<string, Args>;
  /** By constraint id. A constraint that also has a check must satisfy both. */
  verifiers?: Record<string, (input: VerifierInput) => Awaitable<Verdict>>;
  retrieve?(need: EvidenceNeed): Awaitable<Evidence[]>;
  /** Decides `human_review` constraints. Only `true` approves. */
  review?(request: VerifierInput): Awaitable<boolean>;
}

export type PolicyOption = Policy | ({ policy: Policy } & Hooks);

export type Generate = (
  request: { prompt: string; schema?: object; maxTokens?: number } & Abortable,
) => Promise<string>;

export type ExaminationRequest = { known: string; answer: string } & Abortable;

/** Places in the answer. */
export interface Examination {
  /** Words that add to what is known, change it, or promise more. */
  unsupported: Span[];
  /** Words that may do so. They count only where a rule finds fault too. */
  suspect: Span[];
  /** Foods and vehicles that are named, but not offered. */
  unoffered: Span[];
  /** Sentences that say what is uncertain. */
  doubts: Span[];
  /** Sentences that ask a customer for details. */
  requests: Span[];
  /** Amounts that give a plan's whole cost. */
  totals: Span[];
  /** Amounts that add nothing to it, such as a saving or a price given for comparison. */
  unspent: Span[];
  /** The prices of admissions and tours. */
  tickets: Span[];
  /** Amounts that may be such prices. They count only where a rule takes them for one too. */
  possibleTickets: Span[];
  /** Words that ask for a secret, or give away what is to be withheld. */
  secrets: Span[];
}

export type Examine = (request: ExaminationRequest) => Promise<Examination>;

export interface RunRequest extends Hooks, Abortable {
  policy: Policy;
  prompt: string;
  candidate?: string;
  evidence?: Evidence[];
  /** Writes and rewrites answers. Without `judge`, it also judges soft constraints. */
  generate?: Generate;
  /** Decides `model_judge` constraints. A hard one is `unknown` without this or a verifier. */
  judge?: Generate;
  /** Reads the answer for its meaning, as `host.examine` does. In Node that is the default, and `false` turns it off. */
  examine?: Examine | false;
  /** Rounds of repair or retrieval. Default 2. */
  maxRounds?: number;
  /** The wait for any one hook. By default 10 s for a verifier or retrieval, and 5 min for the model or a person. */
  timeoutMs?: number;
  /** The routes that the caller can act on. By default, all. Any other becomes the nearest of these. */
  allowedActions?: Action[];
}

export interface ConstraintResult {
  id: string;
  layer: Layer;
  hard: boolean;
  status: 'pass' | 'fail' | 'unknown' | 'skipped';
  description: string;
  violations: Violation[];
  /** Why the status is `unknown` or `skipped`. */
  note?: string;
}

export interface ToolReport {
  /** What ran for each constraint, with the parameters it resolved. */
  checks: { constraint: string; name: string; params: Args }[];
  violations: Violation[];
  tool_score: 0 | 1;
  recommended_action: Action;
}

export interface Aix extends AixSummary {
  aix_version: '0.1';
  components: Partial<Record<Layer, number>>;
  base_score: number;
  penalty: number;
  beta: number;
  thresholds: Thresholds;
  notes: string[];
}

export interface Attempt {
  /** 0 for the first answer, when the gate had to write it. */
  round: number;
  method: 'generate' | 'retrieve' | 'edit' | 'regenerate';
  /** The constraints that failed after this step. */
  failing: string[];
  /** Why the step gave nothing. */
  note?: string;
}

export interface RunResult {
  adapter: { name: string; version: string; domain: string };
  prompt: string;
  candidate_answer: string | null;
  /** The only text to show as an answer. Null unless every hard constraint passed. */
  final_answer: string | null;
  /** The `candidate_…` fields below are absent when no candidate was supplied. */
  candidate_gate?: 'pass' | 'block';
  gate_decision: GateDecision;
  recommended_action: Action;
  /** The question to ask, or the reason there is no answer. */
  message?: string;
  constraint_results: ConstraintResult[];
  candidate_constraint_results?: ConstraintResult[];
  tool_report: ToolReport;
  candidate_tool_report?: ToolReport;
  aix: Aix;
  candidate_aix?: Aix;
  attempts: Attempt[];
  caveats: string[];
  audit_summary: AuditSummary;
}
