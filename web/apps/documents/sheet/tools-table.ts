/** Tools that change a table by the names of its rows and columns. */
import type { Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { list, numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { count, listed, quote } from '../../shared/words.ts';
import { tidy } from './evaluate.ts';
import { type Cell, isFilled } from './model.ts';
import type { Column } from './table.ts';
import { splitRows } from './tools-cells.ts';
import { isoOf, readNumber } from './values.ts';
import type { View } from './view.ts';
import { change, type Entry, write } from './writing.ts';

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

const namesOf = (view: View, rows: number[]): string =>
  listed(rows, (row) => `${quote(view.nameOf(row))} (row ${row + 1})`);

/** A value that starts with a column's name goes there. The others fill, from the left, what no formula does. */
function placed({ table, sheet }: View, values: string[]): { column: number; value: string }[] {
  const above = sheet.rows[table.records.at(-1) ?? -1] ?? [];
  const longestFirst = table.columns.toSorted((a, b) => b.name.length - a.name.length);
  const labelled = values.map((value) => {
    const column = longestFirst.find(
      ({ name }) => value.toLowerCase().startsWith(name.toLowerCase()) && /^[\s:=]+\S/.test(value.slice(name.length)),
    );
    return { column: column?.index, value: column ? value.slice(column.name.length).replace(/^[\s:=]+/, '') : value };
  });
  const free = table.columns
    .map(({ index }) => index)
    .filter((index) => values.length >= table.columns.length || !above[index]?.formula)
    .filter((index) => !labelled.some(({ column }) => column === index));
  let beyond = (table.columns.at(-1)?.index ?? -1) + 1;
  const isNumeric = (index: number): boolean =>
    table.columns.some((each) => each.index === index && each.sample?.amount !== undefined);
  let spare = free.length - labelled.filter(({ column }) => column === undefined).length;
  function next(value: string): number {
    // With columns to spare, a number passes over those of text.
    const passed = readNumber(value, '.') ? Math.max(0, free.findIndex(isNumeric)) : 0;
    if (passed <= spare) spare -= free.splice(0, passed).length;
    return free.shift() ?? beyond++;
  }
  return labelled.map(({ column, value }) => ({ column: column ?? next(value), value }));
}

/** Values that are each a row, as "Jan=10" and "Feb=12" are, make a row each. */
function rowsIn({ table: { columns } }: View, values: string[]): string[][] {
  const rows = splitRows(values.join(';'));
  const isLabel = (word: string): boolean => columns.some(({ name }) => name.toLowerCase() === word.toLowerCase());
  // "Lee, Ann", "10:30" and "1,200" are single cells. A row has both a name and a number.
  const isRow = (cells: string[]): boolean =>
    cells.length === rows[0].length &&
    cells.length <= columns.length &&
    !isLabel(cells[0]) &&
    cells.some((cell) => /^\p{L}\D*$/u.test(cell)) &&
    cells.some((cell) => readNumber(cell, '.'));
  return rows.length >= values.length && rows.every(isRow) ? rows : [values];
}

function appendRows(view: View, values: string[]): Prepared {
  const { table, sheet } = view;
  const last = table.records.at(-1) ?? table.header;
  const top = last === undefined ? sheet.rows.findLastIndex((cells) => cells?.some(isFilled)) + 1 : last + 1;
  const rows = rowsIn(view, values).map((cells, i) => placed(view, cells).map((entry) => ({ ...entry, row: top + i })));
  const shown = ({ column, value }: Entry): string =>
    [table.columns.find(({ index }) => index === column)?.name, quote(value)].join(' ').trim();
  const what = rows.length > 1 ? `rows ${top + 1} to ${top + rows.length}` : `row ${top + 1}`;
  const first = last === undefined ? undefined : rows.map((_, i) => ({ action: 'insert_row', after: top + i }));
  const cells = rows.map((entries) => entries.map(shown).join(', ')).join('; ');
  return write(view, rows.flat(), `Add ${what} to ${sheet.name}: ${cells}`, { first });
}

function adjust(view: View, rows: number[], column: Column, amount: string, sign: 1 | -1): Prepared {
  const { decimalMark } = view.workbook.file;
  const by =
    readNumber(amount, decimalMark) ??
    readNumber(amount, '.') ??
    refuse(`${quote(amount)} is not a number or a percentage.`);
  const entries = view.current(rows, column).map((cell, i): Entry => {
    if (cell?.amount === undefined) refuse(`The ${column.name} of ${view.nameOf(rows[i])} is not a number.`);
    const isShare = cell.type === 'percentage';
    const step = by.type === 'percentage' ? by.amount * (isShare ? 1 : cell.amount) : by.amount / (isShare ? 100 : 1);
    const result = tidy((cell.amount + sign * step) * (isShare ? 100 : 1));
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
      prepare: (args) => adjust(view(), view().records(args.rows), view().column(args.column), args.by, sign),
    });

  return [
    operation<{ rows: number[]; column: string; value: string }>({
      name: 'set_value',
      title: 'Set a value',
      description: `Set, change or update the ${wording.columns} of a row to a new value.`,
      parameters: parameters({ rows, column: text(`Which column: ${wording.columns}`), value: text('The new value') }),
      examples: ['Set the colour of the van to white', "Change Ann's score to 17"],
      choices,
      prepare(args) {
        const [records, { index, name }] = [view().records(args.rows), view().column(args.column)];
        const entries = records.map((row) => ({ row, column: index, value: args.value }));
        return write(view(), entries, `Set ${name} of ${namesOf(view(), records)} to ${quote(args.value)}`);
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
      examples: ['Remove Ann', 'Delete the row for the van'],
      choices: { rows: choices.rows },
      prepare(args) {
        const summary = `Delete ${namesOf(view(), view().records(args.rows))}.`;
        return change(view(), summary, [{ action: 'delete_rows', rows: args.rows }]);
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
      description: 'Sort the rows by a column.',
      parameters: parameters(
        { column: text('The column to sort by') },
        { order: { enum: ['ascending', 'descending'] } },
      ),
      choices: { column: choices.column },
      prepare: ({ column, order = 'ascending' }) => sort(view(), view().column(column), order),
    }),
  ];
}
