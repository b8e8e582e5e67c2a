import type { Choice } from '../../../../core/types.ts';
import { colorWord } from '../../shared/colors.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, distinct, placesOf, quote } from '../../shared/words.ts';
import { INKSCAPE, numberAt, shapesOf, styleValue, typeOf } from './nodes.ts';

export interface Named {
  node: Element;
  choice: Choice & { value: string };
}

const NOUNS: Record<string, string> = { rect: 'rectangle', polyline: 'line', image: 'picture' };
/** What stands in these is a template for something else, and is not seen itself. */
const UNSEEN = 'defs, clipPath, mask, marker, pattern, symbol';

function nounOf(node: Element): string {
  return NOUNS[typeOf(node)] ?? typeOf(node);
}

/** Every visible element, by the names that people might give it. Those without an id are numbered. */
export function namedShapes(svg: XMLDocument): Named[] {
  const shapes = shapesOf(svg).filter((node) => !node.closest(UNSEEN));
  const title = largestText(shapes);
  return [...Map.groupBy(shapes, nounOf)].flatMap(([noun, nodes]) =>
    nodes.map((node, index) => {
      const value = node.id && svg.getElementById(node.id) === node ? node.id : `${noun} ${index + 1}`;
      const words = noun === 'text' ? node.textContent.trim() : '';
      const name = node.getAttributeNS(INKSCAPE, 'label') ?? words;
      const color = colorWord(styleValue(node, 'fill') ?? '');
      const kind = distinct([color, noun]).join(' ');
      const aliases = distinct([
        value,
        value.replace(/[_-]+/g, ' '),
        clip(name, 80),
        kind,
        noun,
        node.localName === 'rect' && `${color ?? ''} ${isSquare(node) ? 'square' : 'box'}`.trim(),
        node === title && 'title',
        node === title && 'heading',
        positionOf(node) && `${noun} at ${positionOf(node)}`,
        ...(nodes.length > 1 ? placesOf(index, nodes.length, noun) : []),
      ]);
      const label = distinct([kind, name && quote(name), node.id && `(${node.id})`]).join(' ');
      return { node, choice: { value, label: node.id || name ? label : `${kind} ${index + 1}`, aliases } };
    }),
  );
}

export function findShape(svg: XMLDocument, name: string): Named {
  return (
    namedShapes(svg).find(({ choice }) => choice.value === name) ?? refuse(`The drawing has no element "${name}".`)
  );
}

function isSquare(node: Element): boolean {
  return numberAt(node, 'width') === numberAt(node, 'height');
}

function positionOf(node: Element): string | undefined {
  const [x, y] = node.hasAttribute('cx') ? ['cx', 'cy'] : ['x', 'y'];
  return node.hasAttribute(x) ? `(${Math.round(numberAt(node, x))}, ${Math.round(numberAt(node, y))})` : undefined;
}

/** Unless an element is called the title, the text in the largest type is. */
function largestText(shapes: Element[]): Element | undefined {
  if (shapes.some((node) => /^title$/i.test(node.getAttributeNS(INKSCAPE, 'label') ?? node.id))) return undefined;
  const sizeOf = (node: Element): number => Number.parseFloat(styleValue(node, 'font-size') ?? '') || 16;
  return shapes.filter((node) => node.localName === 'text').sort((a, b) => sizeOf(b) - sizeOf(a))[0];
}
