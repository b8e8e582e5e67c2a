import { isRecord } from '../../../core/json.ts';

export type Item = { id: number; list: string; text: string; done: boolean };
export type Timer = { id: number; label: string; minutes: number; endsAt: number };
export type Note = { id: number; text: string };

/** Visitors keep this between releases. Change its shape only with a new `version` that still reads this one. */
export interface Data {
  version: 1;
  nextId: number;
  lists: string[];
  openList: string;
  items: Item[];
  timers: Timer[];
  notes: Note[];
}

const KEY = 'sayso-demo';
const UNREADABLE_KEY = 'sayso-demo-unreadable';

function firstRun(): Data {
  return {
    version: 1,
    nextId: 7,
    lists: ['Shopping', 'To-do'],
    openList: 'Shopping',
    items: [
      { id: 1, list: 'Shopping', text: 'Oat milk', done: false },
      { id: 2, list: 'Shopping', text: 'Lemons', done: false },
      { id: 3, list: 'Shopping', text: 'Coffee beans', done: false },
      { id: 4, list: 'Shopping', text: 'Rye bread', done: true },
      { id: 5, list: 'To-do', text: 'Water the plants', done: false },
    ],
    timers: [],
    notes: [{ id: 6, text: 'The bike lock is in the blue bag' }],
  };
}

function hasFields(value: unknown, types: Record<string, string>): boolean {
  return isRecord(value) && Object.entries(types).every(([name, type]) => typeof value[name] === type);
}

function isData(value: unknown): value is Data {
  if (!isRecord(value) || value.version !== 1) return false;
  const listOf = (list: unknown, types: Record<string, string>): boolean =>
    Array.isArray(list) && list.every((entry) => hasFields(entry, { id: 'number', ...types }));
  return (
    hasFields(value, { nextId: 'number', openList: 'string' }) &&
    Array.isArray(value.lists) &&
    value.lists.every((name) => typeof name === 'string') &&
    listOf(value.items, { list: 'string', text: 'string', done: 'boolean' }) &&
    listOf(value.timers, { label: 'string', minutes: 'number', endsAt: 'number' }) &&
    listOf(value.notes, { text: 'string' })
  );
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The app's data, kept in `localStorage` and shared by its tabs. Fires `change`. */
class Store extends EventTarget {
  data: Data = firstRun();
  /** Why the data is not being kept, or was not found as it was left. */
  problem?: string;

  constructor() {
    super();
    this.#load();
    addEventListener('storage', ({ key }) => {
      if (key !== KEY) return;
      this.#load();
      this.dispatchEvent(new Event('change'));
    });
  }

  update<Result>(change: (data: Data) => Result): Result {
    const result = change(this.data);
    this.#useStorage(() => localStorage.setItem(KEY, JSON.stringify(this.data)));
    this.dispatchEvent(new Event('change'));
    return result;
  }

  #load(): void {
    this.#useStorage(() => {
      const text = localStorage.getItem(KEY);
      if (text === null) return;
      const saved = parse(text);
      if (isData(saved)) {
        this.data = saved;
        return;
      }
      localStorage.setItem(UNREADABLE_KEY, text);
      this.problem = `Your saved lists could not be read. A copy is in this site’s local storage, as “${UNREADABLE_KEY}”.`;
    });
  }

  #useStorage(use: () => void): void {
    try {
      use();
    } catch {
      this.problem = 'This browser’s storage is full or blocked, so your changes last only until you leave the page.';
    }
  }
}

export const store: Store = new Store();
