/** Tools that change a table by the names of its rows and columns. */
import type { Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { integer, list, numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { count, listed, quote } from '../../shared/words.ts';
import { tidy } from './evaluate.ts';
import { meant } from './meant.ts';
import type { Column } from './model.ts';
import { type Cell, isFilled } from './model.ts';
import { partsOfName } from './naming.ts';
import { appendRows } from './new-rows.ts';
import { isoOf, readNumber } from './values.ts';
import type { View } from './view.ts';
import { change, type Entry, fixedTotals, write } from './writing.ts';

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

const namesOf = (view: View, rows: number[]): string =>
  listed(rows, (row) => `${quote(view.nameOf(row))} (row ${row + 1})`);

function adjust(view: View, rows: number[], column: Column, amount: string, sign: 1 | -1): Prepared {
  const { decimalMark } = view.workbook.file;
  const plain = amount.endsWith('%') ? amount : meant(view, amount, column);
  const by =
    readNumber(plain, decimalMark) ??
    readNumber(plain, '.') ??
    refuse(`${quote(amount)} is not a number or a percentage.`);
  const entries = view.current(rows, column).map((cell, i): Entry => {
    if (cell?.amount === undefined) refuse(`The ${column.name} of ${view.nameOf(rows[i])} is not a number.`);
    const isShare = cell.type === 'percentage';
    const step = by.type === 'percentage' ? by.amount * (isShare ? 1 : cell.amount) : by.amount / (isShare ? 100 : 1);
    const exact = tidy((cell.amount + sign * step) * (isShare ? 100 : 1));
    // A share of a price comes to whole cents.
    const result =
      cell.type === 'currency' && by.type === 'percentage' && Math.abs(exact) >= 1
        ? Math.round(tidy(exact * 100)) / 100
        : exact;
    const value = `${String(result).replace('.', decimalMark)}${isShare ? '%' : ''}`;
    return { row: rows[i], column: column.index, value: cell.type === 'date' ? isoOf(result) : value };
  });
  const result = entries.length === 1 ? ` to ${entries[0].value}` : '';
  return write(
    view,
    entries,
    `${sign > 0 ? 'Raise' : 'Lower'} ${column.name} of ${namesOf(view, rows)} by ${amount}${result}`,
    { note: view.caveat(rows, column) },
  );
}

/** As spreadsheets sort: numbers before text, and empty cells last either way. */
function sort(view: View, column: Column, order: string): Prepared {
  const { records, columns } = view.table;
  if (columns.some(({ index }, i) => i > 0 && index > columns[i - 1].index + 1)) {
    refuse('The rows cannot be sorted, as an empty column parts them into two tables.');
  }
  const compare = (a: Cell, b: Cell): number =>
    a.amount !== undefined && b.amount !== undefined
      ? a.amount - b.amount
      : Number(a.amount === undefined) - Number(b.amount === undefined) || collator.compare(a.text, b.text);
  const sorted = view
    .current(records, column)
    .map((cell, i) => ({ cell, row: records[i] }))
    .sort(({ cell: a }, { cell: b }) =>
      a && b ? compare(a, b) * (order === 'descending' ? -1 : 1) : Number(!a) - Number(!b),
    );
  if (sorted.every(({ row }, i) => row === records[i]))
    refuse('That would change nothing: the rows are in that order already.');
  const rows = sorted.map(({ row }) => row + 1);
  return change(view, `Sort ${count(rows.length, 'row')} by ${column.name}, ${order}.`, [
    { action: 'reorder_rows', rows },
  ]);
}

export function tableTools(view: () => View): Operation[] {
  const choices = { rows: (): Choice[] => view().rows, column: (): Choice[] => view().columns };
  const { wording } = view();
  const rows = numbers(`Which of ${wording.rows}`);
  const column = text('The column (field)');
  const header = (): number => view().table.header ?? refuse(`${view().sheet.name} has no header row.`);
  const adjusting = (
    sign: 1 | -1,
    described: Pick<Operation, 'name' | 'title' | 'description' | 'examples'>,
  ): Operation =>
    operation<{ rows: number[]; column: string; by: string }>({
      ...described,
      parameters: parameters({ rows, column, by: text('The amount or percentage') }),
      choices,
      defaults: { column: () => view().onlyNumbers },
      prepare: (args) => adjust(view(), view().records(args.rows), view().column(args.column), args.by, sign),
    });

  return [
    operation<{ rows: number[]; column: string; value: string }>({
      name: 'set_value',
      title: 'Set a value',
      description: `Set, change or update the ${wording.columns} of a row to a new value.`,
      parameters: parameters({ rows, column: text(`Which column: ${wording.columns}`), value: text('The new value') }),
      examples: ['Set the colour of the van to white', "Change Ann's score to 17", 'Mark the van as sold'],
      choices,
      prepare(args) {
        const [records, own] = [view().records(args.rows), view().column(args.column)];
        const value = meant(view(), args.value, own, records[0]);
        const entries = records.map((row) => ({ row, column: own.index, value }));
        return write(view(), entries, `Set ${own.name} of ${namesOf(view(), records)} to ${quote(value)}`);
      },
    }),
    operation<{ row: number; name: string }>({
      name: 'rename_row',
      title: 'Rename a row',
      description: `Give one of ${wording.rows} a new name.`,
      parameters: parameters({ row: integer(`Which of ${wording.rows}`), name: text('The new name') }),
      examples: ['Rename Pears to Green pears'],
      choices: { row: choices.rows },
      prepare(args) {
        const [[row], { keys }] = [view().records([args.row]), view().table];
        const cells =
          keys.length === 1
            ? [{ column: keys[0].index, value: args.name }]
            : (partsOfName(args.name, keys) ?? refuse(`Say which to change: ${listed(keys, ({ name }) => name)}.`));
        const entries = cells.map((cell) => ({ row, ...cell }));
        return write(view(), entries, `Rename ${namesOf(view(), [row])} to ${quote(args.name)}`);
      },
    }),
    operation<{ rows: number[]; column: string }>({
      name: 'clear_value',
      title: 'Clear a value',
      description: 'Empty one field of a row, and keep the row.',
      parameters: parameters({ rows, column }),
      examples: ["Clear Ann's score"],
      choices,
      prepare(args) {
        const [records, { index, name }] = [view().records(args.rows), view().column(args.column)];
        const entries = records.map((row) => ({ row, column: index, value: '' }));
        return write(view(), entries, `Leave nothing in ${name} of ${namesOf(view(), records)}`);
      },
    }),
    adjusting(1, {
      name: 'increase_value',
      title: 'Increase a value',
      description: 'Raise a number in named rows by an amount.',
      examples: ["Increase Ann's score by 5"],
    }),
    adjusting(-1, {
      name: 'decrease_value',
      title: 'Decrease a value',
      description: 'Lower a number in named rows by an amount.',
      examples: ["Reduce Ann's score by 5"],
    }),
    operation<{ values: string[] }>({
      name: 'append_row',
      title: 'Add a row',
      description: 'Add a new row of values to the table.',
      parameters: parameters({ values: list('The values, from left to right') }),
      examples: ['Add a row with Pears, 3, 1.20'],
      prepare: ({ values }) => appendRows(view(), values),
    }),
    operation<{ rows: number[] }>({
      name: 'delete_rows',
      title: 'Delete rows',
      description: 'Remove whole rows from the table.',
      parameters: parameters({ rows }),
      examples: ['Remove Ann', 'Delete the row for the van', 'Delete the diesel car'],
      choices: { rows: choices.rows },
      prepare(args) {
        const summary = `Delete ${namesOf(view(), view().records(args.rows))}.`;
        const notes = fixedTotals(view(), new Set(view().table.columns.map(({ index }) => index)));
        return change(view(), summary, [{ action: 'delete_rows', rows: args.rows }], notes);
      },
    }),
    operation<{ name: string }>({
      name: 'add_column',
      title: 'Add a column',
      description: 'Add a new, empty column to the table.',
      parameters: parameters({ name: text('Name of the new column') }),
      examples: ['Add a column called Owner'],
      prepare({ name }) {
        const { columns } = view().table;
        if (columns.some((each) => each.name.toLowerCase() === name.toLowerCase()))
          refuse(`There is a column ${quote(name)} already.`);
        const like = { row: columns.length > 0 ? header() : 0, column: columns.at(-1)?.index ?? 0 };
        const entry = { row: like.row, column: like.column + Math.min(columns.length, 1), value: name, like };
        return write(view(), [entry], `Add the column ${quote(name)} to ${view().sheet.name}`);
      },
    }),
    operation<{ column: string; name: string }>({
      name: 'rename_column',
      title: 'Rename a column',
      description: 'Give a column a new heading.',
      parameters: parameters({ column, name: text('The new name') }),
      choices: { column: choices.column },
      prepare: (args) =>
        write(
          view(),
          [{ row: header(), column: view().column(args.column).index, value: args.name }],
          `Head the column ${quote(args.name)}`,
        ),
    }),
    operation<{ column: string }>({
      name: 'delete_column',
      title: 'Delete a column',
      description: 'Remove a whole column from the table.',
      parameters: parameters({ column }),
      choices: { column: choices.column },
      prepare(args) {
        const { index, name } = view().column(args.column);
        const cells = view().sheet.rows.filter((row) => isFilled(row[index])).length;
        const summary = `Delete the column ${quote(name)}, with its ${count(cells, 'filled cell')}.`;
        return change(view(), summary, [{ action: 'delete_columns', columns: [index + 1] }]);
      },
    }),
    operation<{ column: string; order?: string }>({
      name: 'sort',
      title: 'Sort the rows',
      description: `Sort ${wording.rows} by a column.`,
      examples: ['Sort the people by age, oldest first'],
      parameters: parameters(
        { column: text('The column to sort by') },
        { order: { enum: ['ascending', 'descending'] } },
      ),
      choices: { column: choices.column },
      prepare: ({ column, order = 'ascending' }) => sort(view(), view().column(column), order),
    }),
  ];
}
