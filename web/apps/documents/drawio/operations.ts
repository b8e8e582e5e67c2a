import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, filled, members, numeric, or, scalar } from '../../shared/shape.ts';
import { numberedName } from '../../shared/words.ts';
import { xmlText } from '../xml.ts';
import {
  type Cell,
  cellsOf,
  geometryOf,
  isEdge,
  isVertex,
  parentOf,
  rootOf,
  setConnectorLabel,
  setKind,
  setLabel,
  setStyle,
  withMembers,
} from './cells.ts';
import { blankDiagram, type Diagram, modelOf } from './pages.ts';

/** A semicolon or an equals sign would start another entry of the style. */
const styleWord = z.string().check(z.regex(/^[\w#.(), -]+$/));
const length = z.pipe(numeric, z.number().check(z.gte(0)));

const shapeFields = z.partial(
  z.object({
    label: scalar,
    shape_kind: styleWord,
    x: numeric,
    y: numeric,
    width: length,
    height: length,
    fill: styleWord,
    stroke: styleWord,
  }),
);
const connectorFields = z.partial(z.object({ source: filled, target: filled, label: scalar, stroke: styleWord }));
const canvasFields = z.partial(z.object({ width: length, height: length, background: styleWord }));

const operationShape = z.discriminatedUnion('action', [
  z.extend(shapeFields, { action: z.literal('add_shape'), id: z.optional(filled) }),
  z.extend(connectorFields, {
    action: z.literal('add_connector'),
    id: z.optional(filled),
    source: filled,
    target: filled,
  }),
  z.object({ action: z.literal('update_shape'), id: filled, changes: shapeFields }),
  z.object({ action: z.literal('update_connector'), id: filled, changes: connectorFields }),
  z.object({ action: z.literal('duplicate_shape'), id: filled, copy: filled, x: numeric, y: numeric }),
  z.object({ action: z.literal('delete_element'), id: filled }),
  z.extend(canvasFields, { action: z.literal('resize_canvas') }),
]);

const modelShape = z.object({
  canvas: or(members, {}),
  shapes: z.array(members),
  connectors: or(z.array(members), []),
});

export function diagramFromModel(json: unknown, subject: string): Diagram {
  const { canvas, shapes, connectors } = conform(modelShape, json, subject);
  const diagram = blankDiagram();
  applyToDiagram(diagram, { ...canvas, action: 'resize_canvas' });
  for (const shape of shapes) applyToDiagram(diagram, { ...shape, action: 'add_shape' });
  for (const connector of connectors) applyToDiagram(diagram, { ...connector, action: 'add_connector' });
  return diagram;
}

export function applyToDiagram(diagram: Diagram, raw: Args): void {
  const operation = conform(operationShape, raw, 'The operation');
  switch (operation.action) {
    case 'add_shape': {
      const cell = addCell(diagram, 'vertex', operation.id);
      changeShape(cell, { label: '', shape_kind: 'rectangle', x: 0, y: 0, width: 120, height: 70, ...operation });
      break;
    }
    case 'add_connector':
      changeConnector(diagram, addCell(diagram, 'edge', operation.id), { label: '', ...operation });
      break;
    case 'update_shape':
      changeShape(find(diagram, operation.id, 'shape', isVertex), operation.changes);
      break;
    case 'update_connector':
      changeConnector(diagram, find(diagram, operation.id, 'connector', isEdge), operation.changes);
      break;
    case 'duplicate_shape': {
      const { id, copy, x, y } = operation;
      const { holder } = find(diagram, id, 'shape', isVertex);
      if (cellsOf(diagram).some((cell) => cell.id === copy)) refuse(`The diagram has an element "${copy}" already.`);
      rootOf(diagram).appendChild(holder.cloneNode(true) as Element).id = xmlText(copy);
      changeShape(find(diagram, copy, 'shape', isVertex), { x, y });
      break;
    }
    case 'delete_element':
      remove(diagram, [find(diagram, operation.id, 'shape or connector', (cell) => isEdge(cell) || isVertex(cell))]);
      break;
    case 'resize_canvas': {
      const { width: pageWidth, height: pageHeight, background } = operation;
      setAttributes(modelOf(diagram), { pageWidth, pageHeight, background });
    }
  }
}

/** Connectors go with their shapes, but only once the action ends, as it may still lead them somewhere else. */
export function removeLooseConnectors(diagram: Diagram): void {
  if (diagram.deleted.size === 0) return;
  const isLoose = ({ node }: Cell): boolean =>
    ['source', 'target'].some((end) => diagram.deleted.has(node.getAttribute(end) ?? ''));
  remove(diagram, cellsOf(diagram).filter(isEdge).filter(isLoose));
  diagram.deleted.clear();
}

function find(diagram: Diagram, id: string, noun: string, fits: (cell: Cell) => boolean): Cell {
  return cellsOf(diagram).find((cell) => cell.id === id && fits(cell)) ?? refuse(`The diagram has no ${noun} "${id}".`);
}

function remove(diagram: Diagram, cells: Cell[]): void {
  for (const { id, holder } of withMembers(diagram, cells)) {
    holder.remove();
    diagram.deleted.add(id);
  }
}

function setAttributes(node: Element, attributes: Record<string, string | number | undefined>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, xmlText(String(value)));
  }
}

function addCell(diagram: Diagram, kind: 'vertex' | 'edge', wanted?: string): Cell {
  const cells = cellsOf(diagram);
  const isTaken = (id: string): boolean => cells.some((cell) => cell.id === id);
  const id = wanted ?? numberedName(kind === 'edge' ? 'connector_' : 'shape_', isTaken);
  if (isTaken(id)) refuse(`The diagram has an element "${id}" already.`);
  const layer = cells.find((cell) => parentOf(cell) === cells[0].id) ?? refuse('The page has no layer to draw on.');

  const root = rootOf(diagram);
  const node = root.appendChild(diagram.xml.createElementNS(root.namespaceURI, 'mxCell'));
  const style = kind === 'edge' ? 'endArrow=classic;html=1;' : 'whiteSpace=wrap;html=1;';
  setAttributes(node, { id, style, [kind]: 1, parent: layer.id });
  const cell = { id, holder: node, node };
  if (kind === 'edge') setAttributes(geometryOf(cell), { relative: 1 });
  diagram.deleted.delete(id);
  return cell;
}

function changeShape(
  cell: Cell,
  { label, shape_kind, x, y, width, height, fill, stroke }: z.infer<typeof shapeFields>,
): void {
  if (shape_kind !== undefined) setKind(cell, shape_kind);
  if (label !== undefined) setLabel(cell, label);
  if (fill !== undefined) setStyle(cell, 'fillColor', fill);
  if (stroke !== undefined) setStyle(cell, 'strokeColor', stroke);
  setAttributes(geometryOf(cell), { x, y, width, height });
}

function changeConnector(
  diagram: Diagram,
  cell: Cell,
  { source, target, label, stroke }: z.infer<typeof connectorFields>,
): void {
  setAttributes(cell.node, { source, target });
  if (label !== undefined) setConnectorLabel(diagram, cell, label);
  if (stroke !== undefined) setStyle(cell, 'strokeColor', stroke);
}
