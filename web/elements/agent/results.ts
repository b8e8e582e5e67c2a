import { html, nothing } from 'lit';
import type { Executed } from '../../../core/types.ts';
import type { Tool } from '../../host/types.ts';
import type { Turn } from './conversation.ts';

/** What tools `render`. It lies among the element's own children, where the page's styles reach it. */
export class Results {
  readonly #element: HTMLElement;
  readonly #toolNamed: (name: string) => Tool | undefined;
  /** Each call is rendered once. Null if that gave nothing. */
  #boxes = new Map<Executed, HTMLElement | null>();
  #count = 0;

  constructor(element: HTMLElement, toolNamed: (name: string) => Tool | undefined) {
    this.#element = element;
    this.#toolNamed = toolNamed;
  }

  follow(turns: Turn[]): void {
    const before = this.#boxes;
    // A policy that held back the answer holds back what it was made from.
    const calls = turns.flatMap(({ outcome }) =>
      !outcome || (outcome.gate?.status ?? 'passed') !== 'passed' ? [] : outcome.calls,
    );
    this.#boxes = new Map(
      calls.map((call) => [call, before.has(call) ? (before.get(call) ?? null) : this.#render(call)]),
    );
    for (const [call, box] of before) if (!this.#boxes.has(call)) box?.remove();
  }

  slotOf = (call: Executed): unknown => {
    const box = this.#boxes.get(call);
    return box ? html`<div part="result"><slot name=${box.slot}></slot></div>` : nothing;
  };

  /** Whether the reply would only say the same again. */
  speaksFor = (call: Executed): boolean => Boolean(this.#boxes.get(call)) && !this.#toolNamed(call.tool)?.reply;

  #render(call: Executed): HTMLElement | null {
    try {
      const content = 'result' in call && this.#toolNamed(call.tool)?.render?.(call.result, call.arguments);
      if (!content) return null;
      const box = Object.assign(document.createElement('div'), { slot: `result-${this.#count++}` });
      box.append(...([content].flat() as (Node | string)[]));
      return this.#element.appendChild(box);
    } catch (error) {
      console.error(error);
      return null;
    }
  }
}
