export const TIERS = ['raw', 'daily', 'weekly', 'monthly', 'quarterly', 'yearly'] as const;
export type Tier = (typeof TIERS)[number];

/** A cognitive state. Each dimension runs from 0 to 1. */
export type AvecInput = { stability: number; friction: number; logic: number; autonomy: number };
/** `psi` is the sum of the dimensions. */
export type Avec = AvecInput & { psi: number };

/** What an STTP text says. Times are RFC 3339, in UTC. */
export interface ParsedNode {
  raw: string;
  sessionId: string;
  tier: Tier;
  timestamp: string;
  compressionDepth: number;
  parentNodeId: string | null;
  contextSummary: string | null;
  userAvec: Avec;
  modelAvec: Avec;
  compressionAvec: Avec | null;
  rho: number;
  kappa: number;
  psi: number;
}

export interface MemoryNode extends ParsedNode {
  nodeId: string;
  syncKey: string;
  /** What to show a person: a note's own text, else the summary, else the content's values. */
  text: string;
  /** Set on a learned example: the tool that `text` asks for. */
  tool?: string;
  updatedAt: string;
  embeddingModel: string | null;
  embeddingDimensions: number | null;
  embeddedAt: string | null;
}

export type SttpProfile = 'tolerant' | 'strict' | 'strict_typed_ir';
export type SttpLayer = 'provenance' | 'envelope' | 'content' | 'metrics';
/** `start` and `end` are UTF-16 indexes. `line` and `column` count from 1. */
export type SttpSpan = { start: number; end: number; line: number; column: number };

export interface SttpDiagnostic {
  code: string;
  message: string;
  severity: 'fatal' | 'error' | 'warning' | 'info';
  /** Whether it makes the node fail a strict profile. */
  strictImpact: boolean;
  span?: SttpSpan;
}

export interface SttpResult {
  success: boolean;
  node?: ParsedNode;
  error?: string;
  profile: SttpProfile;
  strictValid: boolean;
  diagnostics: SttpDiagnostic[];
  canonicalAst?: Partial<Record<SttpLayer, { source: string; span: SttpSpan }>>;
}

/** What the writer needs. Content keys are `name(confidence)`; a bare name gets the confidence 1. */
export interface SttpDraft {
  content: Record<string, unknown>;
  sessionId?: string;
  timestamp?: string;
  tier?: Tier;
  contextSummary?: string;
  compressionDepth?: number;
  parentNodeId?: string | null;
  userAvec?: AvecInput;
  modelAvec?: AvecInput;
  compressionAvec?: AvecInput;
  rho?: number;
  kappa?: number;
}
