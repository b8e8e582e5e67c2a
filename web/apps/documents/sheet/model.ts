/** What CSV, XLSX and ODS have in common. Edits change this, and a save carries them into the original file. */
import { checkLimit } from '../../../../core/limits.ts';
import { refuse } from '../../shared/refuse.ts';
import type { Bytes } from '../../shared/text.ts';
import { DOCUMENT_LIMITS } from '../limits.ts';
import type { Area, Axis, Position } from './addresses.ts';

export type CellType = 'string' | 'float' | 'percentage' | 'currency' | 'date' | 'time' | 'boolean';

/** Never changed, as versions of a workbook share their cells. */
export type Cell = Readonly<{
  type: CellType;
  /** As it is displayed. */
  text: string;
  /** Of all but a string. Dates and times are days from 30 December 1899. */
  amount?: number;
  /** In the file's own syntax. */
  formula?: string;
  /** The formula has no result that is known to be current. */
  isStale?: boolean;
  /** Part of an array formula's result. */
  isArray?: boolean;
  /** The file's own name for the cell's look. */
  style?: string;
  /** XLSX: the number format. ODS: the currency. CSV: the field as it was written. */
  notation?: string;
  isEdited?: boolean;
}>;

export interface Sheet {
  name: string;
  /** Sparse, by row and then column. */
  rows: Cell[][];
  merges: Area[];
  /** The header rows of Excel tables. */
  tableHeaders?: Area[];
  isProtected?: boolean;
  isHidden?: boolean;
  /** For an axis whose lines cannot move, what holds them in place. */
  pinned?: Partial<Record<Axis, string>>;
}

/** Lines that were inserted, deleted or reordered. Indexes are those from before the move, in rising order. */
export type Move = { sheet: string; axis: Axis } & (
  | { kind: 'insert'; at: number }
  | { kind: 'delete'; lines: number[] }
  /** The line at `lines[i]` goes to `places.get(lines[i])`. */
  | { kind: 'reorder'; lines: number[]; places: Map<number, number> }
);

export type Dialect = 'excel' | 'odf';
export type DateOrder = 'dmy' | 'mdy';

export interface SheetFile {
  kind: 'CSV' | 'XLSX' | 'ODS';
  dialect: Dialect;
  decimalMark: '.' | ',';
  dateOrder?: DateOrder;
  write(workbook: Workbook): { bytes: Bytes; type: string };
}

export interface Workbook {
  file: SheetFile;
  sheets: Sheet[];
  /** The index of the sheet in view. */
  active: number;
  moves: Move[];
  /** What charts and names refer to, as formulas. */
  links: { owner: string; formula: string }[];
  isEdited: boolean;
}

export const isFilled = (cell?: Cell): cell is Cell =>
  cell !== undefined && (cell.text !== '' || Boolean(cell.formula));
export const cellAt = ({ rows }: Sheet, { row, column }: Position): Cell | undefined => rows[row]?.[column];

export function put({ rows }: Sheet, { row, column }: Position, cell: Cell): void {
  rows[row] ??= [];
  rows[row][column] = cell;
}

export function eachCell({ rows }: Sheet, visit: (cell: Cell, at: Position) => void): void {
  rows.forEach((cells, row) => {
    cells.forEach((cell, column) => {
      visit(cell, { row, column });
    });
  });
}

export function filledCells(sheet: Sheet): (Position & { cell: Cell })[] {
  const found: (Position & { cell: Cell })[] = [];
  eachCell(sheet, (cell, at) => isFilled(cell) && found.push({ ...at, cell }));
  return found;
}

export function copyWorkbook(workbook: Workbook): Workbook {
  const sheets = workbook.sheets.map((sheet) => ({ ...sheet, rows: sheet.rows.map((cells) => cells.slice()) }));
  return { ...workbook, sheets, moves: [...workbook.moves] };
}

export function sheetIndex({ sheets }: Workbook, name: string): number {
  const names = sheets.map((sheet) => sheet.name);
  if (!names.includes(name)) refuse(`There is no sheet "${name}". The sheets are: ${names.join(', ')}.`);
  return names.indexOf(name);
}

/** Counts the cells of one file as they are read, so that a huge one is refused before it is built. */
export function cellCounter(): (more: number) => void {
  let cells = 0;
  return (more) => {
    cells += more;
    checkLimit('The spreadsheet', cells, DOCUMENT_LIMITS.filledCells, 'filled cells or more');
  };
}

/** Gives every cell of an array formula's area that formula, so that none passes for a plain value. */
export function markArray(sheet: Sheet, { from, to }: Area): void {
  const { formula } = cellAt(sheet, from) ?? {};
  sheet.pinned = { row: 'an array formula', column: 'an array formula' };
  for (let row = from.row; row <= Math.min(to.row, sheet.rows.length); row++) {
    sheet.rows[row]?.forEach((cell, column) => {
      if (column >= from.column && column <= to.column) sheet.rows[row][column] = { ...cell, formula, isArray: true };
    });
  }
}

/** Of the table in a sheet. */
export interface Column {
  index: number;
  name: string;
  /** A cell of the commonest type in it. */
  sample?: Cell;
}
