// What an evaluation does to an agent. The functions stand alone, so that a benchmark can run them inside a page.
import type { Plan } from '../../core/types.ts';
import type { Agent, Tool } from '../../web/host/index.ts';
import type { Case, CaseTool } from './cases.ts';

export function register(agent: Agent, { choices = {}, ...tool }: CaseTool): Promise<void> {
  const lists = Object.entries(choices).map(([name, list]) => [name, list.slice.bind(list, 0, list.length)]);
  return agent.registerTool({ ...tool, choices: Object.fromEntries(lists), handler: Object } as Tool);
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
