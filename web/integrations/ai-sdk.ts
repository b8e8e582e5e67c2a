// The entry `sayso/ai-sdk`.
import { type Tool as AiTool, asSchema, type ToolSet } from 'ai';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import type { Abortable } from '../../core/types.ts';
import { type Imported, registerEach, type ToolRegistry } from '../host/mcp/tools.ts';
import { asStandard } from '../host/schema.ts';
import type { Tool } from '../host/types.ts';

export interface AiToolOptions<Tools extends ToolSet = ToolSet> extends Abortable {
  /** The keys of the tools that change nothing, and so may run unasked. */
  reads?: readonly (keyof Tools & string)[];
  /** By key, the `context` that a tool gets, as in `generateText`. */
  toolsContext?: { [Key in keyof Tools]?: unknown };
  /** Goes before each name. */
  prefix?: string;
  /** How long a call may take. */
  timeoutMs?: number;
}

type Issue = { message: string; path?: PropertyKey[] };

/** Zod's errors and the SDK's wrapper of any other library's say which parameter is at fault. */
function issuesOf(error: Error): Issue[] {
  const { issues = error.cause } = error as { issues?: unknown };
  return Array.isArray(issues) && issues.length > 0 ? issues : [{ message: error.message }];
}

async function parametersOf({ inputSchema }: AiTool): Promise<object> {
  try {
    const schema = asSchema(inputSchema);
    return asStandard(await schema.jsonSchema, async (value) => {
      const result = (await schema.validate?.(value)) ?? { success: true, value };
      return result.success ? { value: result.value } : { issues: issuesOf(result.error) };
    });
  } catch (cause) {
    throw new SaysoError('invalid_schema', `Its inputSchema cannot be read: ${messageOf(cause)}`, { cause });
  }
}

async function contextOf({ contextSchema }: AiTool, given: unknown): Promise<unknown> {
  const result = contextSchema && (await asSchema(contextSchema).validate?.(given));
  if (result?.success === false)
    throw new SaysoError('invalid_argument', `Its entry in toolsContext is wrong: ${result.error.message}`);
  return result ? result.value : given;
}

/** What a tool streams before its last value is progress. */
async function finalOf(result: unknown, signal: AbortSignal): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>) signal.throwIfAborted();
  return last;
}

async function toolOf(key: string, source: AiTool, options: AiToolOptions): Promise<Omit<Tool, 'name'>> {
  if (typeof source?.execute !== 'function')
    throw new SaysoError('invalid_argument', `Tool "${key}" has no execute function, so nothing here can run it.`);
  const context = await contextOf(source, options.toolsContext?.[key]);
  const { title, description = title ?? key, needsApproval } = source;
  const asRead = needsApproval ? 'confirmation_required' : 'read_only';
  return {
    title,
    description: typeof description === 'function' ? description({ context }) : description,
    parameters: await parametersOf(source),
    effect: options.reads?.includes(key) ? asRead : 'state_changing',
    timeoutMs: options.timeoutMs,
    // A dynamic tool comes from elsewhere, such as an MCP server.
    imported: source.type === 'dynamic',
    handler: (input, { signal, proposal }) => {
      const toolCallId = proposal?.id ?? crypto.randomUUID();
      return finalOf(source.execute?.(input, { toolCallId, messages: [], abortSignal: signal, context }), signal);
    },
  };
}

/** Registers a record of AI SDK tools. One that cannot be used is skipped, and the rest still work. */
export async function registerAiTools<Tools extends ToolSet>(
  agent: ToolRegistry,
  tools: Tools,
  options: AiToolOptions<NoInfer<Tools>> = {},
): Promise<Imported> {
  const { reads = [] } = options;
  if (!isRecord(tools) || !Array.isArray(reads))
    throw new SaysoError('invalid_argument', 'Pass a record of AI SDK tools by name, and `reads` as a list of names.');
  const unknown = reads.find((key) => !Object.hasOwn(tools, key));
  if (unknown !== undefined)
    throw new SaysoError('invalid_argument', `reads names "${unknown}", which is not one of the tools.`);
  const sources = Object.keys(tools).map((name) => ({
    name,
    define: () => toolOf(name, tools[name] as AiTool, options as AiToolOptions),
  }));
  return registerEach(agent, sources, options);
}
