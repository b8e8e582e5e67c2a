import { preferring } from '../../core/best-by.ts';
import { alternativesOf, propertiesOf } from '../../core/schema/shapes.ts';
import type { JsonSchema } from '../../core/schema/types.ts';
import type { Span } from '../../core/text/spans.ts';
import type { Clock } from '../../core/text/time/calendar.ts';
import { optionInWords } from '../../core/text/wording.ts';
import type { Call, Choice, Effect, Job, Json, Missing } from '../../core/types.ts';
import type { MessageKind } from '../reader/types.ts';

export interface PlannerTool {
  name: string;
  title?: string;
  description: string;
  parameters: JsonSchema;
  effect?: Effect;
  examples?: string[];
  compose?: string[];
  choices?: Record<string, (query: string) => Promise<Choice[]>>;
  defaults?: Record<string, () => Promise<Choice | undefined>>;
}

/** One thing that the person asked for. Plain JSON. */
export interface Step {
  /**
   * Complete, unless it has `parameters`: the names of those still needed. It passes the schema, but for a number that
   * the person gave out of range, which is left for the agent to object to.
   */
  call: Call | Missing;
  /** The person's words that asked for it: `message.slice(start, end)`. */
  words: { message: string; start: number; end: number };
  /** Other steps came from the same words, as in "delete milk and eggs". */
  sharesWords?: boolean;
  /** Words that put the action off, such as "when I get home", which the tool has no way to honour. */
  when?: string;
  /** Set once it has run, to tell that run from any other. */
  receipt?: string;
  /** The receipt of the run that it corrects. */
  replaces?: string;
}

/** A step that "it" may refer to, with the ids in its result. The rest of a result is kept from planning. */
export type Earlier = Step & { ids?: (string | number)[] };

export interface Planned {
  /** What the person's words ask for, in order. None means that no tool fits. */
  steps: Step[];
  /** What the message is, which says what to answer when there are no steps. */
  kind: MessageKind;
  /** The reader is sure of `kind`, and the message holds nothing else. */
  isPlain?: boolean;
  /** There are no steps only because several tools fit alike. */
  isTorn?: boolean;
  /** Other tools that the words may be for, likeliest first, with the arguments that they give. */
  alternatives?: Call[];
}

/** What the planner notes on its way, for an explanation. */
export interface Trace {
  /** By tool, its best chance in any part of the message. */
  scores: Map<string, number>;
  /** Every value that the words gave any tool, whether or not it was kept. */
  placed: { tool: string; parameter: string; value: Json; span: Span }[];
}

export interface PlanContext {
  tools: PlannerTool[];
  clock: Clock;
  instructions?: string;
  /** The conversation's last few steps, oldest first. */
  earlier?: Earlier[];
  /** With one, the plan is only to be shown, so the writer is left alone. */
  trace?: Trace;
  signal?: AbortSignal;
}

export interface PlanRequest extends PlanContext {
  message: string;
  /** Skips choosing. */
  tool?: string;
  /** The steps behind an open question. The first is the one that lacks a value. */
  pending?: Step[];
  /** The last step that ran or was proposed, which "make it 20" or "and in Paris?" may refer to. */
  previous?: Step;
  /** `previous` still waits for a decision. */
  isProposed?: boolean;
}

/** Untrusted material that may fill an argument, flagged as ungrounded. It never chooses a tool. */
export type Hint = { from: 'tool_result' | 'memory'; value: Json };

/** `isLater` says that the last of `earlier` has just run, and may have made or shown what this step means. */
export type RefillContext = PlanContext & { hints: Hint[]; isLater?: boolean };

export interface Planner {
  plan(request: PlanRequest): Promise<Planned>;
  /** The same step and tool, with `choices` read afresh and gaps filled from `hints` where they fit. */
  refill(step: Step, context: RefillContext): Promise<Step>;
  /** Computes and stores what requests for these tools will need. */
  prepare(context: PlanContext & Job): Promise<void>;
  /** Starts on a request that is still being typed. Calls nothing in the page. */
  anticipate(request: PlanRequest): Promise<void>;
}

export function isMissing(call: Call | Missing): call is Missing {
  return 'parameters' in call;
}

/** A question that offers this many options may have left some out. */
export const MOST_OPTIONS = 8;

/** The first few things as a question's options, from those on screen if any are. */
export function asOptions(things: Choice[]): Choice[] {
  const offered = preferring(things, ({ visible }) => visible !== false);
  return offered.slice(0, MOST_OPTIONS).map(({ value, label }) => ({ value, label }));
}

/** A parameter's enum values, or true and false, as a question's options. None if they are too many to offer. */
export function optionsInSchema(root: JsonSchema, parameter: string): Choice[] {
  const shapes = alternativesOf(root, root)
    .flatMap(propertiesOf)
    .flatMap(([name, schema]) => (name === parameter ? alternativesOf(schema, root) : []));
  const values = shapes
    .flatMap((shape) => shape.enum ?? (shape.type === 'boolean' ? [true, false] : []))
    .filter((value) => value !== null);
  if (values.length > MOST_OPTIONS || shapes.some(({ type }) => type === 'array')) return [];
  return values.map((value) => ({
    value,
    label: typeof value === 'string' ? optionInWords(value) : JSON.stringify(value),
  }));
}
