import type { Abortable, Args } from '../../../core/types.ts';
import type { McpTool } from './tools.ts';

/** `window` is what `source` was called before Chrome 160. */
export type ListedTool = McpTool & { origin: string; source?: Window | null; window?: Window };

/** The part of WebMCP that we use. */
export interface ModelContext extends EventTarget {
  registerTool(
    tool: Omit<McpTool, 'annotations'> & {
      annotations: { readOnlyHint: boolean; consequentialHint: boolean };
      execute(args: Args, context?: Abortable): Promise<unknown>;
    },
    options: Abortable & { exposedTo?: string[] },
  ): Promise<void>;
  getTools(options: { fromOrigins?: string[] }): Promise<ListedTool[]>;
  executeTool(tool: ListedTool, args: Args, options: Abortable): Promise<string | null>;
}

export function modelContext(): ModelContext | undefined {
  return (globalThis.document as { modelContext?: ModelContext } | undefined)?.modelContext;
}

/** The names that this page offers through Sayso. Importing those would make the assistant call itself. */
export const offered = new Set<string>();
