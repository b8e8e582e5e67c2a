// Which of a form's controls may be offered, what they are called, and what they hold.
import type { Json } from '../../../core/types.ts';

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
export type Option = HTMLInputElement | HTMLOptionElement;

/** One parameter: a control, or the radio buttons or checkboxes that share a name. */
export interface Field {
  name: string;
  label: string;
  controls: Control[];
  /** By their text, which is what people say. */
  options?: Map<string, Option>;
  isList: boolean;
}

const NEVER_OFFERED = /^(?:hidden|password|file|submit|image|reset|button)$/;
/** "Show password" turns such a control into text. */
const passwords = new WeakSet<Control>();

export const isTickable = (control: Control): control is HTMLInputElement => /^(?:radio|checkbox)$/.test(control.type);

/** A control named "elements" hides the form's own property. */
export const elementsOf = (form: HTMLFormElement): Control[] => [
  ...(Reflect.get(HTMLFormElement.prototype, 'elements', form) as Iterable<Control>),
];

function isOffered(control: Control): boolean {
  if (!control.matches('input,select,textarea')) return false;
  if (control.type === 'password' || control.matches('[autocomplete*=password]')) passwords.add(control);
  if (NEVER_OFFERED.test(control.type) || passwords.has(control)) return false;
  if (control.matches(':disabled,[readonly],[hidden],[aria-hidden=true],form :is([inert],[aria-hidden=true]) *'))
    return false;
  // A styled checkbox is often hidden behind its label.
  const faces = [control, ...((isTickable(control) && control.labels) || [])];
  return faces.some((face) => face.checkVisibility({ visibilityProperty: true }));
}

/** An element's own words, without those of any control inside it, or the star that means "required". */
export function textOf(element: Element | null | undefined): string {
  const read = (node: Node): string => {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? '';
    const isSilent = node !== element && (node as Element).matches?.('select,textarea,style,[aria-hidden=true]');
    return isSilent ? '' : ((node as HTMLImageElement).alt ?? Array.from(node.childNodes, read).join(''));
  };
  return element
    ? read(element)
        .replace(/\s+/g, ' ')
        .replace(/^ |[ :*]+$/g, '')
    : '';
}

export function ariaNameOf(element: Element | null): string {
  const root = element?.getRootNode() as Document | undefined;
  const ids = element?.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const referred = ids.map((id) => textOf(root?.getElementById?.(id))).join(' ');
  return referred.trim() || (element?.getAttribute('aria-label') ?? '');
}

export function labelOf(control: Control): string {
  return ariaNameOf(control) || textOf(control.labels?.[0]) || control.title;
}

export const groupOf = (control: Control): Element | null => control.closest('fieldset,[role=radiogroup],[role=group]');

/** Items by their text. Where two read alike, `detail` tells them apart. */
export function byText<T>(items: T[], text: (item: T) => string, detail: (item: T) => string): Map<string, T> {
  const texts = items.map(text);
  const isShared = (own: string): boolean => texts.indexOf(own) !== texts.lastIndexOf(own);
  return new Map(items.map((item, i) => [isShared(texts[i]) ? `${texts[i]} (${detail(item)})` : texts[i], item]));
}

function fieldOf(name: string, controls: Control[]): Field {
  const [first] = controls;
  if (first.type === 'radio' || (first.type === 'checkbox' && controls.length > 1)) {
    const group = groupOf(first);
    const boxes = controls.filter(isTickable);
    const options = byText(
      boxes,
      (box) => labelOf(box) || box.value,
      (box) => box.value,
    );
    const label = ariaNameOf(group) || textOf(group?.querySelector('legend'));
    return { name, label, controls: boxes, options, isList: first.type === 'checkbox' };
  }
  const field = { name, label: labelOf(first), controls: [first], isList: first.type === 'select-multiple' };
  if (!('options' in first)) return field;
  const listed = [...first.options].filter((option) => option.value !== '' && !option.matches(':disabled,[hidden]'));
  const detail = (option: HTMLOptionElement): string => option.closest('optgroup')?.label ?? option.value;
  return { ...field, options: byText(listed, (option) => option.label || option.value, detail) };
}

export function fieldsOf(form: HTMLFormElement): Field[] {
  const named = new Map<string, Control[]>();
  for (const control of elementsOf(form).filter(isOffered)) {
    const name = control.name || control.id;
    if (name) named.set(name, [...(named.get(name) ?? []), control]);
  }
  return [...named].map(([name, controls]) => fieldOf(name, controls)).filter(({ options }) => options?.size !== 0);
}

export const isChosen = (option: Option): boolean => ('checked' in option ? option.checked : option.selected);
export const isNumeric = ({ type }: Control): boolean => type === 'number' || type === 'range';

/** What the field holds now, as an argument. Undefined if it is empty. */
export function valueIn({ controls: [control], options, isList }: Field): Json | undefined {
  if (options) {
    const chosen = [...options].filter(([, option]) => isChosen(option)).map(([text]) => text);
    return isList && chosen.length > 0 ? chosen : chosen[0];
  }
  if (isTickable(control)) return control.checked || undefined;
  return control.value === '' ? undefined : isNumeric(control) ? Number(control.value) : control.value;
}
