import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, filled, or, scalar } from '../../shared/shape.ts';
import { xmlText } from '../xml.ts';
import { addressOf, GRID, holds, type Position, positionOf } from './addresses.ts';
import { type Cell, cellAt, put, type Sheet, sheetIndex, type Workbook } from './model.ts';
import { applyMove } from './moves.ts';
import { copiedFormula } from './references.ts';
import { readDate, typedCell, withAmount } from './values.ts';

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

const sheet = z.optional(filled);
/** Rows and columns are counted from 1. */
const line = z.pipe(
  z.int().check(z.gte(1), z.lte(GRID.rows)),
  z.transform((number) => number - 1),
);
const lines = z.array(line).check(z.minLength(1));

const operationShape = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('set_cell'),
    sheet,
    cell: filled,
    value: scalar,
    value_type: or(z.enum(['string', 'float', 'percentage', 'currency', 'date', 'auto']), 'string'),
    like: z.optional(filled),
  }),
  z.object({ action: z.literal('add_sheet'), sheet: filled }),
  z.object({ action: z.literal('insert_row'), sheet, after: line }),
  z.object({ action: z.literal('delete_rows'), sheet, rows: lines }),
  z.object({ action: z.literal('delete_columns'), sheet, columns: lines }),
  z.object({ action: z.literal('reorder_rows'), sheet, rows: lines }),
]);

type SetCell = Extract<z.infer<typeof operationShape>, { action: 'set_cell' }>;

const rising = (indexes: number[]): number[] => [...new Set(indexes)].sort((a, b) => a - b);

export function applyToWorkbook(workbook: Workbook, raw: Args): void {
  const operation = conform(operationShape, { action: 'set_cell', ...raw }, 'The operation');
  const { sheets } = workbook;
  workbook.isEdited = true;
  if (operation.action === 'add_sheet') addSheet(workbook, operation.sheet);
  const name = operation.sheet ?? (sheets.some((each) => each.name === 'Sheet1') ? 'Sheet1' : sheets[0].name);
  workbook.active = sheetIndex(workbook, name);
  switch (operation.action) {
    case 'set_cell':
      setCell(workbook, sheets[workbook.active], operation);
      break;
    case 'insert_row':
      applyMove(workbook, { sheet: name, axis: 'row', kind: 'insert', at: operation.after + 1 });
      fillDown(workbook, sheets[workbook.active], operation.after);
      break;
    case 'delete_rows':
      applyMove(workbook, { sheet: name, axis: 'row', kind: 'delete', lines: rising(operation.rows) });
      break;
    case 'delete_columns':
      applyMove(workbook, { sheet: name, axis: 'column', kind: 'delete', lines: rising(operation.columns) });
      break;
    case 'reorder_rows': {
      const slots = rising(operation.rows);
      if (slots.length < operation.rows.length) refuse('A row is listed twice.');
      const places = new Map(operation.rows.map((row, index) => [row, slots[index]]));
      applyMove(workbook, { sheet: name, axis: 'row', kind: 'reorder', lines: slots, places });
    }
  }
}

function addSheet({ sheets, file }: Workbook, name: string): void {
  if (file.kind === 'CSV') refuse('A CSV file holds only one sheet.');
  if (/[[\]*?:/\\]|^'|'$/.test(name)) refuse('The name of a sheet cannot hold [ ] * ? : / \\ or be in apostrophes.');
  if (file.kind === 'XLSX' && name.length > 31)
    refuse('In an XLSX file, the name of a sheet has at most 31 characters.');
  if (sheets.some((each) => each.name.toLowerCase() === name.toLowerCase())) {
    refuse(`There is a sheet named "${name}" already.`);
  }
  sheets.push({ name: xmlText(name), rows: [], merges: [] });
}

/** A new row gets the formulas of the one above it. */
function fillDown({ file }: Workbook, sheet: Sheet, row: number): void {
  sheet.rows[row]?.forEach((cell, column) => {
    const formula = cell.formula && copiedFormula(cell.formula, file.dialect, 1);
    if (formula) put(sheet, { row: row + 1, column }, { ...cell, formula, isStale: true, isEdited: true });
  });
}

function contentOf({ file }: Workbook, { value, value_type: type }: SetCell, like?: Cell): Cell {
  if (type === 'string' || value === '') return { type: 'string', text: xmlText(value), style: like?.style };
  if (type === 'auto') return typedCell(xmlText(value), file, like);
  const amount = type === 'date' ? readDate(value, file)?.amount : NUMBER.test(value) ? Number(value) : undefined;
  if (amount === undefined || !Number.isFinite(amount)) {
    refuse(`"${value}" is not ${type === 'date' ? 'a date, such as 2024-03-31' : 'a number, such as 1234.5'}.`);
  }
  return withAmount(like?.type === type ? like : { type, text: '', style: like?.style }, amount, file, true);
}

function setCell(workbook: Workbook, sheet: Sheet, operation: SetCell): void {
  const at: Position = positionOf(operation.cell);
  const merged = sheet.merges.find((area) => holds(area, at));
  if (merged && addressOf(merged.from) !== addressOf(at) && operation.value !== '') {
    refuse(`${operation.cell} is hidden under a merged cell. Write to the top left cell of the merged area.`);
  }
  if (cellAt(sheet, at)?.isArray)
    refuse(`${operation.cell} is part of an array formula, which cannot be changed here.`);
  if (sheet.tableHeaders?.some((area) => holds(area, at))) {
    refuse(`${operation.cell} heads a column of an Excel table, and formulas may use its name. Rename it in Excel.`);
  }
  const like = cellAt(sheet, operation.like ? positionOf(operation.like) : at);
  put(sheet, at, { ...contentOf(workbook, operation, like), isEdited: true });
}
