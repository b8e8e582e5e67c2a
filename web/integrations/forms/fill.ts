// Changes controls as a person would, and marks them until the person takes over.
import type { Args, Json } from '../../../core/types.ts';
import { type Control, elementsOf, type Field, fieldsOf, isChosen, isTickable } from './controls.ts';

const FILLED = 'data-sayso-filled';
/** A script cannot add the explainer's pseudo-classes, so these stand for them. */
const [FORM_ACTIVE, SUBMIT_ACTIVE] = ['data-tool-form-active', 'data-tool-submit-active'];
const MARK_STYLE = `[${FILLED}]{box-shadow:0 0 0 3px var(--sayso-highlight,#e6b80099)}`;

const styled = new WeakSet<Node>();
/** By form, what takes its marks off. */
const marked = new WeakMap<Element, AbortController>();

export const submitButtonOf = (form: HTMLFormElement): Control | undefined =>
  elementsOf(form).find(({ type }) => type === 'submit');

export function announce(type: string, element: Element): void {
  dispatchEvent(Object.assign(new Event(type), { toolName: element.getAttribute('toolname') }));
}

/** Takes the marks off a form that will not be sent as it was filled. */
export function cancel(form: Element): void {
  if (!marked.has(form)) return;
  marked.get(form)?.abort();
  // The explainer has one name for it, and Chromium another.
  for (const type of ['toolcanceled', 'toolcancel']) announce(type, form);
}

function activate(form: HTMLFormElement): AbortSignal {
  const known = marked.get(form);
  if (known) return known.signal;
  const root = form.getRootNode() as Document;
  if (!styled.has(root)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(MARK_STYLE);
    root.adoptedStyleSheets.push(sheet);
    styled.add(root);
  }
  const marks = new AbortController();
  const { signal } = marks;
  marked.set(form, marks);
  signal.addEventListener('abort', () => marked.delete(form));
  form.addEventListener('submit', () => marks.abort(), { signal });
  form.addEventListener('reset', () => cancel(form), { signal });
  mark(form, FORM_ACTIVE, signal);
  mark(submitButtonOf(form), SUBMIT_ACTIVE, signal);
  return signal;
}

function mark(element: Element | undefined, attribute: string, until: AbortSignal): void {
  element?.setAttribute(attribute, '');
  until.addEventListener('abort', () => element?.removeAttribute(attribute));
}

/** Whether that changed it. */
function set(control: Control, { options }: Field, value: Json): boolean {
  const wanted = [value].flat().map((text) => options?.get(text as string));
  if (isTickable(control)) {
    const isWanted = options ? wanted.includes(control) : value === true;
    if (control.checked === isWanted || (control.type === 'radio' && !isWanted)) return false;
    // React hears of a tick only through a click.
    control.click();
    return true;
  }
  if ('options' in control) {
    const wrong = [...(options?.values() ?? [])].filter((option) => isChosen(option) !== wanted.includes(option));
    if (wrong.length === 0) return false;
    for (const option of wrong) (option as HTMLOptionElement).selected = wanted.includes(option);
  } else {
    if (control.value === String(value)) return false;
    // React puts a setter on the element, and ignores an event about a value that went through it.
    Reflect.set(Object.getPrototypeOf(control), 'value', String(value), control);
  }
  for (const type of ['input', 'change'])
    control.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
  return true;
}

/** Resolves to the names of the arguments that had no place, as one answer can hide or change another's control. */
export async function fill(form: HTMLFormElement, args: Args): Promise<string[]> {
  const signal = activate(form);
  const unplaced = new Set(Object.keys(args));
  for (const { name } of fieldsOf(form).filter(({ name }) => unplaced.has(name))) {
    const field = fieldsOf(form).find((now) => now.name === name);
    if (!field || [args[name]].flat().some((text) => field.options?.has(text as string) === false)) continue;
    unplaced.delete(name);
    for (const control of field.controls) {
      if (!set(control, field, args[name])) continue;
      mark(control, FILLED, signal);
      control.addEventListener('input', ({ isTrusted }) => isTrusted && control.removeAttribute(FILLED), { signal });
      // Vue renders in a microtask, and until then would overwrite this change with the next.
      await Promise.resolve();
    }
  }
  return [...unplaced];
}
