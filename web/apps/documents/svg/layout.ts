/**
 * Where elements are drawn. The browser lays out a hidden skeleton of the drawing, with nothing in it but
 * geometry and words: no script, link or style sheet. So units, transforms and fonts count as they do on screen.
 */
import type { Box } from '../../shared/picture.ts';
import type { Cascade } from './cascade.ts';
import { canvasSize, GEOMETRY, SVG } from './nodes.ts';

/** In the units of the drawing's `viewBox`. */
export interface Placed {
  box: Box;
  /** What `move` places: a circle's centre, the start of a text's baseline, or else the top left corner. */
  anchor: { x: number; y: number };
  /** From the element's own units, and from its parent's. */
  matrix: DOMMatrix;
  outer: DOMMatrix;
  fontSize: number;
}

const STAND_INS = new Map(
  Object.entries({ a: 'g', switch: 'g', image: 'rect', textPath: 'tspan', tspan: 'tspan', svg: 'svg' }),
);
const ATTRIBUTES = [
  ...new Set([...GEOMETRY.values()].flat()),
  'dx',
  'dy',
  'transform',
  'viewBox',
  'preserveAspectRatio',
];
const STYLES = ['font-size', 'font-family', 'text-anchor', 'display'];

export const scaleOf = ({ a, b, c, d }: DOMMatrix): number => Math.sqrt(Math.abs(a * d - b * c)) || 1;

function skeletonOf(
  node: Element,
  cascade: Cascade,
  pairs: Map<Element, SVGGraphicsElement>,
): SVGGraphicsElement | undefined {
  const name = STAND_INS.get(node.localName) ?? (GEOMETRY.has(node.localName) ? node.localName : undefined);
  if (!name || node.namespaceURI !== SVG || cascade.own(node, 'display') === 'none') return undefined;
  const copy = document.createElementNS(SVG, name) as SVGGraphicsElement;
  for (const { name, value } of node.attributes) if (ATTRIBUTES.includes(name)) copy.setAttribute(name, value);
  for (const property of STYLES) {
    const value = cascade.own(node, property);
    if (value) copy.style.setProperty(property, /^[\d.]+$/.test(value) ? `${value}px` : value);
  }
  copy.style.transform = cascade.styled(node, 'transform') ?? '';
  pairs.set(node, copy);
  for (const child of node.childNodes) {
    const part = child instanceof Element ? skeletonOf(child, cascade, pairs) : child instanceof Text && child.data;
    if (part) copy.append(part);
  }
  return copy;
}

function placeOf(copy: SVGGraphicsElement, toCanvas: DOMMatrix): Placed {
  const matrixOf = (node: SVGGraphicsElement): DOMMatrix => toCanvas.multiply(node.getScreenCTM() ?? undefined);
  const matrix = matrixOf(copy);
  const { x, y, width, height } = copy.getBBox();
  const corners = [x, x + width].flatMap((across) =>
    [y, y + height].map((down) => matrix.transformPoint({ x: across, y: down })),
  );
  const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const box = { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
  let anchor = { x: left, y: top };
  let lettered: Element = copy;
  if (copy instanceof SVGTextPositioningElement) {
    const first = [copy, ...copy.querySelectorAll('tspan')].find((each) => each.firstChild?.nodeValue?.trim()) ?? copy;
    const at = (axis: 'x' | 'y'): number => (first[axis].baseVal[0] ?? copy[axis].baseVal[0])?.value ?? 0;
    anchor = matrix.transformPoint({ x: at('x'), y: at('y') });
    lettered = first;
  } else if (/^(circle|ellipse)$/.test(copy.localName)) anchor = { x: left + box.width / 2, y: top + box.height / 2 };
  const isText = copy instanceof SVGTextPositioningElement;
  const fontSize = isText ? Number.parseFloat(getComputedStyle(lettered).fontSize) * scaleOf(matrix) : 0;
  return { box, anchor, matrix, outer: matrixOf(copy.parentNode as SVGGraphicsElement), fontSize };
}

/** What is not drawn, as in `defs` or a hidden layer, has no entry. */
export function layOut(svg: XMLDocument, cascade: Cascade): Map<Element, Placed> {
  const pairs = new Map<Element, SVGGraphicsElement>();
  const root = skeletonOf(svg.documentElement, cascade, pairs) as SVGSVGElement | undefined;
  if (!root) return new Map();
  pairs.delete(svg.documentElement);
  const { width, height } = root.viewBox.baseVal?.width ? root.viewBox.baseVal : canvasSize(svg);
  root.setAttribute('width', String(width));
  root.setAttribute('height', String(height));
  const host = document.createElement('div');
  host.style.cssText = 'all:initial;position:fixed;left:0;top:0;visibility:hidden;contain:strict;font-size:16px';
  host.attachShadow({ mode: 'closed' }).append(root);
  document.documentElement.append(host);
  try {
    const toCanvas = DOMMatrix.fromMatrix(root.getScreenCTM() ?? undefined).inverse();
    return new Map(Array.from(pairs, ([node, copy]) => [node, placeOf(copy, toCanvas)]));
  } finally {
    host.remove();
  }
}
