/** Finds and rewrites the cell references in formulas, in Excel's syntax and in OpenDocument's. */
import { type Area, columnIndex, columnName, GRID, type Position } from './addresses.ts';
import type { Dialect } from './model.ts';

export interface Reference extends Area {
  /** Absent for the formula's own sheet. */
  sheet?: string;
  isRange: boolean;
  /** For each corner, the axes that `$` fixes or that the reference leaves open, as `A:A` leaves its rows. */
  fixed: Record<keyof Area, Record<keyof Position, boolean>>;
}

/** An area to point at instead, or text to stand in the reference's place. */
type Rewrite = (reference: Reference) => Area | string;

const STRING = '"(?:[^"]|"")*"';
const QUOTED = "'(?:[^']|'')*'";
const [COLUMN, ROW] = ['\\$?[A-Z]{1,3}', '\\$?\\d+'];
const CELL = COLUMN + ROW;
const EXCEL = new RegExp(
  `${STRING}|(?<![\\p{L}\\d_.$])(?:(${QUOTED}|(?:\\[\\d+\\])?[\\p{L}\\d_.]+)!)?(${CELL}(?::${CELL})?|${COLUMN}:${COLUMN}|${ROW}:${ROW})(?![\\p{L}\\d_(![])|${QUOTED}|\\[[^\\]]*\\]`,
  'gu',
);
const ODF_SHEET = `(?:${QUOTED}#)?\\$?(?:${QUOTED}|[^\\s.:'$]*)`;
const ODF_CORNER = `${CELL}|${COLUMN}|${ROW}`;
const ODF_ADDRESS = new RegExp(`(${ODF_SHEET})\\.(${ODF_CORNER})(?::(${ODF_SHEET})\\.(${ODF_CORNER}))?`, 'gu');
const ODF_BRACKETS = new RegExp(`${STRING}|\\[((?:${QUOTED}|[^\\]'])*)\\]`, 'g');
const CORNER = /^(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?$/;

const unquoted = (name?: string): string | undefined =>
  name
    ?.replace(/^\$/, '')
    .replace(/^'(.*)'$/, '$1')
    .replaceAll("''", "'") || undefined;

function readCorner(text: string, open: Position): [Position, Record<keyof Position, boolean>] {
  const [, fixesColumn, letters, fixesRow, digits] = CORNER.exec(text) ?? [];
  return [
    { row: digits ? Number(digits) - 1 : open.row, column: letters ? columnIndex(letters) : open.column },
    { row: fixesRow !== '', column: fixesColumn !== '' },
  ];
}

function writeCorner(like: string, { row, column }: Position): string {
  const [, fixesColumn, letters, fixesRow, digits] = CORNER.exec(like) ?? [];
  return (letters ? fixesColumn + columnName(column) : '') + (digits ? fixesRow + (row + 1) : '');
}

function rewriteCorners(sheet: string | undefined, corners: string[], rewrite: Rewrite): string[] | string {
  const [from, first] = readCorner(corners[0], { row: 0, column: 0 });
  const [to, last] = readCorner(corners.at(-1) as string, { row: GRID.rows - 1, column: GRID.columns - 1 });
  const fixed = { from: first, to: last };
  const area = rewrite({ sheet: unquoted(sheet), from, to, isRange: corners.length > 1, fixed });
  return typeof area === 'string' ? area : corners.map((like, i) => writeCorner(like, i === 0 ? area.from : area.to));
}

/** For OpenDocument's attributes, which list addresses without brackets. */
export function rewriteAddresses(text: string, rewrite: Rewrite): string {
  return text.replace(ODF_ADDRESS, (_, sheet: string, first: string, lastSheet?: string, last?: string) => {
    const corners = rewriteCorners(sheet, last ? [first, last] : [first], rewrite);
    if (typeof corners === 'string') return corners;
    return `${sheet}.${corners[0]}${last ? `:${lastSheet}.${corners[1]}` : ''}`;
  });
}

export function rewriteFormula(formula: string, dialect: Dialect, rewrite: Rewrite): string {
  if (dialect === 'odf') {
    return formula.replace(ODF_BRACKETS, (all, inner?: string) =>
      inner ? `[${rewriteAddresses(inner, rewrite)}]` : all,
    );
  }
  return formula.replace(EXCEL, (all, sheet?: string, area?: string) => {
    if (!area) return all;
    const corners = rewriteCorners(sheet, area.split(':'), rewrite);
    return typeof corners === 'string' ? corners : `${sheet ? `${sheet}!` : ''}${corners.join(':')}`;
  });
}

/** Whether it reaches cells in a way that `rewriteFormula` cannot follow: by computed address, or across sheets. */
export function isOpaque(formula: string): boolean {
  const code = formula.replace(new RegExp(STRING, 'g'), '');
  const spansSheets = /[\p{L}\d_]:[\p{L}\d_ ]+'?!/u.test(code);
  const ends = Array.from(code.matchAll(/\[([^\]:]*)\.[$A-Z\d]+:([^\]]+)\.[$A-Z\d]+\]/g));
  return /\b(INDIRECT|OFFSET)\(/i.test(code) || spansSheets || ends.some(([, a, b]) => unquoted(a) !== unquoted(b));
}

/** The formula as it is when copied `down` rows and `across` columns. */
export function copiedFormula(formula: string, dialect: Dialect, down: number, across = 0): string {
  return rewriteFormula(formula, dialect, (reference) => {
    const [from, to] = (['from', 'to'] as const).map((corner) => ({
      row: reference[corner].row + (reference.fixed[corner].row ? 0 : down),
      column: reference[corner].column + (reference.fixed[corner].column ? 0 : across),
    }));
    return { from, to };
  });
}

export function referencesIn(formula: string, dialect: Dialect): Reference[] {
  const found: Reference[] = [];
  rewriteFormula(formula, dialect, (reference) => {
    found.push(reference);
    return '';
  });
  return found;
}
