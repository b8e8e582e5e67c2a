import * as z from 'zod/mini';
import type { Application, DocumentAdapter, Operation, Rendering } from '../adapter.ts';
import { type Action, type Observation, observation } from '../protocol.ts';
import { renderDrawing } from '../shared/picture.ts';
import { refuse, succeeds } from '../shared/refuse.ts';
import { conform, members, readAction } from '../shared/shape.ts';
import type { Format } from './format.ts';
import { DOCUMENT_LIMITS } from './limits.ts';

/** `content` is shared by versions that differ only in what is in view. */
type Version<State> = { state: State; content: symbol; revision: string };

let versions = 0;

function versionOf<State>(state: State, content: symbol = Symbol()): Version<State> {
  return { state, content, revision: String(++versions) };
}

const editShape = z.object({ operations: z.array(members).check(z.minLength(1)) });

/** A state is never changed once it is current. That makes edits all-or-nothing, and undo and clone cheap. */
export class OpenDocument<State> implements DocumentAdapter {
  readonly application: Application;
  readonly filename: string;
  readonly #format: Format<State>;
  readonly #opened: Version<State>;
  #current: Version<State>;
  #earlier: Version<State>[] = [];
  #saved: symbol;

  constructor(format: Format<State>, state: State, filename: string) {
    this.filename = filename;
    this.#format = format;
    this.#opened = versionOf(state);
    this.#current = this.#opened;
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

  async setup(state = 'default'): Promise<void> {
    if (state !== 'default' && state !== 'blank') {
      refuse(`There is no initial state "${state}". A document has "default" (as it was opened) and "blank".`);
    }
    this.#current = state === 'blank' ? versionOf(this.#format.blank()) : this.#opened;
    this.#earlier = [];
  }

  async observe(): Promise<Observation> {
    const report = this.#format.report(this.#current.state);
    return observation(this.#format.name, 'file_parse', {
      ...report,
      state: { active_document: this.filename, document_path: this.filename, ...report.state },
      environment: {
        ...report.environment,
        undo_stack_depth: this.#earlier.length,
        unsaved_changes: this.#current.content !== this.#saved,
      },
    });
  }

  validate(action: Action): Promise<boolean> {
    return succeeds(() => this.#after(action));
  }

  async execute(action: Action): Promise<Observation> {
    const next = this.#after(action);
    if (next.content !== this.#current.content) {
      this.#earlier = [...this.#earlier, this.#current].slice(-DOCUMENT_LIMITS.undoSteps);
    }
    this.#current = next;
    return this.observe();
  }

  async executeReversibly(action: Action): Promise<{ after: Observation; reverse(): Promise<Observation> }> {
    const before = this.#current;
    const executing = this.execute(action);
    const { content } = this.#current;
    const reverse = async (): Promise<Observation> => {
      if (this.#current.content !== content) refuse(`${this.filename} has changed since, so nothing was undone.`);
      if (content !== before.content) this.#earlier.pop();
      this.#current = before;
      return this.observe();
    };
    return { after: await executing, reverse };
  }

  async undo(): Promise<boolean> {
    const previous = this.#earlier.pop();
    this.#current = previous ?? this.#current;
    return previous !== undefined;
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

  #after(action: Action): Version<State> {
    const format = this.#format;
    const { action_type, target, params } = readAction(action);
    if (!format.actionTypes.some((type) => type === action_type)) {
      refuse(`${format.name} takes ${format.actionTypes.join(' and ')} actions, not ${action_type}.`);
    }
    const state = format.copy(this.#current.state);
    if (action_type === 'navigate') {
      format.navigate?.(state, target);
      return versionOf(state, this.#current.content);
    }
    if (target !== format.target && target !== this.filename) {
      refuse(`The action's target is "${target}", but this document is "${format.target}" or "${this.filename}".`);
    }
    for (const operation of conform(editShape, params, "The action's params").operations)
      format.apply(state, operation);
    format.finish?.(state);
    return versionOf(state);
  }

  /** Tries the action on a copy, so that nobody is asked to approve an edit that would fail. */
  #rehearsed(operation: Operation): Operation {
    return {
      ...operation,
      prepare: async (args) => {
        // Places and the sheet in view decide what the arguments mean, and a summary cannot tell twins apart.
        const { revision } = this.#current;
        const prepared = await operation.prepare(args);
        this.#after(prepared.action);
        return { ...prepared, revision };
      },
    };
  }
}
