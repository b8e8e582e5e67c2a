import type { Position } from './addresses.ts';
import { evaluate, tokenize, Unknown, unknown, type Value } from './evaluate.ts';
import { type Cell, cellAt, eachCell, isFilled, put, type Sheet, type Workbook } from './model.ts';
import { isOpaque, type Reference } from './references.ts';
import { withAmount } from './values.ts';

/** Past these, results are unknown, so that running totals and long chains cannot stall the page. */
const [MOST_READS, MOST_DEPTH] = [2_000_000, 200];
const ERROR = /^(#[A-Z/0]+[!?]?|Err:\d+)$/;

/** Leaves each formula with a current result, or marked as stale. A stored result stays while its inputs do. */
export function recalculate(workbook: Workbook): void {
  const { sheets, file, moves } = workbook;
  const byName = new Map(sheets.map((sheet) => [sheet.name.toLowerCase(), sheet]));
  const settled = new Set<Cell>();
  const open = new Set<Cell>();
  let reads = 0;

  function cellsOf({ sheet: name, from, to }: Reference, home: Sheet): Cell[] {
    const sheet = name === undefined ? home : (byName.get(name.toLowerCase()) ?? unknown());
    const found: Cell[] = [];
    for (let row = from.row; row <= Math.min(to.row, sheet.rows.length - 1); row++) {
      const end = Math.min(to.column, (sheet.rows[row]?.length ?? 0) - 1);
      reads += Math.max(1, end - from.column + 1);
      if (reads > MOST_READS) unknown();
      for (let column = from.column; column <= end; column++) {
        if (sheet.rows[row][column]) found.push(settle(sheet, { row, column }));
      }
    }
    return found;
  }

  function contentOf(cell: Cell): Value {
    if (cell.isStale || cell.type === 'boolean' || ERROR.test(cell.text)) unknown();
    return cell.amount ?? cell.text;
  }

  function resultOf(cell: Cell, formula: string, sheet: Sheet): Cell {
    const parsed = tokenize(formula, file.dialect);
    const inputs = new Map(parsed.references.map((reference) => [reference, cellsOf(reference, sheet)]));
    const usesNames = parsed.tokens.some((token) => /^(?!TRUE$|FALSE$)[\p{L}_][^(]*$/iu.test(token));
    const isTouched = moves.length > 0 || usesNames || isOpaque(formula);
    if (!cell.isStale && !isTouched && ![...inputs.values()].flat().some(({ isEdited }) => isEdited)) return cell;
    if (cell.isArray) unknown();
    const value = evaluate(parsed, (reference) => (inputs.get(reference) ?? []).filter(isFilled).map(contentOf));
    if (!cell.isStale && value === (cell.amount ?? cell.text)) return cell;
    const like: Cell = { ...cell, isStale: false, isEdited: workbook.isEdited };
    if (typeof value === 'string') return { ...like, type: 'string', amount: undefined, text: value };
    return withAmount(like.type === 'string' ? { ...like, type: 'float', text: '' } : like, value, file);
  }

  function settle(sheet: Sheet, at: Position): Cell {
    const cell = cellAt(sheet, at) as Cell;
    if (!cell.formula || settled.has(cell) || (!workbook.isEdited && !cell.isStale)) return cell;
    if (open.has(cell) || open.size > MOST_DEPTH) unknown();
    open.add(cell);
    let result: Cell;
    try {
      result = resultOf(cell, cell.formula, sheet);
    } catch (error) {
      if (!(error instanceof Unknown)) throw error;
      result = { ...cell, text: '', amount: undefined, isStale: true, isEdited: workbook.isEdited };
    }
    open.delete(cell);
    settled.add(result);
    put(sheet, at, result);
    return result;
  }

  for (const sheet of sheets) eachCell(sheet, (_, at) => settle(sheet, at));
}
