// What an evaluation does to an agent. The functions stand alone, so that a benchmark can run them inside a page.
import type { Plan } from '../../core/types.ts';
import type { Agent, Tool } from '../../web/host/index.ts';
import type { Case, CaseTool } from './cases.ts';

/** A tool from a module has its own functions. One from JSON gets some that give its data, and do nothing. */
export function register(agent: Agent, tool: CaseTool): Promise<void> {
  if ('handler' in tool) return agent.registerTool(tool as unknown as Tool);
  const [choices, defaults] = [tool.choices, tool.defaults].map((given = {}) =>
    Object.fromEntries(Object.entries(given).map(([name, data]) => [name, Object.bind(null, data)])),
  );
  return agent.registerTool({ ...tool, choices, defaults, handler: Object, undo: tool.undo && Object } as Tool);
}

export async function plan(
  agent: Agent,
  { request, tool, before }: Pick<Case, 'request' | 'tool' | 'before'>,
): Promise<Plan> {
  await agent.reset();
  for (const message of before) {
    let outcome = await agent.run(message);
    while (outcome.kind === 'action_proposal') outcome = await agent.confirm(outcome.proposal, true);
  }
  return agent.plan(request, { tool });
}
