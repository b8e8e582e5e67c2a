import { join } from 'node:path';
import { readRecords } from '../../cli/eval/records.ts';
import type { Json } from '../../core/types.ts';
import { ROOT } from '../../scripts/build/common.ts';

export type ToolSpec = { name: string; description: string; parameters: Record<string, Json>; effect?: string };

/** `tool` is the one that the request should lead to, where the case names one. */
export type Request = { text: string; tool?: string };

export type Workload = {
  casesFile: string;
  tools: ToolSpec[];
  requests: Request[];
  /** Not among `requests`, so that it can go first and leave nothing for them to reuse. */
  opener: Request;
  threads: number;
};

/** One request: how long it took, and the tool that was called. */
export type Answer = { ms: number; tool?: string };

/** Tokens a second: reading `RAW.prefill` tokens at once, then writing `RAW.decode` one by one. */
export type RawSpeed = { prefill: number; decode: number };

/** As in the Transformers.js peer's script. */
export const RAW = { prefill: 256, decode: 32, rounds: 3 };

type Case = { messages: { content: string }[]; tools: ToolSpec[]; expect?: { name: string }[] };

export async function readWorkload(casesFile: string, threads: number): Promise<Workload> {
  const cases = await readLines<Case>(casesFile);
  const tools = cases[0]?.tools;
  const alike = cases.every(
    (each) => each.messages?.length === 1 && JSON.stringify(each.tools) === JSON.stringify(tools),
  );
  if (cases.length < 2 || !tools || !alike) {
    throw new Error(`${casesFile} must hold two or more cases, each with one message and the same tools.`);
  }
  const requests = cases.map(({ messages, expect }) => ({ text: messages[0].content, tool: expect?.[0]?.name }));
  return { casesFile, tools, requests: requests.slice(0, -1), opener: requests[requests.length - 1], threads };
}

/** A few servers list their parameters with no schema around them, which does not register. */
function asObjectSchema(schema: ToolSpec['parameters']): ToolSpec['parameters'] {
  return 'type' in schema || 'properties' in schema ? schema : { type: 'object', properties: schema };
}

/** Real tools of MCP servers, to crowd the workload's own. */
export async function readOtherTools(): Promise<ToolSpec[]> {
  type McpTool = { name: string; description: string; inputSchema: ToolSpec['parameters'] };
  const tools = await readLines<McpTool>(join(ROOT, 'test/fixtures/schema/mcp-tools.jsonl'));
  return tools.map(({ name, description, inputSchema }, index) => ({
    name: tools.findIndex((other) => other.name === name) === index ? name : `${name}_${index}`,
    description,
    parameters: asObjectSchema(inputSchema),
  }));
}

async function readLines<T>(file: string): Promise<T[]> {
  return (await readRecords(file)).map(({ record }) => record as T);
}

export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  return (sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2;
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

export function medianSpeed(rounds: RawSpeed[]): RawSpeed {
  return { prefill: median(rounds.map(({ prefill }) => prefill)), decode: median(rounds.map(({ decode }) => decode)) };
}
