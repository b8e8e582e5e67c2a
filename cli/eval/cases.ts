import { isRecord, sameJson } from '../../core/json.ts';
import type { JsonSchema } from '../../core/schema/types.ts';
import type { Awaitable, Choice, Effect, Json } from '../../core/types.ts';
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
  defaults?: Record<string, Choice>;
  /** It stands for a tool that has an `undo`. */
  undo?: boolean;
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

export type Settings = Pick<Case, 'id' | 'category' | 'instructions' | 'now' | 'timeZone' | 'locale'>;

const EFFECTS: Record<string, Effect> = { read: 'read_only', write: 'state_changing' };

/** Takes our own tools, those of an OpenAI-style list, and those of an MCP server, named after it. */
function toolFrom({ record, where }: Located): CaseTool {
  const tool = isRecord(record.function) ? record.function : record;
  const { name, server, description = '', effect, annotations, title, examples, compose, choices, undo } = tool;
  // A list of names says that the selection serves them, which `selected` choices do anyway.
  const defaults = Array.isArray(tool.defaults) ? undefined : tool.defaults;
  if (typeof name !== 'string') refuse(where, 'a tool needs a "name"');
  if (choices !== undefined && !(isRecord(choices) && Object.values(choices).every(Array.isArray)))
    refuse(where, `the "choices" of ${name} must hold a list for each parameter`);
  if (defaults !== undefined && !(isRecord(defaults) && Object.values(defaults).every(isRecord)))
    refuse(where, `the "defaults" of ${name} must hold a choice for each parameter`);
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
    defaults,
    undo: undo === true || undefined,
  } as CaseTool;
}

export async function readTools(path: string): Promise<CaseTool[]> {
  return (await readRecords(path, 'tools')).map(toolFrom);
}

export function objectsIn(list: unknown, field: string, where: string): Record<string, unknown>[] {
  return Array.isArray(list) && list.every(isRecord) ? list : refuse(where, `"${field}" must be a list of objects`);
}

/** `args` gives each parameter its one right value. */
function expectedFrom(call: Record<string, unknown>, where: string): Expected {
  const exact = isRecord(call.args) ? Object.entries(call.args).map(([name, value]) => [name, [exactly(value)]]) : [];
  const { tool, name = tool, arguments: args = Object.fromEntries(exact) } = call;
  if (typeof name !== 'string') refuse(where, 'an expected call needs a "name"');
  if (!isRecord(args)) refuse(where, 'the "arguments" of an expected call must be an object');
  const bare = Object.keys(args).find((parameter) => !Array.isArray(args[parameter]));
  if (bare) refuse(where, `"${bare}" must list its acceptable values, as in [${JSON.stringify(args[bare])}]`);
  return { name, arguments: args } as Expected;
}

/** Within an acceptable value, an object lists what is acceptable for each of its members too. */
function exactly(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(exactly);
  return isRecord(value) ? Object.fromEntries(Object.entries(value).map(([key, own]) => [key, [exactly(own)]])) : value;
}

export function expectedIn(list: unknown, field: string, where: string): Expected[] {
  return objectsIn(list, field, where).map((call) => expectedFrom(call, where));
}

/** The choices whose values are in the case's `select` are selected. */
export function withSelection(tools: CaseTool[], { select }: Located['record']): CaseTool[] {
  if (!Array.isArray(select)) return tools;
  const marked = (list: Choice[]): Choice[] =>
    list.map((choice) => ({ ...choice, selected: select.some((value) => sameJson(value, choice?.value)) }));
  return tools.map((tool) => ({
    ...tool,
    choices:
      tool.choices && Object.fromEntries(Object.entries(tool.choices).map(([name, list]) => [name, marked(list)])),
  }));
}

export function ownTools({ record, where }: Located, hasShared: boolean): CaseTool[] {
  if (!hasShared && !record.tools) refuse(where, 'the case has no "tools". List them, or pass --tools');
  const own = objectsIn(record.tools ?? [], 'tools', where).map((tool) => toolFrom({ record: tool, where }));
  return withSelection(own, record);
}

export function settingsFrom({ record }: Located, index: number): Settings {
  const { id = `${index + 1}`, category = 'all', now, timeZone = 'UTC', locale = 'en-US' } = record;
  return { id, category: String(category), now, timeZone, locale } as Settings;
}

export function caseFrom({ record, where }: Located, index: number, shared: CaseTool[]): Case {
  const messages = objectsIn(record.messages ?? [], 'messages', where);
  const request = record.request ?? messages.findLast(({ role }) => role === 'user')?.content;
  if (typeof request !== 'string') refuse(where, 'a case needs a "request", or "messages" with one from the user');
  const tools = [...ownTools({ record, where }, shared.length > 0), ...shared];
  const expect = expectedIn(record.expect, 'expect', where);
  const stranger = expect.find(({ name }) => !tools.some((tool) => tool.name === name));
  if (stranger) refuse(where, `it expects ${JSON.stringify(stranger.name)}, which is no tool`);
  const { before = [] } = record;
  if (!Array.isArray(before) || before.some((one) => typeof one !== 'string'))
    refuse(where, '"before" must be a list of messages');
  const instructions = messages.flatMap(({ role, content }) => (role === 'system' ? [content] : [])).join('\n');
  return {
    ...settingsFrom({ record, where }, index),
    request,
    instructions: instructions || undefined,
    before,
    tools,
    tool: record.tool as string | undefined,
    expect,
    missing: isRecord(record.missing)
      ? ({ parameters: [], ...record.missing } as unknown as Case['missing'])
      : undefined,
  };
}

export async function readEach<T extends Settings>(
  path: string,
  make: (located: Located, index: number) => Awaitable<T>,
): Promise<T[]> {
  const cases = new Map<string, T>();
  for (const [i, located] of (await readRecords(path)).entries()) {
    const read = await make(located, i);
    if (cases.has(read.id)) refuse(located.where, `the id ${JSON.stringify(read.id)} is used twice`);
    cases.set(read.id, read);
  }
  return [...cases.values()];
}

/** Cases of one request. `shared` tools are offered in every case, after its own. */
export function readCases(path: string, shared: CaseTool[] = []): Promise<Case[]> {
  return readEach(path, (located, i) => caseFrom(located, i, shared));
}
