/** OpenDocument writes equal neighbours once, with a count. These find and split such runs. */
import type { Bytes } from '../../shared/text.ts';
import { bodyOf, type Package, TABLE } from '../odf/package.ts';
import { childElements } from '../xml.ts';
import type { Axis } from './addresses.ts';

export function tablesOf(content: XMLDocument): Element[] {
  return childElements(bodyOf(content) as Element).filter((node) => node.localName === 'table');
}

export function chartsOf({ archive }: Package): [path: string, bytes: Bytes][] {
  return [...(archive ?? [])].filter(([path]) => path.endsWith('/content.xml'));
}

/** Rows and columns may stand inside groups, and inside the ranges that repeat on each printed page. */
export function linesOf(parent: Element, axis: Axis): Element[] {
  const holders = [`table-${axis}s`, `table-header-${axis}s`, `table-${axis}-group`];
  return childElements(parent).flatMap((child) => {
    if (child.localName === `table-${axis}`) return [child];
    return holders.includes(child.localName) ? linesOf(child, axis) : [];
  });
}

export function cellsIn(row: Element): Element[] {
  return childElements(row).filter(({ localName }) => /^(covered-)?table-cell$/.test(localName));
}

const repeatAttribute = (node: Element): string =>
  `number-${node.localName === 'table-row' ? 'rows' : 'columns'}-repeated`;

export function repeatsOf(node: Element): number {
  return Math.max(1, Number.parseInt(node.getAttributeNS(TABLE, repeatAttribute(node)) ?? '1', 10) || 1);
}

export function repeated(node: Element, times: number): Element {
  if (times > 1) node.setAttributeNS(TABLE, `table:${repeatAttribute(node)}`, String(times));
  else node.removeAttributeNS(TABLE, repeatAttribute(node));
  return node;
}

export function create(near: Element, name: string): Element {
  const node = near.ownerDocument.createElementNS(TABLE, `table:${name}`);
  if (name === 'table-row') node.append(create(near, 'table-cell'));
  return node;
}

function outermost(node: Element, parent: Element): Element {
  return node.parentElement === parent ? node : outermost(node.parentElement as Element, parent);
}

/** For each of the rising `indexes`, an element that stands for it alone. Runs are split, and added where they end. */
export function singles(parent: Element, kind: Axis | 'cell', indexes: number[]): Element[] {
  const runs = kind === 'cell' ? cellsIn(parent) : linesOf(parent, kind);
  const missing = (indexes.at(-1) ?? -1) + 1 - runs.reduce((sum, run) => sum + repeatsOf(run), 0);
  if (missing > 0) {
    const added = repeated(create(parent, `table-${kind}`), missing);
    if (runs.length > 0) outermost(runs.at(-1) as Element, parent).after(added);
    else parent.insertBefore(added, kind === 'column' ? parent.firstChild : null);
    runs.push(added);
  }
  let [at, start] = [0, 0];
  return indexes.map((index) => {
    while (index >= start + repeatsOf(runs[at])) start += repeatsOf(runs[at++]);
    const run = runs[at];
    const after = start + repeatsOf(run) - index - 1;
    if (index > start) run.before(repeated(run.cloneNode(true) as Element, index - start));
    if (after > 0) {
      runs[at] = repeated(run.cloneNode(true) as Element, after);
      run.after(runs[at]);
    } else at++;
    start = index + 1;
    return repeated(run, 1);
  });
}
