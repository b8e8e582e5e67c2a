/** For messages: `"a", "b" and 3 more`. */
export function quoteSome(items: string[]): string {
  const distinct = [...new Map(items.map((item) => [item.toLowerCase(), `"${item.slice(0, 60)}"`])).values()];
  const shown = distinct.length > 6 ? [...distinct.slice(0, 5), `${distinct.length - 5} more`] : distinct;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}
