import { type ListedTool, modelContext, offered } from './model-context.ts';
import { type ImportOptions, importMcpTools, parseIfJson, type ToolRegistry } from './tools.ts';

export interface WebMcpImportOptions extends ImportOptions {
  /** Other origins whose frames' tools are wanted too. */
  fromOrigins?: string[];
}

/**
 * Registers the tools on `document.modelContext`, and follows them as they come and go until the signal aborts.
 * Resolves to false in a browser without WebMCP.
 */
export async function importWebMcpTools(agent: ToolRegistry, options: WebMcpImportOptions = {}): Promise<boolean> {
  const context = modelContext();
  if (!context) return false;
  const { fromOrigins, signal } = options;
  const known = new Map<string, { window: Window; json: string; removal: AbortController }>();
  const jsonOf = ({ window, ...data }: ListedTool): string => JSON.stringify(data);

  async function add(tool: ListedTool): Promise<void> {
    const removal = new AbortController();
    known.set(tool.name, { window: tool.window, json: jsonOf(tool), removal });
    const { skipped } = await importMcpTools(agent, {
      ...options,
      tools: [tool],
      signal: removal.signal,
      destination: tool.origin === origin ? undefined : tool.origin,
      call: async (request, { signal }) => {
        const text = await context?.executeTool(tool, request.arguments, { signal });
        return text === 'undefined' ? null : parseIfJson(text);
      },
    });
    for (const { error } of skipped) console.warn(`Sayso skipped a WebMCP tool. ${error.message}`);
  }

  /** Leaves unchanged tools alone, so that their proposals do not lapse. */
  async function synchronise(): Promise<void> {
    const all = (await context?.getTools({ fromOrigins })) ?? [];
    const listed = signal?.aborted ? [] : all.filter((tool) => tool.window !== window || !offered.has(tool.name));
    // Where frames use the same name, the page's own tool comes first and wins.
    listed.sort((a, b) => Number(b.window === window) - Number(a.window === window));
    for (const [name, { window, json, removal }] of known) {
      const tool = listed.find((each) => each.name === name);
      if (tool?.window === window && jsonOf(tool) === json) continue;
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
