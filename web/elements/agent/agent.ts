import { type CSSResultGroup, html, nothing, type PropertyDeclarations, type PropertyValues } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import { UNDO } from '../../../core/tools.ts';
import type { Abortable, Args, Json, Outcome } from '../../../core/types.ts';
import type { Host } from '../../host/index.ts';
import { toJsonSchema } from '../../host/schema.ts';
import type { Agent, AgentOptions, Defined, HostOptions, Tool, TypedTool } from '../../host/types.ts';
import { formStrings } from '../../integrations/forms/strings.ts';
import { humanise } from '../confirm/fields.ts';
import { confirmStrings } from '../confirm/strings.ts';
import { define, SaysoElement } from '../shared/element.ts';
import { icon } from '../shared/icons.ts';
import { sharedStyles } from '../shared/styles.ts';
import { fromJson, present } from './attributes.ts';
import { Composer } from './composer.ts';
import { Connection, type Opened, type Settings } from './connection.ts';
import { Conversation, type Turn, type Way } from './conversation.ts';
import { decide, type ProposalDetail } from './decide.ts';
import { FormLink } from './form-link.ts';
import { renderAlternatives, renderNextSteps } from './next-steps.ts';
import { Overlay } from './overlay.ts';
import { overlayStyles } from './overlay-styles.ts';
import { Palette } from './palette.ts';
import { Results } from './results.ts';
import { type AgentString, agentStrings } from './strings.ts';
import { agentStyles } from './styles.ts';
import { describeActivity, renderActivity, renderTurn, type Wording } from './transcript.ts';

/** A framework may put a removed element back a moment later, and loading the model again would take seconds. */
const REMOVAL_GRACE_MS = 1000;

/**
 * A conversation with the assistant. It loads nothing until its input gets the focus or the page calls it.
 *
 * @tagname sayso-agent
 *
 * @fires {CustomEvent<Outcome>} sayso-outcome - A request has ended, after any dialogs.
 * @fires {CustomEvent<SaysoError>} sayso-error - A request failed, or a queued tool was refused.
 * @fires {CustomEvent<ProposalDetail>} sayso-proposal - A call waits for a decision.
 *
 * @slot intro - Replaces the greeting that shows before the first request.
 *
 * @csspart log - The scrolling conversation.
 * @csspart request - What the person said.
 * @csspart reply - What the assistant said.
 * @csspart call - A tool that ran.
 * @csspart gate - What a policy blocked or repaired.
 * @csspart memories - The memories that a reply used.
 * @csspart suggestion - A button with a sample request.
 * @csspart option - A button that answers a question.
 * @csspart alternative - A button with another tool that the person may have meant.
 * @csspart undo - The button that reverses the last action.
 * @csspart status - The line that shows while the assistant works.
 * @csspart download - The panel that asks about a download, or follows one.
 * @csspart progress - The download's progress bar.
 * @csspart composer - The box around the input and its button.
 * @csspart input - The text input.
 * @csspart send - The button that sends.
 * @csspart result - What a tool's `render` made.
 * @csspart opener - The button that opens the palette or the launcher's conversation.
 * @csspart overlay - The box that it opens.
 * @csspart preview - A row of the palette.
 * @csspart stop - The same button while a request runs.
 *
 * @cssproperty --sayso-background - The background colour.
 * @cssproperty --sayso-text - The text colour.
 * @cssproperty --sayso-muted - The colour of secondary text.
 * @cssproperty --sayso-surface - The background of inset boxes.
 * @cssproperty --sayso-border - The colour of outlines and rules.
 * @cssproperty --sayso-accent - The colour of main buttons and focus rings.
 * @cssproperty --sayso-on-accent - The text colour on the accent.
 * @cssproperty --sayso-highlight - The background of marked words.
 * @cssproperty --sayso-warning - The colour of warnings.
 * @cssproperty --sayso-danger - The colour of errors.
 * @cssproperty --sayso-radius - The radius that all corners scale from.
 */
export class SaysoAgent extends SaysoElement<AgentString> {
  static override styles: CSSResultGroup = [sharedStyles, agentStyles, overlayStyles];

  static override properties: PropertyDeclarations = {
    host: { attribute: false },
    model: {},
    sha256: {},
    embedder: {},
    hub: {},
    runtime: {},
    namespace: {},
    backend: {},
    threads: { type: Number },
    instructions: {},
    history: { converter: fromJson },
    memory: { type: Boolean },
    policy: { converter: fromJson },
    maxSteps: { type: Number, attribute: 'max-steps' },
    locale: {},
    timeZone: { attribute: 'time-zone' },
    now: {},
    confirm: {},
    mode: { reflect: true },
    open: { type: Boolean, reflect: true },
    forms: { type: Boolean },
    fallback: { attribute: false },
  };

  /** Set it to share a host. Otherwise the element opens its own on first use, with the next eight options. */
  declare host?: Host;
  /** The writer: a hub id, or the URL of a model's folder. */
  declare model?: string;
  /** The hash of the model's weights, or of a packed model's manifest. */
  declare sha256?: string;
  /** A hub id, or the URL of an embedder's folder. */
  declare embedder?: string;
  /** The URL of the hub that models come from. */
  declare hub?: string;
  /** The URL of the runtime folder. */
  declare runtime?: string;
  /** Separates memory, for example by account. Changing it clears the conversation. */
  declare namespace?: string;
  /** Where the writer runs. */
  declare backend?: HostOptions['backend'];
  /** How many threads a model may use. */
  declare threads?: number;
  /** Guidance for the writer. */
  declare instructions?: string;
  /** An earlier `agent.history` to continue from. Read when the agent first opens. */
  declare history?: Json;
  /** Lets the assistant remember, forget and answer from memory. */
  declare memory?: boolean;
  /** A policy that checks every call and answer. */
  declare policy?: AgentOptions['policy'];
  /** The most steps that one request may take. */
  declare maxSteps?: number;
  /** The locale in which numbers and dates are read. */
  declare locale?: string;
  /** The time zone in which dates are read. */
  declare timeZone?: string;
  /** Fixes the clock, for tests. RFC 3339. */
  declare now?: string;
  /** `inline` shows a proposal as a card in the conversation, where typing can answer it. */
  declare confirm?: 'dialog' | 'inline';
  /** `palette` opens on Ctrl+K or ⌘+K and previews calls. `launcher` is a corner button that opens the conversation. */
  declare mode?: 'palette' | 'launcher';
  /** Whether the palette or the launcher's conversation shows. */
  declare open?: boolean;
  /** Makes a tool of each `<form toolname>` and `<nav toolname>` around the element. */
  declare forms?: boolean;
  /** Gets a message that no tool fits. Text that it returns is the answer. */
  declare fallback?: AgentOptions['fallback'];
  /** Replaces sentences by key: the element's, the dialog's and the agent's. */
  declare strings?: Record<string, string>;

  protected readonly defaultStrings: Record<AgentString, string> = agentStrings;

  readonly #connection = new Connection({
    onToolsChange: () => {
      this.#prepared = undefined;
      this.requestUpdate();
    },
    onToolError: (error) => {
      console.error(error);
      this.#report(error);
    },
  });

  readonly #conversation = new Conversation({
    open: () => this.#connection.open(this.#settings()),
    decide: (proposal, options) => {
      if (this.confirm === 'inline') this.#overlay.show();
      return decide(this, proposal, this.#connection.tool(proposal.tool), options).then((decision) => {
        // The card's button has gone, and a card, unlike a dialog, does not hand the focus back.
        const wasUsed =
          this.shadowRoot?.activeElement?.localName === 'sayso-confirm' || !this.ownerDocument.querySelector(':focus');
        if (this.confirm === 'inline' && wasUsed) this.#refocus();
        return decision;
      });
    },
    text: (key) => this.text(key),
    titleOf: (name) => this.#titleOf(name),
    isVisible: () => Boolean(this.shadowRoot?.querySelector('.scroller')?.getClientRects().length),
    onChange: () => this.requestUpdate(),
  });

  readonly #overlay = new Overlay(this);
  readonly #results = new Results(this, (name) => this.#connection.tool(name));
  readonly #palette = new Palette({
    explain: async (draft) => (await this.#preparedAgent()).explain(draft),
    schemaOf: (name) => toJsonSchema(this.#connection.tool(name)?.parameters ?? {}),
    onChange: () => this.requestUpdate(),
  });

  readonly #composer = new Composer(
    this,
    this.#conversation,
    this.#palette,
    () => this.#preparedAgent(),
    (message, way) => this.#submit(message, way),
  );

  #removalTimer?: ReturnType<typeof setTimeout>;
  #prepared?: { agent: Agent; done: Promise<void> };
  #scrolledTo?: Turn;
  /** Whose conversation this is. One account's words must not carry over to the next. */
  #owner?: { host?: Host; namespace?: string };

  constructor() {
    super();
    this.addController(new FormLink(this));
  }

  /** The agent behind the element, opened if need be. Downloads nothing. */
  async getAgent(): Promise<Agent> {
    return (await (this.#inUse() ?? this.#connection.open(this.#settings()))).agent;
  }

  /** The host behind the element, opened if need be. Downloads nothing. */
  async getHost(): Promise<Host> {
    return (await this.#inUse())?.host ?? this.#connection.openHost(this.#settings());
  }

  /** Before first use this only queues the tool, and a fault in it arrives later as `sayso-error`. */
  registerTool<A = Args, R = unknown>(
    tool: TypedTool<A, R> | Tool<A, R> | Defined,
    options?: Abortable,
  ): Promise<void> {
    return this.#connection.registerTool(tool as Tool, options);
  }

  /** As if the person had typed it. Resolves after any dialogs. */
  run(message: string): Promise<Outcome> {
    this.#overlay.show();
    return this.#send(message);
  }

  /** Stops any request and starts a new conversation. Tools, memories and the loaded model stay. */
  reset(): void {
    this.history = undefined;
    this.#conversation.clear();
    this.#connection.forget();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    clearTimeout(this.#removalTimer);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#composer.rest();
    this.#removalTimer = setTimeout(() => {
      this.#conversation.stop();
      this.#connection.close();
    }, REMOVAL_GRACE_MS);
  }

  #checkOwner(): void {
    if (!this.#owner || (this.#owner.host === this.host && this.#owner.namespace === this.namespace)) return;
    this.#owner = undefined;
    this.reset();
    this.#connection.close();
  }

  #settings(): Settings {
    this.#checkOwner();
    this.#owner = { host: this.host, namespace: this.namespace };
    const { model, sha256, embedder, hub, runtime, namespace, backend, threads } = this;
    const { instructions, history, memory, policy, maxSteps, locale, timeZone, now } = this;
    const isTheAgents = ([key]: [string, string]): boolean =>
      !(key in agentStrings || key in confirmStrings || key in formStrings);
    const strings = this.strings && Object.fromEntries(Object.entries(this.strings).filter(isTheAgents));
    const approveDownload: AgentOptions['approveDownload'] = (request, { signal }) =>
      this.#conversation.approveDownload(request, signal);
    return {
      host: this.host,
      hostOptions: present({ model, sha256, embedder, hub, runtime, namespace, backend, threads }),
      agentOptions: {
        ...present({ instructions, history, memory, policy, maxSteps, locale, timeZone, now, strings }),
        approveDownload,
        fallback: (message, context) => this.fallback?.(message, context),
      },
    };
  }

  /** A request keeps its agent to the end, even if the options change meanwhile. */
  #inUse(): Promise<Opened> | undefined {
    this.#checkOwner();
    return this.#conversation.activity && this.#connection.current;
  }

  async #send(message: string, way?: Way): Promise<Outcome> {
    this.#composer.rest();
    this.#checkOwner();
    try {
      const outcome = await this.#conversation.send(message, way);
      this.emit('sayso-outcome', outcome);
      return outcome;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === 'AbortError')) this.#report(error);
      throw error;
    }
  }

  /** For what the person starts. They see a failure in the conversation, and the page hears `sayso-error`. */
  #submit(message: string, way?: Way): void {
    this.#send(message, way).catch(() => {});
  }

  #report(error: unknown): void {
    this.emit('sayso-error', error instanceof SaysoError ? error : new SaysoError('runtime', messageOf(error)));
  }

  async #preparedAgent(): Promise<Agent> {
    const agent = await this.getAgent();
    if (this.#prepared?.agent !== agent) this.#prepared = { agent, done: agent.prepare() };
    await this.#prepared.done.catch((error) => {
      this.#prepared = undefined;
      throw error;
    });
    return agent;
  }

  #titleOf(name: string): string {
    return name === UNDO ? this.text('undo') : (this.#connection.tool(name)?.title ?? humanise(name));
  }

  protected override update(changed: PropertyValues): void {
    this.#checkOwner();
    const scroller = this.shadowRoot?.querySelector<HTMLElement>('.scroller');
    const focused = this.shadowRoot?.activeElement;
    const hadConsent = this.shadowRoot?.getElementById('consent');
    const lastTurn = this.#conversation.turns.at(-1);
    const atEnd = scroller && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
    this.#results.follow(this.#conversation.turns);
    super.update(changed);

    if (scroller && lastTurn && this.mode !== 'palette' && (atEnd || lastTurn !== this.#scrolledTo))
      scroller.scrollTop = scroller.scrollHeight;
    this.#scrolledTo = lastTurn;
    if (!focused) return;
    const consent = this.shadowRoot?.getElementById('consent');
    if (consent && !hadConsent) consent.focus();
    // The button that was pressed has gone.
    else if (!focused.isConnected) this.#refocus();
  }

  /** On a touch screen, focus in the input would raise the keyboard. */
  #refocus(): void {
    const isTouch = matchMedia('(pointer: coarse)').matches;
    (isTouch ? this.shadowRoot?.querySelector<HTMLElement>('.scroller') : this.#composer.input)?.focus();
  }

  protected override render(): unknown {
    const { activity } = this.#conversation;
    const isPalette = this.mode === 'palette';
    const turns = this.#conversation.turns.slice(isPalette ? -1 : 0);
    const wording: Wording = {
      text: (key, values) => this.text(key, values),
      titleOf: (name) => this.#titleOf(name),
      language: this.language,
      results: this.#results,
    };
    const transcript = turns.map((turn) =>
      guard([...Object.values(turn), this.strings], () => renderTurn(turn, wording)),
    );
    const isInline = this.confirm === 'inline';
    const confirm = html`<sayso-confirm ?inline=${isInline} .strings=${this.strings}
      exportparts="dialog, effect, title, summary, quote, field, editor, details, warning, deny, approve"></sayso-confirm>`;
    const hasPreviews = isPalette && this.#palette.isShown;
    const log = html`<div class="scroller" part="log" role="group" tabindex="0" ?hidden=${hasPreviews} aria-label=${this.text('conversation')}>
      <div class="intro" ?hidden=${turns.length > 0}>
        <slot name="intro">
          <p class="emblem">${icon('lock')}</p>
          <p class="heading">${this.text('introTitle')}</p>
          <p class="muted">${this.text('introText')}</p>
        </slot>
      </div>
      <div role="log">${transcript}</div>
      ${isInline ? confirm : nothing} ${this.#renderNext(wording)}
    </div>`;
    const status = activity ? this.text(describeActivity(activity)) : this.#palette.describe(wording);
    const composer = html`<p class="visually-hidden" role="status">${status}</p>${this.#composer.render(wording)}`;
    const body = isPalette ? [composer, this.#palette.renderRows(wording, this.#composer.send), log] : [log, composer];
    return html`${this.#overlay.render(body, wording)}${isInline ? nothing : confirm}`;
  }

  #renderNext(wording: Wording): unknown {
    const conversation = this.#conversation;
    const { turns, activity } = conversation;
    if (!activity)
      return renderNextSteps(turns.at(-1), this.#connection.tools, wording, (message, way) =>
        this.#submit(message, way),
      );
    if (activity.kind !== 'deciding' || !this.#composer.isAnswerable) return renderActivity(activity, wording);
    return renderAlternatives(activity.alternatives, wording, (tool) => conversation.switchTo(tool));
  }
}

define('sayso-agent', SaysoAgent);

declare global {
  interface HTMLElementTagNameMap {
    'sayso-agent': SaysoAgent;
  }
  interface GlobalEventHandlersEventMap {
    'sayso-outcome': CustomEvent<Outcome>;
    'sayso-error': CustomEvent<SaysoError>;
    'sayso-proposal': CustomEvent<ProposalDetail>;
  }
}
