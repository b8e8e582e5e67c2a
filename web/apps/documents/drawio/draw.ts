import { toHex } from '../../shared/colors.ts';
import { type Drawing, drawing, tag } from '../../shared/picture.ts';
import { clip } from '../../shared/words.ts';
import { type Connector, canvasOf, placedShapes, readModel, type Shape } from './cells.ts';
import type { Diagram } from './pages.ts';

type Point = { x: number; y: number };

const MARGIN = 40;
const isRound = (kind: string): boolean => kind === 'ellipse' || kind === 'circle';
const isDiamond = (kind: string): boolean => kind === 'diamond' || kind === 'decision';
const paint = (color: string): string => toHex(color) ?? 'none';
const centreOf = ({ x, y, width, height }: Shape): Point => ({ x: x + width / 2, y: y + height / 2 });

/** Connectors are drawn straight, and shapes that we do not know as boxes. */
export function drawDiagram(diagram: Diagram): Drawing {
  const model = readModel(diagram);
  const shapes = new Map(placedShapes(diagram).map((shape) => [shape.id, shape]));
  const all = [...shapes.values()];
  const least = (of: (shape: Shape) => number, start: number): number =>
    all.reduce((low, each) => Math.min(low, of(each)), start);
  const [x, y] = [least((shape) => shape.x - MARGIN, 0), least((shape) => shape.y - MARGIN, 0)];
  const right = -least((shape) => -(shape.x + shape.width + MARGIN), -420);
  const bottom = -least((shape) => -(shape.y + shape.height + MARGIN), -280);
  const box = { x, y, width: right - x, height: bottom - y };

  const lines = model.connectors.map((connector) => drawConnector(connector, shapes));
  const parts = [tag('rect', { ...box, fill: paint(canvasOf(diagram).background) }), ...all.map(drawShape), ...lines];
  const isKnown = ({ shape_kind: kind }: Shape): boolean =>
    isRound(kind) || isDiamond(kind) || /^(rect|round|text)/.test(kind);
  return drawing(box, parts, diagram.compressed.length === 1 && all.every(isKnown) && !lines.includes(''));
}

function caption(label: string, { x, y }: Point): string {
  const lines = label.split('\n').slice(0, 5);
  const place = (index: number): number => y + 4 + (index - (lines.length - 1) / 2) * 16;
  return lines
    .map((line, index) => tag('text', { x, y: place(index), 'text-anchor': 'middle' }, clip(line, 40)))
    .join('');
}

function drawShape(shape: Shape): string {
  const { x, y, width, height, shape_kind: kind } = shape;
  const centre = centreOf(shape);
  const look = { fill: paint(shape.fill), stroke: paint(shape.stroke), 'stroke-width': 1.5 };
  let outline = tag('rect', { x, y, width, height, rx: kind.startsWith('round') ? 10 : 0, ...look });
  if (isRound(kind)) outline = tag('ellipse', { cx: centre.x, cy: centre.y, rx: width / 2, ry: height / 2, ...look });
  if (isDiamond(kind)) {
    outline = tag('path', {
      d: `M${centre.x} ${y}L${x + width} ${centre.y}L${centre.x} ${y + height}L${x} ${centre.y}Z`,
      ...look,
    });
  }
  return outline + caption(shape.label, centre);
}

/** Where the line from a shape's centre to a point leaves the shape. */
function exitOf(shape: Shape, toward: Point): Point {
  const centre = centreOf(shape);
  const [right, down] = [toward.x - centre.x, toward.y - centre.y];
  const reach = [Math.abs((2 * right) / (shape.width || 1)), Math.abs((2 * down) / (shape.height || 1))];
  let scale = Math.max(...reach);
  if (isRound(shape.shape_kind)) scale = Math.hypot(...reach);
  if (isDiamond(shape.shape_kind)) scale = reach[0] + reach[1];
  return { x: centre.x + right / (scale || 1), y: centre.y + down / (scale || 1) };
}

function drawConnector({ source, target, label, stroke }: Connector, shapes: Map<string, Shape>): string {
  const [first, second] = [shapes.get(source), shapes.get(target)];
  if (!first || !second) return '';
  const [from, to] = [exitOf(first, centreOf(second)), exitOf(second, centreOf(first))];
  const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
  const isSteep = Math.abs(to.y - from.y) > Math.abs(to.x - from.x);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return [
    tag('path', { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, stroke: paint(stroke), 'stroke-width': 1.5 }),
    tag('path', { d: 'M0 0L-10 -5V5Z', fill: paint(stroke), transform: `translate(${to.x} ${to.y}) rotate(${angle})` }),
    caption(label, isSteep ? { x: x + 8 + 3.5 * Math.min(label.length, 40), y } : { x, y: y - 10 }),
  ].join('');
}
