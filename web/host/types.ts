import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Preview } from '../../core/agent-protocol.ts';
import type { PolicyOption } from '../../core/gate/types.ts';
import type { ModelSelection, ModelStatus } from '../../core/protocol.ts';
import type {
  Abortable,
  Args,
  Awaitable,
  Choice,
  DownloadRequest,
  Effect,
  Explanation,
  Job,
  Json,
  Outcome,
  Plan,
  Proposal,
} from '../../core/types.ts';

export type { HostInfo, ModelSelection, ModelStatus } from '../../core/protocol.ts';

export interface HostOptions extends Job {
  /**
   * The writer: a hub id, or the URL of a folder (a hub checkout, or the output of `sayso pack`). In Node, also a path.
   * Setting it also has the writer word replies, and judge and rewrite for a policy.
   */
  model?: string;
  /** Of `model.safetensors`, or of a packed model's manifest, which covers every file. */
  sha256?: string;
  embedder?: string;
  /** Files are fetched from `<hub>/<id>/resolve/<revision>/<file>`. Default `https://huggingface.co`. */
  hub?: string;
  /** URL of the runtime folder. Default `runtime/` beside the module. */
  runtime?: string;
  /** Separates memory within one page origin, for example by account. */
  namespace?: string;
  /** Where the writer runs. */
  backend?: 'auto' | 'wasm' | 'webgpu';
  threads?: number;
}

/** A page needs the reader, the writer if it set `model`, and the embedder if it set `embedder` or uses memory. */
export interface Models {
  status(selection?: ModelSelection): Promise<ModelStatus>;
  load(job?: Job & ModelSelection): Promise<void>;
  /** Removes all three, unless `only` names some. */
  remove(selection?: ModelSelection): Promise<void>;
}

export interface GenerateRequest extends Abortable {
  prompt: string;
  /** With a schema, the answer is JSON text that passes it. */
  schema?: object;
  maxTokens?: number;
  onText?(delta: string): void;
}

export interface AgentOptions {
  instructions?: string;
  /** From `agent.history`, to continue after a navigation. Never restores a proposal. */
  history?: Json;
  memory?: boolean;
  policy?: PolicyOption;
  /** Default 8. */
  maxSteps?: number;
  locale?: string;
  timeZone?: string;
  /** RFC 3339. Fixes the clock, for tests. */
  now?: string;
  /** Replaces the sentences that the agent says, by key. */
  strings?: Record<string, string>;
  /** Gets a message that no tool fits. Text that it returns is the answer. */
  fallback?(message: string, context: { signal: AbortSignal }): Awaitable<unknown>;
  /** Asked before this agent downloads the writer or the embedder. Unless it gives `true`, the agent does without. */
  approveDownload?(request: DownloadRequest, context: { signal: AbortSignal }): Awaitable<boolean>;
}

export interface Tool<A = Args, R = unknown> {
  /** Letters, digits, `_`, `-` and `.`. */
  name: string;
  /** What it was called before it was imported. A policy's `tools` match this too. */
  originalName?: string;
  title?: string;
  description: string;
  /** JSON Schema, or a Standard Schema that converts to it and types `A`. */
  parameters: object;
  /** Anything but `read_only` needs the person's approval. Default `state_changing`. */
  effect?: Effect;
  /** Runs in the page, only with arguments that pass the schema. */
  handler(args: A, context: { signal: AbortSignal; proposal?: Proposal }): Awaitable<R>;
  /** For the dialog: where the data goes. */
  destination?: string;
  /** For the dialog: what is touched. */
  scope?: string;
  /** Sample requests that help choose this tool. */
  examples?: string[];
  /** The page's live things that a parameter may name. */
  choices?: Record<string, (context: { query: string; signal: AbortSignal }) => Awaitable<Choice[]>>;
  /** What the page supplies when the request does not, such as the selected item. */
  defaults?: Record<string, () => Awaitable<Choice | undefined>>;
  /** Parameters that the model may write itself. */
  compose?: string[];
  /** What will happen, or why it cannot. Runs before the proposal, and again on approval. */
  preview?(args: A): Awaitable<Preview>;
  /** The sentence to show for a result. */
  reply?(result: R, args: A): string;
  /** Reverses one call, given what its handler returned. It serves "undo that", and corrections such as "no, Friday". */
  undo?(result: R, args: A, context: { signal: AbortSignal }): unknown;
  /** For `<sayso-agent>`: a DOM node or text to show for a result, such as rows that can be clicked. It gets JSON. */
  render?(result: R, args: A): unknown;
  /** For a `read_only` tool: gets the values found so far, while the person is asked about the rest. */
  partial?(args: Partial<A>): unknown;
  /** Default 30,000. */
  timeoutMs?: number;
  /** Someone else's tool. It never replaces another, and no decision about it holds for another. */
  imported?: boolean;
}

/** A tool whose arguments take their type from its Zod, Valibot or other Standard Schema. */
export type TypedTool<A, R = unknown> = Tool<A, R> & { parameters: StandardSchemaV1<unknown, A> };

/** Marks what `defineTool` has checked already, so that tools of different types can share a list. Only a type. */
export type Defined = { readonly '~defined': true };

export interface RequestOptions extends Abortable {
  /** Skips choosing: the message only fills this tool's arguments. */
  tool?: string;
}

export interface Agent {
  /** A name that is registered again is replaced, and an equal tool keeps its proposal. Aborting the signal removes this registration. */
  registerTool<A = Args, R = unknown>(tool: TypedTool<A, R> | Tool<A, R> | Defined, options?: Abortable): Promise<void>;
  run(message: string, options?: RequestOptions): Promise<Outcome>;
  /** Starts a call that comes from outside, such as another agent's. Its values are ungrounded. Needs no model. */
  propose(tool: string, args: Args, options?: Abortable): Promise<Outcome>;
  /** Only `true` approves. If the tool's preview has changed, nothing runs, and the outcome is a new proposal. */
  confirm(proposal: Proposal, approve: boolean, options?: Abortable): Promise<Outcome>;
  amend(proposal: Proposal, args: Args, options?: Abortable): Promise<Outcome>;
  /** Answers the pending question with one of its options. */
  choose(value: Json, options?: Abortable): Promise<Outcome>;
  /** Reverses the last request that changed anything, at once and only once. Call it when the person asks. */
  undo(options?: Abortable): Promise<Outcome>;
  /** What `run` would call. Runs no handler and changes nothing. */
  plan(message: string, options?: RequestOptions): Promise<Plan>;
  /** What `run` would call, and why. Runs no handler, changes nothing, and is never `busy`. */
  explain(message: string, options?: RequestOptions): Promise<Explanation>;
  /** Loads the reader and reads the registered tools. With `model`, loads the writer too. Never asks `approveDownload`. */
  prepare(job?: Job): Promise<void>;
  /** Starts on a request that is still being typed. Never downloads, never throws, and gives way to a real request. */
  anticipate(draft: string): void;
  readonly history: Json;
  reset(): Promise<void>;
  close(): Promise<void>;
}
