/** Tools that go by address, and those for sheets. */
import type { JsonSchema } from '../../../../core/schema/types.ts';
import { fold } from '../../../../core/text/words.ts';
import type { Operation } from '../../adapter.ts';
import { list, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { count, quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import { finderOf } from '../runs.ts';
import { positionOf } from './addresses.ts';
import { meant } from './meant.ts';
import { type Cell, filledCells } from './model.ts';
import { readDate, readNumber } from './values.ts';
import type { View } from './view.ts';
import { type Entry, TARGET, write } from './writing.ts';

const address = (description: string): JsonSchema => ({ ...text(description), pattern: '^[A-Za-z]{1,3}[0-9]{1,7}$' });

/** Rows end at semicolons or line breaks. The first of tab, `|`, `=`, comma and colon that is present parts the cells. */
export function splitRows(rows: string): string[][] {
  const lines = rows.split(/[;\n]/).filter((line) => line.trim() !== '');
  const separator = ['\t', '|', '=', ', ', ',', ':'].find((mark) => rows.includes(mark));
  return lines.map((line) => (separator ? line.split(separator) : [line]).map((value) => value.trim()));
}

/** The cells that hold the value, however they show it. If there are none, those that hold it among other words. */
function replacements({ sheet, workbook: { file } }: View, old: string, value: string): Entry[] {
  const cells = filledCells(sheet).filter(({ cell }) => !cell.formula);
  const typed = readNumber(old, file.decimalMark) ?? readNumber(old, '.') ?? readDate(old, file);
  const isIt = ({ text, amount, type }: Cell): boolean =>
    text.toLowerCase() === old.toLowerCase() ||
    (typed !== undefined && amount === typed.amount && (type === 'date') === (typed.type === 'date'));
  const whole = cells.flatMap(({ cell, ...at }) => (isIt(cell) ? { ...at, value } : []));
  if (whole.length > 0) return whole;
  const worded = cells.filter(({ cell }) => cell.type === 'string');
  const finder =
    finderOf(
      old,
      worded.map(({ cell }) => cell.text),
    ) ?? refuse(`No cell of ${sheet.name} holds ${quote(old)}.`);
  return worded.flatMap(({ cell, ...at }) =>
    cell.text.search(finder) < 0 ? [] : { ...at, value: cell.text.replace(finder, () => value) },
  );
}

/** "Change Ann to Gold" is seldom meant to rename Ann, where Gold is what others have under Plan. */
function checkNoRenaming(view: View, entries: Entry[]): void {
  const { columns, keys, records } = view.table;
  const [{ row, column, value }, other] = entries;
  const holder = columns.find((each) => view.textsIn(each).has(fold(value)) && each.sample?.type === 'string');
  if (
    other ||
    !holder ||
    keys.includes(holder) ||
    !records.includes(row) ||
    !keys.some(({ index }) => index === column)
  )
    return;
  refuse(
    `${quote(value)} is a value of ${holder.name}. Ask to set the ${holder.name} of ${view.nameOf(row)}, or to rename it.`,
  );
}

export function cellTools(view: () => View): Operation[] {
  const place = (cell: string): string => `${cell.toUpperCase()} of ${view().sheet.name}`;
  return [
    operation<{ cell: string; value: string }>({
      name: 'set_cell',
      title: 'Set a cell',
      description: 'Put a text or a number into the cell at an address.',
      parameters: parameters({
        cell: address('A1 address, such as C7'),
        value: text('The text or number to put there'),
      }),
      examples: ['Put 42 in C7', 'Change D2 to Paid', 'Write "Total" in cell A9', 'Set cell D4 to 12'],
      prepare({ cell, value: said }) {
        const [at, { columns, records }] = [positionOf(cell), view().table];
        const column = records.includes(at.row) && columns.find(({ index }) => index === at.column);
        const value = column ? meant(view(), said, column, at.row) : said;
        return write(view(), [{ ...at, value }], `Put ${quote(value)} in ${place(cell)}`);
      },
    }),
    operation<{ cell: string }>({
      name: 'clear_cell',
      title: 'Clear a cell',
      description: 'Empty the cell at an address.',
      parameters: parameters({ cell: address('A1 address, such as C7') }),
      examples: ['Delete what is in B4'],
      prepare: ({ cell }) => write(view(), [{ ...positionOf(cell), value: '' }], `Leave nothing in ${place(cell)}`),
    }),
    operation<{ headers: string[]; rows?: string }>({
      name: 'write_table',
      title: 'Write a table',
      description: 'Create a table: a header row, and any rows of data under it.',
      parameters: parameters(
        { headers: list('The column headers') },
        { rows: { ...text('All the rows of data, separated by semicolons'), pattern: '[;|=\\n]' } },
      ),
      examples: [
        'Make the column headings Item, Price and Stock',
        'Make a table with columns City, Size and rows Oslo, 7; Bern, 1',
      ],
      prepare({ headers, rows = '' }) {
        const data = splitRows(rows);
        const what = `Write the headers ${headers.map(quote).join(', ')}${data.length > 0 ? ` and ${count(data.length, 'row')}` : ''}`;
        const entries = [headers, ...data].flatMap((values, row) =>
          values.map((value, column) => ({ row, column, value, like: { row, column } })),
        );
        return write(view(), entries, `${what} at the top of ${view().sheet.name}`);
      },
    }),
    operation<{ old: string; new: string }>({
      name: 'replace',
      title: 'Find and replace',
      description: 'Find a value everywhere in the sheet, and replace it with another.',
      parameters: parameters({ old: text('The value to find'), new: text('The value to put in its place') }),
      examples: ['Replace Pending with Done', 'Change every 15 to 20'],
      prepare(args) {
        const entries = replacements(view(), args.old, args.new);
        checkNoRenaming(view(), entries);
        return write(view(), entries, `Replace ${quote(args.old)} with ${quote(args.new)}`);
      },
    }),
    operation<{ name: string }>({
      name: 'add_sheet',
      title: 'Add a sheet',
      description: 'Add a new, empty sheet tab.',
      parameters: parameters({ name: text('Name of the sheet') }),
      prepare: ({ name }) => edit(TARGET, `Add a sheet named ${quote(name)}.`, { action: 'add_sheet', sheet: name }),
    }),
    operation<{ sheet: string }>({
      name: 'open_sheet',
      title: 'Go to a sheet',
      description: 'Switch to another sheet tab.',
      parameters: parameters({ sheet: text('The existing sheet') }),
      choices: { sheet: () => view().workbook.sheets.map(({ name }) => ({ value: name, label: name })) },
      prepare: ({ sheet }) => ({
        action: { action_type: 'navigate', target: sheet },
        summary: `Go to ${quote(sheet)}.`,
      }),
    }),
  ];
}
