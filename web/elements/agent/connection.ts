import { SaysoError } from '../../../core/errors.ts';
import { canonicalJson, isRecord } from '../../../core/json.ts';
import { nameTaken } from '../../../core/tools.ts';
import type { Abortable, Json } from '../../../core/types.ts';
import { Host } from '../../host/index.ts';
import type { Agent, AgentOptions, HostOptions, Tool } from '../../host/types.ts';

export interface Settings {
  /** A host that the page shares. Without it, one is opened with `hostOptions`, and closed again. */
  host?: Host;
  hostOptions: HostOptions;
  agentOptions: AgentOptions;
}

export interface Opened {
  host: Host;
  agent: Agent;
}

interface Registration extends Abortable {
  tool: Tool;
}

interface Listeners {
  onToolsChange(): void;
  /** A queued tool was refused. Its `registerTool` call had already resolved. */
  onToolError(error: unknown): void;
}

interface Live extends Opened {
  register: Agent['registerTool'];
}

/** An agent that opens on first use, and again after a close or a change of settings, with its tools and history. */
export class Connection {
  readonly #listeners: Listeners;
  readonly #registrations = new Map<string, Registration>();
  /** The key of a shared host is that host. */
  #host?: { key: string | Host; opened: Promise<Host> };
  #agent?: { key: string; policy: AgentOptions['policy']; opened: Promise<Live> };
  #live?: Live;
  #history?: Json;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  get tools(): Tool[] {
    return [...this.#registrations.values()].map(({ tool }) => tool);
  }

  tool(name: string): Tool | undefined {
    return this.#registrations.get(name)?.tool;
  }

  async registerTool(tool: Tool, { signal }: Abortable = {}): Promise<void> {
    if (typeof tool?.name !== 'string') {
      throw new SaysoError(
        'invalid_argument',
        'registerTool takes a tool: { name, description, parameters, handler }.',
      );
    }
    if (signal?.aborted) return;
    const registration = { tool, signal };
    const replaced = this.#registrations.get(tool.name);
    if (replaced && tool.imported) throw nameTaken(tool.name);
    this.#registrations.set(tool.name, registration);
    signal?.addEventListener('abort', () => this.#drop(registration), { once: true });
    this.#listeners.onToolsChange();
    try {
      await this.#live?.register(tool, { signal });
    } catch (error) {
      this.#drop(registration, replaced);
      throw error;
    }
  }

  /** Settings are compared by content, because frameworks pass a new object on every render. */
  openHost({ host: shared, hostOptions }: Settings): Promise<Host> {
    const key = shared ?? canonicalJson(hostOptions);
    if (this.#host?.key === key) return this.#host.opened;
    this.close();
    const opened = shared ? Promise.resolve(shared) : Host.open(hostOptions);
    this.#host = { key, opened };
    opened.catch(() => {
      if (this.#host?.opened === opened) this.close();
    });
    return opened;
  }

  /** A change to the agent's options keeps the host, whose model takes seconds to load. */
  open(settings: Settings): Promise<Opened> {
    const host = this.openHost(settings);
    const { history, ...options } = settings.agentOptions;
    const key = canonicalJson(options);
    if (this.#agent?.key === key) {
      // The policy's hooks are functions, which the key cannot tell apart. The agent calls the latest.
      if (isRecord(options.policy)) Object.assign(this.#agent.policy ?? {}, options.policy);
      return this.#agent.opened;
    }
    this.#closeAgent();
    const policy = isRecord(options.policy) ? { ...options.policy } : options.policy;
    const isCurrent = (): boolean => this.#agent?.opened === opened;
    const opened: Promise<Live> = this.#start(
      host,
      { ...options, policy, history: this.#history ?? history },
      isCurrent,
    );
    this.#agent = { key, policy, opened };
    opened.catch(() => {
      if (isCurrent()) this.#agent = undefined;
    });
    return opened;
  }

  /** The agent as it was last opened, whatever the settings are now. */
  get current(): Promise<Opened> | undefined {
    return this.#agent?.opened;
  }

  /** Frees the agent, and the host unless the page shares it. */
  close(): void {
    this.#closeAgent();
    if (typeof this.#host?.key === 'string') this.#host.opened.then((host) => host.close()).catch(() => {});
    this.#host = undefined;
  }

  /** The next agent starts with no history. */
  forget(): void {
    this.#closeAgent();
    this.#history = undefined;
  }

  #closeAgent(): void {
    this.#history = this.#live?.agent.history ?? this.#history;
    this.#agent?.opened.then(({ agent }) => agent.close()).catch(() => {});
    this.#agent = undefined;
    this.#live = undefined;
  }

  async #start(opening: Promise<Host>, options: AgentOptions, isCurrent: () => boolean): Promise<Live> {
    const host = await opening;
    const agent = await host.agent(options);
    const live: Live = { host, agent, register: agent.registerTool.bind(agent) };
    if (!isCurrent()) return live;
    this.#live = live;
    // Tools that reach the agent by `getAgent` must be known here too, for the dialog and for the next opening.
    agent.registerTool = (tool, options) => this.registerTool(tool as Tool, options);
    await Promise.all([...this.#registrations.values()].map((queued) => this.#registerQueued(live, queued)));
    return live;
  }

  async #registerQueued(live: Live, registration: Registration): Promise<void> {
    try {
      await live.register(registration.tool, { signal: registration.signal });
    } catch (error) {
      if (this.#live !== live) return;
      this.#drop(registration);
      this.#listeners.onToolError(error);
    }
  }

  #drop(registration: Registration, restored?: Registration): void {
    const { name } = registration.tool;
    if (this.#registrations.get(name) !== registration) return;
    if (restored && !restored.signal?.aborted) this.#registrations.set(name, restored);
    else this.#registrations.delete(name);
    this.#listeners.onToolsChange();
  }
}
