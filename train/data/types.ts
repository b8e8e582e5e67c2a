import type { JsonSchema } from '../../core/schema/types.ts';
import type { Json } from '../../core/types.ts';

export type Span = { start: number; end: number };

export interface AppTool {
  name: string;
  description: string;
  effect?: 'read_only' | 'state_changing';
  parameters: JsonSchema;
  examples?: string[];
  /** By parameter, the labels of the page's live things. */
  things: Record<string, string[]>;
}

/** A value and the words that give it. Some public sets give an option with no words. */
export interface Mark {
  /** Dotted, for a property of a nested object. */
  parameter: string;
  span?: Span;
  value?: Json;
  /** How a thing is meant, when it is not named. */
  reference?: string;
}

/** One thing that a message asks for or says. */
export interface Part extends Span {
  /** `request`, `correction`, `follow_up` or `answer` with a tool, and otherwise the line's label. */
  kind: string;
  tool?: string;
  /** The parameter that an answer is about. */
  asked?: string;
  marks: Mark[];
  roles: (Span & { role: string })[];
}

export interface Request {
  text: string;
  parts: Part[];
  /** Public sets label only some things. */
  teaches?: 'choosing' | 'filling';
}

export interface App {
  name: string;
  source: string;
  tools: AppTool[];
  requests: Request[];
}
