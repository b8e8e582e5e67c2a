import { SaysoError } from '../../../core/errors.ts';
import { canonicalJson } from '../../../core/json.ts';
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
  ownsHost: boolean;
  register: Agent['registerTool'];
}

/** An agent that opens on first use, and again after a close or a change of settings, with its tools and history. */
export class Connection {
  readonly #listeners: Listeners;
  readonly #registrations = new Map<string, Registration>();
  #opening?: { host?: Host; key: string; live: Promise<Live> };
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
  open(settings: Settings): Promise<Opened> {
    const { history: _restoredOnce, ...agentOptions } = settings.agentOptions;
    const key = canonicalJson([settings.hostOptions, agentOptions]);
    if (this.#opening?.key === key && this.#opening.host === settings.host) return this.#opening.live;
    this.close();
    const live: Promise<Live> = this.#start(settings, () => this.#opening?.live === live);
    this.#opening = { host: settings.host, key, live };
    live.catch(() => {
      if (this.#opening?.live === live) this.#opening = undefined;
    });
    return live;
  }

  /** Frees the agent, and the host unless the page shares it. */
  close({ forget = false } = {}): void {
    this.#history = forget ? undefined : (this.#live?.agent.history ?? this.#history);
    this.#opening?.live.then(({ host, agent, ownsHost }) => (ownsHost ? host : agent).close()).catch(() => {});
    this.#opening = undefined;
    this.#live = undefined;
  }

  async #start(settings: Settings, isCurrent: () => boolean): Promise<Live> {
    const ownsHost = !settings.host;
    const host = settings.host ?? (await Host.open(settings.hostOptions));
    let agent: Agent;
    try {
      agent = await host.agent({ ...settings.agentOptions, history: this.#history ?? settings.agentOptions.history });
    } catch (error) {
      if (ownsHost) await host.close();
      throw error;
    }
    const live: Live = { host, agent, ownsHost, register: agent.registerTool.bind(agent) };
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
