import { type Bytes, encode } from '../../shared/text.ts';
import { numberedName } from '../../shared/words.ts';
import { childElements, childNamed, elementsNamed } from '../xml.ts';
import { addressOf, type Position, positionOf } from './addresses.ts';
import { type Cell, type CellType, filledCells, isFilled, type Move, type Sheet, type Workbook } from './model.ts';
import { positionAfter } from './moves.ts';
import { followMoves } from './xlsx-follow.ts';
import { addChild, type Parts, relationsPath } from './xlsx-parts.ts';

type Row = { node: Element; cells: Map<number, Element> };

const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const CONTENT_TYPES = '[Content_Types].xml';
/** The built-in format that shows a type, for a cell whose own would show it as a plain number. */
const FORMAT_IDS: Partial<Record<CellType, number>> = { date: 14, time: 21, percentage: 10 };
const AFTER_CALCULATION = /^(oleSize|customWorkbookViews|pivotCaches|smartTag|webPublish|fileRecoveryPr|extLst)/;

/** A row or a cell without an address follows the one before it. */
export function placedCells(
  sheet: Element,
): { node: Element; row: number; cells: { node: Element; at: Position }[] }[] {
  let row = -1;
  return childElements(childNamed(sheet, 'sheetData') ?? addChild(sheet, 'sheetData')).map((line) => {
    row = Number(line.getAttribute('r') ?? row + 2) - 1;
    let column = -1;
    const cells = childElements(line).flatMap((node) => {
      if (node.localName !== 'c') return [];
      const address = node.getAttribute('r');
      column = address ? positionOf(address).column : column + 1;
      return { node, at: { row, column } };
    });
    return { node: line, row, cells };
  });
}

/** Gives the style that shows a type, and is otherwise like a given one. */
function styler(parts: Parts, types: CellType[]): (style: string, type: CellType) => string {
  const [relation] = parts.related(parts.workbookPath, 'styles');
  const made = new Map<string, string>();
  return (style, type) => {
    const id = FORMAT_IDS[type];
    if (!id || !relation || types[Number(style)] === type) return style;
    const [list] = elementsNamed(parts.change(relation.path), 'cellXfs');
    if (!made.has(type + style) && list?.children[Number(style)]) {
      const added = list.appendChild(list.children[Number(style)].cloneNode(true) as Element);
      added.setAttribute('numFmtId', String(id));
      added.setAttribute('applyNumberFormat', '1');
      list.setAttribute('count', String(list.childElementCount));
      made.set(type + style, String(list.childElementCount - 1));
    }
    return made.get(type + style) ?? style;
  };
}

function fill(node: Element, cell: Cell, dateOffset: number): void {
  const { type, amount, formula } = cell;
  const text = cell.text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  node.replaceChildren();
  for (const name of ['t', 'cm', 'vm']) node.removeAttribute(name);
  if (formula) addChild(node, 'f').textContent = formula;
  if (!isFilled(cell) || cell.isStale) return;
  if (amount !== undefined) {
    if (type === 'boolean') node.setAttribute('t', 'b');
    addChild(node, 'v').textContent = String(type === 'date' ? amount - dateOffset : amount);
  } else if (formula) {
    node.setAttribute('t', text.startsWith('#') ? 'e' : 'str');
    addChild(node, 'v').textContent = text;
  } else {
    node.setAttribute('t', 'inlineStr');
    const words = addChild(addChild(node, 'is'), 't');
    words.setAttributeNS('http://www.w3.org/XML/1998/namespace', 'xml:space', 'preserve');
    words.textContent = text;
  }
}

const inOrder = <T>(map: Map<number, T>): [number, T][] => [...map].sort(([a], [b]) => a - b);

function writeSheet(root: Element, sheet: Sheet, moves: Move[], write: (node: Element, cell: Cell) => void): void {
  const rows = new Map<number, Row>();
  const rowMoves = moves.filter(({ axis }) => axis === 'row');
  for (const { node, row, cells } of placedCells(root)) {
    const to = positionAfter(rowMoves, { row, column: 0 });
    const kept = cells.flatMap(({ node, at }): [number, Element][] => {
      const place = positionAfter(moves, at);
      return place ? [[place.column, node]] : [];
    });
    if (to) rows.set(to.row, { node, cells: new Map(kept) });
  }
  const data = childNamed(root, 'sheetData') as Element;
  sheet.rows.forEach((cells, row) => {
    cells.forEach((cell, column) => {
      // Every formula is written out, as one that others share may be gone.
      if (cell.isArray || !(cell.isEdited || cell.formula)) return;
      const line = rows.get(row) ?? { node: addChild(data, 'row'), cells: new Map() };
      const node = line.cells.get(column) ?? addChild(line.node, 'c');
      rows.set(row, line);
      line.cells.set(column, node);
      write(node, cell);
    });
  });
  data.replaceChildren();
  for (const [row, { node, cells }] of inOrder(rows)) {
    node.setAttribute('r', String(row + 1));
    node.removeAttribute('spans');
    for (const [column, cell] of cells) cell.setAttribute('r', addressOf({ row, column }));
    node.replaceChildren(...inOrder(cells).map(([, cell]) => cell));
    data.append(node);
  }
  const column = filledCells(sheet).reduce((last, at) => Math.max(last, at.column), 0);
  childNamed(root, 'dimension')?.setAttribute(
    'ref',
    `A1:${addressOf({ row: Math.max(sheet.rows.length - 1, 0), column })}`,
  );
}

function addSheet(parts: Parts, name: string): void {
  const { workbookPath } = parts;
  const [first] = parts.sheets;
  const relations = parts.related(workbookPath);
  const path = `${numberedName('xl/worksheets/sheet', (stem) => parts.files.has(`${stem}.xml`))}.xml`;
  parts.files.set(path, encode(`<worksheet xmlns="${first.node.namespaceURI}"><sheetData/></worksheet>`));
  addChild(parts.change(CONTENT_TYPES), 'Override', { PartName: `/${path}`, ContentType: `${TYPE}.worksheet+xml` });
  const Id = numberedName('sheet', (id) => relations.some((relation) => relation.id === id));
  const Type = relations.find(({ type }) => type === 'worksheet')?.node.getAttribute('Type') ?? '';
  addChild(parts.change(relationsPath(workbookPath)), 'Relationship', { Id, Type, Target: `/${path}` });
  const list = first.node.parentElement as Element;
  const sheetId = Math.max(...childElements(list).map((node) => Number(node.getAttribute('sheetId')))) + 1;
  const { namespaceURI, name: idName } = Array.from(first.node.attributes).find(
    ({ localName }) => localName === 'id',
  ) as Attr;
  addChild(list, 'sheet', { name, sheetId }).setAttributeNS(namespaceURI, idName, Id);
}

/** Excel then works out every formula on opening. Its list of them would name cells that have moved, so it goes. */
function askForCalculation(parts: Parts): void {
  const root = parts.change(parts.workbookPath);
  const following = childElements(root).find(({ localName }) => AFTER_CALCULATION.test(localName)) ?? null;
  (childNamed(root, 'calcPr') ?? root.insertBefore(addChild(root, 'calcPr'), following)).setAttribute(
    'fullCalcOnLoad',
    '1',
  );
  for (const { path, node } of parts.related(parts.workbookPath, 'calcChain')) {
    parts.change(relationsPath(parts.workbookPath)).removeChild(node);
    parts.files.delete(path);
    childElements(parts.change(CONTENT_TYPES))
      .find((each) => each.getAttribute('PartName') === `/${path}`)
      ?.remove();
  }
}

/** `types` says what each style shows. */
export function writeXlsx(parts: Parts, types: CellType[], workbook: Workbook): { bytes: Bytes; type: string } {
  if (workbook.isEdited) {
    const styleFor = styler(parts, types);
    const { dateOffset } = parts;
    for (const { name } of workbook.sheets.slice(parts.sheets.length)) addSheet(parts, name);
    for (const [index, { path }] of parts.sheets.entries()) {
      const sheet = workbook.sheets[index];
      const moves = workbook.moves.filter((move) => move.sheet === sheet.name);
      if (moves.length === 0 && !sheet.rows.some((cells) => cells.some(({ isEdited }) => isEdited))) continue;
      writeSheet(parts.change(path), sheet, moves, (node, cell) => {
        const own = Number(node.getAttribute('s')) ? node.getAttribute('s') : cell.style;
        const style = styleFor(own ?? '0', cell.type);
        if (style !== '0') node.setAttribute('s', style);
        fill(node, cell, dateOffset);
      });
    }
    followMoves(parts, workbook.moves);
    askForCalculation(parts);
  }
  return { bytes: parts.zip(), type: `${TYPE}.sheet` };
}
