import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { SaysoError } from '../../../core/errors.ts';
import type { Args, Outcome } from '../../../core/types.ts';
import type { SaysoAgent } from '../../elements/index.ts';
import type { Defined, Tool, TypedTool } from '../../host/types.ts';
import { useShared } from './provider.ts';

export interface AgentState extends Pick<SaysoAgent, 'run' | 'reset' | 'getAgent' | 'registerTool'> {
  /** How the last request ended, whoever made it. */
  outcome?: Outcome;
  /** Or why it failed. */
  error?: SaysoError;
}

/** Offers a tool while the component is mounted. It needs no memoising, and its `render` may return JSX. */
export function useTool<A = Args, R = unknown>(definition: TypedTool<A, R> | Tool<A, R> | Defined): void {
  const { element, mount } = useShared('useTool');
  const registration = useRef<AbortController>(undefined);

  // Before paint, so that an approval never reaches the handler of an earlier render than the one on screen.
  useLayoutEffect(() => {
    const tool = definition as Tool;
    const render: Tool['render'] = (result, args) => {
      const content = tool.render?.(result, args);
      return content instanceof Node || !content ? content : mount(content as ReactNode);
    };
    const earlier = registration.current;
    registration.current = new AbortController();
    element?.registerTool({ ...tool, render }, { signal: registration.current.signal }).catch(console.error);
    earlier?.abort();
  }, [definition, element, mount]);
  useLayoutEffect(() => () => registration.current?.abort(), []);
}

/** The provider's assistant. `run` acts as if the person had typed the message, dialogs included. */
export function useAgent(): AgentState {
  const { element } = useShared('useAgent');
  const [last, setLast] = useState<Pick<AgentState, 'outcome' | 'error'>>({});

  useEffect(() => {
    const mounted = new AbortController();
    const { signal } = mounted;
    element?.addEventListener('sayso-outcome', ({ detail }) => setLast({ outcome: detail }), { signal });
    element?.addEventListener('sayso-error', ({ detail }) => setLast({ error: detail }), { signal });
    return () => mounted.abort();
  }, [element]);

  const methods = useMemo((): AgentState => {
    function assistant(): SaysoAgent {
      if (!element) throw new SaysoError('invalid_argument', 'There is no agent on a server. Call this from an event.');
      return element;
    }
    return {
      run: (message) => assistant().run(message),
      getAgent: () => assistant().getAgent(),
      registerTool: (tool, options) => assistant().registerTool(tool, options),
      reset() {
        assistant().reset();
        setLast({});
      },
    };
  }, [element]);
  return useMemo(() => ({ ...methods, ...last }), [methods, last]);
}
