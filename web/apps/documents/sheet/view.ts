/** The sheet in view, with its rows and columns as things that a person can name. */
import { format } from 'numfmt';
import { fold } from '../../../../core/text/words.ts';
import type { Choice } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, distinct, quote } from '../../shared/words.ts';
import { perState } from '../format.ts';
import { columnName } from './addresses.ts';
import { tidy } from './evaluate.ts';
import type { Column } from './model.ts';
import { type Cell, isFilled, type Sheet, type Workbook } from './model.ts';
import { headingOf, isIdentifier } from './naming.ts';
import { type Table, tableOf } from './table.ts';
import {
  ANSWERS,
  type Conventions,
  dateOrderOf,
  decimalMarkOf,
  flagOf,
  plainOf,
  readNumber,
  readStored,
} from './values.ts';

const MOST_NAMED = 8;

export class View {
  readonly workbook: Workbook;
  readonly sheet: Sheet;
  readonly table: Table;
  /** How numbers and dates that are stored as text are written. They sort and add up like any others. */
  readonly #ofTexts: Conventions;
  readonly #texts = new Map<Column, Map<string, string>>();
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
    return isFilled(cell) ? this.#read(cell) : undefined;
  }

  #read(cell: Cell): Cell {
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

  /** A cell of the commonest type in the column, with a number or a date that is stored as text read as one. */
  sampleOf({ sample }: Column): Cell | undefined {
    return sample && this.#read(sample);
  }

  /** The different texts in the column, as the first of each is spelt, by their folded forms. */
  textsIn(column: Column): Map<string, string> {
    if (!this.#texts.has(column)) {
      const texts = new Set(this.table.records.flatMap((row) => this.cell(row, column)?.text.trim() ?? []));
      this.#texts.set(column, new Map([...texts].reverse().map((text) => [fold(text), text])));
    }
    return this.#texts.get(column) as Map<string, string>;
  }

  /** How the column spells no and yes, if it holds nothing else. */
  answersIn(column: Column): string[] | undefined {
    const texts = this.textsIn(column);
    const [first] = texts.values();
    const pair = texts.size <= 2 && ANSWERS.find((words) => [...texts.keys()].every((text) => words.includes(text)));
    // A lone "N" may as well be north.
    if (!first || !pair || (first.length === 1 && texts.size === 1)) return undefined;
    const capitals = first === first.toUpperCase() ? Infinity : Number(first !== first.toLowerCase());
    return pair.map((word) => texts.get(word) ?? word.slice(0, capitals).toUpperCase() + word.slice(capitals));
  }

  nameOf(row: number): string {
    return clip(this.table.keys.flatMap((key) => this.cell(row, key)?.text ?? []).join(' ') || `row ${row + 1}`, 80);
  }

  /** Each is valued by its number on the sheet. */
  get rows(): Choice[] {
    if (this.#rows) return this.#rows;
    const { columns, records, keys } = this.table;
    const flags = new Set(columns.filter((column) => this.answersIn(column)));
    // An id, a date or an address names a row too, if no two rows share one.
    const naming = columns.filter(
      (column, place) =>
        (column.sample?.type === 'string'
          ? !keys.includes(column) && !flags.has(column)
          : place === 0 || isIdentifier(column)) && this.textsIn(column).size === records.length,
    );
    const aliasesOf = (row: number, column: Column): string[] => {
      const { type, text = '', amount = 0 } = this.cell(row, column) ?? {};
      if (type === 'date') return keys.includes(column) ? [format('d mmmm', amount)] : [];
      return [clip(text, 80), ...(type === 'string' ? [] : [`${clip(column.name, 40)} ${text}`])];
    };
    const fieldOf = (row: number, column: Column): string | number | boolean | null => {
      const cell = this.cell(row, column);
      if (!cell || cell.isStale) return null;
      if (cell.type === 'percentage') return tidy((cell.amount as number) * 100);
      return flags.has(column) ? flagOf(cell.text.trim()) === true : plainOf(cell);
    };
    // People compare percentages as they are shown.
    const names = columns.map((column) =>
      this.sampleOf(column)?.type === 'percentage' && !column.name.includes('%') ? `${column.name} (%)` : column.name,
    );
    this.#rows = records.map((row) => ({
      value: row + 1,
      label: this.nameOf(row),
      aliases: distinct([`row ${row + 1}`, ...naming.slice(0, 2).flatMap((column) => aliasesOf(row, column))]),
      fields: Object.fromEntries(columns.map((column, i) => [names[i], fieldOf(row, column)])),
    }));
    return this.#rows;
  }

  /** Each is valued by its letter. */
  get columns(): Choice[] {
    const { columns } = this.table;
    // "Mark it as sent" names no column. It means the status, or the only yes or no, unless there are marks.
    const flags = columns.filter((column) => this.answersIn(column));
    const marked =
      columns.find(({ name }) => /\b(marks?|status)\b/i.test(name)) ?? (flags.length === 1 ? flags[0] : undefined);
    return columns.map((column) => {
      const [{ index, name, sample }, { bare }] = [column, headingOf(column)];
      return {
        value: columnName(index),
        label: clip(name, 80),
        aliases: distinct([
          `column ${columnName(index)}`,
          bare !== name && clip(bare, 80),
          column === marked && 'mark',
          sample?.type === 'date' && !/date/i.test(name) && `${clip(name, 80)} date`,
        ]),
      };
    });
  }

  /** Those that hold numbers or dates. */
  get measures(): Choice[] {
    const { columns, records } = this.table;
    const isId = (column: Column): boolean => isIdentifier(column) && this.textsIn(column).size === records.length;
    const isAmount = (cell?: Cell): boolean => cell?.amount !== undefined || cell?.isStale === true;
    return this.columns.filter(
      (_, i) => !isId(columns[i]) && records.some((row) => isAmount(this.cell(row, columns[i]))),
    );
  }

  /** The column of numbers, if there is just one. */
  get onlyNumbers(): Choice | undefined {
    const numbers = this.measures.filter(({ value }) => this.sampleOf(this.column(value as string))?.type !== 'date');
    return numbers.length === 1 ? numbers[0] : undefined;
  }

  /** The table's own words, by which the reader knows that a request is about it. */
  get wording(): { rows: string; columns: string } {
    const { keys, columns } = this.table;
    const [key] = keys;
    const names = columns.filter((each) => each !== key || keys.length > 1).map(({ name }) => clip(name, 20));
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
