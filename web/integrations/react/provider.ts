import {
  type Context,
  createContext,
  createElement,
  type HTMLAttributes,
  type ReactElement,
  type ReactNode,
  type ReactPortal,
  useContext,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { createPortal } from 'react-dom';
import { SaysoError } from '../../../core/errors.ts';
import type { SaysoAgent } from '../../elements/index.ts';
import type { AgentProperties } from './jsx.ts';

export type ProviderProps = AgentProperties & { children?: ReactNode };

export interface Shared {
  /** Undefined on a server. */
  element?: SaysoAgent;
  /** A node for the conversation, which shows `content` as part of the provider's tree. */
  mount(content: ReactNode): HTMLElement;
}

const SharedContext: Context<Shared | undefined> = createContext<Shared | undefined>(undefined);

export function useShared(user: string): Shared {
  const shared = useContext(SharedContext);
  if (!shared) throw new SaysoError('invalid_argument', `${user} needs a <SaysoProvider> above it.`);
  return shared;
}

/** With no `<Assistant>` to give it a place, the conversation is hidden, and a button floats in a corner. */
function park(element: SaysoAgent): void {
  element.style.cssText = element.mode ? 'position:fixed;bottom:1em;inset-inline-end:1em' : 'display:none';
  if (element.parentNode !== document.body) document.body.append(element);
}

/** Owns one `<sayso-agent>`, whose properties are its props. The conversation outlives any route below it. */
export function SaysoProvider({ children, ...properties }: ProviderProps): ReactElement {
  const [element] = useState(() => globalThis.document?.createElement('sayso-agent'));
  const [portals, setPortals] = useState<{ box: HTMLElement; portal: ReactPortal }[]>([]);
  const applied = useRef<Record<string, unknown>>({});

  useLayoutEffect(() => {
    if (!element) return;
    const [before, now]: Record<string, unknown>[] = [applied.current, properties];
    // Only what changed, as the element sets `open` and `history` itself.
    for (const name in { ...before, ...now }) if (before[name] !== now[name]) Reflect.set(element, name, now[name]);
    applied.current = now;
    if (!element.isConnected || element.parentNode === document.body) park(element);
  });
  useEffect(() => () => element?.remove(), [element]);

  const shared = useMemo((): Shared => {
    let count = 0;
    function mount(content: ReactNode): HTMLElement {
      const box = document.createElement('div');
      const portal = createPortal(content, box, `${count++}`);
      setPortals((earlier) => [...earlier.filter((each) => element?.contains(each.box)), { box, portal }]);
      return box;
    }
    return { element, mount };
  }, [element]);
  const results = portals.map(({ portal }) => portal);
  return createElement(SharedContext.Provider, { value: shared }, children, results);
}

/** Where the conversation, or the palette's button, shows. Its props are those of the `div` around it. */
export function Assistant(props: Omit<HTMLAttributes<HTMLDivElement>, 'children'>): ReactElement {
  const { element } = useShared('<Assistant>');
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = place.current;
    if (!element || !box) return;
    element.style.cssText = '';
    box.append(element);
    return () => {
      if (element.parentNode === box) park(element);
    };
  }, [element]);
  return createElement('div', { ...props, ref: place });
}
