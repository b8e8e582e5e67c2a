import type { JsonSchema } from '../../../../core/schema/types.ts';
import type { Args } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { list, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { count, quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import { addressOf, type Position, positionOf } from './cells.ts';
import type { Spreadsheet } from './package.ts';
import { type Cell, filledCells, nameOf, sheetsOf } from './table.ts';

export const TARGET = '{{ods_path}}';

/** Leading zeros and very long runs of digits mark codes, which a number would spoil. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}(,\d{3}){2,4}|[1-9]\d{0,2},\d{3}(?=\.))(\.\d+)?$/;

const address = (description: string): JsonSchema => ({ ...text(description), pattern: '^[A-Za-z]{1,3}[0-9]{1,7}$' });

/** Rows end at semicolons or line breaks. The first of tab, `|`, `=`, comma and colon that is present parts the cells. */
function splitRows(rows: string): string[][] {
  const lines = rows.split(/[;\n]/).filter((line) => line.trim() !== '');
  const separator = ['\t', '|', '=', ', ', ',', ':'].find((mark) => rows.includes(mark));
  return lines.map((line) => (separator ? line.split(separator) : [line]).map((value) => value.trim()));
}

export function spreadsheetTools(current: () => Spreadsheet): Operation[] {
  const sheet = (): Element => sheetsOf(current().content)[current().sheet];
  const cellAt = (cells: Cell[], at: Position): Cell | undefined =>
    cells.find(({ row, column }) => row === at.row && column === at.column);

  function write(start: Position, rows: string[][], what: string): Prepared {
    const cells = filledCells(sheet());
    const replaced: Cell[] = [];
    const operations = rows.flatMap((values, down) =>
      values.map((value, across): Args => {
        const at = { row: start.row + down, column: start.column + across };
        const old = cellAt(cells, at);
        if (old) replaced.push(old);
        const content = PLAIN_NUMBER.test(value)
          ? { value: value.replaceAll(',', ''), value_type: 'float' }
          : { value };
        return { sheet: nameOf(sheet()), cell: addressOf(at), ...(content as Args) };
      }),
    );
    const lost =
      replaced.length === 1 ? quote(replaced[0].formula ?? replaced[0].text) : count(replaced.length, 'filled cell');
    return edit(
      TARGET,
      `${what} of ${nameOf(sheet())}${replaced.length > 0 ? `, in place of ${lost}` : ''}.`,
      ...operations,
    );
  }

  return [
    operation<{ cell: string; value: string }>({
      name: 'set_cell',
      title: 'Set a cell',
      description: 'Put a text or a number into one cell.',
      parameters: parameters({ cell: address('The cell, such as C7'), value: text('The text or number to put there') }),
      examples: ['Put 42 in C7', 'Change D2 to Paid', 'Write "Total" in cell A9'],
      prepare: ({ cell, value }) => write(positionOf(cell), [[value]], `Put ${quote(value)} in ${cell.toUpperCase()}`),
    }),
    operation<{ cell: string }>({
      name: 'clear_cell',
      title: 'Clear a cell',
      description: 'Empty one cell.',
      parameters: parameters({ cell: address('The cell, such as C7') }),
      examples: ['Delete what is in B4'],
      prepare: ({ cell }) => write(positionOf(cell), [['']], `Leave nothing in ${cell.toUpperCase()}`),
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
        return write({ row: 0, column: 0 }, [headers, ...data], `${what} at the top`);
      },
    }),
    operation<{ values: string[] }>({
      name: 'append_row',
      title: 'Append a row',
      description: 'Append one more row of values at the bottom.',
      parameters: parameters({ values: list('The values, from left to right') }),
      examples: ['Add a row with Pears, 3, 1.20'],
      prepare({ values }) {
        const row = (filledCells(sheet()).at(-1)?.row ?? -1) + 1;
        return write({ row, column: 0 }, [values], `Put ${values.map(quote).join(', ')} in row ${row + 1}`);
      },
    }),
    operation<{ old: string; new: string }>({
      name: 'replace',
      title: 'Replace a value',
      description: 'Find every cell that holds a value, and replace it with another.',
      parameters: parameters({ old: text('The value to find'), new: text('The value to put in its place') }),
      examples: ['Replace Pending with Done'],
      prepare(args) {
        const found = filledCells(sheet()).filter(({ text }) => text.toLowerCase() === args.old.toLowerCase());
        if (found.length === 0) refuse(`No cell of ${nameOf(sheet())} holds ${quote(args.old)}.`);
        const operations = found.map(
          (cell): Args => ({
            sheet: nameOf(sheet()),
            cell: addressOf(cell),
            value: args.new,
            value_type: PLAIN_NUMBER.test(args.new) && !args.new.includes(',') ? 'float' : 'string',
          }),
        );
        return edit(
          TARGET,
          `Replace ${quote(args.old)} with ${quote(args.new)} in ${count(found.length, 'cell')}.`,
          ...operations,
        );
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
      choices: {
        sheet: () => sheetsOf(current().content).map((each) => ({ value: nameOf(each), label: nameOf(each) })),
      },
      prepare: ({ sheet }) => ({
        action: { action_type: 'navigate', target: sheet },
        summary: `Go to ${quote(sheet)}.`,
      }),
    }),
  ];
}
