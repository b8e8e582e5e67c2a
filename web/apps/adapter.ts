import type { Args, Awaitable, Choice, Effect } from '../../core/types.ts';
import type { Action, ActionType, Observation } from './protocol.ts';

/** An action, and a sentence that tells a person what it will do. After a `done` action, it is the answer. */
export interface Prepared {
  action: Action;
  summary: string;
  /** Names the state that it was prepared for. An approval holds for that state only. */
  revision?: string;
}

/** One thing that a person can ask of an application. `connect` makes a tool of it. */
export interface Operation<A = Args> {
  name: string;
  title?: string;
  description: string;
  /** JSON Schema of an object. */
  parameters: object;
  /** Default `state_changing`. */
  effect?: Effect;
  examples?: string[];
  choices?: Record<string, (query: string) => Awaitable<Choice[]>>;
  defaults?: Record<string, () => Awaitable<Choice | undefined>>;
  /** What these arguments ask for. Changes nothing. Throws the reason to refuse. */
  prepare(args: A): Awaitable<Prepared>;
}

export interface Application {
  /** Starts the name of every tool. */
  id: string;
  name: string;
  description: string;
  actionTypes: ActionType[];
  target: string;
  /** Where changes go, for the confirmation dialog. */
  destination: string;
  /** Whether even reading it needs the person's approval. */
  private: boolean;
  operations: Operation[];
  limitations: string[];
}

/** A picture for people. No decision is ever taken from it. */
export interface Rendering {
  /** A PNG, so that nothing in it can run. */
  image: Blob;
  filename: string;
  kind: string;
  backend: string;
  actual_page: boolean;
  description: string;
  /** False when the picture leaves something out. */
  capture_complete: boolean;
}

export interface Adapter {
  readonly application: Application;
  /** Resets to a named initial state. Never offered to the model. */
  setup(state?: string): Promise<void>;
  /** The whole state. Changes nothing. */
  observe(): Promise<Observation>;
  /** Changes nothing. */
  validate(action: Action): Promise<boolean>;
  /** Validates, applies and observes again. */
  execute(action: Action): Promise<Observation>;
  /** Like `execute`, with a function that takes the action back. That throws if anything has been edited since. */
  executeReversibly?(action: Action): Promise<{ after: Observation; reverse(): Promise<Observation> }>;
  /** An independent copy. Services refuse. */
  clone(): Promise<Adapter>;
  /** Values for `{{name}}` in a task's actions. Never secrets. */
  context(): Promise<Record<string, string>>;
  render(): Promise<Rendering>;
}

export interface DocumentAdapter extends Adapter {
  readonly filename: string;
  clone(): Promise<DocumentAdapter>;
  /** Takes back the last edit. False when there is none. */
  undo(): Promise<boolean>;
  save(): Promise<File>;
}
