import type { JsonSchema } from '../../core/schema/types.ts';
import type { Json } from '../../core/types.ts';
import type { App, AppTool, Mark, Part, Request } from './types.ts';

const LABELS = ['none', 'dont', 'howto', 'remark', 'greeting', 'thanks', 'help', 'yes', 'no', 'undo'];
const PREFIXES: Record<string, string> = { '~': 'correction', '+': 'follow_up', '?': 'answer' };
const REFERENCES = ['selected', 'earlier', 'position', 'all', 'matching', 'extreme', 'unknown'];
const ROLES = ['except', 'when', 'more', 'less'];
const PLAIN_TYPES: Record<string, JsonSchema> = {
  string: { type: 'string' },
  integer: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  list: { type: 'array', items: { type: 'string' } },
  numbers: { type: 'array', items: { type: 'number' } },
  date: { type: 'string', format: 'date' },
  datetime: { type: 'string', format: 'date-time' },
  time: { type: 'string', pattern: '^\\d\\d:\\d\\d$' },
};
/** A mark, the opening or the closing of a role, or a cut. */
const MARKUP = /\[([^[\]|]+)((?:\|[^[\]|]+)+)\]|\{(?=[^{}]*\|\w+\})|\|(\w+)\}|&& ?/g;

/** Reads one file in the notation of NOTATION.md. A line with a fault is left out, and listed. */
export function parseApp(source: string): { app: App; faults: string[] } {
  const app: App = { name: '', source: 'written', tools: [], requests: [] };
  const sets = new Map<string, string[]>();
  const faults: string[] = [];
  for (const [i, line] of source.split('\n').entries()) {
    const fields = line.slice(2).split('|');
    const [first, second = '', ...rest] = fields.map((field) => field.trim());
    const description = rest.join('|');
    try {
      if (line.startsWith('= ')) app.name = first;
      else if (line.startsWith('% ')) sets.set(`%${first.split(':')[0]}`, listIn(line, ';'));
      else if (line.startsWith('@ ')) app.tools.push(toolOf(first, second, description));
      else if (line.startsWith('! ')) app.tools[app.tools.length - 1].examples?.push(line.slice(2).trim());
      else if (line.startsWith('. ')) addParameter(app.tools[app.tools.length - 1], first, second, description, sets);
      else if (line.trim()) app.requests.push(requestOf(line, app.tools));
    } catch (error) {
      faults.push(`${i + 1}: ${(error as Error).message}`);
    }
  }
  return { app, faults };
}

function fail(message: string): never {
  throw new Error(message);
}

function listIn(declaration: string, separator: string): string[] {
  const items = declaration.slice(declaration.indexOf(':') + 1).split(separator);
  return items.map((item) => item.trim()).filter(Boolean);
}

function toolOf(name: string, effect: string, description: string): AppTool {
  const parameters: JsonSchema = { type: 'object', properties: {}, required: [] };
  return {
    name,
    description,
    effect: effect === 'read' ? 'read_only' : 'state_changing',
    parameters,
    things: {},
    examples: [],
  };
}

function addParameter(tool: AppTool, head: string, type: string, about: string, sets: Map<string, string[]>): void {
  const name = head.replace('*', '');
  const [, family, plural] = /^(enum|thing)(s?):/.exec(type) ?? [];
  let schema = family ? { type: 'string' as const } : (PLAIN_TYPES[type] ?? fail(`"${type}" is not a type`));
  if (family === 'enum') schema = { ...schema, enum: listIn(type, ',') };
  if (family === 'thing')
    tool.things[name] = listIn(type, ';').flatMap((item) =>
      item.startsWith('%') ? (sets.get(item) ?? fail(`no set is named ${item}`)) : item,
    );
  if (plural) schema = { type: 'array', items: schema };

  let parent = tool.parameters;
  const path = name.split('.');
  for (const [i, key] of path.entries()) {
    const properties = parent.properties as Record<string, JsonSchema>;
    if (head.endsWith('*') && !parent.required?.includes(key)) parent.required?.push(key);
    if (i === path.length - 1) properties[key] = { ...schema, ...(about && { description: about }) };
    properties[key] ??= { type: 'object', properties: {}, required: [] };
    parent = properties[key];
  }
}

/** The schema of one value of a parameter: for a list, that of an item. */
export function valueSchemaOf(tool: AppTool, parameter: string): JsonSchema | undefined {
  const own = (schema: JsonSchema | undefined, key: string): JsonSchema | undefined =>
    schema?.properties?.[key] as JsonSchema | undefined;
  const schema = own(tool.parameters, parameter) ?? parameter.split('.').reduce(own, tool.parameters);
  return (schema?.items as JsonSchema | undefined) ?? schema;
}

function partOf(label: string, tools: AppTool[]): Part {
  const part = { start: 0, end: 0, marks: [], roles: [] };
  if (LABELS.includes(label)) return { ...part, kind: label };
  const kind = PREFIXES[label[0]] ?? 'request';
  const named = kind === 'request' ? label : label.slice(1);
  const tool = tools.find(({ name }) =>
    kind === 'answer'
      ? named.startsWith(`${name}.`) && valueSchemaOf(toolNamed(tools, name), named.slice(name.length + 1))
      : name === named,
  );
  if (!tool) fail(`"${label}" is no label, tool or tool.parameter`);
  return { ...part, kind, tool: tool.name, ...(kind === 'answer' && { asked: named.slice(tool.name.length + 1) }) };
}

function toolNamed(tools: AppTool[], name: string | undefined): AppTool {
  return tools.find((tool) => tool.name === name) ?? fail('a line with no tool has no marks');
}

function requestOf(line: string, tools: AppTool[]): Request {
  const [, labels, marked] = /^(.+?) > (.+)$/.exec(line.trim()) ?? fail('expected "label > words"');
  const parts = labels.split(' + ').map((label) => partOf(label.trim(), tools));
  let [text, copied, index, roleStart] = ['', 0, 0, 0];
  for (const match of marked.matchAll(MARKUP)) {
    const [markup, written, targets, role] = match;
    const words = written?.replaceAll('¦', '|');
    text += marked.slice(copied, match.index);
    copied = match.index + markup.length;
    const part = parts[index];
    if (words) {
      const span = { start: text.length, end: text.length + words.length };
      const tool = toolNamed(tools, part.tool);
      for (const target of targets.slice(1).split('|')) part.marks.push({ span, ...markOf(tool, target, words) });
      text += words;
    } else if (role) {
      if (!ROLES.includes(role)) fail(`"${role}" is not a role`);
      part.roles.push({ start: roleStart, end: text.length, role });
    } else if (markup === '{') roleStart = text.length;
    else {
      part.end = text.trimEnd().length;
      (parts[++index] ?? fail('there are more cuts than labels')).start = text.length;
    }
  }
  text += marked.slice(copied);
  if (index < parts.length - 1) fail('several labels need && between their words');
  if (/\|\w[\w.]*(?:=[^\]]*)?[\]}]/.test(text)) fail('a mark is malformed or nested');
  parts[index].end = text.length;
  return { text, parts };
}

function markOf(tool: AppTool, target: string, words: string): Mark {
  const [, parameter, given] = /^([^=]*)(?:=(.*))?$/.exec(target) ?? [];
  const schema = valueSchemaOf(tool, parameter) ?? fail(`${tool.name} has no parameter "${parameter}"`);
  if (given?.startsWith('@') && REFERENCES.includes(given.slice(1))) return { parameter, reference: given.slice(1) };
  const options = tool.things[parameter] ?? schema.enum?.map(String);
  return { parameter, value: options ? optionOf(options, given ?? words) : plainValueOf(schema, given, words) };
}

function optionOf(options: string[], words: string): string {
  const bare = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, ' ');
  const equal = options.filter((option) => bare(option) === bare(words));
  const found = equal.length > 0 ? equal : options.filter((option) => bare(option).includes(bare(words)));
  return found.length === 1 ? found[0] : fail(`"${words}" is not exactly one of: ${options.join('; ')}`);
}

function plainValueOf({ type, format, pattern }: JsonSchema, given: string | undefined, words: string): Json {
  if (type === 'boolean')
    return /^(?:true|false)$/.test(given ?? '') ? given === 'true' : fail(`"${words}" needs =true or =false`);
  if (type === 'integer' || type === 'number') {
    const value = Number(given ?? words.replace(/^[$€£]|,|%$/g, ''));
    return Number.isFinite(value) ? value : fail(`"${words}" needs =NUMBER`);
  }
  const isMoment = format || pattern;
  return isMoment && !/^\d\d[\d:]\d/.test(given ?? words)
    ? fail(`"${words}" needs its date or time`)
    : (given ?? words);
}
