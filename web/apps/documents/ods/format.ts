import { element, type Report } from '../../protocol.ts';
import { type Drawing, drawing, tag } from '../../shared/picture.ts';
import { clip, count } from '../../shared/words.ts';
import type { Format } from '../format.ts';
import { copyXml } from '../xml.ts';
import { addressOf, columnName } from './cells.ts';
import { applyToSpreadsheet, sheetIndex } from './operations.ts';
import { blankSpreadsheet, type Spreadsheet, writeSpreadsheet } from './package.ts';
import { filledCells, nameOf, sheetsOf } from './table.ts';
import { spreadsheetTools, TARGET } from './tools.ts';

const DRAWN = { rows: 30, columns: 10 };
const CELL = { width: 92, height: 26, margin: 36 };

export const libreoffice: Format<Spreadsheet> = {
  id: 'libreoffice',
  name: 'LibreOffice Calc',
  description: 'A spreadsheet of cells.',
  limitations: ['Formulas are not recalculated until the file is opened in LibreOffice. Macros never run.'],
  actionTypes: ['modify_file', 'set_value', 'navigate'],
  target: TARGET,
  blank: blankSpreadsheet,
  copy: (spreadsheet) => ({ ...spreadsheet, content: copyXml(spreadsheet.content) }),
  apply: applyToSpreadsheet,
  navigate(spreadsheet, name): void {
    spreadsheet.sheet = sheetIndex(spreadsheet, name);
  },
  report,
  draw,
  write: writeSpreadsheet,
  operations: spreadsheetTools,
};

function report({ content, sheet }: Spreadsheet): Report {
  const sheets = sheetsOf(content);
  const names = sheets.map(nameOf);
  const elements = sheets.flatMap((each, index) =>
    filledCells(each).map((cell) =>
      element({
        id: `${names[index]}!${addressOf(cell)}`,
        type: 'cell',
        label: addressOf(cell),
        value: cell.value,
        data_type: cell.type,
        actions: ['set_cell'],
        metadata: { sheet: names[index], text: cell.text, ...(cell.formula && { formula: cell.formula }) },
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

function draw({ content, sheet }: Spreadsheet): Drawing {
  const sheets = sheetsOf(content);
  const cells = filledCells(sheets[sheet]);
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
    tag('text', { x: 8, y: height + 18, 'font-weight': 'bold' }, nameOf(sheets[sheet])),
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
