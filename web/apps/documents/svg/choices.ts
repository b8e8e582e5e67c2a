/** The drawing's elements as people see them, and by the names that they might give them. */
import type { Choice } from '../../../../core/types.ts';
import { colorWord, toHex } from '../../shared/colors.ts';
import { clip, distinct, quote } from '../../shared/words.ts';
import { perState } from '../format.ts';
import { rounded } from '../growth.ts';
import { childElements, childNamed } from '../xml.ts';
import { Cascade } from './cascade.ts';
import { layOut, type Placed } from './layout.ts';
import { linesOf, wordsOf } from './lines.ts';
import { INKSCAPE, shapesOf, typeOf } from './nodes.ts';
import { nounOf } from './nouns.ts';

export interface Named {
  node: Element;
  /** What its fill is on: itself, or the shape in a group that is a shape with a caption. */
  painted: Element;
  place: Placed;
  choice: Choice & { value: string };
  /** Of one line in a text of several, its number from 1. */
  line?: number;
  /** A part of a captioned shape, which is named as a whole. */
  isPart: boolean;
}

const ALSO: Record<string, string | undefined> = { rectangle: 'box', ellipse: 'oval' };

export const cascadeOf: (svg: XMLDocument) => Cascade = perState((svg) => new Cascade(svg));
const layoutOf = perState((svg: XMLDocument) => layOut(svg, cascadeOf(svg)));

/** The shape, if the element is a group of one shape and its caption, as a button is. */
function captionedShape(node: Element | null): Element | undefined {
  if (!node || typeOf(node) !== 'group' || node.childElementCount > 8 || !childNamed(node, 'text')) return undefined;
  const others = childElements(node).filter(({ localName }) => !/^(text|title|desc)$/.test(localName));
  return others.length === 1 && others[0].localName !== 'g' ? others[0] : undefined;
}

/** Diagram programs title each box's group, and their parts are then not named on their own. */
const isBox = (node: Element | null): boolean => Boolean(captionedShape(node) && childNamed(node as Element, 'title'));

/** Its id, or else its kind and its number among those. */
export const idsOf: (svg: XMLDocument) => Map<Element, string> = perState((svg) => {
  const ids = new Map<Element, string>();
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  for (const node of shapesOf(svg)) {
    const noun = nounOf(node);
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
    ids.set(node, node.id && !taken.has(node.id) ? node.id : `${noun} ${counts.get(noun)}`);
    taken.add(node.id);
  }
  return ids;
});

/** That of its outline, if it has no fill. */
function colorOf(node: Element, cascade: Cascade): string | undefined {
  if (node.localName === 'g' || node.localName === 'image') return undefined;
  const inner =
    node.localName === 'text' && !node.firstChild?.nodeValue?.trim() ? (childNamed(node, 'tspan') ?? node) : node;
  const fill = node.localName === 'line' ? 'none' : (cascade.inherited(inner, 'fill') ?? 'black');
  return fill === 'none' ? cascade.inherited(inner, 'stroke') : fill;
}

const nameOf = (node: Element): string =>
  node.getAttributeNS(INKSCAPE, 'label') ??
  node.getAttribute('data-name') ??
  childNamed(node, 'title')?.textContent ??
  '';
const textOf = (node: Element): string => (node.localName === 'text' ? linesOf(node).map(wordsOf).join(' ') : '');

/** Unless elements are called the title and the subtitle, the texts in the largest type are. */
function titlesOf(layout: Map<Element, Placed>): (Element | undefined)[] {
  const nodes = [...layout.keys()];
  const sizeOf = (node: Element): number => layout.get(node)?.fontSize ?? 0;
  const texts = nodes.filter((node) => textOf(node) !== '').sort((a, b) => sizeOf(b) - sizeOf(a));
  const called = (name: string): Element | undefined =>
    nodes.find((node) => (nameOf(node) || node.id).toLowerCase() === name);
  const title = called('title') ?? texts[0];
  return [title, called('subtitle') ?? texts.find((node) => node !== title)];
}

/** The first thing drawn, if it lies under everything else. */
function backgroundOf(layout: Map<Element, Placed>): Element | undefined {
  const [first, ...others] = [...layout].filter(([node]) => node.localName !== 'g');
  if (others.length === 0 || nounOf(first[0]) !== 'rectangle') return undefined;
  const { x, y, width, height } = first[1].box;
  const isOver = ({ anchor }: Placed): boolean =>
    anchor.x >= x && anchor.y >= y && anchor.x <= x + width && anchor.y <= y + height;
  return others.every(([, place]) => isOver(place)) ? first[0] : undefined;
}

export const namedShapes: (svg: XMLDocument) => Named[] = perState((svg) => {
  const [cascade, layout] = [cascadeOf(svg), layoutOf(svg)];
  const [[title, subtitle], background] = [titlesOf(layout), backgroundOf(layout)];
  return [...idsOf(svg)].flatMap(([node, value]): Named[] => {
    const place = layout.get(node);
    if (!place) return [];
    const painted = captionedShape(node) ?? node;
    const look = isBox(node) ? painted : node;
    const holder = captionedShape(node.parentElement) && (node.parentElement as Element);
    const { width, height } = (layout.get(look) ?? place).box;
    const isSquare = nounOf(look) === 'rectangle' && Math.abs(width - height) < width / 50;
    const noun = node === background && !node.id ? 'background' : nounOf(look);
    const name = (look === node ? textOf(node) || nameOf(node) : childElements(node).map(textOf).join(' ')).trim();
    const color = colorOf(look, cascade) ?? '';
    const word = colorWord(color);
    const kind = distinct([noun !== 'text' && word, noun]).join(' ');
    const also = isSquare ? 'square' : ALSO[noun];
    const aliases = distinct([
      value === node.id && value.replace(/[_-]+/g, ' '),
      clip(name, 80),
      nameOf(node),
      distinct([word, noun]).join(' '),
      also && distinct([word, also]).join(' '),
      // A colour that the file gives by name is called by it: "the navy one".
      /^[a-z]+$/i.test(color) && word !== undefined && `${color} ${noun}`,
      noun === 'text' && holder && (nameOf(holder) || holder.id) && `${nameOf(holder) || holder.id} text`,
      node === background && 'background',
      node === title && 'title',
      node === title && 'heading',
      node === subtitle && 'subtitle',
    ]);
    const label = distinct([kind, name && quote(name), node.id && node.id !== name && `(${node.id})`]).join(' ');
    const geometry = { x: place.anchor.x, y: place.anchor.y, width, height, size: width * height };
    const fields = {
      kind: distinct([noun, also]).join(', '),
      color: word ?? null,
      fill: toHex(color) ?? null,
      ...Object.fromEntries(Object.entries(geometry).map(([key, length]) => [key, rounded(length)])),
    };
    const whole = {
      node,
      painted,
      place,
      isPart: isBox(node.parentElement),
      choice: { value, label, aliases, fields },
    };
    const lines = noun === 'text' ? linesOf(node).map(wordsOf) : [];
    const parts = lines.map((words, i) => ({
      ...whole,
      line: i + 1,
      choice: { value: `${value} line ${i + 1}`, label: `line ${quote(words)}`, aliases: [clip(words, 80)] },
    }));
    return [whole, ...(lines.length > 1 ? parts : [])];
  });
});
