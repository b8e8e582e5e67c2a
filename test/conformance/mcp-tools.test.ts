import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readTools } from '../../cli/eval/cases.ts';
import { Host, importMcpTools } from '../../node/index.ts';
import { expectValidWhenCut } from '../generate/support.ts';
import { toolsIn } from '../schema/support.ts';
import { withSharedData } from '../support/shared-data.ts';

withSharedData('mcp-tools', "real MCP servers' tools", (folder) => {
  const file = join(folder, 'tools.jsonl');

  test('97 of 100 register, and the others name the misplaced parameter', async () => {
    const tools = toolsIn(file).map((tool) => ({ ...tool, name: `${tool.server}.${tool.name}` }));
    const host = await Host.open();
    onTestFinished(() => host.close());
    const { registered, skipped } = await importMcpTools(await host.agent(), { tools, call() {} });
    expect(registered).toHaveLength(97);
    expect(skipped.map(({ error }) => error.message)).toEqual(
      Array(3).fill(expect.stringContaining('at /query: this looks like a parameter')),
    );
  });

  test('the writer gives each valid arguments, wherever it is cut short', async () => {
    for (const [seed, { inputSchema }] of toolsIn(file).entries()) await expectValidWhenCut(inputSchema, seed);
  });

  test('`sayso eval` gives each a name of its own', async () => {
    expect(new Set((await readTools(file)).map(({ name }) => name)).size).toBe(100);
  });
});
