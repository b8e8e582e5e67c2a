// A file of cases, with the tools that they are run on.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { type Case, type CaseTool, caseFrom, ownTools, readEach, readTools, withSelection } from './cases.ts';
import { type Conversation, conversationFrom } from './conversations.ts';
import { refuse } from './records.ts';

/** The tools for one case, given its record. */
type Source = (record: Record<string, unknown>) => Promise<CaseTool[]>;

async function importTools(path: string): Promise<Source> {
  await stat(path).catch(() => refuse(path, 'there is no such file'));
  const failed = (error: unknown): never => refuse(path, `the module failed (${messageOf(error)})`);
  const module = await import(pathToFileURL(resolve(path)).href).catch(failed);
  const exported = module.tools ?? module.default;
  return async (record) => {
    const tools = await (async () => (typeof exported === 'function' ? exported(record) : exported))().catch(failed);
    if (Array.isArray(tools) && tools.every((tool) => isRecord(tool) && typeof tool.handler === 'function'))
      return tools;
    return refuse(path, 'export "tools": a list of tools with their handlers, or a function that returns one');
  };
}

async function sourceOf(path: string): Promise<Source> {
  if (/\.[cm]?[jt]s$/.test(path)) return importTools(path);
  const tools = await readTools(path);
  return async (record) => withSelection(tools, record);
}

/** The tools of `toolFiles` are offered in every case, after its own. `now` serves cases that give none. */
export async function loadCases(
  path: string,
  toolFiles: string[] = [],
  now?: string,
): Promise<(Case | Conversation)[]> {
  const sources = await Promise.all(toolFiles.map(sourceOf));
  return readEach<Case | Conversation>(path, async ({ record: given, where }, i) => {
    const located = { record: { now, ...given }, where };
    const shared = async (): Promise<CaseTool[]> => (await Promise.all(sources.map((source) => source(given)))).flat();
    if (given.turns === undefined) return caseFrom(located, i, await shared());
    const own = ownTools(located, sources.length > 0);
    return conversationFrom(located, i, async () => [...own, ...(await shared())]);
  });
}
