// A page's list of things may be long, and is read for every request. So only what has changed crosses to the worker.
import type { Choice } from './types.ts';

/** So many items of the `base` list from `from` on, or new items as JSON text, which crosses faster than objects do. */
type Part = { from: number; count: number } | string;
/** With no `parts`, it is the list that had this `id` before. */
export type ListUpdate = { id: number; base?: number; parts?: Part[] };

const LISTS_KEPT = 8;

/** Whether `value` would be written as `copy` was. It errs towards "no", and is far quicker than writing it. */
function isUnchanged(value: unknown, copy: unknown): boolean {
  if (typeof value !== 'object' || typeof copy !== 'object' || !value || !copy) return value === copy;
  if (Array.isArray(value))
    return Array.isArray(copy) && value.length === copy.length && copy.every((item, i) => isUnchanged(value[i], item));
  if (Array.isArray(copy) || value instanceof Date) return false;
  let count = 0;
  for (const key in value) {
    const [member, other] = [value[key as never], copy[key as never]];
    if (member !== other && !isUnchanged(member, other)) return false;
    if (member !== undefined) count++;
  }
  for (const _ in copy) count--;
  return count === 0;
}

/** The most recently used lists. Each side keeps its own, and the worker says which it still has. */
class Shelf<T> extends Map<number, T[]> {
  keep(id: number, list: T[]): T[] {
    this.delete(id);
    this.set(id, list);
    if (this.size > LISTS_KEPT) this.delete(this.keys().next().value as number);
    return list;
  }
}

const idOf = (item: unknown): unknown => (item as Choice | null | undefined)?.value;

export class ListSender {
  readonly #sent = new Shelf<unknown>();
  #count = 0;

  /** `known` are the ids that the receiver has. Throws if the list is not JSON. */
  update(list: unknown[], known: number[]): ListUpdate {
    // A list that has been edited still has its start, its end or its middle in place.
    const nearness = (id: number): number => {
      const old = this.#sent.get(id) ?? [];
      return (
        [0, -1, list.length >> 1].filter((at) => isUnchanged(list.at(at), old.at(at))).length +
        Number(old.length === list.length)
      );
    };
    const [base] = known
      .filter((id) => this.#sent.has(id))
      .map((id) => ({ id, near: nearness(id) }))
      .sort((a, b) => b.near - a.near || b.id - a.id);
    const old = (base && this.#sent.get(base.id)) ?? [];
    const runs = runsOf(list, old);
    const [first] = runs;
    const isSame = base && runs.length === 1 && !Array.isArray(first) && first.count === old.length;
    if (isSame) return this.#sent.keep(base.id, old) && { id: base.id };
    const parts = runs.map((run) => (Array.isArray(run) ? JSON.stringify(run) : run));
    this.#sent.keep(++this.#count, joined(parts, old));
    return { id: this.#count, base: base?.id, parts };
  }
}

/** The list as stretches of `old`, and of new items. */
function runsOf(list: unknown[], old: unknown[]): (Exclude<Part, string> | unknown[])[] {
  const runs: ReturnType<typeof runsOf> = [];
  let places: Map<unknown, number> | undefined;
  let next = 0;
  for (const item of list) {
    if (idOf(item) !== idOf(old[next])) {
      places ??= new Map(old.map((one, i) => [idOf(one), i]));
      next = places.get(idOf(item)) ?? next;
    }
    const last = runs.at(-1);
    if (next >= old.length || !isUnchanged(item, old[next])) {
      if (Array.isArray(last)) last.push(item);
      else runs.push([item]);
    } else if (last && !Array.isArray(last) && last.from + last.count === next) last.count++;
    else runs.push({ from: next, count: 1 });
    next++;
  }
  return runs;
}

function joined<T>(parts: Part[], old: T[]): T[] {
  const stretches = parts.map((part): T[] =>
    typeof part === 'string' ? JSON.parse(part) : old.slice(part.from, part.from + part.count),
  );
  // Spreading has a limit, and `flat` is slow.
  return stretches.length < 1000 ? ([] as T[]).concat(...stretches) : stretches.flat();
}

/** A list that has not changed stays the same array, and a thing the same object, so work on them can be kept. */
export class ListReceiver {
  readonly #received = new Shelf<Choice>();

  async receive(ask: (known: number[]) => Promise<ListUpdate>): Promise<Choice[]> {
    // Other answers may push lists off the shelf meanwhile.
    const held = new Map(this.#received);
    const { id, base = id, parts } = await ask([...held.keys()]);
    const old = held.get(base) ?? [];
    return this.#received.keep(id, parts ? joined(parts, old) : old);
  }
}
