import { getFormatFromId, getFormatInfo } from 'numfmt';
import { refuse } from '../../shared/refuse.ts';
import { childElements, childNamed, elementsNamed } from '../xml.ts';
import type { Archive } from '../zip.ts';
import { type Area, addressOf, type Position, positionOf } from './addresses.ts';
import { type Cell, type CellType, cellCounter, isFilled, markArray, put, type Sheet, type Workbook } from './model.ts';
import { copiedFormula, referencesIn } from './references.ts';
import { daysOf, withAmount } from './values.ts';
import { isTrue, Parts } from './xlsx-parts.ts';
import { placedCells, writeXlsx } from './xlsx-write.ts';

type Look = { type: CellType; notation: string };

const CONVENTIONS = { kind: 'XLSX', decimalMark: '.' } as const;
const GENERAL: Look = { type: 'float', notation: 'General' };
const TYPES: Record<string, CellType> = {
  date: 'date',
  datetime: 'date',
  time: 'time',
  percent: 'percentage',
  currency: 'currency',
};
/** Of the formats that a file names only by number, these follow the reader's locale. They are shown as ISO dates. */
const LOCAL_DATES: Record<string, string> = { 14: 'yyyy-mm-dd', 22: 'yyyy-mm-dd hh:mm' };

function looksOf(parts: Parts): Look[] {
  const [styles] = parts.related(parts.workbookPath, 'styles').map(({ path }) => parts.read(path));
  const listed = (name: string): Element[] => (styles ? elementsNamed(styles, name).flatMap(childElements) : []);
  const own = new Map(
    listed('numFmts').map((node) => [node.getAttribute('numFmtId'), node.getAttribute('formatCode')]),
  );
  return listed('cellXfs').map((node) => {
    const id = node.getAttribute('numFmtId');
    const notation = own.get(id) || LOCAL_DATES[id ?? ''] || getFormatFromId(Number(id));
    return notation ? { type: TYPES[getFormatInfo(notation).type] ?? 'float', notation } : GENERAL;
  });
}

/** Without the phonetic readings that Japanese workbooks add. */
function stringOf(node: Element): string {
  const pieces = elementsNamed(node, 't').filter((piece) => piece.parentElement?.localName !== 'rPh');
  return unescaped(pieces.map((piece) => piece.textContent).join(''));
}

const unescaped = (text: string): string =>
  text
    .replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');

function areaOf(node: Element): Area {
  const [from, to = from] = (node.getAttribute('ref') ?? '').split(':').map(positionOf);
  return { from, to };
}

export function readXlsx(archive: Archive, subject: string): Workbook {
  const parts = new Parts(archive, subject);
  const { workbookPath, dateOffset } = parts;
  const looks = looksOf(parts);
  const strings = parts
    .related(workbookPath, 'sharedStrings')
    .flatMap(({ path }) => childElements(parts.read(path)).map(stringOf));
  const counted = cellCounter();

  function contentOf(node: Element, at: Position): Cell {
    const [kind, style] = [node.getAttribute('t') ?? 'n', node.getAttribute('s') ?? undefined];
    const stored = childNamed(node, 'v')?.textContent ?? '';
    const damaged = (): never => refuse(`${subject} is damaged: the value of ${addressOf(at)} cannot be read.`);
    const look = { ...(looks[Number(style ?? 0)] ?? GENERAL), style, text: '' };
    if (kind === 'inlineStr') return { type: 'string', text: stringOf(node), style };
    if (kind === 'str' || kind === 'e') return { type: 'string', text: unescaped(stored), style };
    if (stored === '') return { ...look, isStale: childNamed(node, 'f') !== undefined };
    if (kind === 's') return { type: 'string', text: strings[Number(stored)] ?? damaged(), style };
    if (kind === 'b') return withAmount({ ...look, type: 'boolean' }, Number(stored), CONVENTIONS);
    if (kind === 'd') return withAmount({ ...look, type: 'date' }, daysOf(stored) ?? damaged(), CONVENTIONS);
    const amount = Number(stored) + (look.type === 'date' ? dateOffset : 0);
    return Number.isFinite(amount) ? withAmount(look, amount, CONVENTIONS) : damaged();
  }

  function sheetOf({ name, path, node: entry }: Parts['sheets'][number]): Sheet {
    const root = parts.read(path);
    const merges = elementsNamed(root, 'mergeCell').map(areaOf);
    const sheet: Sheet = { name, rows: [], merges, isProtected: isTrue(childNamed(root, 'sheetProtection'), 'sheet') };
    sheet.isHidden = /hidden/i.test(entry.getAttribute('state') ?? '');
    const shared = new Map<string | null, Position & { formula: string }>();
    const arrays: Area[] = [];
    for (const { node, at } of placedCells(root).flatMap(({ cells }) => cells)) {
      const holder = childNamed(node, 'f');
      let formula = holder?.textContent || undefined;
      if (holder?.getAttribute('t') === 'shared') {
        const first = shared.get(holder.getAttribute('si'));
        if (formula) shared.set(holder.getAttribute('si'), { ...at, formula });
        else if (first) formula = copiedFormula(first.formula, 'excel', at.row - first.row, at.column - first.column);
      } else if (holder?.hasAttribute('ref')) arrays.push(areaOf(holder));
      const cell = { ...contentOf(node, at), formula };
      if (!isFilled(cell)) continue;
      counted(1);
      put(sheet, at, cell);
    }
    const tables = parts.related(path, 'table').map((table) => areaOf(parts.read(table.path)));
    sheet.tableHeaders = tables.map(({ from, to }) => ({ from, to: { ...to, row: from.row } }));
    if (tables.length > 0) sheet.pinned = { column: 'an Excel table' };
    if (parts.related(path, 'pivotTable').length > 0) sheet.pinned = { row: 'a pivot table', column: 'a pivot table' };
    for (const area of arrays) markArray(sheet, area);
    return sheet;
  }

  const listed = parts.sheets;
  if (listed.length === 0) refuse(`${subject} is damaged: it has no sheet.`);
  const root = parts.read(workbookPath);
  const inView = elementsNamed(root, 'sheet')[
    Number(elementsNamed(root, 'workbookView')[0]?.getAttribute('activeTab'))
  ];
  const links = [
    ...elementsNamed(root, 'definedName')
      .map((node) => ({ owner: `the name ${node.getAttribute('name')}`, formula: node.textContent }))
      .filter(({ owner }) => !owner.includes('_xlnm.')),
    ...parts.chartPaths
      .flatMap((path) => elementsNamed(parts.read(path), 'f'))
      .map((node) => ({ owner: 'a chart', formula: node.textContent }))
      .filter(({ formula }) => referencesIn(formula, 'excel').length > 0),
  ];
  const types = looks.map(({ type }) => type);
  return {
    file: {
      ...CONVENTIONS,
      dialect: 'excel',
      write: (workbook) => writeXlsx(new Parts(archive, subject), types, workbook),
    },
    sheets: listed.map(sheetOf),
    active: Math.max(
      0,
      listed.findIndex(({ node }) => node === inView),
    ),
    moves: [],
    links,
    isEdited: false,
  };
}
