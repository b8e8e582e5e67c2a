import type { Shape } from '../policy/shape.ts';
import type { Severity } from '../policy/types.ts';
import type { Passage, Span } from '../text/passage.ts';
import type { Evidence, ToolCall } from '../types.ts';

/** All that parameters may be read from. The answer is left out, so that it cannot set its own limits. */
export interface Setting {
  prompt: Passage;
  evidence: Evidence[];
  /** The prompt and the evidence as one text. */
  known: Passage;
}

export interface Scene extends Setting {
  /** For a call, the values of its arguments, one to a line. */
  answer: Passage;
  call?: ToolCall;
}

/** Replaces a span of the answer, or without `text` drops the sentence around it. */
export type Edit = Span & { text?: string };

export interface Fault {
  code: string;
  /** Holds nothing from the answer, so it may be shown while the answer is held back. */
  message: string;
  /** The words at fault. */
  quotes?: string[];
  severity?: Severity;
  /** What is lacking, unless the fault is in what the answer says: a part of it, the person's input, or evidence. */
  lacks?: 'part' | 'input' | 'evidence';
  /** The input or argument at fault. */
  parameter?: string;
  /** Together, these put it right. */
  edits?: Edit[];
}

export interface Checker<P> {
  description: string;
  parameters: Record<string, Shape>;
  required?: string[];
  /** What is wrong with parameters that each have the right shape. */
  objection?(params: P): string | undefined;
  /** Parameters found in the prompt or the evidence. `params` holds the policy's and the caller's. */
  read?(setting: Setting, params: P): Partial<P> | undefined;
  check(scene: Scene, params: P): Fault[];
  /** The input that the answer asks for, when it does nothing else. */
  asksFor?(scene: Scene, params: P): string | undefined;
  /** The rule in a sentence, for the model that writes the answer. */
  instruct?(params: P): string | undefined;
}
