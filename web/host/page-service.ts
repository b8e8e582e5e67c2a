import type { PageService } from '../../core/protocol.ts';
import type { Json } from '../../core/types.ts';
import type { PageAgent } from './agent.ts';
import { plain } from './plain.ts';

type AgentService = Omit<PageService, 'info' | 'progress' | 'warn' | 'guard' | 'persist' | 'memory.provide'>;

/** Routes the worker's callbacks to the agent and the registration that they name. */
export function serveAgents(agents: Map<number, PageAgent>): AgentService {
  function find(id: number): PageAgent {
    const agent = agents.get(id);
    if (!agent) throw new Error('The agent is closed.');
    return agent;
  }
  const answer = async <T = Json>(value: unknown): Promise<T> => plain(await value, "The hook's answer") as T;

  return {
    'tool.handler': ({ agent, tool, args, proposal, receipt }, { signal }) =>
      find(agent).execute(tool, args, proposal ? { signal, proposal } : { signal }, receipt),
    'tool.undo': ({ agent, tool, ...action }, { signal }) => find(agent).reverse(tool, action, signal),
    'tool.preview': ({ agent, tool, args }) => find(agent).tool(tool).preview(args),
    async 'tool.choices'({ agent, tool, parameter, query, known }, { signal }) {
      const owner = find(agent);
      return owner.lists.update(await owner.tool(tool).choices(parameter, { query, signal }), known);
    },
    'tool.defaults': ({ agent, tool, parameter }) => find(agent).tool(tool).defaults(parameter),
    'tool.reply': ({ agent, tool, args }) => find(agent).tool(tool).reply(args),
    'tool.validate': ({ agent, tool, args }) => find(agent).tool(tool).validate(args),

    'policy.verify': ({ agent, constraint, input }) =>
      answer(find(agent).hooks.verifiers?.[constraint](input as never)),
    'policy.retrieve': ({ agent, need }) => answer(find(agent).hooks.retrieve?.(need as never)),
    'policy.review': async ({ agent, request }) => (await find(agent).hooks.review?.(request as never)) === true,

    'agent.download': async ({ agent, request }, { signal }) =>
      (await find(agent).approveDownload?.(request, { signal })) === true,
    async 'agent.fallback'({ agent, message }, { signal }) {
      const text = await find(agent).fallback?.(message, { signal });
      return typeof text === 'string' && text !== '' ? text : undefined;
    },
    'agent.lapsed': ({ agent, proposal, reason }) => find(agent).lapses.lapse(proposal, reason),
    'agent.executed': ({ agent, call }) => find(agent).report(call),
    'agent.history': ({ agent, history, forgot }) => {
      find(agent).history = history;
      if (forgot) find(agent).onForget?.(history);
    },
  };
}
