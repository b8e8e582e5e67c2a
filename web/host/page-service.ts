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
    'tool.handler': ({ agent, tool, args, proposal }, { signal }) =>
      find(agent).execute(tool, args, proposal ? { signal, proposal } : { signal }),
    'tool.preview': ({ agent, tool, args }) => find(agent).tool(tool).preview(args),
    'tool.choices': ({ agent, tool, parameter, query }, { signal }) =>
      find(agent).tool(tool).choices(parameter, { query, signal }),
    'tool.defaults': ({ agent, tool, parameter }) => find(agent).tool(tool).defaults(parameter),
    'tool.reply': ({ agent, tool, args }) => find(agent).tool(tool).reply(args),
    'tool.validate': ({ agent, tool, args }) => find(agent).tool(tool).validate(args),

    'policy.verify': ({ agent, constraint, input }) =>
      answer(find(agent).hooks.verifiers?.[constraint](input as never)),
    'policy.retrieve': ({ agent, need }) => answer(find(agent).hooks.retrieve?.(need as never)),
    'policy.review': async ({ agent, request }) => (await find(agent).hooks.review?.(request as never)) === true,

    'agent.download': async ({ agent, request }, { signal }) =>
      (await find(agent).approveDownload?.(request, { signal })) === true,
    'agent.lapsed': ({ agent, proposal, reason }) => find(agent).lapses.lapse(proposal, reason),
    'agent.executed': ({ agent, call }) => find(agent).report(call),
    'agent.history': ({ agent, history }) => {
      find(agent).history = history;
    },
  };
}
