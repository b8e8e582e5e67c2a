import type { LitElement } from 'lit';
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { SaysoAgent, SaysoConfirm, SaysoMemory } from '../../elements/index.ts';

type Inherited = keyof LitElement;
type Method = 'getAgent' | 'getHost' | 'registerTool' | 'run' | 'reset' | 'ask' | 'approvalBy';
type Own<Kind> = Partial<Omit<Kind, Inherited | Method>>;
type Listeners = {
  [Type in keyof GlobalEventHandlersEventMap & `sayso-${string}` as `on${Type}`]?: (
    event: GlobalEventHandlersEventMap[Type],
  ) => void;
};
type Props<Kind> = DetailedHTMLProps<HTMLAttributes<Kind>, Kind> & Own<Kind> & Listeners;

/** The properties of `<sayso-agent>`. */
export type AgentProperties = Own<SaysoAgent>;

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'sayso-agent': Props<SaysoAgent> & { 'max-steps'?: number | string; 'time-zone'?: string };
      'sayso-confirm': Props<SaysoConfirm>;
      'sayso-memory': Props<SaysoMemory>;
    }
  }
  // WebMCP's attributes. React drops an unknown attribute that is `true`, so write `toolautosubmit=""`.
  interface HTMLAttributes<T> {
    toolname?: string;
    tooltitle?: string;
    tooldescription?: string;
    toolparamdescription?: string;
    toolautosubmit?: '';
  }
}
