// A list of things, indexed. What has not changed is the same array or object, and is indexed once.
import { canonicalJson } from '../../../core/json.ts';
import { Memo, perObject } from '../../../core/memo.ts';
import { DAY_MS, wallClock } from '../../../core/text/time/calendar.ts';
import { spellOut } from '../../../core/text/words.ts';
import type { Choice, Json } from '../../../core/types.ts';
import { likeness } from '../../reader/links.ts';
import { type Spelling, termsOf } from '../../reader/passage.ts';

/** One of the things' `fields`. */
export interface Column {
  name: string;
  words: Spelling[];
  kind: 'boolean' | 'number' | 'date' | 'text';
  /** The different texts in it. One with commas counts as several, as tags are written so. */
  readonly texts: string[];
}

/** Words that are this alike differ by no more than a slip or an ending. */
export const SAME_WORD = 0.8;

const ISO_DATE = /^\d{4}-\d\d-\d\d(?:$|[T ]\d\d:\d\d)/;
const spellings = new Memo<Spelling[]>(20_000);

export function spellingOf(text: string): Spelling[] {
  return spellings.obtain(text, () => termsOf(text).filter(({ weight }) => weight > 0));
}

export function namesOf({ label, aliases = [] }: Choice): Spelling[][] {
  // "To-do" is typed "todo" as well.
  return [label, ...aliases, ...(label.includes('-') ? [label.replaceAll('-', '')] : [])].map(spellingOf);
}

export const keyOf = (value: Json): string | number => (typeof value === 'number' ? value : canonicalJson(value));

export const byValue: (things: Choice[]) => Map<string | number, Choice> = perObject(
  (things) => new Map(things.map((thing) => [keyOf(thing.value), thing])),
);

/** A word of some names, with how like it was to the words that it was last compared with. */
type Entry = { own: Spelling; said?: Spelling[]; likeness: number; places: number[] };

/** The words of a thing's names, and the number in its label. */
type Names = { words: Entry[]; length: number };

const entries = new Memo<Entry>(50_000);

const wordsOf = perObject(({ label, aliases = [] }: Choice): Names => {
  const entryOf = (own: Spelling): Entry => entries.obtain(own.word, () => ({ own, likeness: 0, places: [] }));
  return {
    words: [...new Set([label, ...aliases].flatMap(spellingOf).map(entryOf))],
    length: spellingOf(label).length,
  };
});

export const wordsIn: (things: Choice[]) => Names[] = perObject((things) => things.map(wordsOf));

/** Each word of the things' names that is like one of `words`, with the places of the things that have it. */
export function holdersOf(things: Choice[], words: Spelling[]): { likeness: number; places: number[] }[] {
  const said = [...words];
  const numerals = said.filter(({ word }) => word[0] <= '9');
  const found: Entry[] = [];
  wordsIn(things).forEach((own, i) => {
    for (const entry of own.words) {
      if (entry.said !== said) {
        entry.said = said;
        entry.likeness = 0;
        // Long lists are full of numerals, and one is like no word but itself.
        for (const term of entry.own.word[0] <= '9' ? numerals : said)
          entry.likeness = Math.max(entry.likeness, likeness(term, entry.own));
        if (entry.likeness > 0) found.push(Object.assign(entry, { places: [] }));
      }
      if (entry.likeness > 0) entry.places.push(i);
    }
  });
  return found.map(({ likeness, places }) => ({ likeness, places }));
}

/** The things that have the word in a name, or nearly. */
export function thingsCalled(things: Choice[], word: Spelling): Choice[] {
  const holders = holdersOf(things, [word]).filter(({ likeness }) => likeness >= SAME_WORD);
  return holders.flatMap(({ places }) => places.map((place) => things[place]));
}

/** "Maya (you)" is called Maya. */
export const withoutAside = (label: string): string => label.replace(/\s*\(.*\)$/, '');

/** The one that stands for the person who is speaking, by the alias "me" or a label such as "Maya (you)". */
export const speakersIn: (things: Choice[]) => Choice[] = perObject((things) =>
  things.filter(
    ({ label, aliases = [] }) =>
      /(?:^|\()(?:me|you)\)?$/i.test(label) || aliases.some((alias) => /^(?:me|myself)$/i.test(alias)),
  ),
);

export const textsIn = (value: unknown): string[] =>
  typeof value !== 'string' || value === '' ? [] : value.includes(',') ? value.split(/\s*,\s*/) : [value];

export const columnsOf: (things: Choice[]) => Column[] = perObject((things) => {
  const columns = new Map<string, Column>();
  for (const { fields } of things) {
    for (const name in fields) {
      const value = columns.has(name) ? null : fields[name];
      if (value === '' || value === null) continue;
      const isDate = typeof value === 'string' && ISO_DATE.test(value);
      let texts: string[] | undefined;
      columns.set(name, {
        name,
        words: spellingOf(spellOut(name)),
        kind: typeof value === 'string' ? (isDate ? 'date' : 'text') : (typeof value as 'boolean' | 'number'),
        get texts() {
          texts ??= [...new Set([...new Set(things.map((thing) => thing.fields?.[name]))].flatMap(textsIn))];
          return texts;
        },
      });
    }
  }
  return [...columns.values()];
});

/** A number as it is, and a date in days on the person's clock. NaN if the thing has none. */
export function amountsIn({ name, kind }: Column, timeZone: string): (thing: Choice) => number {
  const offsets = new Map<number, number>();
  return ({ fields }) => {
    const value = fields?.[name];
    if (kind !== 'date' || typeof value !== 'string') return typeof value === 'number' ? value : Number.NaN;
    if (value.length === 10) return Date.parse(value) / DAY_MS;
    if (!/(?:Z|[+-]\d\d:?\d\d)$/.test(value)) return Date.parse(`${value.replace(' ', 'T')}Z`) / DAY_MS;
    const instant = Date.parse(value);
    if (Number.isNaN(instant)) return instant;
    // Asking for an offset is slow, so one serves a whole day.
    const midnight = instant - (instant % DAY_MS);
    if (!offsets.has(midnight)) offsets.set(midnight, wallClock(midnight, timeZone) - midnight);
    return (instant + (offsets.get(midnight) as number)) / DAY_MS;
  };
}

export const visibleOf: (things: Choice[]) => Choice[] = perObject((things) =>
  things.filter(({ visible }) => visible !== false),
);
