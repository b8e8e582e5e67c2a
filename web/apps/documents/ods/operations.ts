import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, filled, or, scalar } from '../../shared/shape.ts';
import { xmlText } from '../xml.ts';
import { type Position, positionOf } from './cells.ts';
import type { Spreadsheet } from './package.ts';
import {
  cellsIn,
  linesOf,
  nameOf,
  OFFICE,
  paragraphsOf,
  repeatAttribute,
  repeatsOf,
  sheetsOf,
  TABLE,
  TEXT,
} from './table.ts';

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const VALUE_ATTRIBUTE = /^(formula|currency|value-type|(\w+-)?value|number-matrix-.*)$/;

const operationShape = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('set_cell'),
    sheet: z.optional(filled),
    cell: filled,
    value: scalar,
    value_type: or(z.enum(['string', 'float', 'percentage', 'currency']), 'string'),
  }),
  z.object({ action: z.literal('add_sheet'), sheet: filled }),
]);

export function applyToSpreadsheet(spreadsheet: Spreadsheet, raw: Args): void {
  const operation = conform(operationShape, { action: 'set_cell', ...raw }, 'The operation');
  spreadsheet.isEdited = true;
  const sheets = sheetsOf(spreadsheet.content);
  if (operation.action === 'add_sheet') {
    addSheet(sheets, operation.sheet);
    spreadsheet.sheet = sheets.length;
    return;
  }
  const name = operation.sheet ?? (sheets.map(nameOf).includes('Sheet1') ? 'Sheet1' : nameOf(sheets[0]));
  spreadsheet.sheet = sheetIndex(spreadsheet, name);
  const cell = reach(sheets[spreadsheet.sheet], positionOf(operation.cell));
  if (cell.localName === 'covered-table-cell' && operation.value !== '') {
    refuse(`${operation.cell} is hidden under a merged cell. Write to the top left cell of the merged area.`);
  }
  fill(cell, operation.value, operation.value_type);
}

export function sheetIndex({ content }: Spreadsheet, name: string): number {
  const names = sheetsOf(content).map(nameOf);
  if (!names.includes(name)) refuse(`There is no sheet "${name}". The sheets are: ${names.join(', ')}.`);
  return names.indexOf(name);
}

function addSheet(sheets: Element[], name: string): void {
  if (/[[\]*?:/\\]|^'|'$/.test(name)) refuse('The name of a sheet cannot hold [ ] * ? : / \\ or be in apostrophes.');
  if (sheets.some((sheet) => nameOf(sheet).toLowerCase() === name.toLowerCase())) {
    refuse(`There is a sheet named "${name}" already.`);
  }
  const sheet = create(sheets[0], 'table');
  sheet.setAttributeNS(TABLE, 'table:name', xmlText(name));
  sheet.append(create(sheet, 'table-column'), create(sheet, 'table-row'));
  sheets.at(-1)?.after(sheet);
}

function create(near: Element, name: string): Element {
  const node = near.ownerDocument.createElementNS(TABLE, `table:${name}`);
  if (name === 'table-row') node.append(create(near, 'table-cell'));
  return node;
}

function repeated(node: Element, times: number): Element {
  if (times > 1) node.setAttributeNS(TABLE, `table:${repeatAttribute(node)}`, String(times));
  else node.removeAttributeNS(TABLE, repeatAttribute(node));
  return node;
}

/** The element that stands for this one cell. Repeats are split around it, and the table grows to hold it. */
function reach(sheet: Element, { row, column }: Position): Element {
  const columns = linesOf(sheet, 'column');
  const missing = column + 1 - columns.reduce((sum, each) => sum + repeatsOf(each), 0);
  if (missing > 0 && columns.length > 0) {
    outermost(columns.at(-1) as Element, sheet).after(repeated(create(sheet, 'table-column'), missing));
  }
  const line = single(sheet, linesOf(sheet, 'row'), row, 'table-row');
  return single(line, cellsIn(line), column, 'table-cell');
}

function outermost(node: Element, parent: Element): Element {
  return node.parentElement === parent ? node : outermost(node.parentElement as Element, parent);
}

function single(parent: Element, runs: Element[], index: number, name: string): Element {
  let start = 0;
  for (const run of runs) {
    const end = start + repeatsOf(run);
    if (index < end) {
      if (index > start) run.before(repeated(run.cloneNode(true) as Element, index - start));
      if (index < end - 1) run.after(repeated(run.cloneNode(true) as Element, end - index - 1));
      return repeated(run, 1);
    }
    start = end;
  }
  const added = create(parent, name);
  const last = runs.at(-1);
  if (last) outermost(last, parent).after(added);
  else parent.append(added);
  if (index > start) added.before(repeated(create(parent, name), index - start));
  return added;
}

/** The cell keeps its style, its comment and its span. */
function fill(cell: Element, value: string, type: string): void {
  const currency = cell.getAttributeNS(OFFICE, 'currency');
  for (const attribute of Array.from(cell.attributes)) {
    if (VALUE_ATTRIBUTE.test(attribute.localName)) cell.removeAttributeNode(attribute);
  }
  for (const paragraph of paragraphsOf(cell)) paragraph.remove();
  if (value === '') return;
  cell.setAttributeNS(OFFICE, 'office:value-type', type);
  if (type !== 'string') {
    if (!NUMBER.test(value) || !Number.isFinite(Number(value))) refuse(`"${value}" is not a number, such as 1234.5.`);
    cell.setAttributeNS(OFFICE, 'office:value', value);
    if (type === 'currency' && currency) cell.setAttributeNS(OFFICE, 'office:currency', currency);
  }
  for (const line of xmlText(value).split('\n')) cell.append(paragraphOf(cell.ownerDocument, line));
}

/** OpenDocument collapses white space, so all but single spaces between words are written as elements. */
function paragraphOf(document: Document, line: string): Element {
  const paragraph = document.createElementNS(TEXT, 'text:p');
  for (const [index, part] of line.split(/(\t|^ | $|(?<= ) )/).entries()) {
    paragraph.append(index % 2 === 0 ? part : document.createElementNS(TEXT, part === '\t' ? 'text:tab' : 'text:s'));
  }
  return paragraph;
}
