/** The model of shapes and connectors, read from and written to mxGraph's cells. */
import { childElements, childNamed, xmlText } from '../xml.ts';
import { type Diagram, modelOf } from './pages.ts';

/** A cell with links or other data is wrapped in an object, which then holds its id and label. */
export type Cell = { id: string; holder: Element; node: Element };

export type Shape = {
  id: string;
  label: string;
  shape_kind: string;
  x: number;
  y: number;
  width: number;
  height: number;
  fill: string;
  stroke: string;
};

export type Connector = {
  id: string;
  source: string;
  target: string;
  label: string;
  stroke: string;
  source_label: string;
  target_label: string;
};

/** The draw.io shape behind each kind that it names differently. */
const DRAWN_AS = new Map([
  ['diamond', 'rhombus'],
  ['decision', 'rhombus'],
  ['circle', 'ellipse'],
  ['cylinder', 'cylinder3'],
  ['database', 'cylinder3'],
]);
/** Shapes that a style names by a bare word, which brings their outline for connectors too. */
const NAMED_STYLES = ['ellipse', 'rhombus', 'triangle', 'text', 'swimlane', 'image', 'group'];

export function rootOf(diagram: Diagram): Element {
  return childNamed(modelOf(diagram), 'root') as Element;
}

export function cellsOf(diagram: Diagram): Cell[] {
  return childElements(rootOf(diagram)).map((holder) => ({
    id: holder.id,
    holder,
    node: childNamed(holder, 'mxCell') ?? holder,
  }));
}

export const isEdge = ({ node }: Cell): boolean => node.getAttribute('edge') === '1';
export const isVertex = ({ node }: Cell): boolean => node.getAttribute('vertex') === '1';
export const parentOf = ({ node }: Cell): string => node.getAttribute('parent') ?? '';

/** A bare word has no value. */
function styleOf({ node }: Cell): Map<string, string | undefined> {
  const entries = (node.getAttribute('style') ?? '').split(';').filter(Boolean);
  return new Map(entries.map((entry) => entry.split(/=(.*)/s, 2) as [string, string | undefined]));
}

function writeStyle({ node }: Cell, style: Iterable<[string, string | undefined]>): void {
  node.setAttribute(
    'style',
    [...style].map(([key, value]) => (value === undefined ? `${key};` : `${key}=${value};`)).join(''),
  );
}

export function setStyle(cell: Cell, key: string, value: string): void {
  writeStyle(cell, styleOf(cell).set(key, value));
}

function drawnKindOf(style: Map<string, string | undefined>): string {
  const shape = style.get('shape') ?? NAMED_STYLES.find((name) => style.has(name) && style.get(name) === undefined);
  if (shape === undefined) return style.get('rounded') === '1' ? 'rounded' : 'rectangle';
  return [...DRAWN_AS].find(([kind, drawn]) => drawn === shape && kind !== 'circle')?.[0] ?? shape;
}

export function setKind(cell: Cell, kind: string): void {
  const kept = [...styleOf(cell)].filter(
    ([key, value]) => !(value === undefined ? NAMED_STYLES : ['shape', 'rounded', 'perimeter', 'kind']).includes(key),
  );
  const shape = DRAWN_AS.get(kind) ?? kind;
  const isBox = /^(rect|round)/.test(kind);
  const first: [string, string | undefined] = isBox
    ? ['rounded', kind.startsWith('round') ? '1' : '0']
    : NAMED_STYLES.includes(shape)
      ? [shape, undefined]
      : ['shape', shape];
  const style = new Map([first, ...kept]);
  // Several kinds share one drawing, so the others are remembered in a key that draw.io ignores.
  if (drawnKindOf(style) !== kind) style.set('kind', `${kind}:${drawnKindOf(style)}`);
  writeStyle(cell, style);
}

function kindOf(style: Map<string, string | undefined>): string {
  const [remembered, drawn] = style.get('kind')?.split(':') ?? [];
  return drawn === drawnKindOf(style) ? remembered : drawnKindOf(style);
}

const labelAttribute = ({ holder, node }: Cell): string => (holder === node ? 'value' : 'label');
const isHtml = (style: Map<string, string | undefined>): boolean =>
  style.get('html') === '1' || style.get('whiteSpace') === 'wrap';

function labelOf(cell: Cell): string {
  const label = cell.holder.getAttribute(labelAttribute(cell)) ?? '';
  if (styleOf(cell).get('html') !== '1' || !/[<&]/.test(label)) return label;
  // Tags are dropped first, so the parser only ever resolves character references.
  const words = label
    .replace(/<(script|style)\b.*?<\/\1>/gis, '')
    .replace(/<br\b[^<>]*>|(?<!^)<(div|p|li)\b[^<>]*>/gi, '\n')
    .replace(/<[/!a-z][^<>]*>/gi, '')
    .replaceAll('<', '&lt;');
  return new DOMParser().parseFromString(`<body>${words}`, 'text/html').body.textContent.replaceAll('\u00a0', ' ');
}

export function setLabel(cell: Cell, label: string): void {
  const text = xmlText(label);
  const style = styleOf(cell);
  if (isHtml(style)) writeStyle(cell, style.set('html', '1'));
  const escaped = text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\n', '<br>');
  cell.holder.setAttribute(labelAttribute(cell), isHtml(style) ? escaped : text);
}

export function geometryOf({ node }: Cell): Element {
  const found = childNamed(node, 'mxGeometry');
  if (found) return found;
  const added = node.appendChild(node.ownerDocument.createElementNS(node.namespaceURI, 'mxGeometry'));
  added.setAttribute('as', 'geometry');
  return added;
}

function colorOf(style: Map<string, string | undefined>, key: string, fallback: string): string {
  const color = style.get(key);
  return color && color !== 'default' ? color : fallback;
}

function toShape(cell: Cell): Shape {
  const style = styleOf(cell);
  const geometry = childNamed(cell.node, 'mxGeometry');
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((name) => Number(geometry?.getAttribute(name)) || 0);
  const isBare = style.has('text') || style.has('group');
  const fill = colorOf(style, 'fillColor', isBare ? 'none' : '#ffffff');
  const stroke = colorOf(style, 'strokeColor', isBare ? 'none' : '#000000');
  return { id: cell.id, label: labelOf(cell), shape_kind: kindOf(style), x, y, width, height, fill, stroke };
}

/** A label that was dragged along its connector is a vertex whose parent is the edge. */
export function readModel(diagram: Diagram): { shapes: Shape[]; connectors: Connector[] } {
  const cells = cellsOf(diagram);
  const edges = new Map(cells.filter(isEdge).map((cell) => [cell.id, cell]));
  const vertices = cells.filter(isVertex);
  const shapes = vertices.filter((cell) => !edges.has(parentOf(cell))).map(toShape);
  const labels = new Map(shapes.map(({ id, label }) => [id, label]));
  const captions = new Map(vertices.toReversed().map((cell) => [parentOf(cell), cell]));
  const connectors = [...edges.values()].map((cell): Connector => {
    const [source, target] = ['source', 'target'].map((end) => cell.node.getAttribute(end) ?? '');
    return {
      id: cell.id,
      source,
      target,
      label: labelOf(cell) || labelOf(captions.get(cell.id) ?? cell),
      stroke: colorOf(styleOf(cell), 'strokeColor', '#000000'),
      source_label: labels.get(source) ?? source,
      target_label: labels.get(target) ?? target,
    };
  });
  return { shapes, connectors };
}

/** Where each shape's own coordinates start: a member of a group or a container is placed relative to it. */
export function originsOf(diagram: Diagram): (id: string) => { x: number; y: number } {
  const cells = new Map(cellsOf(diagram).map((cell) => [cell.id, cell]));
  return (id) => {
    const origin = { x: 0, y: 0 };
    const above = (cell?: Cell): Cell | undefined => cell && cells.get(parentOf(cell));
    const seen = new Set<Cell>();
    for (let cell = above(cells.get(id)); cell && isVertex(cell) && !seen.has(cell); cell = above(cell)) {
      const { x, y } = toShape(cell);
      seen.add(cell);
      Object.assign(origin, { x: origin.x + x, y: origin.y + y });
    }
    return origin;
  };
}

/** With `x` and `y` on the page. */
export function placedShapes(diagram: Diagram): Shape[] {
  const originOf = originsOf(diagram);
  return readModel(diagram).shapes.map((shape) => {
    const { x, y } = originOf(shape.id);
    return { ...shape, x: shape.x + x, y: shape.y + y };
  });
}

/** The cells, and all that is inside them, however deep. */
export function withMembers(diagram: Diagram, outer: Cell[]): Cell[] {
  const members = Map.groupBy(cellsOf(diagram), parentOf);
  const all = new Map(outer.map((cell) => [cell.id, cell]));
  for (const id of all.keys()) for (const member of members.get(id) ?? []) all.set(member.id, member);
  return [...all.values()];
}

export function setConnectorLabel(diagram: Diagram, edge: Cell, label: string): void {
  const caption = cellsOf(diagram).find((cell) => parentOf(cell) === edge.id);
  setLabel(caption && !labelOf(edge) ? caption : edge, label);
}

export function canvasOf(diagram: Diagram): { width: number; height: number; background: string } {
  const model = modelOf(diagram);
  return {
    width: Number(model.getAttribute('pageWidth')) || 850,
    height: Number(model.getAttribute('pageHeight')) || 1100,
    background: model.getAttribute('background') ?? '#ffffff',
  };
}
