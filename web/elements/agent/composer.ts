import { html, type LitElement } from 'lit';
import type { Agent } from '../../host/types.ts';
import { icon } from '../shared/icons.ts';
import type { Conversation, Way } from './conversation.ts';
import type { Palette } from './palette.ts';
import type { Wording } from './transcript.ts';

const TYPING_PAUSE_MS = 250;

type Owner = LitElement & { mode?: string; confirm?: string };

/** The input and its button: what typing, Enter and a click do. */
export class Composer {
  readonly #element: Owner;
  readonly #conversation: Conversation;
  readonly #palette: Palette;
  readonly #preparedAgent: () => Promise<Agent>;
  readonly #submit: (message: string, way?: Way) => void;
  #typingTimer?: ReturnType<typeof setTimeout>;
  #hasTyped = false;

  constructor(
    element: Owner,
    conversation: Conversation,
    palette: Palette,
    preparedAgent: () => Promise<Agent>,
    submit: (message: string, way?: Way) => void,
  ) {
    this.#element = element;
    this.#conversation = conversation;
    this.#palette = palette;
    this.#preparedAgent = preparedAgent;
    this.#submit = submit;
  }

  get input(): HTMLInputElement | HTMLTextAreaElement | null | undefined {
    return this.#element.shadowRoot?.querySelector<HTMLInputElement>('[part=input]');
  }

  /** Whether a card waits, which words can answer. */
  get isAnswerable(): boolean {
    return this.#element.confirm === 'inline' && this.#conversation.activity?.kind === 'deciding';
  }

  /** The draft will not be read ahead until the person types again. */
  rest(): void {
    clearTimeout(this.#typingTimer);
  }

  readonly send = async (event: Event): Promise<void> => {
    const input = this.input;
    const draft = input?.value.trim();
    if (!input || !draft) return;
    const approve = this.isAnswerable && this.#element.shadowRoot?.querySelector('sayso-confirm')?.approvalBy(event);
    if (!this.#conversation.activity) this.#submit(draft, this.#palette.take(draft));
    else if (!approve || !(await this.#conversation.interject(draft, approve))) return;
    if (input.value.trim() === draft) input.value = '';
  };

  /** Loads the reader, and has it read the tools and then the draft, so that little is left to do after Enter. */
  readonly #anticipate = async (): Promise<void> => {
    if (this.#conversation.activity) return;
    try {
      const agent = await this.#preparedAgent();
      const draft = this.#element.mode !== 'palette' && this.input?.value.trim();
      if (draft && !this.#conversation.activity) agent.anticipate(draft);
    } catch {
      // The request will meet the same failure, and show it.
    }
  };

  readonly #onInput = (): void => {
    if (this.#element.mode === 'palette')
      this.#palette.follow(this.#conversation.activity ? '' : (this.input?.value ?? ''));
    this.rest();
    this.#typingTimer = setTimeout(this.#anticipate, this.#hasTyped ? TYPING_PAUSE_MS : 0);
    this.#hasTyped = true;
  };

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    this.#palette.move(event);
    // Safari ends a composition before the Enter that confirms it, which then shows only in the legacy code.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    this.send(event);
  };

  readonly #onButton = (event: MouseEvent): void => {
    if (!this.#conversation.activity || this.isAnswerable) this.send(event);
    // The second half of a double click on Send must not stop what the first began.
    else if (event.detail < 2) this.#conversation.stop();
  };

  render({ text }: Wording): unknown {
    const action = this.#conversation.activity && !this.isAnswerable ? 'stop' : 'send';
    const placeholder = text(this.isAnswerable ? 'answerPlaceholder' : 'placeholder');
    const on = { focus: this.#anticipate, input: this.#onInput, keydown: this.#onKeyDown };
    const input =
      this.#element.mode === 'palette'
        ? this.#palette.renderInput(text('inputLabel'), placeholder, on)
        : html`<textarea part="input" rows="1" dir="auto" enterkeyhint="send" aria-label=${text('inputLabel')}
          placeholder=${placeholder} @focus=${on.focus} @input=${on.input} @keydown=${on.keydown}></textarea>`;
    return html`<form part="composer" @submit=${(event: Event) => event.preventDefault()}>
      ${input}
      <button type="button" class=${action === 'stop' ? 'stop' : 'primary'} part=${action} aria-label=${text(action)} title=${text(action)}
        @click=${this.#onButton}>${icon(action)}</button>
    </form>`;
  }
}
