import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { Abortable, Args, Json, Outcome, Proposal } from '../../../core/types.ts';
import type { Host } from '../host.ts';
import { toJsonSchema } from '../schema.ts';
import type { Agent, AgentOptions, Tool } from '../types.ts';
import { modelContext, offered } from './model-context.ts';

/** A `<sayso-confirm>`, or the page's own way of asking. */
export interface Dialog {
  ask(
    proposal: Proposal,
    options: Abortable & { parameters?: object },
  ): Promise<{ approve: boolean; arguments?: Args }>;
}

export interface WebMcpOfferOptions extends Abortable, Pick<AgentOptions, 'policy' | 'locale' | 'strings'> {
  // biome-ignore lint/suspicious/noExplicitAny: each tool has arguments and a result of its own type
  tools: Tool<any, any>[];
  dialog: Dialog;
  /** Other origins that may see the tools. */
  exposedTo?: string[];
}

/** In MCP's shape, since a browser hides the message of an error that is thrown. */
function failure(text: string): Json {
  return { isError: true, content: [{ type: 'text', text }] };
}

function resultOf(outcome: Outcome): Json {
  const call = outcome.calls.at(-1);
  if (outcome.kind === 'answer' && call && 'result' in call) return call.result;
  return failure(outcome.reason ?? outcome.text ?? 'The call did not run.');
}

async function decide(agent: Agent, dialog: Dialog, tool: Tool, args: Args, signal?: AbortSignal): Promise<Json> {
  let outcome = await agent.propose(tool.name, args, { signal });
  while (outcome.kind === 'action_proposal') {
    const { proposal, lapsed } = outcome;
    const withdrawn = signal ? AbortSignal.any([lapsed, signal]) : lapsed;
    const answer = await dialog.ask(proposal, { signal: withdrawn, parameters: toJsonSchema(tool.parameters) });
    outcome = answer.arguments
      ? await agent.amend(proposal, answer.arguments, { signal })
      : await agent.confirm(proposal, answer.approve, { signal });
  }
  return resultOf(outcome);
}

/**
 * Offers tools to the browser's agents on `document.modelContext`. Their calls are validated, gated and previewed,
 * then put to the person. Needs no model. Resolves to false in a browser without WebMCP.
 */
export async function offerWebMcpTools(host: Host, options: WebMcpOfferOptions): Promise<boolean> {
  const { tools, dialog, exposedTo, signal, ...settings } = options ?? {};
  if (!Array.isArray(tools) || typeof dialog?.ask !== 'function') {
    throw new SaysoError('invalid_argument', 'Pass { tools, dialog }, where dialog is a <sayso-confirm>.');
  }
  const context = modelContext();
  if (!context) return false;

  // An agent of its own, so that an outside call never displaces a proposal that the person is reading.
  const agent = await host.agent(settings);
  const offer = new AbortController();
  const withdraw = (): void => offer.abort();
  offer.signal.addEventListener('abort', () => agent.close());
  signal?.addEventListener('abort', withdraw);
  let queue: Promise<unknown> = Promise.resolve();

  async function publish(tool: Tool): Promise<void> {
    const { name, title, description, effect = 'state_changing' } = tool;
    await agent.registerTool(tool);
    offered.add(name);
    offer.signal.addEventListener('abort', () => offered.delete(name));
    const annotations = { readOnlyHint: effect !== 'state_changing', consequentialHint: effect !== 'read_only' };
    const execute = (args: Args, call?: Abortable): Promise<unknown> => {
      queue = queue
        .then(() => decide(agent, dialog, tool, args, call?.signal))
        .catch((error) => failure(messageOf(error)));
      return queue;
    };
    const inputSchema = toJsonSchema(tool.parameters);
    await context?.registerTool(
      { name, title, description, inputSchema, annotations, execute },
      { signal: offer.signal, exposedTo },
    );
  }

  try {
    if (signal?.aborted) withdraw();
    else for (const tool of tools) await publish(tool);
  } catch (error) {
    withdraw();
    if (!signal?.aborted) throw error;
  }
  return true;
}
