import { html, nothing, type ReactiveController, type ReactiveElement } from 'lit';
import { icon } from '../shared/icons.ts';
import type { Wording } from './transcript.ts';

type Owner = ReactiveElement & { mode?: string; open?: boolean };

const isApple = (): boolean => /Mac|iP/.test(navigator.platform);

/** The box that the palette and the launcher open. The palette's is modal, and the launcher's leaves the page in use. */
export class Overlay implements ReactiveController {
  readonly #owner: Owner;
  #listening?: AbortController;

  constructor(owner: Owner) {
    this.#owner = owner;
    owner.addController(this);
  }

  get #isUsed(): boolean {
    return this.#owner.mode === 'palette' || this.#owner.mode === 'launcher';
  }

  get #dialog(): HTMLDialogElement | null | undefined {
    return this.#owner.shadowRoot?.querySelector('dialog');
  }

  show(): void {
    this.#set(true);
  }

  /** At once, as what follows may need the focus. */
  #set(open: boolean): void {
    if (!this.#isUsed) return;
    this.#owner.open = open;
    this.hostUpdated();
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    addEventListener('keydown', (event) => this.#onShortcut(event), { signal });
    // A form that was filled in, or a page that was opened, lies beneath.
    const isInTheWay = (): boolean => this.#owner.mode === 'palette' || matchMedia('(max-width: 40em)').matches;
    addEventListener('toolactivated', () => isInTheWay() && this.#set(false), { signal });
    this.#owner.requestUpdate();
  }

  hostDisconnected(): void {
    this.#listening?.abort();
    // A dialog that is moved stays open, but is no longer modal.
    this.#dialog?.close();
  }

  hostUpdated(): void {
    const dialog = this.#dialog;
    const { open, mode, isConnected } = this.#owner;
    if (!dialog || !isConnected || dialog.open === Boolean(open)) return;
    if (!open) dialog.close();
    // A modal dialog inside a hidden element would freeze the page without ever being seen.
    else if (this.#owner.checkVisibility()) {
      dialog[mode === 'palette' ? 'showModal' : 'show']();
      dialog.querySelector<HTMLElement>('[part=input]')?.focus();
    }
  }

  #onShortcut(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    // On a keyboard with no Latin letters, the key in K's place serves.
    const isK = /^[ -~]$/.test(key) ? /k/i.test(key) : event.code === 'KeyK';
    if (this.#owner.mode !== 'palette' || !isK || !(ctrlKey || metaKey) || shiftKey || altKey) return;
    if (event.defaultPrevented || !this.#owner.checkVisibility()) return;
    event.preventDefault();
    if (!event.repeat) this.#set(!this.#owner.open);
  }

  render(body: unknown, { text }: Wording): unknown {
    if (!this.#isUsed) return body;
    const isPalette = this.#owner.mode === 'palette';
    const close = (): void => this.#set(false);
    const onKeyDown = ({ key, defaultPrevented, isComposing }: KeyboardEvent): unknown =>
      key === 'Escape' && !defaultPrevented && !isComposing && close();
    return html`<button part="opener" class=${isPalette ? '' : 'primary'} aria-haspopup="dialog"
        aria-expanded=${Boolean(this.#owner.open)} aria-keyshortcuts=${isPalette ? 'Control+K Meta+K' : nothing}
        @click=${() => this.#set(!this.#owner.open)}>
        ${icon('chat')}<span class=${isPalette ? '' : 'visually-hidden'}>${text(isPalette ? 'openPalette' : 'assistantName')}</span>
        ${isPalette ? html`<kbd aria-hidden="true">${isApple() ? '⌘' : 'Ctrl'} K</kbd>` : nothing}
      </button>
      <dialog part="overlay" aria-label=${text('assistantName')} @keydown=${onKeyDown}
        @close=${() => this.#owner.isConnected && this.#set(Boolean(this.#dialog?.open))}
        @pointerdown=${({ target }: Event) => isPalette && target === this.#dialog && close()}>
        <div class="bar"><p class="heading">${text('assistantName')}</p>
          <button class="quiet" aria-label=${text('close')} @click=${close}>${icon('cross')}</button></div>
        <div class="body">${body}</div>
      </dialog>`;
  }
}
