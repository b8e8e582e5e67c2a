export type Piece = { change: 'kept' | 'removed' | 'added'; text: string };

/** Comparing takes a cell for each pair of words. Past this, all from the first change on is shown as replaced. */
const MOST_CELLS = 4_000_000;

/** `table[i][j]` is the most words that `old` from `i` and `fresh` from `j` have in common, in order. */
function commonLengths(old: string[], fresh: string[]): Uint16Array[] {
  const table = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      table[i][j] = old[i] === fresh[j] ? table[i + 1][j + 1] + 1 : Math.max(table[i + 1][j], table[i][j + 1]);
    }
  }
  return table;
}

/** What turns one text into another, word by word. */
export function difference(before: string, after: string): Piece[] {
  // A word keeps the space before it, so that spaces alone are never a match.
  const [old, fresh] = [before, after].map((text): string[] => text.match(/\s*(?:[\p{L}\p{M}\d]+|\S)|\s+/gu) ?? []);
  const table = old.length * fresh.length <= MOST_CELLS ? commonLengths(old, fresh) : undefined;
  const pieces: Piece[] = [];
  const push = (change: Piece['change'], text: string): void => {
    const last = pieces.at(-1);
    if (last?.change === change) last.text += text;
    else pieces.push({ change, text });
  };
  for (let [i, j] = [0, 0]; i < old.length || j < fresh.length; ) {
    if (old[i] === fresh[j]) {
      push('kept', old[i++]);
      j++;
    } else if (j === fresh.length || (i < old.length && (!table || table[i + 1][j] >= table[i][j + 1]))) {
      push('removed', old[i++]);
    } else push('added', fresh[j++]);
  }
  return pieces;
}
