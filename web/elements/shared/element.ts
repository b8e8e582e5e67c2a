import { LitElement, type PropertyDeclarations } from 'lit';

/** An element whose every sentence a page can replace through `strings`. */
export abstract class SaysoElement<Key extends string> extends LitElement {
  static override properties: PropertyDeclarations = { strings: { type: Object } };

  /** Replaces the element's sentences, by key. `{name}` in a sentence stands for a value. */
  declare strings?: Partial<Record<Key, string>>;

  protected abstract readonly defaultStrings: Record<Key, string>;

  protected text(key: Key, values: Record<string, string | number> = {}): string {
    const sentence = this.strings?.[key] ?? this.defaultStrings[key];
    return sentence.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
      Object.hasOwn(values, name) ? String(values[name]) : placeholder,
    );
  }

  /** The language of the surrounding page, for numbers and dates. Undefined means the browser's own. */
  protected get language(): string | undefined {
    const tag = this.closest('[lang]')?.getAttribute('lang') ?? this.ownerDocument.documentElement.lang;
    try {
      return Intl.getCanonicalLocales(tag)[0];
    } catch {
      return undefined;
    }
  }

  /** Returns false when a listener called `preventDefault`. */
  protected emit(type: string, detail: unknown, options: { cancelable?: boolean } = {}): boolean {
    return this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true, ...options }));
  }
}

/** Does nothing where there is no registry, or where another copy of the module got there first. */
export function define(name: string, element: CustomElementConstructor): void {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}
