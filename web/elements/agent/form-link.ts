import type { ReactiveController } from 'lit';
import type { ToolRegistry } from '../../host/mcp/tools.ts';
import { connectForms } from '../../integrations/forms/index.ts';

type Owner = HTMLElement & ToolRegistry & { forms?: boolean; strings?: Record<string, string> };

/** Keeps the forms around an element connected while it is in the page and has `forms`. */
export class FormLink implements ReactiveController {
  readonly #owner: Owner;
  #link?: { key: string; stop: AbortController };

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  hostConnected(): void {
    this.hostUpdate();
  }

  hostUpdate(): void {
    const { forms, isConnected, strings } = this.#owner;
    const key = forms && isConnected ? JSON.stringify(strings ?? {}) : undefined;
    if (key === this.#link?.key) return;
    this.hostDisconnected();
    if (key === undefined) return;
    this.#link = { key, stop: new AbortController() };
    connectForms(this.#owner, this.#owner.getRootNode() as Document, { signal: this.#link.stop.signal, strings });
  }

  hostDisconnected(): void {
    this.#link?.stop.abort();
    this.#link = undefined;
  }
}
