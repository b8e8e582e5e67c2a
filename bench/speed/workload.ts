import { join } from 'node:path';
import { type CaseTool, readCases, readTools } from '../../cli/eval/cases.ts';
import { sameJson } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { filesIn } from '../../node/runtime-files.ts';
import { ROOT } from '../../scripts/build/common.ts';

/** `tool` is the one that the request should lead to, where the case names one. */
export type Request = { text: string; tool?: string };

export type Workload = {
  tools: CaseTool[];
  /** A hundred more tools, to crowd the usual ones. */
  others: CaseTool[];
  /** No two are the same, and the first few are a fair sample of all. */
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
export const USUAL_TOOLS = 17;

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export async function readWorkload(
  casesFile: string,
  { tools: toolsFile, others: othersFile, threads }: { tools?: string; others?: string; threads: number },
): Promise<Workload> {
  const cases = await readCases(casesFile, toolsFile ? await readTools(toolsFile) : []);
  if (cases.some(({ tools }) => !sameJson(tools, cases[0].tools)))
    throw new Error(`The cases of ${casesFile} must all have the same tools.`);
  const others = await readOthers(othersFile, cases[0].tools);
  const tools = [...cases[0].tools, ...others.toReversed()].slice(0, USUAL_TOOLS);

  const usable = cases
    .filter(({ before, tool }) => before.length === 0 && tool === undefined)
    .map(({ request, expect }): Request => ({ text: request, tool: expect[0]?.name }))
    .filter(({ tool }) => tool === undefined || tools.some(({ name }) => name === tool));
  const all = spread([...new Map(usable.map((request) => [request.text, request])).values()]);
  const opener = all.find(({ tool }) => tool);
  if (!opener || all.length < 2)
    throw new Error(`${casesFile} must hold two or more different requests, and one must expect a call.`);
  return { tools, others, requests: all.filter((request) => request !== opener), opener, threads };
}

/** From the file, or else our own, which repeat under other names until there are a hundred. */
async function readOthers(file: string | undefined, usual: CaseTool[]): Promise<CaseTool[]> {
  const data = join(ROOT, 'bench/accuracy/data');
  const files = file ? [file] : filesIn(data).flatMap((name) => (name.endsWith('.json') ? join(data, name) : []));
  const listed = (await Promise.all(files.map((each) => readTools(each)))).flat().map(withObjectSchema);
  const byName = new Map(listed.map((tool) => [tool.name, tool]));
  for (const { name } of usual) byName.delete(name);
  return crowdOf({ tools: [], others: [...byName.values()] }, 100);
}

/** Files are often sorted by kind of request. */
function spread<T>(items: T[]): T[] {
  const place = (index: number): number => (index * GOLDEN_RATIO) % 1;
  return [...items.keys()].sort((a, b) => place(a) - place(b)).map((index) => items[index]);
}

/** A few servers list their parameters with no schema around them, which does not register. */
function withObjectSchema(tool: CaseTool): CaseTool {
  const { parameters } = tool;
  if ('type' in parameters || 'properties' in parameters) return tool;
  return { ...tool, parameters: { type: 'object', properties: parameters as never } };
}

/** The usual tools, and the others under as many names as it takes. */
export function crowdOf({ tools, others }: Pick<Workload, 'tools' | 'others'>, count: number): CaseTool[] {
  const added = Array.from({ length: count - tools.length }, (_, index) => {
    const [tool, round] = [others[index % others.length], Math.floor(index / others.length)];
    const isTaken = round > 0 || tools.includes(tool);
    return isTaken ? { ...tool, name: `${tool.name}_${round}` } : tool;
  });
  return [...tools, ...added];
}

/** Requests end to end from the one at `first`, as long as a request may be. */
export function longRequest({ requests }: Workload, first: number): string {
  let text = '';
  for (let index = first; text.length < LIMITS.requestCharacters; index++)
    text += `${requests[index % requests.length].text} `;
  return text.slice(0, LIMITS.requestCharacters);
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
