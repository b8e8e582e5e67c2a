import { checkLimit } from '../../../../core/limits.ts';
import { DOCUMENT_LIMITS } from '../limits.ts';
import { childElements } from '../xml.ts';
import type { Position } from './cells.ts';

export const OFFICE = 'urn:oasis:names:tc:opendocument:xmlns:office:1.0';
export const TABLE = 'urn:oasis:names:tc:opendocument:xmlns:table:1.0';
export const TEXT = 'urn:oasis:names:tc:opendocument:xmlns:text:1.0';

export interface Cell extends Position {
  /** `office:value`, or else the text. */
  value: string;
  text: string;
  type: string;
  formula: string | null;
}

const MOST_SPACES = 1_000;
const CELL_NAMES = ['table-cell', 'covered-table-cell'];

export function bodyOf(content: XMLDocument): Element | undefined {
  return content.getElementsByTagNameNS(OFFICE, 'spreadsheet')[0];
}

export function sheetsOf(content: XMLDocument): Element[] {
  return childElements(bodyOf(content) as Element).filter((node) => node.localName === 'table');
}

export function nameOf(sheet: Element): string {
  return sheet.getAttributeNS(TABLE, 'name') ?? '';
}

/** Rows and columns may stand inside groups, and inside the ranges that repeat on each printed page. */
export function linesOf(parent: Element, kind: 'row' | 'column'): Element[] {
  const holders = [`table-${kind}s`, `table-header-${kind}s`, `table-${kind}-group`];
  return childElements(parent).flatMap((child) => {
    if (child.localName === `table-${kind}`) return [child];
    return holders.includes(child.localName) ? linesOf(child, kind) : [];
  });
}

export function cellsIn(row: Element): Element[] {
  return childElements(row).filter((child) => CELL_NAMES.includes(child.localName));
}

export function repeatAttribute(node: Element): string {
  return node.localName === 'table-row' ? 'number-rows-repeated' : 'number-columns-repeated';
}

export function repeatsOf(node: Element): number {
  return Math.max(1, Number.parseInt(node.getAttributeNS(TABLE, repeatAttribute(node)) ?? '1', 10) || 1);
}

export function paragraphsOf(cell: Element): Element[] {
  return childElements(cell).filter((child) => child.namespaceURI === TEXT);
}

/** The standard collapses spaces, but LibreOffice writes them plainly in cells of several lines, so they are kept. */
function textOf(node: Node): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\n[ \t\n]*/g, ' ') : '';
  if (node.namespaceURI !== TEXT) return '';
  if (node.localName === 's') {
    return ' '.repeat(Math.min(Math.max(Number(node.getAttributeNS(TEXT, 'c')) || 1, 1), MOST_SPACES));
  }
  if (node.localName === 'tab') return '\t';
  return node.localName === 'line-break' ? '\n' : Array.from(node.childNodes, textOf).join('');
}

function contentOf(cell: Element): Omit<Cell, keyof Position> | undefined {
  const stored = (name: string): string | null => cell.getAttributeNS(OFFICE, name);
  const text = paragraphsOf(cell).map(textOf).join('\n');
  const unshown = (): string | undefined =>
    ['string-value', 'date-value', 'time-value', 'boolean-value'].map(stored).find(Boolean) ?? undefined;
  const value = stored('value') || text || unshown() || '';
  const formula = cell.getAttributeNS(TABLE, 'formula');
  return value || formula ? { value, text: text || value, type: stored('value-type') ?? 'string', formula } : undefined;
}

/** Empty repeats, which run to the edge of the sheet, are skipped and never expanded. */
export function filledCells(sheet: Element): Cell[] {
  const cells: Cell[] = [];
  let row = 0;
  for (const line of linesOf(sheet, 'row')) {
    const height = repeatsOf(line);
    let column = 0;
    for (const node of cellsIn(line)) {
      const width = repeatsOf(node);
      const content = contentOf(node);
      if (content) {
        checkCellCount(cells.length + width * height);
        for (let index = 0; index < width * height; index++) {
          cells.push({ ...content, row: row + Math.floor(index / width), column: column + (index % width) });
        }
      }
      column += width;
    }
    row += height;
  }
  return cells.sort((a, b) => a.row - b.row || a.column - b.column);
}

export function checkCellCount(cells: number): void {
  checkLimit('The spreadsheet', cells, DOCUMENT_LIMITS.filledCells, 'filled cells or more');
}
