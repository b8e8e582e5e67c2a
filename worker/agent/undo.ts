import type { Preview } from '../../core/agent-protocol.ts';
import { valuesInWords } from '../../core/text/wording.ts';
import { LONGEST_TIMEOUT_MS, UNDO } from '../../core/tools.ts';
import type { Call, Json } from '../../core/types.ts';
import type { Settings } from './settings.ts';
import { Tool } from './tools.ts';

/** A call that changed something. */
export type Action = { tool: Tool; call: Call; result: Json; receipt: string };

/** What the last request that changed anything did. An action leaves before it is reversed, so that happens once. */
export class Ledger {
  readonly #tools: Map<string, Tool>;
  readonly #settings: Settings;
  #actions: Action[] = [];
  #owner?: object;
  #reversed = new Set<string>();

  constructor(tools: Map<string, Tool>, settings: Settings) {
    this.#tools = tools;
    this.#settings = settings;
  }

  /** Comes before the handler: after a change that failed halfway, an older one is no longer the last. */
  begin(request: object): void {
    if (this.#owner !== request) this.clear();
    this.#owner = request;
  }

  record(request: object, action: Action): void {
    if (this.#owner === request) this.#actions.push(action);
  }

  clear(): void {
    [this.#actions, this.#reversed, this.#owner] = [[], new Set(), undefined];
  }

  /** The actions whose tools can reverse them, the latest first. */
  get reversible(): Action[] {
    return this.#actions.filter((action) => this.#reverserOf(action)).reverse();
  }

  /** The titles of the others. */
  get lasting(): string[] {
    return [...new Set(this.#actions.flatMap((action) => (this.#reverserOf(action) ? [] : `“${action.tool.title}”`)))];
  }

  canUndo(request: object): boolean {
    return this.#owner === request && this.reversible.length > 0;
  }

  endsWith(receipt: string | undefined): boolean {
    return receipt !== undefined && this.#actions.at(-1)?.receipt === receipt;
  }

  wasReversed(receipt: string): boolean {
    return this.#reversed.has(receipt);
  }

  /** A tool that reverses these actions and no others. It is never offered to the planner. */
  toolFor(actions: Action[]): Tool {
    const { phrases } = this.#settings;
    const { lasting } = this;
    const stays = lasting.length > 0 && actions.length === this.reversible.length;
    const note = stays ? ` ${phrases.say('cannotUndo', { tools: phrases.list('cannotUndo', lasting) })}` : '';
    const what = this.describe(actions);
    const title = phrases.say('undoTitle');
    const definition = { id: -3, name: UNDO, title, description: '', parameters: {}, timeoutMs: LONGEST_TIMEOUT_MS };
    return new Tool(
      { ...definition, effect: 'state_changing', hasPreview: true, hasReply: true },
      {
        preview: async (): Promise<Preview> =>
          actions.every((action) => this.reversible.includes(action))
            ? { summary: phrases.say('willUndo', { actions: what }) + note, confirmLabel: title }
            : { refuse: phrases.say('nothingToUndo') },
        handler: async (_, __, { signal }): Promise<Json> => {
          for (const action of actions) await this.#reverse(action, signal);
          return actions.map(({ call }) => ({ tool: call.tool, arguments: call.arguments }));
        },
        reply: async (): Promise<string> => phrases.say('undone', { actions: what }) + note,
      },
    );
  }

  /** Each action's title, with the values that tell it from another of its kind. */
  describe(actions: Action[]): string {
    const { phrases, clock } = this.#settings;
    const { locale, timeZone } = clock();
    const described = actions.map(({ tool, call }) => {
      const values = valuesInWords(call, locale, timeZone);
      return `“${tool.title}”${values && ` (${values})`}`;
    });
    return phrases.list('undone', described);
  }

  /** Frameworks register a tool anew on every render, so the present registration serves if its terms are the same. */
  #reverserOf({ tool }: Action): Tool | undefined {
    const current = this.#tools.get(tool.name);
    return tool.definition.hasUndo && tool.hasTermsOf(current) && current.definition.hasUndo ? current : undefined;
  }

  async #reverse(action: Action, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const tool = this.#reverserOf(action);
    if (!tool || !this.#actions.includes(action)) throw new Error(this.#settings.phrases.say('nothingToUndo'));
    this.#actions = this.#actions.filter((other) => other !== action);
    await tool.undo(action.receipt, action.result, action.call.arguments, signal);
    this.#reversed.add(action.receipt);
  }
}
