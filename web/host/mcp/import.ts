import { isRecord } from '../../../core/json.ts';
import { subschemas } from '../../../core/schema/refs.ts';
import { LONGEST_TIMEOUT_MS } from '../../../core/tools.ts';
import type { Args } from '../../../core/types.ts';
import { parseIfJson } from '../result.ts';
import { type ListedTool, modelContext, offered } from './model-context.ts';
import { type ImportOptions, importMcpTools, type ToolRegistry } from './tools.ts';

export interface WebMcpImportOptions extends ImportOptions {
  /** Other origins whose frames' tools are wanted too. */
  fromOrigins?: string[];
}

const sourceOf = (tool: ListedTool): Window | undefined => tool.source ?? tool.window;
const jsonOf = ({ source, window, ...data }: ListedTool): string => JSON.stringify(data);
const isSame = (a: ListedTool, b: ListedTool): boolean =>
  a.name === b.name && sourceOf(a) === sourceOf(b) && jsonOf(a) === jsonOf(b);

/** For a form's time, month, week and colour fields, Chromium puts a pattern in `format`, where nothing enforces it. */
function movePatterns(schema: unknown): void {
  if (!isRecord(schema)) return;
  for (const { value } of subschemas(schema)) movePatterns(value);
  const { format, pattern, allOf = [] } = schema;
  if (typeof format !== 'string' || !format.startsWith('^')) return;
  if (pattern !== undefined) schema.allOf = [allOf, { pattern }].flat();
  schema.pattern = format;
  delete schema.format;
}

/** Browsers take an object, and `@mcp-b/webmcp-polyfill` takes JSON text. This is both, so no call is tried twice. */
function inputOf(args: Args): Args {
  return Object.defineProperty({ ...args }, Symbol.toPrimitive, { value: () => JSON.stringify(args) });
}

/**
 * Registers the tools on `document.modelContext`, and follows them as they come and go until the signal aborts.
 * Resolves to false in a browser without WebMCP.
 */
export async function importWebMcpTools(agent: ToolRegistry, options: WebMcpImportOptions = {}): Promise<boolean> {
  const context = modelContext();
  if (!context) return false;
  const { fromOrigins, signal } = options;
  const known = new Map<string, { tool: ListedTool; removal: AbortController }>();
  const list = (): Promise<ListedTool[]> => context.getTools({ fromOrigins });

  async function add(tool: ListedTool): Promise<void> {
    const removal = new AbortController();
    known.set(tool.name, { tool, removal });
    const inputSchema = structuredClone(tool.inputSchema);
    movePatterns(inputSchema);
    const { skipped } = await importMcpTools(agent, {
      ...options,
      tools: [{ ...tool, inputSchema }],
      // A form waits for the person to submit it, and nothing in the list says which tools are forms.
      timeoutMs: options.timeoutMs ?? (tool.annotations?.readOnlyHint ? undefined : LONGEST_TIMEOUT_MS),
      signal: removal.signal,
      destination: tool.origin === origin ? undefined : tool.origin,
      call: async (request, { signal }) => {
        // A handle dies with its registration, and a component that mounts again registers again.
        const handle = (await list()).find((each) => isSame(each, tool));
        if (!handle) throw new Error('The page has removed or changed it.');
        signal.throwIfAborted();
        const text = await context?.executeTool(handle, inputOf(request.arguments), { signal });
        return text === 'undefined' ? null : parseIfJson(text);
      },
    });
    for (const { error } of skipped) console.warn(`Sayso skipped a WebMCP tool. ${error.message}`);
  }

  /** Leaves unchanged tools alone, so that their proposals do not lapse. */
  async function synchronise(): Promise<void> {
    const all = (await list()).filter(sourceOf);
    const listed = signal?.aborted ? [] : all.filter((tool) => sourceOf(tool) !== window || !offered.has(tool.name));
    // Where frames use the same name, the page's own tool comes first and wins.
    listed.sort((a, b) => Number(sourceOf(b) === window) - Number(sourceOf(a) === window));
    for (const [name, { tool, removal }] of known) {
      const now = listed.find((each) => each.name === name);
      if (now && isSame(now, tool)) continue;
      removal.abort();
      known.delete(name);
    }
    await Promise.all(listed.map((tool) => known.has(tool.name) || add(tool)));
  }

  const first = synchronise();
  let latest = first.catch(() => {});
  function follow(): void {
    latest = latest.then(synchronise).catch((error) => console.warn('Sayso could not follow WebMCP.', error));
  }
  context.addEventListener('toolchange', follow, { signal });
  signal?.addEventListener('abort', () => {
    for (const { removal } of known.values()) removal.abort();
  });
  await first;
  return true;
}
