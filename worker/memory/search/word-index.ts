import { searchStemOf, searchWordsOf } from '../../../core/text/search-words.ts';
import type { Changes } from '../store/catalog.ts';
import type { Entry } from '../store/database.ts';

/** Notes further apart than this are not turns of one exchange. */
const LONGEST_PAUSE_MS = 6 * 3600_000;
/** A posting is `slot * COUNTS + count`. BM25 hardly tells higher counts apart. */
export const COUNTS = 16;

export interface Row {
  entry: Entry;
  /** Indexes the arrays of a search. */
  slot: number;
  /** In words. */
  length: number;
  /** The stem of a leading `Name:`. */
  speaker?: string;
  asks: boolean;
  previous?: Row;
  next?: Row;
}

export function searchedText({ isNote, summary, content }: Entry): string {
  return isNote ? content : `${summary}\n${content}`;
}

function inTimeOrder({ entry: a }: Row, { entry: b }: Row): number {
  return a.time - b.time || (a.syncKey < b.syncKey ? -1 : 1);
}

/** Which entries hold each stem, and which entries follow each other. */
export class WordIndex {
  readonly rows: (Row | undefined)[] = [];
  readonly #freeSlots: number[] = [];
  readonly #byKey = new Map<number, Row>();
  readonly #postings = new Map<string, number[]>();
  readonly #sessions = new Map<string, Set<Row>>();
  readonly #unlinked = new Set<string>();

  postings(stem: string): number[] {
    return this.#postings.get(stem) ?? [];
  }

  apply({ added, removed }: Changes): void {
    this.#remove(removed);
    for (const entry of added) this.#add(entry);
  }

  #add(entry: Entry): void {
    const text = searchedText(entry);
    const words = searchWordsOf(text);
    const [name] = searchWordsOf(/^([^:：\n]{1,30})(?::\s|：)/.exec(text)?.[1] ?? '');
    const slot = this.#freeSlots.pop() ?? this.rows.length;
    const asks = /[?？؟]$/.test(text.trimEnd().slice(-1));
    const speaker = name && searchStemOf(name);
    const row: Row = { entry, slot, length: words.length, speaker, asks, previous: undefined, next: undefined };
    this.rows[slot] = row;
    this.#byKey.set(entry.key, row);
    this.#sessions.set(entry.session, (this.#sessions.get(entry.session) ?? new Set<Row>()).add(row));
    this.#unlinked.add(entry.session);

    for (const word of words) {
      const stem = searchStemOf(word);
      const list = this.#postings.get(stem);
      const counted = list ? list[list.length - 1] - slot * COUNTS : 0;
      if (!list) this.#postings.set(stem, [slot * COUNTS + 1]);
      else if (counted < 1 || counted >= COUNTS) list.push(slot * COUNTS + 1);
      else if (counted < COUNTS - 1) list[list.length - 1]++;
    }
  }

  #remove(entries: Entry[]): void {
    const stems = new Set<string>();
    for (const entry of entries) {
      const row = this.#byKey.get(entry.key);
      if (!row) continue;
      for (const word of searchWordsOf(searchedText(entry))) stems.add(searchStemOf(word));
      this.rows[row.slot] = undefined;
      this.#freeSlots.push(row.slot);
      this.#byKey.delete(entry.key);
      this.#sessions.get(entry.session)?.delete(row);
      this.#unlinked.add(entry.session);
    }
    for (const stem of stems) {
      const kept = this.postings(stem).filter((posting) => this.rows[Math.floor(posting / COUNTS)]);
      if (kept.length > 0) this.#postings.set(stem, kept);
      else this.#postings.delete(stem);
    }
  }

  /** Brings `previous` and `next` up to date in the sessions that changed. */
  link(): void {
    for (const session of this.#unlinked) {
      const rows = [...(this.#sessions.get(session) ?? [])].sort(inTimeOrder);
      if (rows.length === 0) this.#sessions.delete(session);
      for (const [index, row] of rows.entries()) {
        const before: Row | undefined = index > 0 ? rows[index - 1] : undefined;
        row.next = undefined;
        row.previous = before && row.entry.time - before.entry.time <= LONGEST_PAUSE_MS ? before : undefined;
        if (row.previous) row.previous.next = row;
      }
    }
    this.#unlinked.clear();
  }
}
