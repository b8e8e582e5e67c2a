import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { Abortable } from '../../../core/types.ts';
import type { ToolRegistry } from '../../host/mcp/tools.ts';
import { cancel } from './fill.ts';
import { type FormStrings, formStrings } from './strings.ts';
import { type Declared, formTool, navTool } from './tools.ts';

export interface FormOptions extends Abortable {
  /** Replaces the replies and the dialog's summary, by key. */
  strings?: Partial<FormStrings>;
}

type Connected = { element: Element; terms: string; removal: AbortController };

const DECLARED = 'form[toolname],nav[toolname]';

/** Makes a tool of each `<form toolname>` and `<nav toolname>` in `root`, and follows them until the signal aborts. */
export async function connectForms(
  agent: ToolRegistry,
  root: Document | Element | ShadowRoot = document,
  { signal, strings: own }: FormOptions = {},
): Promise<void> {
  if (typeof agent?.registerTool !== 'function' || typeof root?.querySelectorAll !== 'function')
    throw new SaysoError('invalid_argument', 'connectForms takes an agent, and a document or an element.');
  if (signal?.aborted) return;
  const strings = { ...formStrings, ...own };
  const stop = new AbortController();
  let connected = new Map<string, Connected>();

  async function register({ tool }: Declared, { signal }: AbortController): Promise<void> {
    try {
      await agent.registerTool(tool, { signal });
    } catch (error) {
      if (error instanceof SaysoError && error.code === 'closed') stop.abort();
      else console.warn(`Sayso skipped the form "${tool.name}". ${messageOf(error)}`);
    }
  }

  function declaredIn(): Element[] {
    if (stop.signal.aborted) return [];
    return [...('matches' in root && root.matches(DECLARED) ? [root] : []), ...root.querySelectorAll(DECLARED)];
  }

  /** Leaves unchanged tools alone. Of two with one name, the first wins. */
  function synchronise(): Promise<unknown> {
    const before = connected;
    const registering: Promise<void>[] = [];
    connected = new Map();
    for (const element of declaredIn()) {
      const declared = element instanceof HTMLFormElement ? formTool(element, strings) : navTool(element, strings);
      if (!declared || connected.has(declared.tool.name)) continue;
      const terms = JSON.stringify(declared);
      let entry = before.get(declared.tool.name);
      if (entry?.element !== element || entry.terms !== terms) {
        entry = { element, terms, removal: new AbortController() };
        registering.push(register(declared, entry.removal));
      }
      connected.set(declared.tool.name, entry);
    }
    for (const [name, entry] of before) {
      if (connected.get(name) !== entry) entry.removal.abort();
      if (connected.get(name)?.element !== entry.element) cancel(entry.element);
    }
    return Promise.all(registering);
  }

  /** Most of what changes on a page is neither in a form nor around one. */
  function matters({ target, attributeName, removedNodes }: MutationRecord): boolean {
    const element = (target.nodeType === Node.TEXT_NODE ? target.parentNode : target) as Element | null;
    return Boolean(
      attributeName === 'toolname' ||
        element?.closest?.(`${DECLARED},[form]`) ||
        element?.querySelector?.(DECLARED) ||
        [...connected.values()].some(({ element }) => [...removedNodes].some((node) => node.contains(element))),
    );
  }

  const observer = new MutationObserver((records) => records.some(matters) && synchronise());
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  // A style sheet can show a control with no change to the document.
  root.addEventListener('change', synchronise, { signal: stop.signal });
  for (const type of ['resize', 'load']) addEventListener(type, synchronise, { signal: stop.signal });
  signal?.addEventListener('abort', () => stop.abort(), { signal: stop.signal });
  stop.signal.addEventListener('abort', () => {
    observer.disconnect();
    synchronise();
  });
  await synchronise();
}
