import type { GateReport } from './gate/summary.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Args = Record<string, Json>;
export type Awaitable<T> = T | Promise<T>;
export type Abortable = { signal?: AbortSignal };
export type Progress = { stage: string; loaded: number; total: number };
export type Job = Abortable & { onProgress?(progress: Progress): void };

export type ModelName = 'reader' | 'writer' | 'embedder' | 'examiner';

/** A download that an agent has come to need. */
export interface DownloadRequest {
  model: 'writer' | 'embedder';
  /** A `compose` parameter, the other uses of the writer on a page that sets `model`, or memory. */
  purpose: 'compose' | 'model' | 'memory';
  /** 0 if the server will not say. */
  bytes: number;
}

export type Effect = 'read_only' | 'confirmation_required' | 'state_changing';

/** One of the page's things. A list of them is in the order on screen. */
export type Choice = {
  value: Json;
  label: string;
  aliases?: string[];
  /** What people may pick it by. Dates are ISO 8601, and several tags are joined with commas. */
  fields?: Record<string, string | number | boolean | null>;
  selected?: boolean;
  /** Default true. */
  visible?: boolean;
};

/** Offsets are UTF-16 indexes into `message`, which is the person's own text. */
export type Source =
  | { from: 'request'; message: string; start: number; end: number }
  | { from: 'choice' | 'page' | 'default' | 'person' } // grounded
  | { from: 'tool_result' | 'memory' | 'model' }; // ungrounded

/** `sources`, `labels` and `ungrounded` use JSON Pointers into `arguments`, such as `/minutes`. */
export interface Call {
  tool: string;
  arguments: Args;
  sources: Record<string, Source>;
  labels: Record<string, string>;
  ungrounded: string[];
}

/** The arguments found so far, and the names of those still needed. */
export type Missing = Call & { parameters: string[]; options?: Choice[] };
/** `decision` is what the words say of a pending proposal. Acting on it is for whoever knows that a person typed them. */
export type Plan = { calls: Call[]; missing?: Missing; decision?: 'approve' | 'deny' };
/** A tool that a message may have been for. `agent.run(message, { tool })` takes it. */
export type Alternative = Pick<Call, 'tool' | 'arguments' | 'labels'> & { title: string };
/** A stretch of a message, by UTF-16 offsets. */
export type Words = { text: string; start: number; end: number };
/** The words that gave the argument at `pointer` its value. */
export type ExplainedValue = Words & { tool: string; pointer: string; value: Json };
export type Explanation = Plan & {
  /** The tools that were weighed, likeliest first. A score is a chance, from 0 to 1. */
  tools: { tool: string; title: string; score: number }[];
  /** Of `calls` and `missing`. */
  values: ExplainedValue[];
  /** The words that gave no value. They include those that chose the tool. */
  leftover: Words[];
  alternatives: (Alternative & { values: ExplainedValue[] })[];
};
export type Executed = Call & ({ result: Json } | { error: string });

/** Plain JSON, so that it can be stored in a framework's state and handed back. */
export interface Proposal extends Call {
  id: string;
  digest: string;
  effect: Effect;
  title: string;
  summary?: string;
  confirmLabel?: string;
  /** From the preview: the state that the call would act on. */
  revision?: string;
  /** The message that led to it. A call from outside has none. */
  said?: string;
  /** The calls that approving it reverses. */
  undoes?: Call[];
  /** Why the person is being asked again. */
  notice?: string;
  /** The tool's JSON Schema, which edited arguments must pass. */
  schema?: object;
  destination?: string;
  scope?: string;
  /** RFC 3339. */
  expiresAt: string;
}

/** A memory that an answer or an argument came from. */
export type UsedMemory = { nodeId: string; text: string; timestamp: string };

export type Outcome = {
  calls: Executed[];
  text?: string;
  reason?: string;
  /** With a policy: what it blocked or repaired, and why. */
  gate?: GateReport;
  memories?: UsedMemory[];
  /** After a miss or a close call, the likeliest other tools. */
  alternatives?: Alternative[];
  /** `agent.undo()` would reverse what this request did. */
  undoable?: true;
} & (
  | { kind: 'answer'; text: string }
  | { kind: 'question'; text: string; missing: Missing }
  | { kind: 'action_proposal'; proposal: Proposal /** Aborts when it lapses. */; lapsed: AbortSignal }
  | { kind: 'stopped'; reason: string; code: 'denied' | 'no_tool' | 'blocked' | 'tool_failed' | 'step_limit' }
);
