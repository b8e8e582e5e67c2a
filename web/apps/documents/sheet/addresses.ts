import { refuse } from '../../shared/refuse.ts';

/** Zero-based. */
export type Position = { row: number; column: number };

/** Both corners are inside it. */
export type Area = { from: Position; to: Position };
export type Axis = keyof Position;

export function holds({ from, to }: Area, { row, column }: Position): boolean {
  return row >= from.row && row <= to.row && column >= from.column && column <= to.column;
}

/** The size of a sheet in LibreOffice Calc. */
export const GRID = { rows: 1_048_576, columns: 16_384 };

export function columnName(column: number): string {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnName(Math.floor(column / 26) - 1) + letter;
}

export function columnIndex(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

export function addressOf({ row, column }: Position): string {
  return `${columnName(column)}${row + 1}`;
}

export function positionOf(address: string): Position {
  const [, letters, digits] =
    /^\$?([A-Z]{1,3})\$?([1-9]\d*)$/.exec(address.trim().toUpperCase()) ??
    refuse(`"${address}" is not the address of a cell, such as B2.`);
  const column = columnIndex(letters);
  const row = Number(digits) - 1;
  if (row >= GRID.rows || column >= GRID.columns) refuse(`${address} lies outside a sheet, which ends at XFD1048576.`);
  return { row, column };
}
