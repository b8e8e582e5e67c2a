/** The sheet in view, with its rows and columns as things that a person can name. */
import type { Choice } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, distinct, quote } from '../../shared/words.ts';
import { perState } from '../format.ts';
import { columnName } from './addresses.ts';
import { type Cell, isFilled, type Sheet, type Workbook } from './model.ts';
import { type Column, type Table, tableOf } from './table.ts';
import { type Conventions, dateOrderOf, decimalMarkOf, plainOf, readNumber, readStored } from './values.ts';

const MOST_NAMED = 8;

export class View {
  readonly workbook: Workbook;
  readonly sheet: Sheet;
  readonly table: Table;
  /** How numbers and dates that are stored as text are written. They sort and add up like any others. */
  readonly #ofTexts: Conventions;
  #rows?: Choice[];

  constructor(workbook: Workbook) {
    this.workbook = workbook;
    this.sheet = workbook.sheets[workbook.active];
    this.table = tableOf(this.sheet, workbook.file.dialect);
    const { file } = workbook;
    const texts = this.sheet.rows
      .flat()
      .flatMap(({ type, text }) => (type === 'string' && /\d/.test(text) ? text : []));
    const own = {
      decimalMark: decimalMarkOf(texts, file.decimalMark),
      dateOrder: dateOrderOf(texts) ?? file.dateOrder,
    };
    this.#ofTexts = file.kind === 'CSV' ? file : { kind: file.kind, ...own };
  }

  cell(row: number, { index }: Column): Cell | undefined {
    const cell = this.sheet.rows[row]?.[index];
    if (!isFilled(cell)) return undefined;
    return cell.type === 'string' && !cell.formula ? { ...cell, ...readStored(cell.text.trim(), this.#ofTexts) } : cell;
  }

  /** What to tell the person if "48.000", stored as text, is among these, and nothing shows what its point means. */
  caveat(rows: number[], column: Column): string {
    const isAsText = (cell: Cell): boolean => cell.type === 'string' || this.workbook.file.kind === 'CSV';
    const isUnclear = (cell?: Cell): boolean =>
      isFilled(cell) && isAsText(cell) && /^\D*[1-9]\d{0,2}\.\d{3}\D*$/.test(cell.text);
    const row = rows.find((each) => isUnclear(this.sheet.rows[each][column.index]));
    const tells = (cell: Cell): boolean =>
      isAsText(cell) && !readNumber(cell.text, '.') !== !readNumber(cell.text, ',');
    const cell = row === undefined ? undefined : this.cell(row, column);
    if (cell?.amount === undefined || this.sheet.rows.flat().some(tells)) return '';
    return `${quote(cell.text)} is taken as ${cell.amount}, as nothing in the file shows whether its point marks thousands.`;
  }

  nameOf(row: number): string {
    return clip((this.table.key && this.cell(row, this.table.key)?.text) || `row ${row + 1}`, 80);
  }

  /** Each is valued by its number on the sheet. */
  get rows(): Choice[] {
    const { columns, records, key } = this.table;
    // An id, a surname or an address names a row too, if no two rows share one.
    const naming = columns.filter((column, place) => {
      const isName = column.sample?.type === 'string' || (place === 0 && column.sample?.type === 'float');
      return (
        column !== key && isName && new Set(records.map((row) => this.cell(row, column)?.text)).size === records.length
      );
    });
    this.#rows ??= records.map((row) => ({
      value: row + 1,
      label: this.nameOf(row),
      aliases: distinct([
        `row ${row + 1}`,
        ...naming.slice(0, 2).map((each) => clip(this.cell(row, each)?.text ?? '', 80)),
      ]),
      fields: Object.fromEntries(
        columns.map((column) => {
          const cell = this.cell(row, column);
          return [column.name, cell && !cell.isStale ? plainOf(cell) : null];
        }),
      ),
    }));
    return this.#rows;
  }

  /** Each is valued by its letter. */
  get columns(): Choice[] {
    return this.table.columns.map(({ index, name, sample }) => ({
      value: columnName(index),
      label: clip(name, 80),
      aliases: distinct([
        `column ${columnName(index)}`,
        sample?.type === 'date' && !/date/i.test(name) && `${clip(name, 80)} date`,
      ]),
    }));
  }

  /** Those that hold numbers or dates. */
  get measures(): Choice[] {
    const { columns, records } = this.table;
    const isAmount = (cell?: Cell): boolean => cell?.amount !== undefined || cell?.isStale === true;
    return this.columns.filter((_, i) => records.some((row) => isAmount(this.cell(row, columns[i]))));
  }

  /** The table's own words, by which the reader knows that a request is about it. */
  get wording(): { rows: string; columns: string } {
    const { key, columns } = this.table;
    const names = columns.filter((each) => each !== key).map(({ name }) => clip(name, 20));
    return {
      rows: `the rows (${distinct([key && `${clip(key.name, 20).toLowerCase()}s`, 'records', 'items']).join(', ')})`,
      columns: names.slice(0, MOST_NAMED).join(', ') || 'value',
    };
  }

  column(letter: string): Column {
    const found = this.table.columns.find(({ index }) => columnName(index) === letter);
    return found ?? refuse(`The table on ${this.sheet.name} has no column "${letter}".`);
  }

  /** The indexes of the rows with these numbers, or of all records. */
  records(numbers?: number[]): number[] {
    const known = new Set(this.table.records);
    const rows = numbers ? [...new Set(numbers)].map((number) => number - 1) : this.table.records;
    const stray = rows.find((row) => !known.has(row));
    return stray === undefined ? rows : refuse(`Row ${stray + 1} is not a record of the table on ${this.sheet.name}.`);
  }

  /** Refuses a column with a formula whose result is not known, as any answer from it could be wrong. */
  current(rows: number[], column: Column): (Cell | undefined)[] {
    const stale = rows.find((row) => this.cell(row, column)?.isStale);
    if (stale !== undefined) {
      const cause = `The formula in ${columnName(column.index)}${stale + 1} has no current result`;
      refuse(`${cause}. Open and save the file in a spreadsheet program to calculate it.`);
    }
    return rows.map((row) => this.cell(row, column));
  }
}

export const viewOf: (workbook: Workbook) => View = perState((workbook) => new View(workbook));
