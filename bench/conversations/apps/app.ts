// What the measured apps share: rows on a screen, tools that change them, and a short way to write a conversation.
import type { Args, Choice, Json } from '../../../core/types.ts';
import type { Tool } from '../../../node/index.ts';

export type Row = { id: number; label: string } & Record<string, string | number | boolean>;

export const TEXT = { type: 'string' } as const;
export const WHOLE = { type: 'integer' } as const;
export const DATE = { type: 'string', format: 'date' } as const;
export const IDS = { type: 'array', items: WHOLE, minItems: 1 } as const;

/** A name that ends in "?" is optional. */
export function object(properties: Record<string, object>): object {
  const entries = Object.entries(properties).map(([name, schema]) => [name.replace('?', ''), schema]);
  const required = Object.keys(properties).filter((name) => !name.endsWith('?'));
  return { type: 'object', properties: Object.fromEntries(entries), required };
}

export class Screen {
  rows: Row[];
  shows: (row: Row) => boolean = () => true;
  readonly #selected: Json[];

  constructor(rows: Row[], selected: Json[] = []) {
    this.rows = structuredClone(rows);
    this.#selected = selected;
  }

  readonly choices = (): Choice[] =>
    this.rows.map((row) => {
      const { id, label, ...fields } = row;
      return { value: id, label, fields, selected: this.#selected.includes(id), visible: this.shows(row) };
    });

  filter(wanted: Args): void {
    this.shows = (row) => Object.entries(wanted).every(([name, value]) => row[name] === value);
  }

  sort(by: string, isDescending: boolean): void {
    this.rows.sort((a, b) => (a[by] === b[by] ? 0 : a[by] < b[by] === isDescending ? 1 : -1));
  }

  set(ids: Json, changes: Args): void {
    for (const row of this.rows) if ([ids].flat().includes(row.id)) Object.assign(row, changes);
  }

  add(label: Json, fields: Args): void {
    this.rows.push({ ...fields, id: Math.max(...this.rows.map(({ id }) => id)) + 1, label } as Row);
  }

  remove(ids: Json): void {
    this.rows = this.rows.filter(({ id }) => ![ids].flat().includes(id));
  }

  /** A tool's effect and functions, for one that changes the rows. */
  changes(change: (args: Args) => void): Pick<Tool<Args, Row[]>, 'effect' | 'handler' | 'undo'> {
    return {
      effect: 'state_changing',
      handler: (args) => {
        const before = structuredClone(this.rows);
        change(args);
        return before;
      },
      undo: (before) => {
        this.rows = before;
      },
    };
  }

  reads(read: (args: Args) => unknown = () => {}): Pick<Tool, 'effect' | 'handler' | 'reply'> {
    return { effect: 'read_only', handler: read, reply: (result) => `${result ?? 'Here it is'}.` };
  }
}

type Expectation = { tool: string; args?: Args };

/** A message that makes these calls, each a tool and its arguments, and reverses nothing. */
export function says(
  say: string,
  ...calls: (string | Args)[]
): { say: string; expect: Expectation[]; corrects: boolean } {
  const expect = calls.flatMap((tool, i) =>
    typeof tool === 'string' ? { tool, args: typeof calls[i + 1] === 'object' ? (calls[i + 1] as Args) : {} } : [],
  );
  return { say, expect, corrects: false };
}

export const corrects = (say: string, tool: string, args: Args): object => ({
  ...says(say, tool, args),
  corrects: true,
});
export const asks = (say: string, question: string): object => ({ say, expect: [], question });
export const ends = (say: string, kind: 'answer' | 'stopped'): object => ({ say, expect: [], kind });

export interface App {
  tools(conversation: { select?: Json[] }): object[];
  conversations: { select?: Json[]; turns: object[] }[];
}
