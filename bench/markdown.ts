export const duration = (ms: number): string =>
  ms < 1000 ? `${ms.toFixed(ms < 100 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

/** Rows and columns that hold no figure are left out. */
export function table(head: string[], all: (string | undefined)[][]): string {
  const rows = all.filter((cells) => cells.slice(1).some(Boolean));
  if (rows.length === 0) return '';
  const columns = head
    .map((title, column) => [title, ...rows.map((cells) => cells[column] ?? '')])
    .filter((cells) => cells.slice(1).some(Boolean))
    .map(([title, ...cells]) => {
      const width = Math.max(3, title.length, ...cells.map(({ length }) => length));
      return [title, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width));
    });
  return columns[0].map((_, line) => `| ${columns.map((cells) => cells[line]).join(' | ')} |`).join('\n');
}
