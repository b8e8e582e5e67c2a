import type { Action } from '../protocol.ts';
import { DOCUMENT_LIMITS } from './limits.ts';

/** `content` is shared by versions that differ only in what is in view. */
export type Version<State> = { state: State; content: symbol; revision: string };
type Step = { action: Action; isEdit: boolean; before: Omit<Version<unknown>, 'state'> };

let versions = 0;

export function versionOf<State>(state: State, content: symbol = Symbol()): Version<State> {
  return { state, content, revision: String(++versions) };
}

/** Holds two states, however many edits lie between them. Undo replays all but the last edit on the older one. */
export class History<State> {
  current: Version<State>;
  #oldest: State;
  #steps: Step[] = [];
  readonly #replay: (state: State, actions: Action[]) => State;

  constructor(start: Version<State>, replay: (state: State, actions: Action[]) => State) {
    this.current = start;
    this.#oldest = start.state;
    this.#replay = replay;
  }

  get depth(): number {
    return this.#steps.filter(({ isEdit }) => isEdit).length;
  }

  add(action: Action, next: Version<State>): void {
    const { content, revision } = this.current;
    this.#steps.push({
      action: structuredClone(action),
      isEdit: next.content !== content,
      before: { content, revision },
    });
    this.current = next;
    if (this.depth <= DOCUMENT_LIMITS.undoSteps) return;
    this.#oldest = this.#after(this.#steps.splice(0, this.#steps.findIndex(({ isEdit }) => isEdit) + 1));
  }

  undo(): boolean {
    const last = this.#steps.findLastIndex(({ isEdit }) => isEdit);
    if (last >= 0) this.#cutAt(last);
    return last >= 0;
  }

  /** Goes back to the version with this revision. False if it is no longer held. */
  returnTo(revision: string): boolean {
    const index = this.#steps.findLastIndex(({ before }) => before.revision === revision);
    if (index >= 0) this.#cutAt(index);
    return index >= 0;
  }

  #cutAt(index: number): void {
    const [{ before }] = this.#steps.splice(index);
    this.current = { ...before, state: this.#after(this.#steps) };
  }

  #after(steps: Step[]): State {
    return steps.length === 0
      ? this.#oldest
      : this.#replay(
          this.#oldest,
          steps.map(({ action }) => action),
        );
  }
}
