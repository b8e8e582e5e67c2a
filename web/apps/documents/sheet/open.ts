/** Loaded when a spreadsheet is opened, as only those need the library of number formats. */
import type { DocumentAdapter } from '../../adapter.ts';
import { OpenDocument } from '../document.ts';
import { libreoffice } from './format.ts';
import type { Workbook } from './model.ts';
import { recalculate } from './recalculate.ts';

export { readCsv } from './csv.ts';
export { readOds } from './ods-read.ts';
export { readXlsx } from './xlsx-read.ts';

export function openWorkbook(workbook: Workbook, filename: string): DocumentAdapter {
  // Libraries such as openpyxl save formulas without their results.
  recalculate(workbook);
  return new OpenDocument(libreoffice, workbook, filename);
}
