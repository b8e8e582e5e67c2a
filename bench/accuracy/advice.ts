// Usage: npm run bench:advice -- CASES
// Writes the same tools in several ways, and scores each on every third case. All cases must share their tools.
import { type Case, type CaseTool, readCases } from '../../cli/eval/cases.ts';
import { openInNode } from '../../cli/eval/index.ts';
import { reportOn } from '../../cli/eval/report.ts';
import { evaluate, type Result } from '../../cli/eval/run.ts';
import type { JsonSchema } from '../../core/schema/types.ts';

if (!process.argv[2]) throw new Error('Name a file of cases: npm run bench:advice -- CASES');
const all = await readCases(process.argv[2]);
const sample = all.filter((_, i) => i % 3 === 0);
const spare = all.filter((_, i) => i % 3 !== 0);

function mapEntries<A, B>(record: Record<string, A>, map: (key: string, value: A) => [string, B]): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => map(key, value)));
}

const eachTool =
  (change: (tool: CaseTool) => Partial<CaseTool>) =>
  (one: Case): Case => ({ ...one, tools: one.tools.map((tool) => ({ ...tool, ...change(tool) })) });

function withProperties(
  { parameters }: CaseTool,
  map: (key: string, value: JsonSchema) => [string, JsonSchema],
): JsonSchema {
  return { ...parameters, properties: mapEntries((parameters.properties ?? {}) as Record<string, JsonSchema>, map) };
}

function numberTools(one: Case): Case {
  const numbered = <T extends { name: string }>(named: T): T => ({
    ...named,
    name: `action_${one.tools.findIndex(({ name }) => name === named.name) + 1}`,
  });
  const { tools, expect, missing } = one;
  return { ...one, tools: tools.map(numbered), expect: expect.map(numbered), missing: missing && numbered(missing) };
}

function numberParameters(one: Case): Case {
  const numbered = (tool: string, key: string): string =>
    `arg${Object.keys(one.tools.find(({ name }) => name === tool)?.parameters.properties ?? {}).indexOf(key) + 1}`;
  const renamed = eachTool((tool) => ({
    parameters: {
      ...withProperties(tool, (key, value) => [numbered(tool.name, key), value]),
      required: tool.parameters.required?.map((key) => numbered(tool.name, key)),
    },
  }));
  const expect = one.expect.map(({ name, arguments: args }) => ({
    name,
    arguments: mapEntries(args, (key, value) => [numbered(name, key), value]),
  }));
  return { ...renamed(one), expect };
}

const VARIANTS: Record<string, (one: Case) => Case> = {
  'As written': (one) => one,
  'With three `examples` each': eachTool(({ name }) => ({
    examples: spare.flatMap(({ expect, request }) => (expect[0]?.name === name ? [request] : [])).slice(0, 3),
  })),
  'No tool descriptions': eachTool(() => ({ description: '' })),
  'No parameter descriptions': eachTool((tool) => ({
    parameters: withProperties(tool, (key, { description, ...rest }) => [key, rest]),
  })),
  'Tools named `action_1`, `action_2`…': numberTools,
  'Parameters named `arg1`, `arg2`…': numberParameters,
};

const host = await openInNode({});
console.log(`| The tools | Right, of ${sample.length} |\n|---|---|`);
for (const [name, change] of Object.entries(VARIANTS)) {
  const results: Result[] = [];
  for await (const result of evaluate(host, sample.map(change))) results.push(result);
  console.log(`| ${name} | ${reportOn(results).overall.correct} |`);
}
await host.close();
