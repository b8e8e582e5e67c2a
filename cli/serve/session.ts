// What `sayso serve` offers. Every method hands its arguments to `sayso/node`, which checks them.
import { SaysoError } from '../../core/errors.ts';
import { MEMORY_METHODS } from '../../core/memory/index.ts';
import { RELEASE } from '../../core/release.ts';
import { Host } from '../../node/index.ts';
import { ServedAgent } from './agent.ts';
import type { Method, Params, Peer } from './peer.ts';

/** Goes up when a binding of the version before would misread a message. New methods and fields leave it alone. */
export const SERVE_PROTOCOL = 1;

/** Unchecked values from the caller, which fit any parameter. */
type Given = Record<string, never>;

const AGENT_METHODS: Record<string, (served: ServedAgent, params: Given, signal: AbortSignal) => unknown> = {
  registerTool: (served, params) => served.registerTool(params),
  removeTool: (served, { name }) => served.removeTool(name),
  run: (served, { message, tool }, signal) => served.show(served.agent.run(message, { tool, signal })),
  propose: (served, { tool, args }, signal) => served.show(served.agent.propose(tool, args, { signal })),
  confirm: (served, params, signal) =>
    served.show(served.agent.confirm(served.proposalIn(params), params.approve, { signal })),
  amend: (served, params, signal) =>
    served.show(served.agent.amend(served.proposalIn(params), params.args, { signal })),
  choose: (served, { value }, signal) => served.show(served.agent.choose(value, { signal })),
  undo: (served, _, signal) => served.show(served.agent.undo({ signal })),
  plan: ({ agent }, { message, tool }, signal) => agent.plan(message, { tool, signal }),
  prepare: ({ agent }, _, signal) => agent.prepare({ signal }),
  history: ({ agent }) => agent.history,
  reset: ({ agent }) => agent.reset(),
};

/** One caller's host and agents. */
export class Session {
  readonly #peer: Peer;
  readonly #agents = new Map<unknown, Promise<ServedAgent>>();
  #host?: Promise<Host>;
  #nextAgent = 1;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  methods(): Record<string, Method> {
    const methods: Record<string, Method> = {
      initialize: (params) => this.#initialize(params),
      'agent.open': (params) => this.#openAgent(params),
      'agent.close': async ({ agent: id }) => {
        const served = this.#agents.get(id);
        this.#agents.delete(id);
        await (await served)?.agent.close();
      },
      'memory.export': async (_, signal) => (await (await this.#opened()).memory.export({ signal })).text(),
    };
    for (const [name, method] of Object.entries(AGENT_METHODS)) {
      methods[`agent.${name}`] = async (params, signal) =>
        method(await this.#find(params.agent), params as Given, signal);
    }
    for (const name of MEMORY_METHODS) {
      methods[`memory.${name}`] = async ({ request }, signal) =>
        (await this.#opened()).memory[name](request as never, { signal });
    }
    return methods;
  }

  async close(): Promise<void> {
    await (await this.#host?.catch(() => undefined))?.close();
  }

  async #initialize({ protocol, options }: Params): Promise<object> {
    if (protocol !== SERVE_PROTOCOL) {
      const versions = `Sayso ${RELEASE} speaks protocol ${SERVE_PROTOCOL}, and the caller ${JSON.stringify(protocol)}.`;
      throw new SaysoError('runtime', `${versions} Use the binding of the same release.`);
    }
    if (this.#host) throw new SaysoError('invalid_argument', 'The host is open already. Start another process.');
    this.#host = Host.open((options ?? {}) as never).catch((error) => {
      this.#host = undefined;
      throw error;
    });
    return { protocol, release: RELEASE, info: (await this.#host).info };
  }

  #opened(): Promise<Host> {
    if (!this.#host) throw new SaysoError('invalid_argument', 'Call initialize first.');
    return this.#host;
  }

  /** Its number is known at once, so a caller may send requests for it without waiting. */
  async #openAgent({ options }: Params): Promise<object> {
    const host = this.#opened();
    const agent = this.#nextAgent++;
    const open = async (): Promise<ServedAgent> =>
      new ServedAgent(await (await host).agent((options ?? {}) as never), (method, params, signal) =>
        this.#peer.call(method, { agent, ...params }, signal),
      );
    const opening = open();
    this.#agents.set(agent, opening);
    await opening.catch((error) => {
      this.#agents.delete(agent);
      throw error;
    });
    return { agent };
  }

  #find(id: unknown): Promise<ServedAgent> {
    const served = this.#agents.get(id);
    if (!served) throw new SaysoError('closed', 'This agent is closed, or was never opened.');
    return served;
  }
}
