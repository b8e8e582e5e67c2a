/** Keeps the values that were used most recently: at least `capacity`, and at most twice as many. */
export class Memo<T> {
  #recent = new Map<string, T>();
  #older = new Map<string, T>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  obtain(key: string, compute: () => T): T {
    let value = this.#recent.get(key);
    if (value !== undefined) return value;
    value = this.#older.get(key) ?? compute();
    if (this.#recent.size >= this.#capacity) [this.#older, this.#recent] = [this.#recent, new Map()];
    this.#recent.set(key, value);
    return value;
  }
}

/** Computes once for each object, and forgets the result with it. */
export function perObject<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const known = new WeakMap<Key, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}
