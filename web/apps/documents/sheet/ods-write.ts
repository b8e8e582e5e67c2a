import { decodeText } from '../../../../core/text/decode.ts';
import { type Bytes, encode } from '../../shared/text.ts';
import { OFFICE, type Package, TABLE, writePackage } from '../odf/package.ts';
import { newParagraph, paragraphsOf } from '../odf/text.ts';
import { copyXml, elementsNamed, parseXml, serializeXml } from '../xml.ts';
import { type Cell, isFilled, type Move, type Sheet, type Workbook } from './model.ts';
import { following } from './moves.ts';
import { cellsIn, chartsOf, create, linesOf, repeated, repeatsOf, singles, tablesOf } from './ods-lines.ts';
import { rewriteAddresses, rewriteFormula } from './references.ts';
import { isoOf } from './values.ts';

const VALUE_ATTRIBUTE = /^(formula|currency|value-type|(\w+-)?value)$/;
const ADDRESS_ATTRIBUTE = /(range|cell)-address(es)?$|^print-ranges$|^notify-on-update-of-ranges$/;

/** The cell keeps its style, its comment and its span. */
function fill(node: Element, cell: Cell): void {
  const { type, amount, text, formula, style, notation } = cell;
  const store = (name: string, value: string): void => node.setAttributeNS(OFFICE, `office:${name}`, value);
  for (const attribute of Array.from(node.attributes)) {
    if (VALUE_ATTRIBUTE.test(attribute.localName)) node.removeAttributeNode(attribute);
  }
  for (const paragraph of paragraphsOf(node)) paragraph.remove();
  if (style && !node.hasAttributeNS(TABLE, 'style-name')) node.setAttributeNS(TABLE, 'table:style-name', style);
  if (formula) node.setAttributeNS(TABLE, 'table:formula', formula);
  if (!isFilled(cell) || cell.isStale) return;
  store('value-type', type);
  if (amount !== undefined) {
    const seconds = Math.round(amount * 86_400);
    if (type === 'date') store('date-value', isoOf(amount));
    else if (type === 'boolean') store('boolean-value', String(amount !== 0));
    else if (type !== 'time') store('value', String(amount));
    else store('time-value', `PT${Math.floor(seconds / 3600)}H${Math.floor(seconds / 60) % 60}M${seconds % 60}S`);
    if (type === 'currency' && notation) store('currency', notation);
  }
  for (const line of text.split('\n')) node.append(newParagraph(node.ownerDocument, line));
}

/** A row with the height and the cell styles of `like`. */
function emptyRow(like: Element): Element {
  const row = like.cloneNode(false) as Element;
  row.removeAttributeNS(TABLE, 'visibility');
  for (const cell of cellsIn(like)) {
    const empty = row.appendChild(repeated(create(like, 'table-cell'), repeatsOf(cell)));
    for (const name of ['style-name', 'content-validation-name']) {
      const value = cell.getAttributeNS(TABLE, name);
      if (value) empty.setAttributeNS(TABLE, `table:${name}`, value);
    }
  }
  return row;
}

function replay(table: Element, move: Move): void {
  if (move.kind === 'insert') {
    const [above] = singles(table, 'row', [move.at - 1]);
    // A row under the header's own wrapper would be repeated on each printed page.
    const wrapper = above.parentElement as Element;
    (wrapper.localName === 'table-header-rows' && !above.nextElementSibling ? wrapper : above).after(emptyRow(above));
    const last = linesOf(table, 'row').at(-1) as Element;
    if (repeatsOf(last) > 1 && last.textContent.trim() === '') repeated(last, repeatsOf(last) - 1);
    return;
  }
  const lines = singles(table, move.axis, move.lines);
  if (move.kind === 'reorder') {
    const holes = new Map(move.lines.map((index) => [index, table.ownerDocument.createComment('')]));
    for (const [i, line] of lines.entries()) line.replaceWith(holes.get(move.lines[i]) as Comment);
    for (const [i, line] of lines.entries()) holes.get(move.places.get(move.lines[i]) as number)?.replaceWith(line);
    return;
  }
  for (const line of lines) line.remove();
  for (const row of move.axis === 'column' ? linesOf(table, 'row') : []) {
    for (const cell of singles(row, 'cell', move.lines)) cell.remove();
    if (!row.firstElementChild) row.append(create(row, 'table-cell'));
  }
}

function writeCells(table: Element, { rows }: Sheet): void {
  const changed = rows.flatMap((cells, row) => {
    const columns = cells.flatMap(({ isEdited, isArray }, column) => (isEdited && !isArray ? column : []));
    return columns.length > 0 ? { row, columns } : [];
  });
  if (changed.length === 0) return;
  singles(table, 'column', [changed.reduce((last, { columns }) => Math.max(last, columns.at(-1) as number), 0)]);
  const lines = singles(
    table,
    'row',
    changed.map(({ row }) => row),
  );
  for (const [i, { row, columns }] of changed.entries()) {
    for (const [j, node] of singles(lines[i], 'cell', columns).entries()) fill(node, rows[row][columns[j]]);
  }
}

function writeSpans(table: Element, { merges }: Sheet): void {
  const lines = singles(
    table,
    'row',
    [...new Set(merges.map(({ from }) => from.row))].sort((a, b) => a - b),
  );
  const byRow = [...Map.groupBy(merges, ({ from }) => from.row)].sort(([a], [b]) => a - b);
  for (const [i, [, areas]] of byRow.entries()) {
    for (const { from, to } of areas) {
      const [node] = singles(lines[i], 'cell', [from.column]);
      node.setAttributeNS(TABLE, 'table:number-rows-spanned', String(to.row - from.row + 1));
      node.setAttributeNS(TABLE, 'table:number-columns-spanned', String(to.column - from.column + 1));
    }
  }
}

/** Charts, names, filters, conditional formats and print ranges. */
function followMoves(document: XMLDocument, moves: Move[]): void {
  const follow = following(moves, undefined, '#REF!');
  for (const node of elementsNamed(document, '*')) {
    for (const attribute of Array.from(node.attributes)) {
      const { localName, value } = attribute;
      if (ADDRESS_ATTRIBUTE.test(localName) && localName !== 'base-cell-address')
        attribute.value = rewriteAddresses(value, follow);
      else if (localName === 'expression' || localName === 'condition')
        attribute.value = rewriteFormula(value, 'odf', follow);
    }
  }
}

export function writeOds(source: Package, { sheets, moves, isEdited }: Workbook): { bytes: Bytes; type: string } {
  if (!isEdited) return writePackage(source, false);
  const content = copyXml(source.content);
  const archive = source.archive && new Map(source.archive);
  const tables = tablesOf(content);
  for (const [index, sheet] of sheets.entries()) {
    if (!tables[index]) {
      tables[index] = create(tables[0], 'table');
      tables[index].setAttributeNS(TABLE, 'table:name', sheet.name);
      tables[index].append(create(tables[0], 'table-column'), create(tables[0], 'table-row'));
      tables[index - 1].after(tables[index]);
    }
    const own = moves.filter((move) => move.sheet === sheet.name);
    for (const move of own) replay(tables[index], move);
    if (own.length > 0) writeSpans(tables[index], sheet);
    writeCells(tables[index], sheet);
  }
  if (moves.length > 0) {
    followMoves(content, moves);
    for (const [path, bytes] of chartsOf(source)) {
      const chart = parseXml(decodeText(bytes, path), path);
      followMoves(chart, moves);
      archive?.set(path, encode(serializeXml(chart)));
    }
  }
  return writePackage({ content, archive }, true);
}
