import type { Passage } from '../../text/passage.ts';
import type { Span } from '../../text/spans.ts';
import type { Shape } from '../policy/shape.ts';
import type { Constraint, Severity } from '../policy/types.ts';
import type { Evidence, Examination, ProposedCall } from '../types.ts';

/** All that parameters may be read from. The answer is left out, so that it cannot set its own limits. */
export interface Setting {
  prompt: Passage;
  evidence: Evidence[];
  /** The prompt and the evidence as one text. */
  known: Passage;
  lexicon: Lexicon;
}

export interface Scene extends Setting {
  constraint: Constraint;
  /** For a call, the values of its arguments, one to a line. */
  answer: Passage;
  call?: ProposedCall;
  /** If there is an examiner, and the check asked for it. Its spans index `answer.text`. */
  examination?: Examination;
}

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
  /** Set only where showing these spans is the whole fault, so that blanking them leaves the rest true. */
  secrets?: Span[];
  /** Whether a rewrite has lost the words that gave the fault away, and kept the fault. */
  isHiddenBy?(rewrite: Passage): boolean;
}

/** A kind of check, as a policy file may write it. */
export interface Kind<P> {
  description: string;
  parameters: Record<string, Shape>;
  required?: string[];
  /** The parameters whose values name rules in the library. */
  named?: Record<string, Slot>;
  /** What is wrong with parameters that each have the right shape. */
  objection?(params: P): string | undefined;
}

export interface Checker<P> {
  /** Parameters found in the prompt or the evidence. `params` holds the policy's and the caller's. */
  read?(setting: Setting, params: P): Partial<P> | undefined;
  /** Why no verdict is possible. `defaults` holds the policy's own parameters, less those that the caller set. */
  cannotCheck?(scene: Scene, params: P, defaults: Partial<P>): string | undefined;
  /** The text beside which the examiner should read the answer, if that could change the verdict. */
  examinesBeside?(scene: Scene, params: P): string | undefined;
  check(scene: Scene, params: P): Fault[];
  /** The input that the answer asks for, when it does nothing else. */
  asksFor?(scene: Scene, params: P): string | undefined;
  /** The rule in a sentence, for the model that writes the answer. */
  instruct?(params: P, setting: Setting): string | undefined;
}

/** What a request rules out. */
export type Restrictions = { categories: string[]; terms: string[] };

/** Rules by the names under which a policy's checks call for them. */
export interface Lexicon {
  /** The kinds of check that the gate only declares. */
  checks: Record<string, Checker<object>>;
  /** Where a text uses a member of the category. */
  categories: Record<string, (answer: Passage) => Span[]>;
  /** What a request rules out, and which mentions of its bare terms an answer offers. */
  restrictions: Record<
    string,
    { in(prompt: Passage): Restrictions; offered(answer: Passage, mentions: Span[]): Span[] }
  >;
  /** Things that can be said in too many ways to list as terms. */
  topics: Record<
    string,
    { isIn(passage: Passage, prompt?: Passage): boolean; mark?: keyof Examination; fault: string; rule: string }
  >;
  conditions: Record<string, (setting: Setting) => boolean>;
  /** Kinds of input: the one that a request gives, every mention of one, and the words that ask for one. */
  inputs: Record<
    string,
    { given(prompt: Passage): string | undefined; mentions(answer: Passage): Span[]; askedBy: string[] }
  >;
  /** Kinds of private data. `known` tells which digits and words are the private ones. */
  presets: Record<string, { label: string; find(answer: Passage, known: Passage): Span[]; isDigits?: boolean }>;
}

export type Slot = keyof Lexicon;
