// What the app can do. Its buttons and the assistant's tools call the same functions.
import { isFunctionWord } from '../../../core/text/function-words.ts';
import { lowerWordsOf, stemOf } from '../../../core/text/words.ts';
import type { Choice } from '../../../core/types.ts';
import { type Item, type Note, store, type Timer } from './store.ts';

/** The entry can go while a dialog about it is open, for example in another tab. */
function byId<Entry extends { id: number }>(entries: Entry[], id: number): Entry {
  const entry = entries.find((candidate) => candidate.id === id);
  if (!entry) throw new Error('It is no longer there.');
  return entry;
}

/** Something that was removed, with the place to put it back in. */
export type Taken<Entry> = { entry: Entry; index: number };
export type TakenList = { index: number; items: Item[] };

function take<Entry extends { id: number }>(entries: Entry[], id: number): Taken<Entry> {
  const index = entries.indexOf(byId(entries, id));
  return { entry: entries.splice(index, 1)[0], index };
}

function putBack<Entry>(entries: Entry[], taken: Taken<Entry>[]): void {
  for (const { entry, index } of taken.toReversed()) entries.splice(index, 0, entry);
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
  items: (): Choice[] =>
    store.data.items.map(({ id, text, list, done }) => ({
      value: id,
      label: text,
      fields: { list, done, checked: done, bought: done },
      visible: list === store.data.openList,
    })),
  named: (ids: number[]): string => inWords(ids.map((id) => `“${lists.item(id).text}”`)),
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
  delete(name: string): TakenList {
    return store.update((data) => {
      const taken = { index: data.lists.indexOf(name), items: data.items.filter((item) => item.list === name) };
      data.lists = data.lists.filter((list) => list !== name);
      data.items = data.items.filter((item) => item.list !== name);
      data.openList = data.lists[0];
      return taken;
    });
  },
  deleteIfEmpty(name: string): void {
    if (store.data.items.some((item) => item.list === name)) throw new Error(`${name} has items on it now.`);
    if (store.data.lists.length > 1) lists.delete(name);
  },
  restore(name: string, { index, items }: TakenList): void {
    if (!lists.has(name)) store.data.lists.splice(index, 0, name);
    store.data.items.push(...items);
    lists.show(name);
  },
  add(name: string, texts: string[]): Item[] {
    const list = lists.create(name);
    return store.update((data) => {
      const added = texts.map((text) => ({ id: data.nextId++, list, text: capitalise(text), done: false }));
      data.items.push(...added);
      return added;
    });
  },
  /** Returns the ids of the items that changed. */
  check(ids: number[], done = true): number[] {
    return store.update((data) => {
      const changing = ids.map(lists.item).filter((item) => item.done !== done);
      for (const item of changing) item.done = done;
      data.openList = changing[0]?.list ?? data.openList;
      return changing.map(({ id }) => id);
    });
  },
  remove: (ids: number[]): Taken<Item>[] =>
    store.update((data) => ids.map(lists.item).map(({ id }) => take(data.items, id))),
  putBack: (taken: Taken<Item>[]): void => store.update((data) => putBack(data.items, taken)),
};

export const timers = {
  all(): Choice[] {
    return store.data.timers.map(({ id, label, minutes }) => ({
      value: id,
      label,
      aliases: [duration(minutes)],
      fields: { minutes },
    }));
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
  cancel: (id: number): Taken<Timer> => store.update((data) => take(data.timers, id)),
  putBack: (taken: Taken<Timer>): void => store.update((data) => putBack(data.timers, [taken])),
};

export const notes = {
  /** The note that was last clicked, which "this note" means. */
  selected: undefined as number | undefined,
  all: (): Choice[] =>
    store.data.notes.map(({ id, text }) => ({
      value: id,
      label: text,
      fields: { added: id },
      selected: id === notes.selected,
    })),
  select(id: number): void {
    notes.selected = notes.selected === id ? undefined : id;
    store.dispatchEvent(new Event('change'));
  },
  /** The notes that share a word with `words`, or all without any. */
  about(words = ''): string[] {
    const stemsOf = (text: string): string[] =>
      lowerWordsOf(text)
        .filter((word) => !isFunctionWord(word))
        .map(stemOf);
    const wanted = stemsOf(words);
    const texts = store.data.notes.map(({ text }) => text);
    return words === '' ? texts : texts.filter((text) => stemsOf(text).some((stem) => wanted.includes(stem)));
  },
  add(text: string): Note {
    return store.update((data) => {
      const note = { id: data.nextId++, text: capitalise(text) };
      data.notes.unshift(note);
      return note;
    });
  },
  delete: (id: number): Taken<Note> => store.update((data) => take(data.notes, id)),
  putBack: (taken: Taken<Note>): void => store.update((data) => putBack(data.notes, [taken])),
};
