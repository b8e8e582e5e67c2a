import type { Span } from '../../core/text/spans.ts';
import type { Choice, Json } from '../../core/types.ts';
import type { Reader } from '../reader/index.ts';
import type { Meaning, Meeting } from '../reader/meeting.ts';
import { type Reference, type Role, SENSES, type Sense } from '../reader/types.ts';
import type { Writer } from '../writer/types.ts';
import type { Slot, ToolForm } from './slots.ts';
import type { Earlier, PlanContext, PlannerTool, Step } from './types.ts';
import type { Values } from './values.ts';

/** What one call to the planner has to work with. */
export interface Session extends PlanContext {
  reader: Reader;
  writer: Writer;
  /** One for each tool, in order. */
  forms: ToolForm[];
}

/** A tool that an utterance may be for. One with no `nearness` goes on with an earlier call. */
export type Guest = { tool: PlannerTool; form: ToolForm; nearness?: number };

export const toolNamed = ({ tools }: Session, name?: string): PlannerTool | undefined =>
  tools.find((tool) => tool.name === name);

export function guestNamed(session: Session, name: string): Guest | undefined {
  const tool = toolNamed(session, name);
  return tool && { tool, form: session.forms[session.tools.indexOf(tool)] };
}

/** All that is needed to fill one tool from one utterance. */
export interface Scene extends Values {
  tool: PlannerTool;
  /** As the reader saw it: a slot's `options` hold the likeliest of the page's things. */
  form: ToolForm;
  /** One for each window of a long utterance. */
  meetings: Meeting[];
  roles: (Span & { role: Role })[];
  /** By parameter, all that the page listed. */
  things: Map<string, Choice[]>;
  /** The steps that "it" may refer to, oldest first. */
  earlier: Earlier[];
  /** The step that the words answer or correct, whose day "4 pm" keeps. */
  revising?: Step;
}

/** The words that change something by an amount, as "up by two". */
export const changesIn = ({ roles }: Scene): Span[] => roles.filter(({ role }) => role === 'more' || role === 'less');

/** What some words come to for a slot. With no `value`, they mean something that must be asked about. */
export interface Converted {
  value?: Json;
  span: Span;
  /** Set when the words select the value rather than state it. */
  label?: string;
  /** What the words could equally mean, for the person to pick from. */
  options?: Choice[];
  /** How they mean things that they do not name. */
  reference?: Reference;
  /** How sure the reader is that the words mean this option rather than another. */
  chance?: number;
  /** The other items that the same words give a list, as in "1,2,3". */
  further?: Converted[];
  /**
   * For one end of a period: what the same words, `span`, give the other. If no words are found for that, this end
   * `fills` it, `stands` alone, or `asks` about itself.
   */
  period?: { end: 'start' | 'end'; partner: Slot; other: Converted; span: Span; alone: 'fills' | 'stands' | 'asks' };
}

/** A value that the words offer for a slot. `merit` is the log-odds of it against leaving the slot empty. */
export type Candidate = Converted & { slot: Slot; merit: number };

export const inOrderSaid = (a: Converted, b: Converted): number => a.span.start - b.span.start;

/** "It" and "this" point, where other references describe. */
export const isPronoun = (reference?: Reference): boolean => reference === 'earlier' || reference === 'selected';

export const chanceOf = ({ senses }: Meaning, sense: Sense): number => senses[SENSES.indexOf(sense)];
