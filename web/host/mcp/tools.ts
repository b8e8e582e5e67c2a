import { SaysoError } from '../../../core/errors.ts';
import type { Abortable, Args, Awaitable, Effect } from '../../../core/types.ts';
import type { Tool } from '../types.ts';
import { unwrap } from './result.ts';

/** An entry of an MCP server's `tools/list`, or of `document.modelContext.getTools()`. */
export interface McpTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: object | null;
  annotations?: {
    title?: string;
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    consequentialHint?: boolean;
  } | null;
}

/** An agent, or a `<sayso-agent>`. */
export interface ToolRegistry {
  registerTool(tool: Tool, options?: Abortable): Promise<void>;
}

export interface ImportOptions extends Abortable {
  /** Lets tools that call themselves read-only run unasked. A function decides for each. By default none does. */
  trustReadOnly?: boolean | ((tool: McpTool) => boolean);
  /** Goes before each name. A tool whose name is taken is skipped. */
  prefix?: string;
  /** How long a call may take. */
  timeoutMs?: number;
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
  /** Tools that cannot be used, such as those whose name is taken or whose schema cannot be enforced. */
  skipped: { name: string; error: SaysoError }[];
}

function effectOf(tool: McpTool, { trustReadOnly }: ImportOptions): Effect {
  const { readOnlyHint, destructiveHint, consequentialHint } = tool.annotations ?? {};
  if (readOnlyHint !== true || destructiveHint) return 'state_changing';
  if (consequentialHint) return 'confirmation_required';
  const trusted = typeof trustReadOnly === 'function' ? trustReadOnly(tool) : trustReadOnly;
  return trusted === true ? 'read_only' : 'confirmation_required';
}

/** A tool that another library defines, by its name there. `define` throws a `SaysoError` if it cannot be used. */
export type ToolSource = { name: string; define(): Awaitable<Omit<Tool, 'name'>> };

/** One that cannot be used is skipped, and the rest still work. */
export async function registerEach(
  agent: ToolRegistry,
  sources: ToolSource[],
  { prefix = '', signal }: Pick<ImportOptions, 'prefix' | 'signal'>,
): Promise<Imported> {
  const imported: Imported = { registered: [], skipped: [] };
  const names = new Set<string>();

  async function register({ name: originalName, define }: ToolSource): Promise<void> {
    const name = `${prefix}${originalName}`.replace(/[^\w.-]/g, '_');
    try {
      if (typeof originalName !== 'string') throw new SaysoError('invalid_argument', 'An MCP tool needs a name.');
      if (names.has(name)) throw new SaysoError('invalid_argument', `Another tool in the list is named "${name}".`);
      names.add(name);
      const defined = define();
      const tool = { ...(defined instanceof Promise ? await defined : defined), name, originalName };
      await agent.registerTool(tool, { signal });
      imported.registered.push(name);
    } catch (error) {
      if (!(error instanceof SaysoError) || error.code === 'runtime' || error.code === 'closed') throw error;
      imported.skipped.push({ name, error });
    }
  }

  await Promise.all(sources.map(register));
  return imported;
}

/** Registers a list of MCP tools. One that cannot be used is skipped, and the rest still work. */
export async function importMcpTools(agent: ToolRegistry, options: McpOptions): Promise<Imported> {
  const { tools, call, destination, timeoutMs } = options ?? {};
  if (!Array.isArray(tools) || typeof call !== 'function') {
    throw new SaysoError('invalid_argument', 'Pass { tools, call }: a list of MCP tools, and a function to call one.');
  }
  const sourceOf = (tool: McpTool): ToolSource => ({
    name: tool?.name,
    define: () => ({
      title: tool.title || tool.annotations?.title || undefined,
      description: tool.description ?? tool.name,
      parameters: tool.inputSchema ?? { type: 'object', properties: {} },
      effect: effectOf(tool, options),
      destination,
      timeoutMs,
      imported: true,
      handler: async (args, { signal }) => unwrap(await call({ name: tool.name, arguments: args }, { signal })),
    }),
  });
  return registerEach(agent, tools.map(sourceOf), options);
}
