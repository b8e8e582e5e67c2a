import { element, type Report } from '../../protocol.ts';
import { type Drawing, drawing, tag } from '../../shared/picture.ts';
import { clip, count } from '../../shared/words.ts';
import type { Format } from '../format.ts';
import { addressOf, columnName } from './addresses.ts';
import { copyWorkbook, filledCells, sheetIndex, type Workbook } from './model.ts';
import { blankWorkbook } from './ods-read.ts';
import { applyToWorkbook } from './operations.ts';
import { recalculate } from './recalculate.ts';
import { cellTools } from './tools-cells.ts';
import { readingTools } from './tools-read.ts';
import { tableTools } from './tools-table.ts';
import { viewOf } from './view.ts';
import { TARGET } from './writing.ts';

const DRAWN = { rows: 30, columns: 10 };
const CELL = { width: 92, height: 26, margin: 36 };

export const libreoffice: Format<Workbook> = {
  id: 'libreoffice',
  name: 'LibreOffice Calc',
  description: 'A spreadsheet of cells.',
  limitations: ['Only arithmetic and a few functions are recalculated here. Macros never run.'],
  actionTypes: ['modify_file', 'set_value', 'navigate'],
  target: TARGET,
  blank: blankWorkbook,
  copy: copyWorkbook,
  apply: applyToWorkbook,
  finish: recalculate,
  navigate(workbook, name): void {
    workbook.active = sheetIndex(workbook, name);
  },
  report,
  draw,
  write: (workbook) => workbook.file.write(workbook),
  operations: (current) => [tableTools, readingTools, cellTools].flatMap((tools) => tools(() => viewOf(current()))),
};

function report({ sheets, active: sheet }: Workbook): Report {
  const names = sheets.map(({ name }) => name);
  const elements = sheets.flatMap((each) =>
    filledCells(each).map(({ cell: { type, amount, text, formula, isStale }, ...at }) =>
      element({
        id: `${each.name}!${addressOf(at)}`,
        type: 'cell',
        label: addressOf(at),
        value: amount !== undefined && /^(float|percentage|currency)$/.test(type) ? String(amount) : text,
        data_type: type,
        actions: ['set_cell'],
        metadata: { sheet: each.name, text, ...(formula && { formula }), ...(isStale && { stale: true }) },
      }),
    ),
  );
  return {
    elements,
    summary: `A spreadsheet with ${count(elements.length, 'filled cell')} in ${count(sheets.length, 'sheet')}.`,
    state: { current_view: names[sheet] },
    navigation: {
      available_views: names.map((name) => ({ id: name, label: name, description: '' })),
      current_path: names[sheet],
      reachable_from_here: names,
    },
  };
}

function draw({ sheets, active: sheet }: Workbook): Drawing {
  const cells = filledCells(sheets[sheet]).map(({ cell, ...at }) => ({ ...cell, ...at }));
  const shown = cells.filter(({ row, column }) => row < DRAWN.rows && column < DRAWN.columns);
  const rows = Math.max(9, ...shown.map(({ row }) => row + 2));
  const columns = Math.max(4, ...shown.map(({ column }) => column + 1));
  const left = (column: number): number => CELL.margin + column * CELL.width;
  const top = (row: number): number => (row + 1) * CELL.height;
  const [width, height] = [left(columns), top(rows)];
  const heading = (x: number, y: number, text: string): string =>
    tag('text', { x, y: y + 18, fill: '#475569', 'text-anchor': 'middle' }, text);

  const parts = [
    tag('rect', { width, height: CELL.height, fill: '#f1f5f9' }),
    tag('rect', { width: CELL.margin, height, fill: '#f1f5f9' }),
    tag('text', { x: 8, y: height + 18, 'font-weight': 'bold' }, sheets[sheet].name),
  ];
  for (let row = 0; row <= rows; row++) {
    parts.push(tag('path', { d: `M0 ${top(row)}H${width}`, stroke: '#cbd5e1' }));
    if (row < rows) parts.push(heading(CELL.margin / 2, top(row), String(row + 1)));
  }
  for (let column = 0; column < columns; column++) {
    parts.push(tag('path', { d: `M${left(column)} 0V${height}`, stroke: '#cbd5e1' }));
    parts.push(heading(left(column) + CELL.width / 2, 0, columnName(column)));
  }
  for (const { row, column, text, type } of shown) {
    const [x, anchor] = type === 'string' ? [left(column) + 5, 'start'] : [left(column + 1) - 5, 'end'];
    parts.push(tag('text', { x, y: top(row) + 18, 'text-anchor': anchor }, clip(text, 12)));
  }
  const complete = sheets.length === 1 && shown.length === cells.length && shown.every(({ text }) => text.length <= 12);
  return drawing({ x: 0, y: 0, width, height: height + CELL.height }, parts, complete);
}
