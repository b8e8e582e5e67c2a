import type { JsonSchema } from '../../core/schema/types.ts';
import type { Call, Choice, Effect, Job, Json, Missing } from '../../core/types.ts';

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

export type Clock = { now: Date; timeZone: string; locale: string };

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
}

export interface PlanContext {
  tools: PlannerTool[];
  clock: Clock;
  instructions?: string;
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
}

/** Untrusted material that may fill an argument, flagged as ungrounded. It never chooses a tool. */
export type Hint = { from: 'tool_result' | 'memory'; value: Json };

/** `previous` is the step that has just run, which may have made the thing that "it" means. */
export type RefillContext = PlanContext & { hints: Hint[]; previous?: Step };

export interface Planner {
  /** The steps that the person's words ask for, in order. None means that no tool fits. */
  plan(request: PlanRequest): Promise<Step[]>;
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
