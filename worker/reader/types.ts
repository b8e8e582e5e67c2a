import type { Span } from '../../core/text/spans.ts';

/** Words in which a fixed rule finds something. */
export interface Mention extends Span {
  kind: 'number' | 'ordinal' | 'date' | 'time' | 'quoted';
  /** What a number's unit measures. */
  dimension?: string;
}

export type FieldKind = 'text' | 'number' | 'boolean' | 'enum' | 'thing' | 'moment';
export type Option = { label: string; aliases?: string[] };

/** A parameter, as the reader is shown it. */
export interface Field {
  kind: FieldKind;
  /** Spelt out in words. */
  name: string;
  description: string;
  isList: boolean;
  isRequired: boolean;
  hasDefault: boolean;
  /** The mentions that could fill it. */
  takes: Mention['kind'][];
  dimension?: string;
  options: Option[];
  /** In a continued call: the open question is about it, or it has a value already. */
  standing?: 'asked' | 'filled';
}

/** A tool, as the reader is shown it. */
export interface Form<F extends Field = Field> {
  name: string;
  description: string;
  examples: string[];
  writes: boolean;
  fields: F[];
  /** Read as an earlier call that the message may answer, correct or repeat, rather than as a new one. */
  isContinued?: boolean;
}

/** What a message is. The order is that of the trained head, as in the lists below. */
export const MESSAGE_KINDS = [
  'request',
  'correction',
  'follow_up',
  'answer',
  'dont',
  'howto',
  'remark',
  'greeting',
  'thanks',
  'help',
  'yes',
  'no',
  'undo',
] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

/** What a word does besides giving a value. */
export const ROLES = ['none', 'except', 'when', 'more', 'less'] as const;
export type Role = (typeof ROLES)[number];

/** How words mean a thing that they do not name. `unknown` names one that is not among the options. */
export const REFERENCES = ['selected', 'earlier', 'position', 'all', 'matching', 'extreme', 'unknown'] as const;
export type Reference = (typeof REFERENCES)[number];

/**
 * What the words for a field mean, if not one of its options. `turned` is true for a boolean, negative for a number
 * that has no sign, and in the past for a date.
 */
export const SENSES = ['plain', 'turned', ...REFERENCES] as const;
export type Sense = (typeof SENSES)[number];
