/** The words that deny in any setting. Each reader of text adds those that deny in its own, such as "missing". */
export const NEGATORS: readonly string[] = ['no', 'not', 'never', 'none', 'neither', 'nor', 'without', 'cannot'];

/** A pattern for one word that denies: these, a contraction such as "isn't", or one of `more`. */
export function negator(...more: string[]): string {
  return `(?:${[...NEGATORS, "\\w+n['’]t", ...more].join('|')})`;
}
