// The steps of a scenario in TypeScript, for Node and for a page. See players.ts.
import type { Agent, AgentOptions, Host, HostOptions, Outcome, Proposal, Tool } from '../../node/index.ts';

export type Step = { do: string; with?: unknown };
/** `handled` counts the calls of a handler or an undo. */
export type Played = { ms: number; handled: number; gives?: unknown; fails?: string; message?: string };
export type Steps = Record<string, (given: never) => unknown>;

export type Opening = { host?: HostOptions; agent?: AgentOptions };
/** It returns `returns`, throws `throws`, or else gives back its arguments. `lists` are its choices. */
export type ToolData = Record<'name' | 'description' | 'effect', string> & {
  parameters: object;
  returns?: string;
  throws?: string;
  undoable?: boolean;
  lists?: Record<string, object[]>;
};

/** What the steps act on. */
export class Stage {
  host!: Host;
  agent!: Agent;
  #proposal!: Proposal;
  #handled = 0;

  toolOf({ returns, throws, undoable, lists = {}, ...tool }: ToolData): Tool {
    const choices = Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, () => list]));
    const handler = (args: unknown): unknown => {
      this.#handled++;
      if (throws) throw new Error(throws);
      return returns ?? args;
    };
    return { ...tool, choices, handler, undo: undoable && handler } as Tool;
  }

  steps(hosts: Pick<typeof Host, 'open'>): Steps {
    return {
      open: async (options: Opening) => {
        this.host = await hosts.open(options.host);
        this.agent = await this.host.agent(options.agent);
      },
      close: () => this.host.close(),
      register: (tool) => this.agent.registerTool(this.toolOf(tool)),
      prepare: () => this.agent.prepare(),
      run: (message) => this.agent.run(message),
      plan: (message) => this.agent.plan(message),
      approve: () => this.agent.confirm(this.#proposal, true),
      deny: () => this.agent.confirm(this.#proposal, false),
      approveAltered: () => this.agent.confirm({ ...this.#proposal, digest: 'altered' }, true),
      amend: (args) => this.agent.amend(this.#proposal, args),
      choose: (value) => this.agent.choose(value),
      undo: () => this.agent.undo(),
      reset: () => this.agent.reset(),
      memory: ({ method, request }: { method: 'search'; request: never }) => this.host.memory[method](request),
    };
  }

  async play(steps: Steps, step: Step): Promise<Played> {
    this.#handled = 0;
    const start = performance.now();
    const end = (result: Partial<Played>): Played => ({
      ms: performance.now() - start,
      handled: this.#handled,
      ...result,
    });
    try {
      const given = (await steps[step.do](step.with as never)) as Outcome | undefined;
      if (given?.kind !== 'action_proposal') return end({ gives: given ?? null });
      this.#proposal = given.proposal;
      return end({ gives: { ...given, lapsed: undefined } });
    } catch (error) {
      const { code = 'error', message } = error as Error & { code?: string };
      return end({ fails: code, message });
    }
  }
}
