// What the agent in the worker offers the page, and what it needs back. Apart from signals and `onProgress`,
// every argument and result is plain JSON.
import type { JsonSchema, Problem } from './schema/types.ts';
import type {
  Abortable,
  Args,
  Choice,
  Effect,
  Executed,
  Explanation,
  Job,
  Json,
  Outcome,
  Plan,
  Proposal,
} from './types.ts';

/** A tool without its functions. */
export interface ToolDescription {
  /** Numbers the registration, so that a callback never reaches another tool that took the same name. */
  id: number;
  name: string;
  originalName?: string;
  title?: string;
  description: string;
  parameters: JsonSchema;
  effect: Effect;
  destination?: string;
  scope?: string;
  examples?: string[];
  compose?: string[];
  timeoutMs?: number;
  /** The parameters that have a `choices` function. */
  choices?: string[];
  /** A number for each of those functions. One that several tools share is called once for a message. */
  listers?: number[];
  /** The parameters that have a `defaults` function. */
  defaults?: string[];
  imported?: boolean;
  hasPreview?: boolean;
  hasReply?: boolean;
  hasUndo?: boolean;
  /** The parameters came from a Standard Schema, whose own validator stays in the page. */
  hasValidator?: boolean;
}

/** A policy without its functions. */
export interface PolicyDescription {
  policy: Json;
  params?: Record<string, Args>;
  /** The constraint ids that have a verifier in the page. */
  verifiers?: string[];
  hasRetrieve?: boolean;
  hasReview?: boolean;
}

/** The agent's options, which the agent checks itself. */
export interface AgentSettings {
  instructions?: string;
  history?: Json;
  memory?: boolean;
  /** The page has a say in each download but the reader's. */
  hasApproveDownload?: boolean;
  hasFallback?: boolean;
  policy?: PolicyDescription;
  maxSteps?: number;
  locale?: string;
  timeZone?: string;
  now?: string;
  strings?: Record<string, string>;
}

/** `revision` names the state that the call would act on, where the summary cannot tell two states apart. */
export type Shown = { summary: string; confirmLabel?: string; revision?: string };
export type Preview = Shown | { refuse: string };

/** With a `receipt`, the page keeps the result as the handler gave it, for `undo`. */
export type RunContext = { signal: AbortSignal; proposal?: Proposal; receipt?: string };

/** The page's functions. `tool` is a registration's id. The agent puts a deadline on each call, and catches throws. */
export interface AgentCallbacks {
  /** `signal` aborts on a timeout, an aborted request, `reset` and `close`. No result is `null`. */
  handler(tool: number, args: Args, context: RunContext): Promise<Json>;
  undo(tool: number, result: Json, args: Args, context: { signal: AbortSignal; receipt: string }): Promise<void>;
  preview(tool: number, args: Args): Promise<Preview>;
  choices(tool: number, parameter: string, context: { query: string; signal: AbortSignal }): Promise<Choice[]>;
  defaults(tool: number, parameter: string): Promise<Choice | undefined>;
  reply(tool: number, result: Json, args: Args): Promise<string>;
  /** The Standard Schema's issues, with JSON Pointers for paths. */
  validate(tool: number, args: Args): Promise<Problem[]>;

  fallback(message: string, context: { signal: AbortSignal }): Promise<string | undefined>;
  verify(constraint: string, input: Json): Promise<Json>;
  retrieve(need: Json): Promise<Json[]>;
  review(request: Json): Promise<boolean>;

  /** The pending proposal can no longer be confirmed. */
  onLapse(proposal: string, reason: string): void;
  /** Sent before the call that changed it settles. `forgot` says that the cause was the deletion of a memory. */
  onHistory(history: Json, forgot: boolean): void;
  /** A handler has settled. The page keeps these, to say what had run if the worker dies. */
  onExecuted(call: Executed): void;
}

type WithoutSignal<T> = T extends unknown ? Omit<T, 'lapsed'> : never;
/** The page adds a proposal's `lapsed` signal, and aborts it from `onLapse`. */
export type AgentOutcome = WithoutSignal<Outcome>;

export type RequestOptions = { tool?: string } & Abortable;

export interface AgentApi {
  /** Settles once the history that it was given holds nothing that has been forgotten since. Never rejects. */
  readonly opened: Promise<void>;
  /** Takes effect before it returns, so registrations and removals apply in call order. */
  registerTool(tool: ToolDescription): Promise<void>;
  /** Does nothing when that registration has been replaced or removed. */
  removeTool(id: number): Promise<void>;
  run(message: string, options?: RequestOptions): Promise<AgentOutcome>;
  confirm(proposal: Proposal, approve: boolean, options?: Abortable): Promise<AgentOutcome>;
  amend(proposal: Proposal, args: Args, options?: Abortable): Promise<AgentOutcome>;
  choose(value: Json, options?: Abortable): Promise<AgentOutcome>;
  /** A call from outside, such as another agent's. All its values count as a model's, and it needs no model. */
  propose(tool: string, args: Args, options?: Abortable): Promise<AgentOutcome>;
  undo(options?: Abortable): Promise<AgentOutcome>;
  plan(message: string, options?: RequestOptions): Promise<Plan>;
  explain(message: string, options?: RequestOptions): Promise<Explanation>;
  prepare(job?: Job): Promise<void>;
  /** Starts on a request that is still being typed. Never fails, downloads or calls the page. */
  anticipate(draft: string): Promise<void>;
  reset(): Promise<void>;
  close(): Promise<void>;
}
