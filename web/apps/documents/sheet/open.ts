/** Loaded when a spreadsheet is opened, as only those need the library of number formats. */
import type { DocumentAdapter } from '../../adapter.ts';
import { OpenDocument } from '../document.ts';
import { libreoffice } from './format.ts';
import type { Sheet, Workbook } from './model.ts';
import { recalculate } from './recalculate.ts';
import { tableOf } from './table.ts';

export { readCsv } from './csv.ts';
export { readOds } from './ods-read.ts';
export { readXlsx } from './xlsx-read.ts';

const MOST_COVER_LINES = 12;

/** A first sheet that holds a few lines of notes and no table is a cover, and requests are about the table behind it. */
function sheetToShow({ sheets, active, file }: Workbook): number {
  if (active > 0 || sheets.length === 1) return active;
  const { columns, records } = tableOf(sheets[0], file.dialect);
  const isCover = sheets[0].isHidden || (columns.length < 2 && records.length < MOST_COVER_LINES);
  const holdsTable = (sheet: Sheet): boolean => {
    const table = tableOf(sheet, file.dialect);
    return !sheet.isHidden && table.header !== undefined && table.columns.length > 1 && table.records.length > 0;
  };
  return isCover ? Math.max(0, sheets.findIndex(holdsTable)) : 0;
}

export function openWorkbook(workbook: Workbook, filename: string): DocumentAdapter {
  // Libraries such as openpyxl save formulas without their results.
  recalculate(workbook);
  return new OpenDocument(libreoffice, { ...workbook, active: sheetToShow(workbook) }, filename);
}
