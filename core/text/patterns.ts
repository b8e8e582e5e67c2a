/** A regular expression written over several lines. Line breaks and the indentation after them are dropped. */
export function regex(flags = ''): (parts: TemplateStringsArray, ...values: string[]) => RegExp {
  return (parts, ...values) => new RegExp(String.raw(parts, ...values).replace(/\n */g, ''), flags);
}

/** The entries of a comma-separated list. */
export function list(entries: string): string[] {
  return entries.split(',').flatMap((entry) => entry.trim().replace(/\s+/g, ' ') || []);
}

/** The words of a space-separated list. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** A comma-separated list of patterns, as one group for `regex`. */
export function anyOf(entries: string): string {
  return `(?:${list(entries).join('|')})`;
}

export function escapeRegex(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\/]/g, '\\$&');
}
