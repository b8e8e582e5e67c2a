/** Finds the table on a sheet: its header, its records and its totals, among titles, notes and empty rows. */
import { columnName } from './addresses.ts';
import type { Column } from './model.ts';
import { type Cell, type Dialect, isFilled, type Sheet } from './model.ts';
import { keysOf } from './naming.ts';
import { referencesIn } from './references.ts';

export interface Table {
  /** Absent if the first row is a record already. */
  header?: number;
  columns: Column[];
  /** The rows that hold records. */
  records: number[];
  /** The columns that name them. */
  keys: Column[];
  /** The rows that sum them up. */
  totals: number[];
}

type Line = { row: number; cells: Cell[] };

const SAMPLED_ROWS = 50;
/** A CSV's totals are plain numbers, so only their label marks them. */
const TOTAL = /^(grand |sub-?)?totals?:?$/i;

const isText = ({ type, formula }: Cell): boolean => type === 'string' && !formula;
/** Years and months head columns as well as words do. */
const canHead = (cell: Cell): boolean => isText(cell) || /^(19|20)\d\d$/.test(cell.text);

/** A line of dashes or the like, drawn with characters. */
const isRule = ({ cells }: Line): boolean =>
  cells.every((cell) => isText(cell) && /^[-=_*`~+|: ]{3,}$/.test(cell.text));

/** The first row that is about as wide as the table. */
function firstOf(lines: Line[]): Line | undefined {
  const top = lines.slice(0, SAMPLED_ROWS);
  const width = Math.max(...top.map(({ cells }) => cells.length));
  return top.find(({ row, cells }, i) => {
    if (cells.length === width) return true;
    const next = top[i + 1];
    const isAboveHeader =
      next?.row !== row + 1 || (next.cells.every(isText) && top[i + 2]?.cells.every(isText) === false);
    return cells.length >= Math.max(2, width / 2) && cells.every(canHead) && !isAboveHeader;
  });
}

function isTotal({ row, cells }: Line, dialect: Dialect): boolean {
  if (TOTAL.test(cells[0].text)) return true;
  return cells.some(({ formula }) => {
    const references = formula ? referencesIn(formula, dialect).filter(({ sheet }) => !sheet) : [];
    return references.some(({ from, to }) => to.row > from.row) && references.every(({ to }) => to.row < row);
  });
}

/** Says what the numbers under it are in, as "kg" or "(%)" does. It names no record, unless in brackets. */
function isUnits(rows: Cell[][], header: Line, line: Line, below: Line): boolean {
  const filledIn = ({ row }: Line): number[] => rows[row].flatMap((cell, index) => (isFilled(cell) ? index : []));
  const [first] = filledIn(header);
  const isOverNumber = (index: number): boolean => /\d/.test(rows[below.row][index]?.text ?? '');
  const isBracketed = line.cells.every(({ text }) => /^[([].*[)\]]$/.test(text));
  return (
    line.row === header.row + 1 &&
    line.cells.every((cell) => isText(cell) && !/^\W*\d/.test(cell.text)) &&
    (isBracketed ||
      filledIn(line).every((index) => isOverNumber(index) && (index !== first || !isText(rows[below.row][first]))))
  );
}

function sampleOf(cells: Cell[]): Cell | undefined {
  const groups = [...Map.groupBy(cells, ({ type }) => type).values()];
  const commonest = groups.sort((a, b) => b.length - a.length)[0];
  // The longest shows how thousands are grouped, and the shortest fraction how many decimals are always written.
  const decimals = ({ text }: Cell): number => /[.,](\d\d?)\D*$/.exec(text)?.[1].length ?? 0;
  return commonest?.reduce((best, cell) =>
    (decimals(best) - decimals(cell) || cell.text.length - best.text.length) > 0 ? cell : best,
  );
}

export function tableOf({ rows }: Sheet, dialect: Dialect): Table {
  const lines = rows.flatMap((cells, row) => (cells.some(isFilled) ? { row, cells: cells.filter(isFilled) } : []));
  const first = firstOf(lines);
  if (!first) return { columns: [], records: [], keys: [], totals: [] };
  const dates = first.cells.filter(({ type }) => type === 'date');
  const isHeader = first.cells.every((cell) => canHead(cell) || (cell.type === 'date' && dates.length > 2));
  const header = isHeader ? first.row : undefined;
  const under = lines.filter((line) => line.row > (header ?? first.row - 1) && !isRule(line));
  const units = isHeader && under.length > 1 && isUnits(rows, first, under[0], under[1]) ? under[0] : undefined;
  const body = units ? under.slice(1) : under;
  const totals = new Set(body.filter((line) => isTotal(line, dialect)));
  // Under the last full record, a lone cell after a gap or a total is a note.
  const last = body.findLastIndex((line) => !totals.has(line) && line.cells.length >= Math.min(2, first.cells.length));
  const end = body.findIndex(
    (line, i) => i > last && (totals.has(line) || line.row > (body[i - 1] ?? units ?? first).row + 1),
  );
  const records = body.slice(0, end < 0 ? undefined : end).flatMap((line) => (totals.has(line) ? [] : line.row));

  const cellsIn = (index: number): Cell[] => records.map((row) => rows[row][index]).filter(isFilled);
  const width = records.reduce((most, row) => Math.max(most, rows[row].length), rows[first.row].length);
  const columns = Array.from({ length: width }, (_, index): Column => {
    const name = header === undefined ? '' : (rows[header][index]?.text.replace(/\s+/g, ' ').trim() ?? '');
    return { index, name, sample: sampleOf(cellsIn(index)) };
  }).flatMap((column) =>
    column.name || column.sample ? { ...column, name: column.name || `column ${columnName(column.index)}` } : [],
  );
  const keys = keysOf(
    columns,
    records.map((row) => rows[row]),
  );
  return { header, columns, records, keys, totals: [...totals].map(({ row }) => row) };
}
