// What the app can do. Its buttons and the assistant's tools call the same functions.
import type { Choice } from '../../../core/types.ts';
import { type Item, type Note, store, type Timer } from './store.ts';

/** The entry can go while a dialog about it is open, for example in another tab. */
function byId<Entry extends { id: number }>(entries: Entry[], id: number): Entry {
  const entry = entries.find((candidate) => candidate.id === id);
  if (!entry) throw new Error('It is no longer there.');
  return entry;
}

function take<Entry extends { id: number }>(entries: Entry[], id: number): Entry {
  return entries.splice(entries.indexOf(byId(entries, id)), 1)[0];
}

function capitalise(text: string): string {
  return text.trim().replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());
}

export function inWords(things: string[]): string {
  return new Intl.ListFormat('en-GB').format(things);
}

/** 90.5 reads "1 hour, 30 minutes and 30 seconds". */
export function duration(minutes: number): string {
  const total = Math.max(1, Math.round(minutes * 60));
  const counts = { hour: Math.floor(total / 3600), minute: Math.floor(total / 60) % 60, second: total % 60 };
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return inWords(parts.map(([unit, count]) => `${count} ${unit}${count === 1 ? '' : 's'}`));
}

export const lists = {
  names: (): Choice[] => store.data.lists.map((name) => ({ value: name, label: name })),
  open: (): Choice => ({ value: store.data.openList, label: store.data.openList }),
  items: (): Choice[] => store.data.items.map(({ id, text }) => ({ value: id, label: text })),
  item: (id: number): Item => byId(store.data.items, id),
  has: (name: string): boolean => store.data.lists.some((list) => list.toLowerCase() === name.trim().toLowerCase()),

  unchecked(list: string): string[] {
    return store.data.items.filter((item) => item.list === list && !item.done).map((item) => item.text);
  },
  show(list: string): void {
    store.update((data) => {
      data.openList = list;
    });
  },
  create(name: string): string {
    if (!lists.has(name)) store.data.lists.push(capitalise(name));
    lists.show(store.data.lists.find((list) => list.toLowerCase() === name.trim().toLowerCase()) ?? name);
    return store.data.openList;
  },
  delete(name: string): void {
    store.update((data) => {
      data.lists = data.lists.filter((list) => list !== name);
      data.items = data.items.filter((item) => item.list !== name);
      data.openList = data.lists[0];
    });
  },
  add(name: string, texts: string[]): Item[] {
    const list = lists.create(name);
    return store.update((data) => {
      const added = texts.map((text) => ({ id: data.nextId++, list, text: capitalise(text), done: false }));
      data.items.push(...added);
      return added;
    });
  },
  check(id: number, done = true): Item {
    return store.update((data) => {
      const item = byId(data.items, id);
      item.done = done;
      data.openList = item.list;
      return item;
    });
  },
  remove: (id: number): Item => store.update((data) => take(data.items, id)),
};

export const timers = {
  all(): Choice[] {
    return store.data.timers.map(({ id, label, minutes }) => ({ value: id, label, aliases: [duration(minutes)] }));
  },
  running(): { label: string; minutes: number }[] {
    const left = store.data.timers.map(({ label, endsAt }) => ({ label, minutes: (endsAt - Date.now()) / 60_000 }));
    return left.filter(({ minutes }) => minutes > 0);
  },
  start(minutes: number, label?: string): Timer {
    return store.update((data) => {
      const endsAt = Date.now() + minutes * 60_000;
      const timer = { id: data.nextId++, label: capitalise(label ?? '') || duration(minutes), minutes, endsAt };
      data.timers.push(timer);
      return timer;
    });
  },
  cancel: (id: number): Timer => store.update((data) => take(data.timers, id)),
};

export const notes = {
  all: (): Choice[] => store.data.notes.map(({ id, text }) => ({ value: id, label: text })),
  add(text: string): Note {
    return store.update((data) => {
      const note = { id: data.nextId++, text: capitalise(text) };
      data.notes.unshift(note);
      return note;
    });
  },
  delete: (id: number): Note => store.update((data) => take(data.notes, id)),
};
