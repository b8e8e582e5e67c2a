import { messageOf } from '../../../../core/errors.ts';
import { refuse } from '../../shared/refuse.ts';
import { markup, parseXml } from '../xml.ts';

export const SVG = 'http://www.w3.org/2000/svg';
export const INKSCAPE = 'http://www.inkscape.org/namespaces/inkscape';
export const XLINK = 'http://www.w3.org/1999/xlink';
export const TARGET = '{{svg_path}}';

export const NAMESPACES = new Map([
  ['svg', SVG],
  ['inkscape', INKSCAPE],
  ['xlink', XLINK],
  ['sodipodi', 'http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd'],
  ['xml', 'http://www.w3.org/XML/1998/namespace'],
]);

/** The elements that people see, with the attributes that place each. */
export const GEOMETRY = new Map([
  ['rect', ['x', 'y', 'width', 'height', 'rx', 'ry']],
  ['circle', ['cx', 'cy', 'r']],
  ['ellipse', ['cx', 'cy', 'rx', 'ry']],
  ['line', ['x1', 'y1', 'x2', 'y2']],
  ['path', ['d']],
  ['polygon', ['points']],
  ['polyline', ['points']],
  ['text', ['x', 'y']],
  ['image', ['x', 'y', 'width', 'height']],
  ['g', []],
]);

const PIXELS_IN = new Map(Object.entries({ '': 1, px: 1, pt: 96 / 72, pc: 16, mm: 96 / 25.4, cm: 96 / 2.54, in: 96 }));

export function readSvg(xml: XMLDocument, subject: string): XMLDocument {
  const { namespaceURI } = xml.documentElement;
  if (namespaceURI === SVG) return xml;
  if (namespaceURI !== null) refuse(`${subject} has an <svg> root in the unknown namespace ${namespaceURI}.`);
  // Markup that was copied out of an HTML page has no namespace.
  return parseXml(markup(xml.documentElement).replace('<svg', `<svg xmlns="${SVG}"`), subject);
}

export function shapesOf(svg: XMLDocument): Element[] {
  return Array.from(svg.getElementsByTagNameNS(SVG, '*')).filter((node) => GEOMETRY.has(node.localName));
}

export function typeOf(node: Element): string {
  if (node.localName !== 'g') return node.localName;
  return node.getAttributeNS(INKSCAPE, 'groupmode') === 'layer' ? 'layer' : 'group';
}

export function select(svg: XMLDocument, xpath: string): Element[] {
  let found: XPathResult;
  try {
    const resolve = (prefix: string | null): string | null => NAMESPACES.get(prefix ?? '') ?? null;
    found = svg.evaluate(xpath, svg.documentElement, resolve, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch (error) {
    refuse(`${xpath} is not an XPath that selects elements: ${messageOf(error)}`, error);
  }
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  const elements = nodes.filter((node) => node instanceof Element);
  return elements.length > 0 ? elements : refuse(`No element of the drawing matches ${xpath}.`);
}

/** By position, which needs no quoting and also reaches elements that have no id. */
export function xpathOf(node: Element): string {
  const parent = node.parentElement;
  return parent ? `${xpathOf(parent)}/*[${Array.prototype.indexOf.call(parent.children, node) + 1}]` : '/*';
}

/** Semicolons inside quotes or brackets, as in a data URL, end nothing. */
function declarationsOf(node: Element): string[] {
  const style = node.getAttribute('style') ?? '';
  return (style.match(/(?:"[^"]*"|'[^']*'|\([^)]*\)|[^;])+/g) ?? []).map((each) => each.trim()).filter(Boolean);
}

const propertyOf = (declaration: string): string => declaration.split(':')[0].trim();

export function inlineStyle(node: Element, property: string): string | undefined {
  const declaration = declarationsOf(node).findLast((each) => propertyOf(each) === property);
  return declaration?.slice(declaration.indexOf(':') + 1).trim();
}

export function styleWith(node: Element, changes: Record<string, string>): string {
  const declarations = new Map(declarationsOf(node).map((each) => [propertyOf(each), each]));
  for (const [property, value] of Object.entries(changes)) declarations.set(property, `${property}:${value}`);
  return [...declarations.values()].join(';');
}

export function numberAt(node: Element, attribute: string): number {
  return Number.parseFloat(node.getAttribute(attribute) ?? '') || 0;
}

/** In CSS pixels. */
export function canvasSize(svg: XMLDocument): { width: number; height: number } {
  const root = svg.documentElement;
  const box = (root.getAttribute('viewBox') ?? '')
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  const side = (name: string, fallback: number): number => {
    const [, amount, unit] = /^([\d.e+]+)\s*([a-z]*)$/.exec(root.getAttribute(name)?.trim() ?? '') ?? [];
    return Number(amount) * (PIXELS_IN.get(unit) ?? Number.NaN) || fallback;
  };
  return { width: side('width', box[2] || 300), height: side('height', box[3] || 150) };
}
