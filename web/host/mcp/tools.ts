import { SaysoError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import type { Abortable, Args, Awaitable, Effect } from '../../../core/types.ts';
import type { Tool } from '../types.ts';

/** An entry of an MCP server's `tools/list`, or of `document.modelContext.getTools()`. */
export interface McpTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: object;
  annotations?: { title?: string; readOnlyHint?: boolean };
}

/** An agent, or a `<sayso-agent>`. */
export interface ToolRegistry {
  registerTool(tool: Tool, options?: Abortable): Promise<void>;
}

export interface ImportOptions extends Abortable {
  /** Lets tools that call themselves read-only run unasked. A function decides for each. By default none does. */
  trustReadOnly?: boolean | ((tool: McpTool) => boolean);
  /** Goes before each name, so that these tools cannot replace others. */
  prefix?: string;
}

export interface McpOptions extends ImportOptions {
  tools: McpTool[];
  /** Takes what an MCP client's `callTool` takes. */
  call(request: { name: string; arguments: Args }, context: { signal: AbortSignal }): Awaitable<unknown>;
  /** For the dialog: where the data goes. */
  destination?: string;
}

export interface Imported {
  registered: string[];
  /** Tools that cannot be used, such as those with a schema that cannot be enforced. */
  skipped: { name: string; error: SaysoError }[];
}

function effectOf(tool: McpTool, { trustReadOnly }: ImportOptions): Effect {
  if (tool.annotations?.readOnlyHint !== true) return 'state_changing';
  const trusted = typeof trustReadOnly === 'function' ? trustReadOnly(tool) : trustReadOnly;
  return trusted === true ? 'read_only' : 'confirmation_required';
}

export function parseIfJson(text: unknown): unknown {
  try {
    return typeof text === 'string' && /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Takes the content out of MCP's envelope, where a failure is a flag rather than an error. */
function unwrap(result: unknown): unknown {
  if (!isRecord(result) || !Array.isArray(result.content)) return result;
  const blocks: unknown[] = result.content;
  if (!blocks.every((block) => isRecord(block) && typeof block.type === 'string')) return result;
  const text = (blocks as { type: string; text?: string }[]).map((block) => block.text ?? `[${block.type}]`).join('\n');
  if (result.isError) throw new Error(text || 'The tool reported an error.');
  return result.structuredContent ?? parseIfJson(text);
}

/** Registers a list of MCP tools. One that cannot be used is skipped, and the rest still work. */
export async function importMcpTools(agent: ToolRegistry, options: McpOptions): Promise<Imported> {
  const { tools, call, prefix = '', destination, signal } = options ?? {};
  if (!Array.isArray(tools) || typeof call !== 'function') {
    throw new SaysoError('invalid_argument', 'Pass { tools, call }: a list of MCP tools, and a function to call one.');
  }
  const imported: Imported = { registered: [], skipped: [] };
  const names = new Set<string>();

  async function register(tool: McpTool): Promise<void> {
    const name = `${prefix}${tool?.name}`.replace(/[^\w.-]/g, '_');
    try {
      if (typeof tool?.name !== 'string') throw new SaysoError('invalid_argument', 'An MCP tool needs a name.');
      if (names.has(name)) throw new SaysoError('invalid_argument', `Another tool in the list is named "${name}".`);
      names.add(name);
      const definition: Tool = {
        name,
        originalName: tool.name,
        title: tool.title || tool.annotations?.title || undefined,
        description: tool.description ?? tool.name,
        parameters: tool.inputSchema ?? { type: 'object', properties: {} },
        effect: effectOf(tool, options),
        destination,
        handler: async (args, { signal }) => unwrap(await call({ name: tool.name, arguments: args }, { signal })),
      };
      await agent.registerTool(definition, { signal });
      imported.registered.push(name);
    } catch (error) {
      if (!(error instanceof SaysoError) || error.code === 'runtime' || error.code === 'closed') throw error;
      imported.skipped.push({ name, error });
    }
  }

  await Promise.all(tools.map(register));
  return imported;
}
