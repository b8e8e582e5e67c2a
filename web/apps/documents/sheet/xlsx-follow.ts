/** Points all that a workbook holds outside its cells at where those cells have moved. */
import { childElements, childNamed, elementsNamed } from '../xml.ts';
import type { Move } from './model.ts';
import { areaAfter, following, positionAfter } from './moves.ts';
import { rewriteFormula } from './references.ts';
import type { Parts } from './xlsx-parts.ts';

const FORMULA = /^(f|formula[12]?|definedName|calculatedColumnFormula)$/;

function remove(node: Element): void {
  const list = node.parentElement as Element;
  node.remove();
  if (list.hasAttribute('count')) list.setAttribute('count', String(list.childElementCount));
  // Excel takes an empty list for damage.
  if (!list.firstElementChild && /^(mergeCells|hyperlinks|dataValidations|cols|ignoredErrors)$/.test(list.localName))
    list.remove();
}

/** Changes the part only if something in it has moved. */
function followIn(parts: Parts, path: string, moves: Move[], home?: string): void {
  const outside = childElements(parts.read(path)).filter(({ localName }) => localName !== 'sheetData');
  for (const node of [parts.read(path), ...outside.flatMap((each) => [each, ...elementsNamed(each, '*')])]) {
    const isText = (FORMULA.test(node.localName) || node.localName === 'sqref') && !node.firstElementChild;
    const name = ['ref', 'sqref'].find((each) => node.hasAttribute(each) && node.localName !== 'dimension');
    if (!isText && !name) continue;
    const before = name ? (node.getAttribute(name) as string) : node.textContent;
    // A merged area does not grow with the table above it.
    const keepsSize = node.localName === 'mergeCell';
    const follow = following(moves, node.getAttribute('sheet') ?? home, name ? '' : '#REF!');
    const after = rewriteFormula(before, 'excel', (reference) =>
      follow(keepsSize ? { ...reference, isRange: false } : reference),
    ).trim();
    if (after === before) continue;
    parts.change(path);
    if (!name) node.textContent = after;
    else if (after) node.setAttribute(name, after);
    else if (node.parentElement) remove(node);
  }
}

function followWidths(root: Element, moves: Move[]): void {
  for (const move of moves.filter(({ axis }) => axis === 'column')) {
    for (const node of elementsNamed(root, 'col')) {
      const [from, to] = ['min', 'max'].map((end) => ({ row: 0, column: Number(node.getAttribute(end)) - 1 }));
      const area = areaAfter(move, { from, to }, false);
      if (!area) remove(node);
      node.setAttribute('min', String((area?.from.column ?? 0) + 1));
      node.setAttribute('max', String((area?.to.column ?? 0) + 1));
    }
    // Its conditions are tied to columns by number.
    childNamed(root, 'autoFilter')?.replaceChildren();
  }
}

/** The box that shows a comment names its cell a second time. */
function followCommentBoxes(root: Element, moves: Move[]): void {
  for (const data of elementsNamed(root, 'ClientData')) {
    const [row, column] = ['Row', 'Column'].map((name) => childNamed(data, name));
    if (!row || !column) continue;
    const to = positionAfter(moves, { row: Number(row.textContent), column: Number(column.textContent) });
    if (to) [row.textContent, column.textContent] = [String(to.row), String(to.column)];
    else data.parentElement?.remove();
  }
}

export function followMoves(parts: Parts, moves: Move[]): void {
  if (moves.length === 0) return;
  const pivots = parts.related(parts.workbookPath, 'pivotCacheDefinition').map(({ path }) => path);
  for (const path of [parts.workbookPath, ...parts.chartPaths, ...pivots]) followIn(parts, path, moves);
  for (const { name, path } of parts.sheets) {
    followIn(parts, path, moves, name);
    const own = moves.filter(({ sheet }) => sheet === name);
    if (own.length === 0) continue;
    followWidths(parts.change(path), own);
    for (const related of parts.related(path)) {
      if (/^(table|comments|threadedComment)$/.test(related.type)) followIn(parts, related.path, moves, name);
      if (related.type === 'vmlDrawing') followCommentBoxes(parts.change(related.path), own);
    }
  }
}
