import type { Args, Choice } from '../../../../core/types.ts';
import { type AppElement, element, type Report } from '../../protocol.ts';
import type { Drawing } from '../../shared/picture.ts';
import { encode } from '../../shared/text.ts';
import { count } from '../../shared/words.ts';
import type { Format } from '../format.ts';
import { childElements, copyXml, markup, parseXml, serializeXml } from '../xml.ts';
import { idsOf, namedShapes } from './choices.ts';
import { linesOf, wordsOf } from './lines.ts';
import { canvasSize, GEOMETRY, INKSCAPE, SVG, shapesOf, TARGET, typeOf, XLINK } from './nodes.ts';
import { applyToSvg } from './operations.ts';
import { addingTools } from './tools-add.ts';
import { changingTools } from './tools-change.ts';

const BLANK = `<svg xmlns="${SVG}" xmlns:inkscape="${INKSCAPE}" width="800" height="600"><g id="layer1" inkscape:groupmode="layer" inkscape:label="Layer 1"/></svg>`;
const STYLING = ['style', 'transform', 'fill', 'stroke', 'opacity'];

export const inkscape: Format<XMLDocument> = {
  id: 'inkscape',
  name: 'Inkscape',
  description: 'An SVG drawing of shapes, text, groups and layers.',
  limitations: ['No path operations, filters or other work of the Inkscape engine.'],
  actionTypes: ['modify_file', 'set_value'],
  target: TARGET,
  blank: () => parseXml(BLANK, 'The blank drawing'),
  copy: copyXml,
  apply: applyToSvg,
  isSame: (a, b) => a.isEqualNode(b),
  report,
  draw,
  write: (svg) => ({ bytes: encode(serializeXml(svg)), type: 'image/svg+xml' }),
  operations: (current) => [...addingTools(current), ...changingTools(current)],
};

function report(svg: XMLDocument): Report {
  const shapes = shapesOf(svg);
  const layers = shapes.filter((node) => typeOf(node) === 'layer').length;
  const seen = new Map(namedShapes(svg).map(({ choice }) => [choice.value, choice]));
  const { width, height } = canvasSize(svg);
  return {
    elements: [...idsOf(svg)].map(([node, id]) => toElement(node, id, seen.get(id))),
    summary: `A drawing with ${count(shapes.length - layers, 'object')}${layers > 0 ? ` in ${count(layers, 'layer')}` : ''}.`,
    state: { current_view: 'canvas' },
    environment: { system: { canvas_width: width, canvas_height: height } },
  };
}

function toElement(node: Element, id: string, seen?: Choice): AppElement {
  const type = typeOf(node);
  const label =
    node.getAttributeNS(INKSCAPE, 'label') ?? (type === 'layer' ? id : (!node.id && seen?.label) || node.localName);
  const children = node.localName === 'g' ? childElements(node).flatMap((child) => child.id || []) : [];
  const value: Args = {};
  for (const name of [...(GEOMETRY.get(node.localName) ?? []), ...STYLING]) {
    if (node.hasAttribute(name)) value[name] = node.getAttribute(name);
  }
  const radius = value.rx ?? value.ry;
  if (type === 'rect' && radius !== undefined) Object.assign(value, { rx: radius, ry: value.ry ?? radius });
  if (type === 'text')
    value.text_content = linesOf(node).length > 1 ? linesOf(node).map(wordsOf).join('\n') : node.textContent;
  if (type === 'image') value.href = node.getAttributeNS(XLINK, 'href') ?? node.getAttribute('href') ?? '';
  if (type === 'layer') value.label = label;

  const metadata: Args = node.parentElement?.id ? { parent_id: node.parentElement.id } : {};
  if (seen?.fields) metadata.drawn = seen.fields;
  if (node.localName === 'g') {
    value.child_count = childElements(node).filter((child) => child.id || GEOMETRY.has(child.localName)).length;
    metadata.child_ids = children;
  }
  return element({ id, type, label, value, children, metadata, actions: ['set_attribute', 'delete'] });
}

function draw(svg: XMLDocument): Drawing {
  const { width, height } = canvasSize(svg);
  const root = copyXml(svg).documentElement;
  // A percentage, or no size at all, leaves the browser nothing to scale from.
  root.setAttribute('width', String(width));
  root.setAttribute('height', String(height));
  const links = Array.from(
    svg.getElementsByTagNameNS(SVG, 'image'),
    (image) => (image as SVGImageElement).href.baseVal,
  );
  return {
    svg: markup(root),
    width,
    height,
    isPlain: false,
    complete: links.every((link) => link.startsWith('data:')),
  };
}
