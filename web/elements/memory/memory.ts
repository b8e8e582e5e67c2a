import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from 'lit';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { ForgetRequest, Memory } from '../../../core/memory/index.ts';
import type { Job, Progress } from '../../../core/types.ts';
import { Host } from '../../host/index.ts';
import { define, SaysoElement } from '../shared/element.ts';
import { icon } from '../shared/icons.ts';
import { sharedStyles } from '../shared/styles.ts';
import { type Item, type Listing, matches, timeline } from './listing.ts';
import { cut, renderListing } from './rows.ts';
import { type MemoryString, memoryStrings, type Say } from './strings.ts';
import { memoryStyles } from './styles.ts';

const PAGE = 50;
const TYPING_PAUSE_MS = 200;
const SETTINGS = ['host', 'runtime', 'namespace', 'hub', 'embedder'];

/** All that belongs to one store. It is replaced whole, so one account's memories never show under another's. */
interface View {
  life: AbortController;
  memory?: Memory;
  loading?: AbortController;
  listing?: Listing;
  query: string;
  count: number;
  whole: Set<string>;
  /** The memory that the person is being asked about deleting. */
  asking?: Item['nodeId'] | 'all';
  job?: { label: MemoryString; controller: AbortController; progress?: Progress };
  status?: string;
  error?: { message: string; retry: boolean };
}

function newView(): View {
  return { life: new AbortController(), query: '', count: PAGE, whole: new Set() };
}

/**
 * Lets a person browse, search, delete, export and import what is remembered. It follows changes from any tab.
 *
 * @tagname sayso-memory
 *
 * @fires {CustomEvent<SaysoError>} sayso-error - Something failed. The element shows the message too.
 *
 * @csspart search - The search input.
 * @csspart toolbar - The row with Export, Import and Delete all.
 * @csspart status - The line that reports on a search or a job.
 * @csspart progress - A job's progress bar.
 * @csspart list - The scrolling list.
 * @csspart day - The heading of one day.
 * @csspart memory - One memory.
 * @csspart why - The reasons for a result's rank.
 */
export class SaysoMemory extends SaysoElement<MemoryString> {
  static override styles: CSSResultGroup = [sharedStyles, memoryStyles];

  static override properties: PropertyDeclarations = {
    host: { attribute: false },
    runtime: {},
    namespace: {},
    hub: {},
    embedder: {},
  };

  /** Set it to share a host. Otherwise the element opens its own, with the next four options. */
  declare host?: Host;
  /** The URL of the runtime folder. */
  declare runtime?: string;
  /** Whose memory to show. */
  declare namespace?: string;
  /** The URL of the hub that the embedder comes from. */
  declare hub?: string;
  /** A hub id, or the URL of an embedder's folder. */
  declare embedder?: string;

  protected readonly defaultStrings: Record<MemoryString, string> = memoryStrings;

  readonly #say: Say = (key, values) => this.text(key, values);
  #view = newView();
  #typingTimer?: ReturnType<typeof setTimeout>;
  /** The place in the list that last had the focus, or -1 for the toolbar. Unset while the focus is elsewhere. */
  #focusedRow?: number;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) this.#restart();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#view.life.abort();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.hasUpdated || SETTINGS.some((name) => changed.has(name))) this.#restart();
    const focused = this.shadowRoot?.activeElement;
    const rows = this.#rows();
    const place = focused?.matches('.more') ? rows.length : rows.findIndex((row) => row.contains(focused ?? null));
    this.#focusedRow = focused ? place : undefined;
  }

  /** If the focused control has gone, the focus moves to the question, else to what took the control's place. */
  protected override updated(): void {
    const place = this.#focusedRow;
    if (place === undefined || this.shadowRoot?.activeElement) return;
    const rows = this.#rows();
    (this.#find('.keep') ?? rows[Math.min(place, rows.length - 1)] ?? this.#find('[part=search]'))?.focus();
  }

  #find(selector: string): HTMLElement | null {
    return this.renderRoot.querySelector(selector);
  }

  #rows(): HTMLElement[] {
    return [...(this.shadowRoot?.querySelectorAll('li') ?? [])];
  }

  #set(view: View, changes: Partial<View>): void {
    Object.assign(view, changes);
    this.requestUpdate();
  }

  #fail(view: View, error: unknown, retry = false): void {
    if (view.life.signal.aborted) return;
    const message = messageOf(error);
    this.#set(view, { error: { message, retry }, status: undefined });
    this.emit('sayso-error', error instanceof SaysoError ? error : new SaysoError('runtime', message));
  }

  #restart(): void {
    this.#view.life.abort();
    const view = newView();
    this.#view = view;
    this.requestUpdate();
    if (this.isConnected) this.#follow(view).catch((error) => this.#fail(view, error, true));
  }

  async #follow(view: View): Promise<never> {
    const { signal } = view.life;
    signal.addEventListener('abort', () => {
      view.loading?.abort();
      view.job?.controller.abort();
    });
    const { memory } = this.host ?? (await this.#openHost(signal));
    view.memory = memory;
    for (let since: string | undefined; ; ) {
      since = (await memory.waitForChange({ since }, { signal })).revision;
      if (!view.job) await this.#load(view);
    }
  }

  async #openHost(signal: AbortSignal): Promise<Host> {
    // A removed attribute leaves null.
    const [runtime, namespace, hub, embedder] = [this.runtime, this.namespace, this.hub, this.embedder].map(
      (value) => value ?? undefined,
    );
    const host = await Host.open({ runtime, namespace, hub, embedder, signal });
    if (signal.aborted) await host.close();
    signal.addEventListener('abort', () => host.close());
    return host;
  }

  async #load(view: View): Promise<void> {
    const { memory, count } = view;
    if (!memory || view.life.signal.aborted) return;
    const query = view.query.trim();
    view.loading?.abort();
    view.loading = new AbortController();
    const { signal } = view.loading;
    try {
      if (!query) this.#set(view, { listing: await timeline(memory, count, signal) });
      else for await (const listing of matches(memory, query, signal)) this.#set(view, { listing });
    } catch (error) {
      if (!signal.aborted) this.#fail(view, error, true);
    }
  }

  #type(query: string): void {
    const view = this.#view;
    this.#set(view, { query, count: PAGE, status: undefined, asking: undefined });
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.#load(view), TYPING_PAUSE_MS);
  }

  /** One job at a time. `work` resolves to the sentence that reports it. */
  async #run(label: MemoryString, work: (memory: Memory, job: Job) => Promise<string>): Promise<void> {
    const view = this.#view;
    if (!view.memory || view.job) return;
    const controller = new AbortController();
    const job: View['job'] = { label, controller };
    const onProgress = (progress: Progress): void => {
      job.progress = progress;
      this.requestUpdate();
    };
    this.#set(view, { job, error: undefined, status: undefined, asking: undefined });
    try {
      view.status = await work(view.memory, { signal: controller.signal, onProgress });
    } catch (error) {
      if (!controller.signal.aborted) this.#fail(view, error);
      else view.status = this.text(label === 'memoryImporting' ? 'memoryImportCancelled' : 'memoryCancelled');
    }
    this.#set(view, { job: undefined });
    await this.#load(view);
  }

  #number(count: number): string {
    return count.toLocaleString(this.language);
  }

  #export(): Promise<void> {
    return this.#run('memoryExporting', async (memory, job) => {
      const href = URL.createObjectURL(await memory.export(job));
      const download = `memory-${new Date().toISOString().slice(0, 10)}.jsonl`;
      Object.assign(document.createElement('a'), { href, download }).click();
      // Some browsers read the address only once the person has chosen where to save.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return this.text('memoryExported', { file: download });
    });
  }

  #import(input: HTMLInputElement): void {
    const file = input.files?.[0];
    // Otherwise choosing the same file again would do nothing.
    input.value = '';
    if (!file) return;
    this.#run('memoryImporting', async (memory, job) => {
      const { created, updated = 0, duplicate } = await memory.import(file, job);
      return this.text('memoryImported', {
        count: this.#number(created + updated),
        duplicate: this.#number(duplicate),
      });
    });
  }

  #renderQuestion(question: MemoryString, request: ForgetRequest): TemplateResult {
    const keep = (): void => this.#set(this.#view, { asking: undefined });
    const forget = (): Promise<void> =>
      this.#run('memoryDeleting', async (memory, job) =>
        this.text('memoryDeleted', { count: this.#number((await memory.forget(request, job)).deleted) }),
      );
    return html`<div class="notice error row" role="group" aria-labelledby="question" @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && keep()}>
      <p class="grow" id="question">${this.text(question)}</p>
      <button class="keep" @click=${keep}>${this.text('memoryKeep')}</button>
      <button class="danger" @click=${forget}>${this.text('memoryDelete')}</button></div>`;
  }

  async #ask(asking: View['asking']): Promise<void> {
    if (this.#view.job) return;
    this.#set(this.#view, { asking });
    await this.updateComplete;
    this.#find('.keep')?.focus();
  }

  #renderDelete({ nodeId, text }: Item): TemplateResult {
    if (this.#view.asking === nodeId) return this.#renderQuestion('memoryAskOne', { nodeIds: [nodeId] });
    const label = this.text('memoryDeleteOne', { text: cut(text, 60) });
    return html`<button class="quiet" aria-label=${label} title=${this.text('memoryDelete')} @click=${() => this.#ask(nodeId)}>${icon('cross')}</button>`;
  }

  #renderTop(): TemplateResult {
    const { job, error, asking, query, listing, memory, status } = this.#view;
    const isIdle = memory !== undefined && !job;
    const hasAny = isIdle && (listing?.query !== '' || listing.items.length > 0);
    const button = (key: MemoryString, enabled: boolean, action: () => unknown): TemplateResult =>
      html`<button class="quiet" aria-disabled=${!enabled} @click=${() => enabled && action()}>${this.text(key)}</button>`;
    const found = listing?.query ? this.text('memoryMatches', { count: this.#number(listing.items.length) }) : '';
    const label = job && this.text(job.progress?.stage === 'check' ? 'memoryChecking' : job.label);
    const share = job?.progress ? job.progress.loaded / (job.progress.total || 1) : nothing;
    const search = this.text('memorySearch');
    return html`<input part="search" type="search" maxlength="8000" aria-label=${search} placeholder=${search} .value=${query} @input=${(event: Event) => this.#type((event.target as HTMLInputElement).value)} />
      <div class="row"><p part="status" class="grow muted" role="status">${label ?? status ?? found}</p><div part="toolbar" class="row">
        ${job ? button('memoryCancel', true, () => job.controller.abort()) : nothing}
        ${button('memoryExport', hasAny, () => this.#export())}
        ${button('memoryImport', isIdle, () => this.#find('[type=file]')?.click())}
        ${button('memoryDeleteAll', hasAny, () => this.#ask('all'))}</div></div>
      ${job ? html`<progress part="progress" aria-label=${label} value=${share}></progress>` : nothing}
      ${asking === 'all' ? this.#renderQuestion('memoryAskAll', { all: true }) : nothing}
      ${error ? html`<div class="notice error row" role="alert"><p class="grow">${error.message}</p>${error.retry ? button('memoryRetry', true, () => this.#restart()) : nothing}</div>` : nothing}`;
  }

  #renderList(): unknown {
    const view = this.#view;
    const { listing, whole, error } = view;
    if (!listing && error) return nothing;
    if (!listing?.items.length) {
      const key = !listing ? 'memoryLoading' : listing.query ? 'memoryNoMatch' : 'memoryEmpty';
      return html`<p class="empty muted">${this.text(key)}</p>`;
    }
    const rows = renderListing(listing, {
      say: this.#say,
      language: this.language,
      whole,
      showWhole: (nodeId) => this.#set(view, { whole: whole.add(nodeId) }),
      renderDelete: (item) => this.#renderDelete(item),
    });
    const showMore = (): Promise<void> => {
      view.count = listing.items.length + PAGE;
      return this.#load(view);
    };
    return html`${rows}${listing.hasMore ? html`<button class="more" @click=${showMore}>${this.text('memoryMore')}</button>` : nothing}`;
  }

  protected override render(): TemplateResult {
    return html`<div class="top">${this.#renderTop()}</div><div part="list" class="list">${this.#renderList()}</div>
      <input type="file" hidden @change=${(event: Event) => this.#import(event.target as HTMLInputElement)} />`;
  }
}

define('sayso-memory', SaysoMemory);

declare global {
  interface HTMLElementTagNameMap {
    'sayso-memory': SaysoMemory;
  }
}
