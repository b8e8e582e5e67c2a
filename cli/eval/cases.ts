import { isRecord } from '../../core/json.ts';
import type { JsonSchema } from '../../core/schema/types.ts';
import type { Choice, Effect, Json } from '../../core/types.ts';
import { type Located, readRecords, refuse } from './records.ts';

export interface CaseTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  effect: Effect;
  title?: string;
  examples?: string[];
  compose?: string[];
  /** By parameter, the page's things, in the order shown. */
  choices?: Record<string, Choice[]>;
}

/** Each parameter lists its acceptable values. An empty string among them means that it may be left out. */
export type Acceptable = Record<string, Json[]>;
export type Expected = { name: string; arguments: Acceptable };

export interface Case {
  id: string;
  category: string;
  request: string;
  instructions?: string;
  /** RFC 3339, for requests that hold relative dates. */
  now?: string;
  timeZone: string;
  locale: string;
  /** Earlier messages, whose proposals are approved. */
  before: string[];
  tools: CaseTool[];
  /** Skips choosing, as when a page fills a form. */
  tool?: string;
  expect: Expected[];
  /** The tool that the request is meant for, when it lacks a required value. */
  missing?: { name: string; parameters: string[] };
}

const EFFECTS: Record<string, Effect> = { read: 'read_only', write: 'state_changing' };

/** Takes our own tools, those of an OpenAI-style list, and those of an MCP server, named after it. */
function toolFrom({ record, where }: Located): CaseTool {
  const tool = isRecord(record.function) ? record.function : record;
  const { name, server, description = '', effect, annotations, title, examples, compose, choices } = tool;
  if (typeof name !== 'string') refuse(where, 'a tool needs a "name"');
  if (choices !== undefined && !(isRecord(choices) && Object.values(choices).every(Array.isArray)))
    refuse(where, `the "choices" of ${name} must hold a list for each parameter`);
  const changes = 'inputSchema' in tool && !(isRecord(annotations) && annotations.readOnlyHint === true);
  return {
    name: typeof server === 'string' ? `${server.replace(/[^\w.-]+/g, '_')}_${name}` : name,
    description,
    parameters: tool.parameters ?? tool.inputSchema ?? { type: 'object', properties: {} },
    effect: EFFECTS[String(effect)] ?? effect ?? (changes ? 'state_changing' : 'read_only'),
    title,
    examples,
    compose,
    choices,
  } as CaseTool;
}

export async function readTools(path: string): Promise<CaseTool[]> {
  return (await readRecords(path)).map(toolFrom);
}

function objectsIn(list: unknown, field: string, where: string): Record<string, unknown>[] {
  return Array.isArray(list) && list.every(isRecord) ? list : refuse(where, `"${field}" must be a list of objects`);
}

function expectedFrom(call: Record<string, unknown>, tools: CaseTool[], where: string): Expected {
  const { name, arguments: args = {} } = call;
  if (!tools.some((tool) => tool.name === name)) refuse(where, `it expects ${JSON.stringify(name)}, which is no tool`);
  if (!isRecord(args)) refuse(where, 'the "arguments" of an expected call must be an object');
  const bare = Object.keys(args).find((parameter) => !Array.isArray(args[parameter]));
  if (bare) refuse(where, `"${bare}" must list its acceptable values, as in [${JSON.stringify(args[bare])}]`);
  return { name, arguments: args } as Expected;
}

function caseFrom({ record, where }: Located, index: number, shared: CaseTool[]): Case {
  const messages = objectsIn(record.messages ?? [], 'messages', where);
  const request = record.request ?? messages.findLast(({ role }) => role === 'user')?.content;
  if (typeof request !== 'string') refuse(where, 'a case needs a "request", or "messages" with one from the user');
  const own = objectsIn(record.tools ?? [], 'tools', where).map((tool) => toolFrom({ record: tool, where }));
  const tools = [...own, ...shared];
  if (tools.length === 0 && !record.tools) refuse(where, 'the case has no "tools". List them, or pass --tools');
  const { before = [], timeZone = 'UTC', locale = 'en-US' } = record;
  if (!Array.isArray(before) || before.some((one) => typeof one !== 'string'))
    refuse(where, '"before" must be a list of messages');
  const instructions = messages.flatMap(({ role, content }) => (role === 'system' ? [content] : [])).join('\n');
  return {
    id: (record.id ?? `${index + 1}`) as string,
    category: String(record.category ?? 'all'),
    request,
    instructions: instructions || undefined,
    now: record.now as string | undefined,
    timeZone: timeZone as string,
    locale: locale as string,
    before,
    tools,
    tool: record.tool as string | undefined,
    expect: objectsIn(record.expect, 'expect', where).map((call) => expectedFrom(call, tools, where)),
    missing: isRecord(record.missing)
      ? ({ parameters: [], ...record.missing } as unknown as Case['missing'])
      : undefined,
  };
}

/** `shared` tools are offered in every case, after its own. */
export async function readCases(path: string, shared: CaseTool[] = []): Promise<Case[]> {
  const seen = new Set<string>();
  return (await readRecords(path)).map((located, i) => {
    const read = caseFrom(located, i, shared);
    if (seen.has(read.id)) refuse(located.where, `the id ${JSON.stringify(read.id)} is used twice`);
    seen.add(read.id);
    return read;
  });
}
