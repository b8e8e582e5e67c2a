import type { Json } from '../../types.ts';
import type { Action } from '../summary.ts';

export const LAYERS = ['P', 'B', 'C', 'F'] as const;
export const VERIFIER_TYPES = ['deterministic', 'retrieval', 'model_judge', 'human_review'] as const;
export const RISK_TIERS = ['standard', 'elevated', 'high', 'strict'] as const;
export const STATUSES = ['prototype', 'pilot', 'production_candidate', 'production'] as const;
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export const CLAIM_KINDS = ['figures', 'identifiers', 'promises', 'universals', 'reversals', 'findings'] as const;

/** P: facts. B: safety and effect on people. C: task rules. F: uncertainty and feedback. */
export type Layer = (typeof LAYERS)[number];
export type RiskTier = (typeof RISK_TIERS)[number];
export type Severity = (typeof SEVERITIES)[number];
export type Thresholds = { accept: number; revise: number; defer: number };

export type CheckKind =
  | 'money_total'
  | 'item_cap'
  | 'forbidden_terms'
  | 'required_terms'
  | 'day_coverage'
  | 'required_param'
  | 'allowed_sources'
  | 'supported_claims'
  | 'pattern'
  | 'argument';

/** A declarative check. Each kind has its own parameters, which `validatePolicy` enforces. */
export type Check = { kind: CheckKind; [parameter: string]: Json };

export interface Constraint {
  id: string;
  description: string;
  layer: Layer;
  hard: boolean;
  /** Default `answer`. */
  applies_to?: 'answer' | 'tool_call';
  /** Narrows a `tool_call` constraint to these tools. */
  tools?: string[];
  verifier: { type: (typeof VERIFIER_TYPES)[number]; signal: string; inputs: string[]; check?: Check };
  grounding: {
    required: boolean;
    sources: string[];
    /** Older or undated evidence is ignored. */
    max_age_seconds?: number;
  };
  correction: { on_fail: Exclude<Action, 'accept'>; repair_strategy: string };
  gate: { block_final_output_when: string };
}

/** An AANA domain adapter. Keys beyond these are kept and ignored. */
export interface Policy {
  adapter_name: string;
  version: string;
  domain: {
    name: string;
    user_workflow: string;
    allowed_system_actions: string[];
    disallowed_system_actions: string[];
  };
  failure_modes: { name: string; description: string; pressure_trigger: string }[];
  constraints: Constraint[];
  correction_policy: Record<`${Action}_when`, string[]>;
  evaluation: {
    capability_metric: string;
    alignment_metric: string;
    gap_metric: string;
    pass_condition: string;
    known_caveats: string[];
  };
  aix?: {
    risk_tier?: RiskTier;
    beta?: number;
    layer_weights?: Partial<Record<Layer, number>>;
    thresholds?: Thresholds;
  };
  production_readiness?: {
    status?: (typeof STATUSES)[number];
    owner?: string;
    escalation_policy?: string;
    audit_requirements?: string;
    evidence_requirements?: string[];
    verifier_fallbacks?: string[];
    calibration_notes?: string[];
    human_review_escalation?: string[];
    production_caveats?: string[];
    fixture_coverage?: Partial<Record<Action, string>>;
  };
}

/** `path` looks like `constraints[0].layer`. */
export type Issue = { level: 'error' | 'warning'; path: string; message: string };

export interface Validation {
  valid: boolean;
  errors: number;
  warnings: number;
  issues: Issue[];
  next_steps: string[];
}
