import type { PageTool } from './tool.ts';

/** How long a removed tool's proposal waits for an equal tool, as a component that mounts again registers again. */
const REMOUNT_MS = 50;

/** An agent's tools, through their registrations and removals. */
export class Registrations {
  /** By id. A replaced tool stays until the worker has let go of it. */
  readonly #tools = new Map<number, PageTool>();
  /** By name: those that the worker has accepted. */
  readonly #accepted = new Map<string, PageTool>();
  /** By name: the last that was registered. */
  readonly #latest = new Map<string, PageTool>();
  /** Only a tool's last registration may remove it. */
  readonly #removers = new WeakMap<PageTool, () => void>();
  /** Removed, though the worker has not been told. */
  readonly #leaving = new Set<PageTool>();
  readonly #onRemove: (id: number) => void;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(onRemove: (id: number) => void) {
    this.#onRemove = onRemove;
  }

  /** Those that a new worker gets. */
  get accepted(): PageTool[] {
    return [...this.#accepted.values()].filter((tool) => !this.#leaving.has(tool));
  }

  get(id: number): PageTool | undefined {
    const tool = this.#tools.get(id);
    return tool && !this.#leaving.has(tool) ? tool : undefined;
  }

  named(name: string): PageTool | undefined {
    return this.get(this.#accepted.get(name)?.description.id ?? -1);
  }

  /** A tool that equals the last of its name takes over that one's id, so that work in progress reaches it. */
  async add(fresh: PageTool, signal: AbortSignal | undefined, send: (tool: PageTool) => Promise<void>): Promise<void> {
    const { name, imported } = fresh.description;
    if (imported) this.flush();
    const before = this.#latest.get(name);
    const isRenewal = before && before === this.#accepted.get(name) && before.renewAs(fresh);
    const tool = isRenewal ? before : fresh;
    const { id } = tool.description;
    const remove = (): void => {
      if (this.#removers.get(tool) === remove) this.#remove(tool);
    };
    this.#removers.set(tool, remove);
    this.#latest.set(name, tool);
    this.#leaving.delete(tool);
    this.#tools.set(id, tool);
    // Many tools may share a signal, and Node warns of a leak when one has more than ten listeners.
    if (signal) AbortSignal.any([signal]).addEventListener('abort', remove, { once: true });
    try {
      await send(tool);
    } catch (error) {
      if (!isRenewal) this.#tools.delete(id);
      if (signal?.aborted) return;
      throw error;
    }
    const replaced = this.#accepted.get(name);
    if (replaced && replaced !== tool) this.#tools.delete(replaced.description.id);
    if (this.#tools.has(id)) this.#accepted.set(name, tool);
    else this.#accepted.delete(name);
  }

  /** Tells the worker of every removal, as it must know before any request. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const tool of this.#leaving) {
      const { id, name } = tool.description;
      if (this.#accepted.get(name) === tool) this.#accepted.delete(name);
      if (this.#latest.get(name) === tool) this.#latest.delete(name);
      this.#tools.delete(id);
      this.#onRemove(id);
    }
    this.#leaving.clear();
  }

  #remove(tool: PageTool): void {
    if (!this.#tools.has(tool.description.id)) return;
    this.#leaving.add(tool);
    if (tool.description.imported) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), REMOUNT_MS);
  }
}
