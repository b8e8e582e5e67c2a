import { html, nothing, type TemplateResult } from 'lit';
import { canonicalJson, sameJson } from '../../../core/json.ts';
import type { Choice, Json } from '../../../core/types.ts';
import { reveal } from '../shared/reveal.ts';
import { type Field, typeOf } from './fields.ts';

export interface EditorOptions {
  /** What the control first holds. The browser keeps what is typed after that. */
  start?: Json;
  /** The only values that the field may take, where they are known. */
  options?: Choice[];
  /** What a field left without a value is called. */
  emptyLabel: string;
  /** Shown when text that must be JSON is not. */
  invalidJson: string;
  /** Shown when too few of a list's options are ticked. */
  pickSome: string;
  /** Undefined means that the person cleared the field. */
  onEdit(value: Json | undefined): void;
}

/** The native control that suits a field. */
export function renderEditor(
  field: Field,
  { start: value, options, emptyLabel, invalidJson, pickSome, onEdit }: EditorOptions,
): TemplateResult {
  const { name, schema, required } = field;
  const typed = (event: Event): string => (event.target as HTMLInputElement).value;

  if (options && Array.isArray(field.value) && !options.some((option) => Array.isArray(option.value))) {
    const chosen = new Set((Array.isArray(value) ? value : []).map((one) => canonicalJson(one)));
    const least = Math.max(schema.minItems ?? 0, required ? 1 : 0);
    function toggle(event: Event): void {
      const boxes = [...(event.currentTarget as HTMLElement).querySelectorAll('input')];
      const picked = (options ?? []).filter((_, index) => boxes[index].checked).map((option) => option.value);
      // What was there keeps its order, so that ticking a box twice is no edit.
      const kept = (field.value as Json[]).filter((one) => picked.some((other) => sameJson(one, other)));
      boxes[0].setCustomValidity(picked.length < least ? pickSome : '');
      onEdit([...kept, ...picked.filter((one) => !kept.some((other) => sameJson(one, other)))]);
    }
    return html`<div class="picks" part="editor" role="group" tabindex="-1" aria-label=${name} @change=${toggle}>
      ${options.map(
        (option) => html`<label>
          <input type="checkbox" ?checked=${chosen.has(canonicalJson(option.value))} /><bdi>${reveal(option.label)}</bdi>
        </label>`,
      )}
    </div>`;
  }

  if (options) {
    const pick = (event: Event): void => onEdit(options[Number(typed(event))]?.value);
    return html`<select part="editor" aria-label=${name} @change=${pick}>
      ${required ? nothing : html`<option value="-1">${emptyLabel}</option>`}
      ${options.map((option, index) => {
        const selected = value !== undefined && sameJson(option.value, value);
        return html`<option value=${index} ?selected=${selected}>${option.label}</option>`;
      })}
    </select>`;
  }

  const type = field.value === undefined || field.value === null ? typeOf(schema) : typeof field.value;
  if (type === 'number' || type === 'integer') {
    const whole = typeOf(schema) === 'integer';
    // The browser counts steps from `min`, so a fractional minimum would refuse every whole number.
    const minimum = whole && schema.minimum !== undefined ? Math.ceil(schema.minimum) : schema.minimum;
    const edit = (event: Event): void => onEdit(typed(event) === '' ? undefined : Number(typed(event)));
    return html`<input part="editor" type="number" aria-label=${name} value=${value ?? ''} ?required=${required}
      step=${whole ? 1 : 'any'} min=${minimum ?? nothing} max=${schema.maximum ?? nothing} @input=${edit} />`;
  }

  if (type === 'string') {
    const text = String(value ?? '');
    const edit = (event: Event): void => onEdit(typed(event) || undefined);
    if (text.length > 40 || /[\r\n]/.test(text)) {
      return html`<textarea part="editor" dir="auto" rows="4" aria-label=${name} .value=${text} ?required=${required}
        @input=${edit}></textarea>`;
    }
    const inputType = schema.format === 'date' || schema.format === 'email' ? schema.format : 'text';
    return html`<input part="editor" dir="auto" type=${inputType} aria-label=${name} value=${text} ?required=${required}
      @input=${edit} />`;
  }

  const editJson = (event: Event): void => {
    const control = event.target as HTMLInputElement;
    try {
      onEdit(control.value ? JSON.parse(control.value) : undefined);
      control.setCustomValidity('');
    } catch {
      control.setCustomValidity(invalidJson);
    }
  };
  return html`<input part="editor" aria-label=${name} value=${JSON.stringify(value)} ?required=${required}
    @input=${editJson} />`;
}
