// Numbers in English words, for the planner and the gate alike.

/** A word in lower case. `gap` stands between it and the word before. */
export type NumberWord = { lower: string; gap: string; isContent: boolean };

export const BELOW_TWENTY =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);

export const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const IRREGULAR_ORDINALS = new Map(
  Object.entries({
    first: 'one',
    second: 'two',
    third: 'three',
    fifth: 'five',
    eighth: 'eight',
    ninth: 'nine',
    twelfth: 'twelve',
  }),
);

export const SMALL = new Map([
  ...BELOW_TWENTY.map((word, value) => [word, value] as const),
  ...TENS.map((word, i) => [word, 20 + 10 * i] as const),
]);

export const SCALES = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, grand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }),
);

/** What may follow a figure. Each reader's pattern says which of these it takes, and where. */
export const FIGURE_SCALES = new Map([
  ...SCALES,
  ...Object.entries({ k: 1e3, lakh: 1e5, m: 1e6, mn: 1e6, crore: 1e7, b: 1e9, bn: 1e9 }),
]);

const LONE_WORDS = new Map(
  Object.entries({ half: 0.5, once: 1, single: 1, twice: 2, couple: 2, pair: 2, fiver: 5, tenner: 10, nil: 0 }),
);

/** Removes the noise that binary fractions leave after a conversion. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15));
}

function cardinalOf(word: string): { word: string; isOrdinal: boolean } {
  const regular = word.replace(/ieth$/, 'y').replace(/th$/, '');
  const cardinal = IRREGULAR_ORDINALS.get(word) ?? (SMALL.has(regular) || SCALES.has(regular) ? regular : word);
  return { word: cardinal, isOrdinal: cardinal !== word };
}

/** The number that starts at a word, and how many words it has: 0 if none starts there. */
export function readNumberWords(
  all: NumberWord[],
  from: number,
): { value: number; length: number; isOrdinal: boolean } {
  const wordAt = (i: number): string => (i === from || /^[ -]$/.test(all[i]?.gap ?? '') ? all[i].lower : '');
  const lone = LONE_WORDS.get(wordAt(from));
  if (lone !== undefined) return { value: lone, length: 1, isOrdinal: false };

  let [total, current, end, isOrdinal] = [0, 0, from, false];
  // The next small number must be below this: "twenty" takes a "one", but "five" takes nothing.
  let room = 100;
  for (let i = from; i < all.length && !isOrdinal; i++) {
    const next = cardinalOf(wordAt(i));
    const [small, scale] = [SMALL.get(next.word), SCALES.get(next.word)];
    if (next.word === 'and' && room === 100 && i > from && i === end) continue;
    // "A thirty second timer" counts seconds.
    if (wordAt(i) === 'second' && i > from && all[i + 1]?.isContent && (current !== 20 || all[from - 1]?.lower === 'a'))
      break;
    if (small !== undefined && small < room) {
      current += small;
      room = small >= 20 ? 10 : 0;
    } else if (small !== undefined && small >= 10 && end === from + 1 && (current === 19 || current === 20)) {
      current = current * 100 + small; // a year
      room = small >= 20 ? 10 : 0;
    } else if (
      scale !== undefined &&
      i === end &&
      (next.word !== 'grand' || i > from || (/^an?$/.test(all[i - 1]?.lower ?? '') && !all[i + 1]?.isContent))
    ) {
      current = (current || 1) * scale;
      if (scale >= 1000) [total, current] = [total + current, 0];
      room = 100;
    } else break;
    [end, isOrdinal] = [i + 1, next.isOrdinal];
  }
  let decimals = '';
  if (end > from && wordAt(end) === 'point') {
    for (let i = end + 1; (SMALL.get(wordAt(i)) ?? 10) < 10; i++) decimals += SMALL.get(wordAt(i));
    if (decimals) end += decimals.length + 1;
  }
  const scale = decimals ? SCALES.get(wordAt(end)) : undefined;
  const value = tidy(Number(`${total + current}.${decimals}`) * (scale ?? 1));
  return { value, length: end - from + (scale ? 1 : 0), isOrdinal };
}
