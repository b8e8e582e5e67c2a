import { type CSSResultGroup, html, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { abortable } from '../../../core/abortable.ts';
import { SaysoError } from '../../../core/errors.ts';
import { atPointer, sameJson } from '../../../core/json.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Abortable, Args, Awaitable, Choice, Effect, Json, Proposal, Source } from '../../../core/types.ts';
import { typedByPerson } from '../../host/edits.ts';
import { define, SaysoElement } from '../shared/element.ts';
import { icon } from '../shared/icons.ts';
import { hasUnseen, reveal } from '../shared/reveal.ts';
import { sharedStyles } from '../shared/styles.ts';
import { type EditorOptions, renderEditor } from './editor.ts';
import { applyEdits, type Field, fieldsOf, quotesOf, typeOf } from './fields.ts';
import { type ConfirmString, confirmStrings } from './strings.ts';
import { confirmStyles } from './styles.ts';
import { including, listedValues, textInWords } from './wording.ts';

export interface AskOptions extends Abortable {
  /** For the fields' titles and limits. By default the proposal's `schema`. */
  parameters?: object;
  /** The tool's `choices`, so that the person can pick another of the page's things. */
  choices?: Record<string, (context: { query: string; signal: AbortSignal }) => Awaitable<Choice[]>>;
  /** A sentence to show above the values, such as why the last edit was refused. */
  notice?: string;
  /** Edited arguments to start from, so that a refused edit need not be typed again. */
  draft?: Args;
}

/** `approve` is about the proposal as it was made. After an edit it is false, and `arguments` are for `amend`. */
export type Decision = { approve: boolean; arguments?: Args };

interface Asking {
  proposal: Proposal;
  options: AskOptions;
  fields: Field[];
  editors: Map<Field, Pick<EditorOptions, 'start' | 'options'>>;
  edits: Map<string, Json | undefined>;
  showsDetails?: boolean;
  closed: AbortSignal;
  decide(decision: Decision): void;
}

/** Long enough that a click or key meant for the page underneath cannot land on Approve. */
const APPROVE_DELAY_MS = 500;

const EFFECTS: Record<Effect, ConfirmString> = {
  read_only: 'effectReadOnly',
  confirmation_required: 'effectConfirmationRequired',
  state_changing: 'effectStateChanging',
};

const SOURCES: Record<Source['from'], ConfirmString> = {
  request: 'fromRequest',
  choice: 'fromChoice',
  page: 'fromPage',
  default: 'fromDefault',
  person: 'fromPerson',
  tool_result: 'fromToolResult',
  memory: 'fromMemory',
  model: 'fromModel',
};

/**
 * A modal dialog, or a card, that asks the person to approve, edit or deny a proposal.
 *
 * @tagname sayso-confirm
 *
 * @csspart dialog - The native dialog, or the card.
 * @csspart effect - The badge that says what kind of thing the tool does.
 * @csspart title - The tool's title.
 * @csspart summary - The sentence from the tool's preview.
 * @csspart quote - The person's words, with the values marked.
 * @csspart field - The row of one value.
 * @csspart editor - The control that edits a value.
 * @csspart details - The tool's name and the exact arguments, folded away.
 * @csspart warning - A warning about the proposal as a whole.
 * @csspart deny - The Deny button.
 * @csspart approve - The Approve button.
 *
 * @cssproperty --sayso-backdrop - The colour laid over the page behind the dialog.
 */
export class SaysoConfirm extends SaysoElement<ConfirmString> {
  static override styles: CSSResultGroup = [sharedStyles, confirmStyles];

  static override properties: PropertyDeclarations = { inline: { type: Boolean } };

  /** Shows a card in the element's place, and leaves the rest of the page usable. */
  declare inline?: boolean;

  protected readonly defaultStrings: Record<ConfirmString, string> = confirmStrings;

  #asking?: Asking;
  #queue: Promise<unknown> = Promise.resolve();
  /** An edit that `amend` refused, to take up again when its proposal comes back. */
  #refused?: { id: string } & Pick<AskOptions, 'notice' | 'draft'>;
  #armed = false;
  #armTimer?: ReturnType<typeof setTimeout>;

  /** Shows the proposal, after any that is already waiting. An abort closes it and throws the signal's reason. */
  ask(proposal: Proposal, options: AskOptions = {}): Promise<Decision> {
    const decision = this.#queue.then(() => this.#show(proposal, options));
    this.#queue = decision.catch(() => {});
    return abortable(decision, options.signal);
  }

  /**
   * For an approval that is given elsewhere, as by typing "yes". The function that it returns approves the proposal
   * that was showing at `event`, if Approve could have been pressed then, and says whether it did.
   */
  approvalBy(event: Event): (() => boolean) | undefined {
    const asking = this.#asking;
    const isAllowed = event instanceof Event && event.isTrusted && event.eventPhase !== Event.NONE && this.#armed;
    return asking && (() => isAllowed && asking === this.#asking && this.#approve(asking));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // Moving an element takes its dialog out of the top layer.
    if (this.#asking) this.#present();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    setTimeout(() => this.isConnected || this.#deny());
  }

  async #show(proposal: Proposal, given: AskOptions): Promise<Decision> {
    const refused = this.#refused?.id === proposal.id ? this.#refused : undefined;
    const options = { notice: proposal.notice, ...refused, ...given };
    this.#refused = undefined;
    options.signal?.throwIfAborted();
    if (!this.isConnected) {
      throw new SaysoError('invalid_argument', '<sayso-confirm> is not in the page. Append it before calling ask().');
    }
    const fields = fieldsOf(proposal, (options.parameters ?? proposal.schema) as JsonSchema | undefined);
    const closing = new AbortController();
    const closed = closing.signal;
    try {
      return await new Promise<Decision>((decide, fail) => {
        this.#asking = { proposal, options, fields, editors: new Map(), edits: new Map(), closed, decide };
        if (options.draft) this.#restore(this.#asking, options.draft);
        options.signal?.addEventListener('abort', () => fail(options.signal?.reason), { signal: closed });
        this.ownerDocument.addEventListener('visibilitychange', () => this.#rearm(), { signal: closed });
        this.#rearm();
        this.updateComplete.then(() => closed.aborted || this.#present()).catch(fail);
      });
    } finally {
      closing.abort();
      this.#asking = undefined;
      this.#find('dialog')?.close();
      this.requestUpdate();
    }
  }

  #present(): void {
    const dialog = this.#find('dialog');
    if (!this.isConnected) return;
    dialog?.close();
    dialog?.showModal();
    if (this.inline) this.#find('section')?.scrollIntoView({ block: 'nearest' });
    this.#rearm();
  }

  /** Locks Approve, and frees it once the dialog has been in sight for a moment. */
  #rearm(): void {
    clearTimeout(this.#armTimer);
    this.#armed = false;
    this.requestUpdate();
    if (this.ownerDocument.hidden) return;
    this.#armTimer = setTimeout(() => {
      this.#armed = true;
      this.requestUpdate();
    }, APPROVE_DELAY_MS);
  }

  #find<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag] | null | undefined {
    return this.shadowRoot?.querySelector(tag);
  }

  #deny(): void {
    this.#asking?.decide({ approve: false });
  }

  #approve({ proposal, edits, decide }: Asking): boolean {
    if (!this.#find('form')?.reportValidity()) return false;
    const draft = applyEdits(proposal.arguments, edits);
    const onRefusal = (notice: string): void => {
      this.#refused = { id: proposal.id, notice, draft };
    };
    decide(edits.size > 0 ? { approve: false, arguments: typedByPerson(draft, onRefusal) } : { approve: true });
    return true;
  }

  /** `close` comes a task late, by when the dialog may be open again with the next proposal. */
  #onClose(event: Event): void {
    const dialog = event.target as HTMLDialogElement;
    if (dialog.isConnected && !dialog.open) this.#deny();
  }

  #restore(asking: Asking, draft: Args): void {
    for (const field of asking.fields) {
      this.#change(asking, field, atPointer(draft, field.pointer));
      if (asking.edits.has(field.pointer)) this.#openEditor(asking, field);
    }
  }

  #change({ edits }: Asking, field: Field, value: Json | undefined): void {
    if (sameJson({ value }, { value: field.value })) edits.delete(field.pointer);
    else edits.set(field.pointer, value);
    this.requestUpdate();
  }

  async #openEditor(asking: Asking, field: Field): Promise<void> {
    const start = asking.edits.has(field.pointer) ? asking.edits.get(field.pointer) : field.value;
    asking.editors.set(field, { start, options: await this.#optionsFor(asking, field) });
    this.requestUpdate();
  }

  async #edit(asking: Asking, field: Field): Promise<void> {
    await this.#openEditor(asking, field);
    await this.updateComplete;
    const row = this.shadowRoot?.getElementById(`field-${asking.fields.indexOf(field)}`);
    const editor = row?.querySelector<HTMLElement>('[part=editor]');
    editor?.focus();
    if (editor instanceof HTMLInputElement) editor.select();
  }

  async #optionsFor({ options, closed }: Asking, field: Field): Promise<Choice[] | undefined> {
    const { value, schema, things } = field;
    const plain =
      typeof value === 'boolean' || typeOf(schema) === 'boolean'
        ? [true, false]
        : listedValues(schema)?.map((one) => one.value);
    let listed = things ?? plain?.map((option) => ({ value: option, label: this.#describe(option, field) }));
    if (options.choices && Object.hasOwn(options.choices, field.parameter)) {
      try {
        listed = await options.choices[field.parameter]({ query: '', signal: closed });
      } catch (error) {
        reportError(error);
        listed = [];
      }
    }
    if (!listed || value === undefined) return listed;
    const values = Array.isArray(value) && !listed.some((option) => Array.isArray(option.value)) ? value : [value];
    const labelOf = (one: Json): string => (one === value && field.label) || this.#describe(one, field);
    return including(things ?? values.map((one) => ({ value: one, label: labelOf(one) })), listed);
  }

  #describe(value: Json | undefined, { schema }: Field): string {
    if (typeof value === 'boolean') return this.text(value ? 'valueTrue' : 'valueFalse');
    if (typeof value === 'string' && value !== '') return textInWords(value, schema, this.language);
    return (typeof value === 'object' ? '' : String(value ?? '')) || this.text('valueEmpty');
  }

  protected override render(): unknown {
    // Keyed, so that nothing typed for one proposal can linger in the next.
    return this.#asking ? keyed(this.#asking, this.#renderDialog(this.#asking)) : nothing;
  }

  #renderDialog(asking: Asking): TemplateResult {
    const { proposal, options, fields, editors, edits } = asking;
    const shown = fields.filter((field) => field.value !== undefined || editors.has(field) || edits.has(field.pointer));
    const optional = fields.filter((field) => !shown.includes(field));
    const unedited = shown.filter((field) => !edits.has(field.pointer));
    const warnings = [options.notice, unedited.some((field) => field.ungrounded) && this.text('ungroundedWarning')];
    const rows = [
      // First, so that no long value can push it out of sight.
      this.#renderFact('destination', proposal.destination),
      ...fields.map((field, index) => (shown.includes(field) ? this.#renderField(asking, field, index) : nothing)),
      this.#renderFact('scope', proposal.scope),
    ];
    const content = html`
      <form class="body" tabindex="0" @submit=${(event: Event) => event.preventDefault()}>
        <div>
          <p class="kind"><span class="effect" part="effect">${this.text(EFFECTS[proposal.effect])}</span></p>
          <h2 id="title" part="title" dir="auto">${reveal(proposal.title)}</h2>
          <p id="summary" part="summary" dir="auto" class=${edits.size > 0 ? 'outdated' : ''}>
            ${reveal(proposal.summary ?? '')}
          </p>
          <p class="muted" ?hidden=${!proposal.summary || edits.size === 0}>${this.text('summaryOutdated')}</p>
        </div>
        <div id="warnings" class="notice" part="warning" ?hidden=${!warnings.some(Boolean)}>
          ${warnings.map((warning) => (warning ? html`<p>${reveal(warning)}</p>` : nothing))}
        </div>
        ${this.#renderQuotes(proposal)}
        <dl id="values" ?hidden=${rows.every((row) => row === nothing)}>${rows}</dl>
        <div class="optional" ?hidden=${optional.length === 0}>
          ${optional.map(
            (
              field,
            ) => html`<button type="button" class="quiet" aria-label=${this.text('addField', { name: field.name })}
              @click=${() => this.#edit(asking, field)}>+ ${field.name}</button>`,
          )}
        </div>
        ${this.#renderDetails(asking)}
      </form>
      <footer>
        <button part="deny" ?autofocus=${!this.inline} @click=${this.#deny}>${this.text('deny')}</button>
        <button part="approve" class="primary" aria-disabled=${!this.#armed} @click=${(event: Event) => this.approvalBy(event)?.()}>
          ${reveal((edits.size === 0 && proposal.confirmLabel) || this.text('approve'))}
        </button>
      </footer>`;
    if (this.inline) {
      return html`<section class="sheet" part="dialog" role="group" aria-labelledby="title"
        aria-describedby="summary warnings values">${content}</section>`;
    }
    return html`<dialog class="sheet" part="dialog" aria-labelledby="title" aria-describedby="summary warnings values"
      @close=${this.#onClose}>${content}</dialog>`;
  }

  #renderDetails(asking: Asking): TemplateResult {
    const { proposal, edits, showsDetails } = asking;
    const toggle = (event: Event): void => {
      asking.showsDetails = (event.target as HTMLDetailsElement).open;
      this.requestUpdate();
    };
    const exact = (): string => `${proposal.tool} ${JSON.stringify(applyEdits(proposal.arguments, edits), null, 2)}`;
    return html`<details class="source" part="details" @toggle=${toggle}>
      <summary>${this.text('details')}</summary>
      ${showsDetails ? html`<code class="verbatim" dir="ltr">${reveal(exact())}</code>` : nothing}
    </details>`;
  }

  #renderQuotes({ sources, said }: Proposal): unknown {
    const quotes = quotesOf(Object.values(sources), said).map((runs) => {
      const words = runs.map(({ text, marked }) => (marked ? html`<mark>${reveal(text)}</mark>` : reveal(text)));
      return html`<p class="verbatim" dir="auto">${words}</p>`;
    });
    if (quotes.length === 0) return nothing;
    return html`<div class="said" part="quote"><p class="source">${this.text('youSaid')}</p>${quotes}</div>`;
  }

  #renderField(asking: Asking, field: Field, index: number): TemplateResult {
    const edited = asking.edits.has(field.pointer);
    const editing = asking.editors.has(field);
    const text = edited
      ? this.#describe(asking.edits.get(field.pointer), field)
      : (field.label ?? this.#describe(field.value, field));
    const unseen = [text, ...(field.things ?? []).map(({ label }) => label)].some(hasUnseen);
    const flagged = field.ungrounded && !edited;
    const source = edited ? 'fromPerson' : field.source ? SOURCES[field.source.from] : flagged && 'fromModel';
    const note = (sentence: ConfirmString, warn: boolean): TemplateResult =>
      html`<p class="source ${warn ? 'flagged' : ''}">${warn ? icon('warning') : nothing} ${this.text(sentence)}</p>`;
    return html`<div class="field" part="field" id="field-${index}">
      <dt class="muted">${reveal(field.name)}</dt>
      <dd>
        ${editing && (!unseen || field.things) ? nothing : this.#renderValue(field, text)}
        ${editing ? this.#renderEditor(asking, field) : this.#renderEditButton(asking, field)}
        ${source ? note(source, flagged) : nothing} ${unseen ? note('unseenWarning', true) : nothing}
      </dd>
    </div>`;
  }

  #renderValue({ things = [] }: Field, text: string): TemplateResult {
    if (things.length < 2) return html`<p class="value verbatim"><bdi>${reveal(things[0]?.label ?? text)}</bdi></p>`;
    return html`<div class="value">
      <ul class="things" tabindex="0">${things.map(({ label }) => html`<li><bdi>${reveal(label)}</bdi></li>`)}</ul>
      ${things.length > 3 ? html`<p class="source">${this.text('thingCount', { count: things.length })}</p>` : nothing}
    </div>`;
  }

  #renderEditButton(asking: Asking, field: Field): unknown {
    // A label can stand for an id or a whole object, which means nothing to the person without a list to pick from.
    const opaque = field.label !== undefined && typeof field.value === 'object' && !field.things;
    if (opaque && !asking.options.choices?.[field.parameter]) return nothing;
    return html`<button type="button" class="quiet" aria-label=${this.text('editField', { name: field.name })}
      @click=${() => this.#edit(asking, field)}>${this.text('edit')}</button>`;
  }

  #renderEditor(asking: Asking, field: Field): TemplateResult {
    return renderEditor(field, {
      ...asking.editors.get(field),
      emptyLabel: this.text('valueEmpty'),
      pickSome: this.text('pickSome'),
      invalidJson: this.text('invalidJson'),
      onEdit: (value) => this.#change(asking, field, value),
    });
  }

  #renderFact(key: ConfirmString, fact: string | undefined): unknown {
    if (!fact) return nothing;
    return html`<div class="field" part="field">
      <dt class="muted">${this.text(key)}</dt>
      <dd><bdi>${reveal(fact)}</bdi></dd>
    </div>`;
  }
}

define('sayso-confirm', SaysoConfirm);

declare global {
  interface HTMLElementTagNameMap {
    'sayso-confirm': SaysoConfirm;
  }
}
