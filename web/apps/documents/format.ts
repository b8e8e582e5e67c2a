import type { Args } from '../../../core/types.ts';
import type { Operation, Prepared } from '../adapter.ts';
import type { ActionType, Report } from '../protocol.ts';
import type { Drawing } from '../shared/picture.ts';
import type { Bytes } from '../shared/text.ts';

/** All that differs between kinds of document. `State` is the parsed file, with whatever we do not understand. */
export interface Format<State> {
  id: string;
  name: string;
  description: string;
  limitations: string[];
  actionTypes: ActionType[];
  /** What an action's `target` must be: a fixed word, or `{{name}}` for the file's name. */
  target: string;
  blank(): State;
  /** Edits change the copy in place, and must leave the original as it was. */
  copy(state: State): State;
  /** Must give the same result each time, as undo replays the edits that stay. */
  apply(state: State, operation: Args): void;
  /** Runs after the last operation of an action. */
  finish?(state: State): void;
  /** Lets a tool say that its edit would change nothing. */
  isSame?(a: State, b: State): boolean;
  /** Changes what is in view, not the document. */
  navigate?(state: State, target: string): void;
  report(state: State): Report;
  draw(state: State): Drawing;
  write(state: State): { bytes: Bytes; type: string; filename?: string };
  operations(current: () => State): Operation[];
}

export function edit(target: string, summary: string, ...operations: (Args | Args[])[]): Prepared {
  return { action: { action_type: 'modify_file', target, params: { operations: operations.flat() } }, summary };
}

/** What a read gives: nothing is left to do, and the summary is the reply. */
export function answer(text: string): Prepared {
  return { action: { action_type: 'done', target: '' }, summary: text };
}

/** For what tools derive from the current state, which never changes. Not for a copy that is being edited. */
export function perState<State extends object, T>(derive: (state: State) => T): (state: State) => T {
  const known = new WeakMap<State, T>();
  return (state) => {
    if (!known.has(state)) known.set(state, derive(state));
    return known.get(state) as T;
  };
}
