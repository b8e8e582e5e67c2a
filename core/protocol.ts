// Everything that passes between the page, the runtime frame and the worker.

import type { AgentOutcome, AgentSettings, Preview, ToolDescription } from './agent-protocol.ts';
import type { Examination } from './gate/types.ts';
import type { Context } from './link.ts';
import type { ListUpdate } from './lists.ts';
import type { MEMORY_METHODS, Provider } from './memory/index.ts';
import type { Problem } from './schema/types.ts';
import type {
  Args,
  Awaitable,
  Choice,
  DownloadRequest,
  Executed,
  Explanation,
  Json,
  ModelName,
  Plan,
  Progress,
  Proposal,
} from './types.ts';

/** Goes up whenever this file changes in a way that an older page or runtime would misread. */
export const PROTOCOL = 2;

/** By `postMessage`, from the frame to its parent. `loaded` must keep its shape, so that any page can name a mismatch. */
export type FrameMessage =
  | { sayso: 'loaded'; protocol: number; release: string }
  | { sayso: 'ready' }
  | { sayso: 'pong' }
  | { sayso: 'failed'; reason: string };

/** By `postMessage`, from the page to the frame. `connect` carries the worker's end of the channel. */
export type PageMessage = { sayso: 'connect'; protocol: number } | { sayso: 'ping' };

/** From the frame to the worker, with the channel. The origin is the one that the browser reported, not the page. */
export type WorkerStart = { origin: string };

export interface WorkerSettings {
  model?: string;
  sha256?: string;
  embedder?: string;
  hub?: string;
  namespace?: string;
  backend?: 'auto' | 'wasm' | 'webgpu';
  threads?: number;
}

export interface HostInfo {
  /** The writer's. */
  model: string;
  /** The writer's once that is loaded, and otherwise the reader's. Null while neither is. */
  backend: 'wasm' | 'webgpu' | null;
  threads: number;
  /** Whether the worker may share memory, which threads need. */
  isolated: boolean;
  storage: 'persistent' | 'evictable' | 'session';
}

export interface ModelSelection {
  /** In place of the models that this page needs. */
  only?: ModelName[];
}

export interface ModelStatus {
  stored: boolean;
  downloadBytes: number;
  storedBytes: number;
}

export type MemoryMethod = (typeof MEMORY_METHODS)[number] | 'export';
export const PROVIDER_METHODS = ['embedSemantic', 'embedAvec', 'scoreAvec'] as const;
export type ProviderMethod = (typeof PROVIDER_METHODS)[number];
/** A provider without its functions. `key` numbers the registration. */
export type ProviderDescription = Pick<Provider, 'id' | 'capabilities' | 'model'> & {
  key: number;
  methods: ProviderMethod[];
};

type ToAgent<Input = unknown> = { agent: number } & Input;
type ToTool<Input> = ToAgent<{ tool: number } & Input>;
type Request = ToAgent<{ message: string; tool?: string }>;

/** What the page may ask of the worker. */
export interface WorkerService {
  open(settings: WorkerSettings): Promise<HostInfo>;
  close(): Promise<void>;
  generate(request: { prompt: string; schema?: object; maxTokens?: number }, context: Context<string>): Promise<string>;
  examine(request: { known: string; answer: string }, context: Context): Promise<Examination>;

  'models.status'(input: ModelSelection): Promise<ModelStatus>;
  'models.load'(input: ModelSelection, context: Context<Progress>): Promise<void>;
  'models.remove'(input: ModelSelection): Promise<void>;

  'memory.call'(input: { method: MemoryMethod; request: unknown }, context: Context<Progress>): Promise<unknown>;
  'memory.addProvider'(provider: ProviderDescription): Promise<void>;
  'memory.removeProvider'(key: number): Promise<void>;

  'agent.open'(input: ToAgent<{ settings: AgentSettings }>): Promise<void>;
  'agent.registerTool'(input: ToAgent<{ tool: ToolDescription }>): Promise<void>;
  'agent.removeTool'(input: ToAgent<{ tool: number }>): Promise<void>;
  'agent.run'(input: Request, context: Context): Promise<AgentOutcome>;
  'agent.propose'(input: ToAgent<{ tool: string; args: Args }>, context: Context): Promise<AgentOutcome>;
  'agent.confirm'(input: ToAgent<{ proposal: Proposal; approve: boolean }>, context: Context): Promise<AgentOutcome>;
  'agent.amend'(input: ToAgent<{ proposal: Proposal; args: Args }>, context: Context): Promise<AgentOutcome>;
  'agent.choose'(input: ToAgent<{ value: Json }>, context: Context): Promise<AgentOutcome>;
  'agent.undo'(input: ToAgent, context: Context): Promise<AgentOutcome>;
  'agent.plan'(input: Request, context: Context): Promise<Plan>;
  'agent.explain'(input: Request, context: Context): Promise<Explanation>;
  'agent.prepare'(input: ToAgent, context: Context<Progress>): Promise<void>;
  'agent.anticipate'(input: ToAgent<{ draft: string }>): Promise<void>;
  'agent.reset'(input: ToAgent): Promise<void>;
  'agent.close'(input: ToAgent): Promise<void>;
}

/** What the worker may ask of the page. It has no other way in. */
export interface PageService {
  info(info: HostInfo): void;
  progress(progress: Progress): void;
  warn(message: string): void;
  /** Emits once the writer may be downloaded or loaded, and stands guard over that until it is aborted. */
  guard(input: undefined, context: Context<undefined>): Promise<void>;
  /** Only a page may ask the browser to keep its storage. */
  persist(): Promise<void>;

  'tool.handler'(input: ToTool<{ args: Args; proposal?: Proposal; receipt?: string }>, context: Context): Promise<Json>;
  'tool.undo'(input: ToTool<{ result: Json; args: Args; receipt: string }>, context: Context): Promise<void>;
  'tool.preview'(input: ToTool<{ args: Args }>): Promise<Preview>;
  'tool.choices'(
    input: ToTool<{ parameter: string; query: string; known: number[] }>,
    context: Context,
  ): Promise<ListUpdate>;
  'tool.defaults'(input: ToTool<{ parameter: string }>): Promise<Choice | undefined>;
  'tool.reply'(input: ToTool<{ args: Args }>): Promise<string>;
  'tool.validate'(input: ToTool<{ args: Args }>): Promise<Problem[]>;

  'policy.verify'(input: ToAgent<{ constraint: string; input: Json }>): Promise<Json>;
  'policy.retrieve'(input: ToAgent<{ need: Json }>): Promise<Json[]>;
  'policy.review'(input: ToAgent<{ request: Json }>): Promise<boolean>;

  'agent.download'(input: ToAgent<{ request: DownloadRequest }>, context: Context): Promise<boolean>;
  'agent.fallback'(input: ToAgent<{ message: string }>, context: Context): Promise<string | undefined>;
  'agent.lapsed'(input: ToAgent<{ proposal: string; reason: string }>): void;
  'agent.history'(input: ToAgent<{ history: Json; forgot: boolean }>): void;
  'agent.executed'(input: ToAgent<{ call: Executed }>): void;

  'memory.provide'(input: { key: number; method: ProviderMethod; request: unknown }): Awaitable<unknown>;
}
