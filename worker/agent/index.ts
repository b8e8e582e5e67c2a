import type { AgentApi, AgentCallbacks, AgentSettings } from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import type { Awaitable, Executed } from '../../core/types.ts';
import type { Planner } from '../planner/types.ts';
import { Agent } from './agent.ts';
import { readHistory } from './history.ts';
import { type Memory, Recollection } from './memory.ts';
import { connectPolicy } from './policy.ts';
import type { Session } from './request.ts';
import { readSettings } from './settings.ts';
import { Ledger } from './undo.ts';

export interface AgentParts {
  planner: Planner;
  models: Session['models'];
  memory?(): Awaitable<Memory>;
}

/** Throws `invalid_argument` or `limit` for settings that cannot be used. */
export function createAgent(options: AgentSettings, page: AgentCallbacks, parts: AgentParts): AgentApi {
  const settings = readSettings(options);
  const { planner, models, memory: open } = parts;
  if (options.memory && !open) throw new SaysoError('storage', 'Memory needs IndexedDB, which this host lacks.');
  const memory = options.memory && open ? new Recollection(async () => open(), models, settings.phrases) : undefined;
  const tools = new Map(memory?.tools.map((tool) => [tool.name, tool]));
  const session: Session = {
    ...settings,
    planner,
    models,
    memory,
    tools,
    ledger: new Ledger(tools, settings),
    earlier: [],
    fallback: options.hasFallback ? (message, signal) => page.fallback(message, { signal }) : undefined,
    gate: options.policy && connectPolicy(options.policy, page),
    onExecuted: (call: Executed): void => page.onExecuted(call),
  };
  return new Agent(session, page, readHistory(options.history));
}
