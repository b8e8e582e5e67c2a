import type { AgentOutcome, AgentSettings } from '../../core/agent-protocol.ts';
import { messageOf, SaysoError } from '../../core/errors.ts';
import type { Hooks } from '../../core/gate/types.ts';
import { checkRequest, DEFAULT_MAX_STEPS, LIMITS } from '../../core/limits.ts';
import { ListSender } from '../../core/lists.ts';
import type { Abortable, Args, Executed, Explanation, Job, Json, Outcome, Plan, Proposal } from '../../core/types.ts';
import { splitOptions } from './agent-options.ts';
import type { Connection } from './connection.ts';
import { refusalListenerOf } from './edits.ts';
import { Lapses } from './lapses.ts';
import { plain } from './plain.ts';
import { Registrations } from './registrations.ts';
import { Attachment, type Runtime } from './runtime.ts';
import { PageTool } from './tool.ts';
import type { Agent, AgentOptions, Defined, RequestOptions, Tool } from './types.ts';

const closedError = (): SaysoError => new SaysoError('closed', 'This agent is closed. Make another with host.agent().');

/** The page's half of an agent. It keeps what must outlive a worker: the tools, the history and what has run. */
export class PageAgent implements Agent {
  readonly hooks: Hooks;
  readonly approveDownload: AgentOptions['approveDownload'];
  readonly fallback: AgentOptions['fallback'];
  readonly lists = new ListSender();
  readonly lapses = new Lapses();
  history: Json;
  /** For `<sayso-agent>`: hears what is left of the history when a memory has been deleted. */
  onForget?: (history: Json) => void;

  readonly #id: number;
  readonly #runtime: Runtime;
  readonly #settings: AgentSettings;
  readonly #worker: Attachment;
  readonly #onClose: () => void;
  readonly #tools = new Registrations((tool) => {
    if (this.#closed || !this.#worker.attached) return;
    this.#worker.call('agent.removeTool', { agent: this.#id, tool }).catch(() => {});
  });
  /** By receipt, the latest results of tools that have an `undo`, as their handlers gave them. */
  readonly #results = new Map<string, unknown>();
  #nextTool = 0;
  /** What the present request has run, and the handler that the worker has not yet reported on. */
  #executed: Executed[] = [];
  #unreported?: Executed;
  #requests = 0;
  /** An aborted request that the worker is still winding up. The next one waits for it, rather than be `busy`. */
  #windingUp?: Promise<unknown>;
  #closed = false;
  #unwatch?: () => void;

  constructor(id: number, runtime: Runtime, options: AgentOptions, onClose: () => void) {
    const { settings, hooks } = splitOptions(options);
    this.#id = id;
    this.#runtime = runtime;
    this.#settings = settings;
    this.#onClose = onClose;
    this.#worker = new Attachment(runtime, (connection) => this.#setUp(connection));
    this.hooks = hooks;
    this.approveDownload = options.approveDownload;
    this.fallback = options.fallback;
    this.history = settings.history ?? { version: 1, turns: [] };
  }

  async open(): Promise<void> {
    await this.#runtime.settle(this.#worker.connect());
  }

  async registerTool<A, R>(definition: Tool<A, R> | Defined, { signal }: Abortable = {}): Promise<void> {
    if (signal?.aborted) return;
    this.#checkOpen();
    await this.#tools.add(new PageTool(this.#nextTool++, definition as Tool), signal, ({ description }) =>
      this.#runtime.settle(this.#worker.call('agent.registerTool', { agent: this.#id, tool: description })),
    );
  }

  async run(message: string, { tool, signal }: RequestOptions = {}): Promise<Outcome> {
    checkRequest(message);
    const input = { agent: this.#id, message, tool };
    return this.#begin(signal, () => this.#worker.call('agent.run', input, { signal }));
  }

  async propose(tool: string, args: Args, { signal }: Abortable = {}): Promise<Outcome> {
    const input = { agent: this.#id, tool, args: plain(args, 'The arguments') };
    return this.#begin(signal, () => this.#worker.call('agent.propose', input, { signal }));
  }

  async confirm(proposal: Proposal, approve: boolean, { signal }: Abortable = {}): Promise<Outcome> {
    this.lapses.throwIfLapsed(proposal);
    const input = { agent: this.#id, proposal: plain(proposal, 'The proposal'), approve: approve === true };
    return this.#proceed(signal, () => this.#worker.call('agent.confirm', input, { signal }));
  }

  async amend(proposal: Proposal, args: Args, { signal }: Abortable = {}): Promise<Outcome> {
    this.lapses.throwIfLapsed(proposal);
    const input = { agent: this.#id, ...plain({ proposal, args }, 'The amendment') };
    try {
      return await this.#proceed(signal, () => this.#worker.call('agent.amend', input, { signal }));
    } catch (error) {
      const onRefusal = error instanceof SaysoError && error.code === 'invalid_argument' && refusalListenerOf(args);
      const waiting = onRefusal && this.lapses.waiting(proposal);
      if (!waiting) throw error;
      onRefusal(messageOf(error));
      return waiting;
    }
  }

  async choose(value: Json, { signal }: Abortable = {}): Promise<Outcome> {
    const input = { agent: this.#id, value: plain(value, 'The choice') };
    return this.#proceed(signal, () => this.#worker.call('agent.choose', input, { signal }));
  }

  async undo({ signal }: Abortable = {}): Promise<Outcome> {
    return this.#begin(signal, () => this.#worker.call('agent.undo', { agent: this.#id }, { signal }));
  }

  async plan(message: string, { tool, signal }: RequestOptions = {}): Promise<Plan> {
    checkRequest(message);
    const input = { agent: this.#id, message, tool };
    return this.#request(signal, () => this.#worker.call('agent.plan', input, { signal }));
  }

  async explain(message: string, { tool, signal }: RequestOptions = {}): Promise<Explanation> {
    checkRequest(message);
    this.#checkOpen();
    this.#tools.flush();
    const work = this.#worker.call('agent.explain', { agent: this.#id, message, tool }, { signal });
    return this.#runtime.settle(work, signal);
  }

  async prepare({ signal, onProgress }: Job = {}): Promise<void> {
    this.#checkOpen();
    const work = this.#worker.call('agent.prepare', { agent: this.#id }, { signal, onEvent: onProgress });
    await this.#runtime.settle(work, signal);
  }

  anticipate(draft: string): void {
    if (typeof draft !== 'string' || draft.length > LIMITS.requestCharacters) return;
    if (this.#closed || this.#requests > 0 || !this.#worker.attached) return;
    this.#worker.call('agent.anticipate', { agent: this.#id, draft }).catch(() => {});
  }

  async reset(): Promise<void> {
    this.#checkOpen();
    await this.#runtime.settle(this.#worker.call('agent.reset', { agent: this.#id }));
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    this.lapses.lapsePending('the agent was closed');
    if (this.#worker.attached) await this.#worker.call('agent.close', { agent: this.#id }).catch(() => {});
    this.#unwatch?.();
    this.#onClose();
  }

  tool(id: number): PageTool {
    const tool = this.#tools.get(id);
    if (!tool || this.#closed || this.#runtime.closed.aborted) throw new Error('The tool has been removed.');
    return tool;
  }

  /** Runs a handler and notes it, so that if the worker dies now the caller still learns what happened. */
  async execute(
    id: number,
    args: Args,
    context: { signal: AbortSignal; proposal?: Proposal },
    receipt?: string,
  ): Promise<Json> {
    const tool = this.tool(id);
    const { sources = {}, labels = {}, ungrounded = [] } = context.proposal ?? {};
    const call = { tool: tool.description.name, arguments: structuredClone(args), sources, labels, ungrounded };
    const note = (end: { result: Json } | { error: string }): void => {
      if (!context.signal.aborted) this.#unreported = { ...call, ...end };
    };
    note({ error: 'It was still running, so it may have happened.' });
    try {
      const result = await tool.handle(args, context, (given) => receipt && this.#keep(receipt, given));
      note({ result });
      return result;
    } catch (error) {
      note({ error: messageOf(error) });
      throw error;
    }
  }

  reverse(
    id: number,
    { result, args, receipt }: { result: Json; args: Args; receipt: string },
    signal: AbortSignal,
  ): Promise<void> {
    const given = this.#results.has(receipt) ? this.#results.get(receipt) : result;
    this.#results.delete(receipt);
    return this.tool(id).undo(given, args, signal);
  }

  #keep(receipt: string, result: unknown): void {
    this.#results.set(receipt, result);
    // Only the last request can be undone, and it made no more calls than this.
    const [oldest] = this.#results.keys();
    if (this.#results.size > (this.#settings.maxSteps ?? DEFAULT_MAX_STEPS)) this.#results.delete(oldest);
  }

  report(call: Executed): void {
    this.#executed.push(call);
    this.#unreported = undefined;
  }

  async #setUp(connection: Connection): Promise<void> {
    const agent = this.#id;
    const lapse = (): void => this.lapses.lapsePending('the runtime stopped');
    connection.ended.addEventListener('abort', lapse);
    this.#unwatch = () => connection.ended.removeEventListener('abort', lapse);
    await connection.call('agent.open', { agent, settings: { ...this.#settings, history: this.history } });
    const tools = this.#tools.accepted;
    await Promise.all(tools.map((tool) => connection.call('agent.registerTool', { agent, tool: tool.description })));
  }

  /** Shows a read what is known while the rest is asked about. A policy has not yet seen those values. */
  async #showPartial(outcome: Outcome): Promise<Outcome> {
    if (outcome.kind !== 'question' || this.#settings.policy || outcome.missing.ungrounded.length > 0) return outcome;
    await this.#tools.named(outcome.missing.tool)?.partial(outcome.missing.arguments);
    return outcome;
  }

  #checkOpen(): void {
    if (this.#closed) throw closedError();
  }

  #begin(signal: AbortSignal | undefined, send: () => Promise<AgentOutcome>): Promise<Outcome> {
    return this.#proceed(signal, () => {
      if (this.#requests === 1) this.#executed = [];
      return send();
    });
  }

  #proceed(signal: AbortSignal | undefined, send: () => Promise<AgentOutcome>): Promise<Outcome> {
    const take = async (): Promise<Outcome> => this.#showPartial(this.lapses.watch(await send()));
    return this.#request(signal, take).catch((error) => {
      const calls = this.#unreported ? [...this.#executed, this.#unreported] : [...this.#executed];
      const cutShort = error instanceof SaysoError && (error.code === 'runtime' || error.code === 'closed');
      if (cutShort && calls.length > 0) error.calls ??= calls;
      if (cutShort) this.#unreported = undefined;
      throw error;
    });
  }

  async #request<T>(signal: AbortSignal | undefined, send: () => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    this.#checkOpen();
    const counted = (): Promise<T> => {
      this.#requests++;
      this.#tools.flush();
      return send().finally(() => this.#requests--);
    };
    const work = this.#windingUp ? this.#windingUp.then(counted) : counted();
    const windUp = (): void => {
      const done: Promise<unknown> = work
        .catch(() => {})
        .then(() => {
          if (this.#windingUp === done) this.#windingUp = undefined;
        });
      this.#windingUp = done;
    };
    signal?.addEventListener('abort', windUp);
    try {
      return await this.#runtime.settle(work, signal);
    } finally {
      signal?.removeEventListener('abort', windUp);
    }
  }
}
