import * as z from 'zod/mini';
import type { Application, DocumentAdapter, Operation, Rendering } from '../adapter.ts';
import { type Action, type Observation, observation } from '../protocol.ts';
import { renderDrawing } from '../shared/picture.ts';
import { refuse, succeeds } from '../shared/refuse.ts';
import { conform, members, readAction } from '../shared/shape.ts';
import type { Format } from './format.ts';
import { History, type Version, versionOf } from './history.ts';

const editShape = z.object({ operations: z.array(members).check(z.minLength(1)) });

/** A state is never changed once it is current. That makes edits all-or-nothing, and clone cheap. */
export class OpenDocument<State> implements DocumentAdapter {
  readonly application: Application;
  readonly filename: string;
  readonly #format: Format<State>;
  readonly #opened: Version<State>;
  #history: History<State>;
  #saved: symbol;

  constructor(format: Format<State>, state: State, filename: string) {
    this.filename = filename;
    this.#format = format;
    this.#opened = versionOf(state);
    this.#history = this.#historyFrom(this.#opened);
    this.#saved = this.#opened.content;
    const { id, name, description, limitations, actionTypes, target } = format;
    const operations = format.operations(() => this.#current.state).map((each) => this.#rehearsed(each));
    const destination = `${filename}, on this device`;
    this.application = {
      id,
      name,
      description,
      limitations,
      actionTypes,
      target,
      operations,
      destination,
      private: false,
    };
  }

  get #current(): Version<State> {
    return this.#history.current;
  }

  async setup(state = 'default'): Promise<void> {
    if (state !== 'default' && state !== 'blank') {
      refuse(`There is no initial state "${state}". A document has "default" (as it was opened) and "blank".`);
    }
    this.#history = this.#historyFrom(state === 'blank' ? versionOf(this.#format.blank()) : this.#opened);
  }

  async observe(): Promise<Observation> {
    const report = this.#format.report(this.#current.state);
    return observation(this.#format.name, 'file_parse', {
      ...report,
      state: { active_document: this.filename, document_path: this.filename, ...report.state },
      environment: {
        ...report.environment,
        undo_stack_depth: this.#history.depth,
        unsaved_changes: this.#current.content !== this.#saved,
      },
    });
  }

  validate(action: Action): Promise<boolean> {
    return succeeds(() => this.#after(action));
  }

  async execute(action: Action): Promise<Observation> {
    this.#history.add(action, this.#after(action));
    return this.observe();
  }

  async executeReversibly(action: Action): Promise<{ after: Observation; reverse(): Promise<Observation> }> {
    const { revision } = this.#current;
    const executing = this.execute(action);
    const { content } = this.#current;
    const reverse = async (): Promise<Observation> => {
      if (this.#current.content !== content || !this.#history.returnTo(revision)) {
        refuse(`${this.filename} has changed since, so nothing was undone.`);
      }
      return this.observe();
    };
    return { after: await executing, reverse };
  }

  async undo(): Promise<boolean> {
    return this.#history.undo();
  }

  async clone(): Promise<DocumentAdapter> {
    return new OpenDocument(this.#format, this.#current.state, this.filename);
  }

  async context(): Promise<Record<string, string>> {
    const name = /^\{\{(\w+)\}\}$/.exec(this.#format.target)?.[1];
    return { [name ?? `${this.#format.target}_path`]: this.filename };
  }

  async render(): Promise<Rendering> {
    const { state } = this.#current;
    return renderDrawing(this.#format.draw(state), this.filename, this.#format.report(state).summary);
  }

  async save(): Promise<File> {
    const { bytes, type, filename = this.filename } = this.#format.write(this.#current.state);
    this.#saved = this.#current.content;
    return new File([bytes], filename, { type });
  }

  #historyFrom(start: Version<State>): History<State> {
    return new History(start, (state, actions) => this.#replay(state, actions));
  }

  #after(action: Action): Version<State> {
    const state = this.#replay(this.#current.state, [action]);
    return versionOf(state, action.action_type === 'navigate' ? this.#current.content : undefined);
  }

  #replay(start: State, actions: Action[]): State {
    const format = this.#format;
    const state = format.copy(start);
    for (const { action_type, target, params } of actions.map(readAction)) {
      if (!format.actionTypes.some((type) => type === action_type)) {
        refuse(`${format.name} takes ${format.actionTypes.join(' and ')} actions, not ${action_type}.`);
      }
      if (action_type === 'navigate') {
        format.navigate?.(state, target);
        continue;
      }
      if (target !== format.target && target !== this.filename) {
        refuse(`The action's target is "${target}", but this document is "${format.target}" or "${this.filename}".`);
      }
      for (const operation of conform(editShape, params, "The action's params").operations)
        format.apply(state, operation);
      format.finish?.(state);
    }
    return state;
  }

  /** Tries the action on a copy, so that nobody is asked to approve an edit that would fail. */
  #rehearsed(operation: Operation): Operation {
    return {
      ...operation,
      prepare: async (args) => {
        // Places and the sheet in view decide what the arguments mean, and a summary cannot tell twins apart.
        const { revision } = this.#current;
        const prepared = await operation.prepare(args);
        const { action_type } = prepared.action;
        if (action_type === 'done') return prepared;
        const { state } = this.#after(prepared.action);
        if (action_type !== 'navigate' && this.#format.isSame?.(state, this.#current.state)) {
          refuse(`That would change nothing: ${this.filename} is like that already.`);
        }
        return { ...prepared, revision };
      },
    };
  }
}
