import { html, nothing } from 'lit';
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Call, Explanation, Words } from '../../../core/types.ts';
import { fieldsOf, humanise, quotesOf } from '../confirm/fields.ts';
import { textInWords } from '../confirm/wording.ts';
import type { Way } from './conversation.ts';
import type { Wording } from './transcript.ts';

/** What Enter could do. With `tool`, it is another reading than the likeliest. */
type Row = {
  calls: (Pick<Call, 'tool' | 'arguments' | 'labels'> & Partial<Call> & { parameters?: string[] })[];
  values: Words[];
  tool?: string;
};

interface Surroundings {
  explain(draft: string): Promise<Explanation>;
  schemaOf(tool: string): JsonSchema;
  onChange(): void;
}

/** Enter takes the first row, so a tool that is a remote guess gets none. */
const WORTH_A_ROW = 0.05;

function rowsOf({ calls, missing, values, alternatives, tools }: Explanation): Row[] {
  const own = missing ? [...calls, missing] : calls;
  const others = alternatives
    .filter((one) => tools.some(({ tool, score }) => tool === one.tool && score > WORTH_A_ROW))
    .map((one) => ({ calls: [one], values: one.values, tool: one.tool }));
  return own.length > 0 ? [{ calls: own, values }, ...others] : others;
}

/** The calls that a draft would make, as a list under the input. Nothing here runs one. */
export class Palette {
  readonly #around: Surroundings;
  #draft = '';
  #shown?: { draft: string; rows: Row[] };
  #active = 0;
  #isReading = false;

  constructor(surroundings: Surroundings) {
    this.#around = surroundings;
  }

  get isShown(): boolean {
    return this.#shown !== undefined;
  }

  /** Reads one draft at a time, and skips those that were overtaken meanwhile. */
  async follow(typed: string): Promise<void> {
    this.#draft = typed.trim();
    if (this.#draft === '') this.#show(undefined);
    if (this.#isReading) return;
    this.#isReading = true;
    while (this.#draft !== '' && this.#draft !== this.#shown?.draft) {
      const draft = this.#draft;
      // The request will meet the same failure, and show it.
      const rows = await this.#around.explain(draft).then(rowsOf, () => []);
      if (this.#draft !== '') this.#show({ draft, rows });
    }
    this.#isReading = false;
  }

  move(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = this.#shown?.rows.length;
    if (!step || !count || event.isComposing) return;
    event.preventDefault();
    this.#active = (this.#active + step + count) % count;
    this.#around.onChange();
  }

  /** Ends the preview. A row that was made for other words than these counts for nothing. */
  take(draft: string): Way {
    const tool = this.#shown?.draft === draft ? this.#shown.rows[this.#active]?.tool : undefined;
    this.follow('');
    return { tool };
  }

  /** For a screen reader, which does not say when the active row's text changes. */
  describe(wording: Wording): string {
    if (!this.#shown) return '';
    const row = this.#shown.rows[this.#active];
    return row
      ? row.calls.map((call) => `${wording.titleOf(call.tool)}, ${this.#detailsOf(call, wording)}`).join('. ')
      : wording.text('noPreview');
  }

  renderInput(label: string, placeholder: string, on: Record<'focus' | 'input' | 'keydown', unknown>): unknown {
    const hasRows = Boolean(this.#shown?.rows.length);
    return html`<input part="input" role="combobox" dir="auto" autocomplete="off" enterkeyhint="go"
      aria-autocomplete="list" aria-controls="previews" aria-expanded=${hasRows} aria-label=${label}
      aria-activedescendant=${hasRows ? `preview-${this.#active}` : nothing} placeholder=${placeholder}
      @focus=${on.focus} @input=${on.input} @keydown=${on.keydown}>`;
  }

  renderRows(wording: Wording, send: (event: Event) => void): unknown {
    const { draft = '', rows = [] } = this.#shown ?? {};
    const renderRow = ({ calls, values }: Row, i: number): unknown => {
      const [runs] = quotesOf(
        values.map((words) => ({ ...words, from: 'request', message: draft })),
        draft,
      );
      const pick = (event: Event): void => {
        this.#active = i;
        send(event);
      };
      return html`<div role="option" part="preview" id="preview-${i}" aria-selected=${i === this.#active} @click=${pick}
        @mousedown=${(event: Event) => event.preventDefault()}>
        ${calls.map((call) => html`<p class="heading" dir="auto">${wording.titleOf(call.tool)}</p><p dir="auto">${this.#detailsOf(call, wording)}</p>`)}
        <p class="muted" dir="auto">${runs.map(({ text, marked }) => (marked ? html`<mark>${text}</mark>` : text))}</p>
      </div>`;
    };
    return html`<div role="listbox" id="previews" aria-label=${wording.text('previews')} ?hidden=${rows.length === 0}>
        ${rows.map(renderRow)}
      </div>
      <p class="none muted" ?hidden=${!this.#shown || rows.length > 0}>${wording.text('noPreview')}</p>`;
  }

  #show(shown: { draft: string; rows: Row[] } | undefined): void {
    this.#shown = shown;
    this.#active = 0;
    this.#around.onChange();
  }

  #detailsOf(call: Row['calls'][number], { text, language }: Wording): string {
    const schema = this.#around.schemaOf(call.tool);
    const fields = fieldsOf({ sources: {}, ungrounded: [], ...call }, schema);
    const details = fields.flatMap(({ name, value, label, source, schema }) => {
      if (value === undefined || source?.from === 'default') return [];
      const words = typeof value === 'string' ? textInWords(value, schema, language) : value;
      return `${name}: ${label ?? (typeof words === 'boolean' ? (words ? '✓' : '✗') : words)}`;
    });
    const needs = call.parameters?.map(
      (key) => fields.find(({ parameter }) => parameter === key)?.name ?? humanise(key),
    );
    return [...details, ...(needs ? [text('previewNeeds', { parameters: needs.join(', ') })] : [])].join(' · ');
  }
}
