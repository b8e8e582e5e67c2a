import { decodeText } from '../../../../core/text/decode.ts';
import { refuse } from '../../shared/refuse.ts';

import { blankPackage, bodyOf, OFFICE, type Package, STYLE, TABLE } from '../odf/package.ts';
import { paragraphsOf, textOf } from '../odf/text.ts';
import { elementsNamed, parseXml } from '../xml.ts';
import type { Area } from './addresses.ts';
import {
  type Cell,
  type CellType,
  cellCounter,
  filledCells,
  markArray,
  put,
  type Sheet,
  type Workbook,
} from './model.ts';
import { cellsIn, chartsOf, linesOf, repeatsOf, tablesOf } from './ods-lines.ts';
import { writeOds } from './ods-write.ts';
import { dateOrderOf, daysOf, readNumber } from './values.ts';

export function blankWorkbook(): Workbook {
  const sheet =
    '<table:table table:name="Sheet1"><table:table-column/><table:table-row><table:table-cell/></table:table-row></table:table>';
  return readOds(blankPackage('spreadsheet', sheet), 'The blank spreadsheet');
}

function amountOf(type: string, stored: (name: string) => string | null): number | undefined {
  if (type === 'date') return daysOf(stored('date-value') ?? '');
  if (type === 'boolean') return Number(stored('boolean-value') === 'true');
  if (type !== 'time') return type !== 'string' && stored('value') ? Number(stored('value')) : undefined;
  const [, hours, minutes, seconds] = /^PT(\d+)H(\d+)M([\d.]+)S$/.exec(stored('time-value') ?? '') ?? [];
  return hours ? (Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600) / 24 : undefined;
}

function cellOf(node: Element): Cell | undefined {
  const stored = (name: string): string | null => node.getAttributeNS(OFFICE, name);
  const unshown = ['value', 'string-value', 'date-value', 'time-value', 'boolean-value'];
  const text = paragraphsOf(node).map(textOf).join('\n') || unshown.map(stored).find(Boolean) || '';
  const formula = node.getAttributeNS(TABLE, 'formula') ?? undefined;
  if (text === '' && !formula) return undefined;
  const type = stored('value-type') ?? 'string';
  const amount = amountOf(type, stored);
  const style = node.getAttributeNS(TABLE, 'style-name') ?? undefined;
  const isStale = text === '' && !node.firstElementChild && !stored('value-type');
  const notation = stored('currency') ?? undefined;
  return {
    type: amount === undefined ? 'string' : (type as CellType),
    text,
    amount,
    formula,
    style,
    notation,
    isStale,
  };
}

/** Empty repeats, which run to the edge of the sheet, are skipped and never expanded. */
function sheetOf(table: Element, counted: (more: number) => void): Sheet {
  const isProtected = table.getAttributeNS(TABLE, 'protected') === 'true';
  const sheet: Sheet = { name: table.getAttributeNS(TABLE, 'name') ?? '', rows: [], merges: [], isProtected };
  const arrays: Area[] = [];
  let row = 0;
  for (const line of linesOf(table, 'row')) {
    const height = repeatsOf(line);
    let column = 0;
    for (const node of cellsIn(line)) {
      const width = repeatsOf(node);
      const cell = cellOf(node);
      if (cell) counted(width * height);
      for (let index = 0; cell && index < width * height; index++) {
        put(sheet, { row: row + Math.floor(index / width), column: column + (index % width) }, cell);
      }
      for (const [kind, areas] of [
        ['', sheet.merges],
        ['matrix-', arrays],
      ] as const) {
        const [down, across] = ['rows', 'columns'].map((axis) =>
          Number(node.getAttributeNS(TABLE, `number-${kind}${axis}-spanned`)),
        );
        const to = { row: row + (down || 1) - 1, column: column + (across || 1) - 1 };
        if (down + across > 0) areas.push({ from: { row, column }, to });
      }
      column += width;
    }
    row += height;
  }
  for (const area of arrays) markArray(sheet, area);
  return sheet;
}

export function readOds(source: Package, subject: string): Workbook {
  const counted = cellCounter();
  const hiding = elementsNamed(source.content, 'table-properties')
    .filter((node) => node.getAttributeNS(TABLE, 'display') === 'false')
    .map((node) => node.parentElement?.getAttributeNS(STYLE, 'name'));
  const sheets = tablesOf(source.content).map((table) => ({
    ...sheetOf(table, counted),
    isHidden: hiding.includes(table.getAttributeNS(TABLE, 'style-name')),
  }));
  if (sheets.length === 0) refuse(`${subject} is damaged: it has no sheet.`);
  const cells = sheets.flatMap(filledCells).map(({ cell }) => cell);
  const fraction = cells.find(({ type, amount = 0 }) => /^(float|currency)$/.test(type) && !Number.isInteger(amount));
  const hasCommas = fraction && readNumber(fraction.text, ',')?.amount === fraction.amount;

  const body = bodyOf(source.content) as Element;
  const charts = chartsOf(source).map(([path, bytes]) => parseXml(decodeText(bytes, path), path));
  const link = (owner: string, address: string | null): Workbook['links'] =>
    address ? [{ owner, formula: `[${address}]` }] : [];
  const links = [
    ...elementsNamed(body, 'named-range').flatMap((node) =>
      link(`the name ${node.getAttributeNS(TABLE, 'name')}`, node.getAttributeNS(TABLE, 'cell-range-address')),
    ),
    ...[body, ...charts]
      .flatMap((root) => elementsNamed(root, 'series'))
      .flatMap((node) => link('a chart', node.getAttributeNS(node.namespaceURI, 'values-cell-range-address'))),
  ];
  return {
    file: {
      kind: 'ODS',
      dialect: 'odf',
      decimalMark: hasCommas ? ',' : '.',
      dateOrder: dateOrderOf(cells.flatMap(({ type, text }) => (type === 'date' ? text : []))),
      write: (workbook) => writeOds(source, workbook),
    },
    sheets,
    active: 0,
    moves: [],
    links,
    isEdited: false,
  };
}
