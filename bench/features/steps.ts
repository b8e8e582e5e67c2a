// What Node and a page can do besides the steps that the bindings share. The modules are those of the build.
import type { Stage, Steps, ToolData } from '../../bindings/scenario/steps.ts';
import type * as Gate from '../../policies/index.ts';
import type * as Api from '../../web/host/index.ts';

export function apiSteps(stage: Stage, api: typeof Api, gate: typeof Gate): Steps {
  return {
    ...stage.steps(api.Host),
    type: (draft) => stage.agent.explain(draft),
    mcp: (listed: ToolData[]) => {
      const tools = listed.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters }));
      return api.importMcpTools(stage.agent, { tools: tools as Api.McpTool[], call: async () => ({}) });
    },
    gate: ({ examines, ...texts }: { examines: boolean; prompt: string; candidate: string }) =>
      gate.runPolicy({ ...texts, policy: gate.policies.travel, examine: examines && stage.host.examine }),
  };
}
