/** The `count` items that score highest, best first. Equals keep their order. */
export function bestBy<T>(items: readonly T[], count: number, score: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}

/** The items that pass, if any does, or else the same array. */
export function preferring<T>(items: T[], isBetter: (item: T) => unknown): T[] {
  const better = items.filter(isBetter);
  return better.length > 0 ? better : items;
}
