/** Turns typed values into operations, and into what a person must know before approving them. */
import type { Args } from '../../../../core/types.ts';
import type { Prepared } from '../../adapter.ts';
import { refuse } from '../../shared/refuse.ts';
import { count, distinct, quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import { addressOf, type Position } from './addresses.ts';
import { looksLikeFormula } from './csv.ts';
import { type Cell, cellAt, isFilled } from './model.ts';
import { typedCell } from './values.ts';
import type { View } from './view.ts';

export const TARGET = '{{ods_path}}';

/** `like` is a cell to take the type and look from, in place of the column's. */
export type Entry = Position & { value: string; like?: Position };

export function change({ sheet }: View, summary: string, operations: Args[], notes: string[] = []): Prepared {
  const all = distinct([
    summary,
    ...notes,
    sheet.isProtected && `${sheet.name} is protected, and this overrides that.`,
  ]);
  return edit(
    TARGET,
    all.join(' '),
    operations.map((operation) => ({ sheet: sheet.name, ...operation })),
  );
}

/** What to say of totals under these columns that no formula keeps right. */
export function fixedTotals({ sheet, table }: View, columns: Set<number>): string[] {
  const isFixed = (cell: Cell, column: number): boolean =>
    columns.has(column) && cell.amount !== undefined && !cell.formula;
  const rows = table.totals.filter((row) => sheet.rows[row].some(isFixed));
  return rows.slice(-1).map((row) => `The total in row ${row + 1} is a plain number, and stays as it is.`);
}

/** `first` runs before the writes. With it, they go into new rows. */
export function write(
  view: View,
  entries: Entry[],
  what: string,
  { first, note }: { first?: Args[]; note?: string } = {},
): Prepared {
  const { sheet, table, workbook } = view;
  const samples = new Map(
    table.columns.map(({ index, sample }) => [index, table.records.find((row) => sheet.rows[row][index] === sample)]),
  );
  const replaced: Cell[] = [];
  const notes = new Set(distinct([note]));
  let isSame = !first;
  const operations = entries.map(({ value, like: given, ...at }): Args => {
    const old = first ? undefined : cellAt(sheet, at);
    const row = at.row > (table.header ?? -1) ? samples.get(at.column) : undefined;
    const sample = sheet.rows[row ?? -1]?.[at.column];
    const isOwnLook =
      row === undefined || (old?.amount !== undefined && (old.type !== sample.type || old.style !== sample.style));
    const model = given ?? (isOwnLook ? at : { row, column: at.column });
    const like = first && model === at ? undefined : cellAt(sheet, model);
    const cell = typedCell(value, workbook.file, like);
    if (isFilled(old)) replaced.push(old);
    isSame &&= !old?.formula && (cell.amount ?? cell.text) === (old?.amount ?? old?.text ?? '');
    if (value !== '' && cell.amount === undefined && (like?.amount !== undefined || /^[\d,.]+$/.test(value))) {
      notes.add(`${quote(value)} is stored as text, not as a ${like?.type === 'date' ? 'date' : 'number'}.`);
    }
    if (looksLikeFormula(cell) && (workbook.file.kind === 'CSV' || value.startsWith('='))) {
      notes.add(
        `It is text, not a formula${workbook.file.kind === 'CSV' ? ', and is saved after an apostrophe' : ''}.`,
      );
    }
    return { cell: addressOf(at), value, value_type: 'auto', like: addressOf(model) };
  });
  const touched = new Set(entries.flatMap(({ row, column }) => (table.totals.includes(row) && !first ? [] : column)));
  for (const note of fixedTotals(view, touched)) notes.add(note);
  if (isSame) refuse('That would change nothing: the sheet is like that already.');
  const formulas = replaced.flatMap(({ formula }) => formula?.replace(/^(\w+:)?=?/, '=') ?? []);
  if (formulas.length > 0) {
    notes.add(
      `This overwrites ${formulas.length === 1 ? `the formula ${quote(formulas[0])}` : count(formulas.length, 'formula')}.`,
    );
  }
  const lost =
    replaced.length === 1 ? replaced[0].text && quote(replaced[0].text) : count(replaced.length, 'filled cell');
  const summary = `${what}${replaced.length > 0 && lost ? `, in place of ${lost}` : ''}.`;
  return change(view, summary, [...(first ?? []), ...operations], [...notes].slice(0, 5));
}
