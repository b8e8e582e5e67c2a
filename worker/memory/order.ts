/** Compared item by item, ascending, as IndexedDB compares its keys. */
export type SortKey = (number | string)[];

export function compareKeys(a: SortKey, b: SortKey): number {
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    if (a[index] !== b[index]) return a[index] < b[index] ? -1 : 1;
  }
  return a.length - b.length;
}

export function sortedBy<T>(items: Iterable<T>, keyOf: (item: T) => SortKey): T[] {
  return Array.from(items, (item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => compareKeys(a.key, b.key))
    .map(({ item }) => item);
}
