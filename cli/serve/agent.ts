import { SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import type { Outcome, Proposal } from '../../core/types.ts';
import type { Agent, Tool } from '../../node/index.ts';
import type { Params } from './peer.ts';

/** Runs one of the caller's functions. */
export type CallBack = (method: string, params: Params, signal?: AbortSignal) => Promise<unknown>;
type Context = { signal: AbortSignal; proposal?: Proposal; query?: string };
type Lister = (context: Context) => Promise<unknown>;

/** An agent whose tools live in another process. The caller numbers its functions, and is called back by number. */
export class ServedAgent {
  readonly agent: Agent;
  readonly #callBack: CallBack;
  readonly #registrations = new Map<unknown, AbortController>();
  /** One function for each number, so that the agent can tell which parameters list the same things. */
  readonly #listers = new Map<unknown, Lister>();
  #shown?: Proposal;

  constructor(agent: Agent, callBack: CallBack) {
    this.agent = agent;
    this.#callBack = callBack;
  }

  /** `options` holds more of the tool's fields, for a caller that cannot merge JSON. */
  async registerTool({ tool, functions, options = {} }: Params): Promise<void> {
    if (!isRecord(tool) || !isRecord(functions) || !isRecord(options)) {
      throw new SaysoError('invalid_argument', 'A tool, its functions and its options must be objects.');
    }
    const registration = new AbortController();
    const definition = { ...options, ...tool, ...this.#functionsOf(functions) } as unknown as Tool;
    await this.agent.registerTool(definition, { signal: registration.signal });
    this.#registrations.set(tool.name, registration);
  }

  removeTool(name: unknown): void {
    this.#registrations.get(name)?.abort();
    this.#registrations.delete(name);
  }

  /** The outcome as JSON. Its proposal is kept, for a caller that names it by id and digest. */
  async show(pending: Promise<Outcome>): Promise<object> {
    const outcome = await pending;
    if (outcome.kind !== 'action_proposal') return outcome;
    this.#shown = outcome.proposal;
    return { ...outcome, lapsed: undefined };
  }

  /** The agent judges it as it would any other, so a wrong id or digest fails by the same rules. */
  proposalIn({ proposal, proposalId, digest }: Params): Proposal {
    return (proposalId === undefined ? proposal : { ...this.#shown, id: proposalId, digest }) as Proposal;
  }

  #functionsOf({ handler, preview, reply, undo, choices, defaults }: Params): object {
    const call = (kind: string, number: unknown, params: Params, signal?: AbortSignal): Promise<unknown> =>
      this.#callBack(`tool.${kind}`, { function: number, ...params }, signal);
    const ifGiven = <T>(number: unknown, make: T): T | undefined => (number == null ? undefined : make);
    const byParameter = (numbers: unknown, make: (number: unknown) => unknown): object | undefined =>
      isRecord(numbers)
        ? Object.fromEntries(Object.entries(numbers).map(([name, number]) => [name, make(number)]))
        : undefined;

    return {
      handler: ifGiven(handler, (args: unknown, { proposal, signal }: Context) =>
        call('handler', handler, { args, proposal }, signal),
      ),
      preview: ifGiven(preview, (args: unknown) => call('preview', preview, { args })),
      reply: ifGiven(reply, (result: unknown, args: unknown) => call('reply', reply, { args, result })),
      undo: ifGiven(undo, (result: unknown, args: unknown, { signal }: Context) =>
        call('undo', undo, { args, result }, signal),
      ),
      choices: byParameter(choices, (number) => {
        const lister: Lister =
          this.#listers.get(number) ?? (({ query, signal }) => call('choices', number, { args: { query } }, signal));
        this.#listers.set(number, lister);
        return lister;
      }),
      defaults: byParameter(
        defaults,
        (number) => async () => (await call('defaults', number, { args: {} })) ?? undefined,
      ),
    };
  }
}
