/** Operations that move and size an element by lengths on the canvas, whatever transforms it stands in. */
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { rounded } from '../growth.ts';
import { cascadeOf, type Named } from './choices.ts';
import { scaleOf } from './layout.ts';
import { linesOf } from './lines.ts';
import { numberAt, xpathOf } from './nodes.ts';

const PLACING: Record<string, [string, string]> = {
  rect: ['x', 'y'],
  image: ['x', 'y'],
  text: ['x', 'y'],
  circle: ['cx', 'cy'],
  ellipse: ['cx', 'cy'],
};

export function set(node: Element, attributes: Record<string, string | number | undefined>): Args[] {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  if (given.length === 0) refuse(`Say the new ${Object.keys(attributes).join(' or ')}.`);
  return given.map(([attribute, value]) => ({
    xpath: xpathOf(node),
    attribute,
    value: String(typeof value === 'number' ? rounded(value) : value),
  }));
}

/** `first` acts in the units of the element's parent. */
function transform({ node }: Named, first: string): Args[] {
  if (cascadeOf(node.ownerDocument).styled(node, 'transform'))
    refuse('A style places this element, and would hide the change.');
  return set(node, { transform: `${first} ${node.getAttribute('transform') ?? ''}`.trim() });
}

export function shift(named: Named, right: number, down: number): Args[] {
  const { node, place } = named;
  const within = (matrix: DOMMatrix): DOMPoint => matrix.inverse().transformPoint({ x: right, y: down, w: 0 });
  if (rounded(right) === 0 && rounded(down) === 0) refuse('That would change nothing: it is there already.');
  const names = PLACING[node.localName];
  const holders = [node, ...node.querySelectorAll('tspan[x], tspan[y]')];
  const isPlain = (holder: Element): boolean =>
    names.every((name) => /^(-?[\d.]+(px)?)?$/.test(holder.getAttribute(name) ?? ''));
  if (!names || !holders.every(isPlain) || node.querySelector('textPath')) {
    const { x, y } = within(place.outer);
    return transform(named, `translate(${rounded(x)} ${rounded(y)})`);
  }
  const { x, y } = within(place.matrix);
  return holders.flatMap((holder) => {
    const shifted = names.map((name, i) => [
      name,
      holder === node || holder.hasAttribute(name) ? numberAt(holder, name) + [x, y][i] : undefined,
    ]);
    return set(holder, Object.fromEntries(shifted));
  });
}

/** `step` is a transform that leaves the origin in place. */
export function aboutCentre(named: Named, step: string): Args[] {
  const { box, outer } = named.place;
  const centre = outer.inverse().transformPoint({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
  const [x, y] = [rounded(centre.x), rounded(centre.y)];
  return transform(named, `translate(${x} ${y}) ${step} translate(${-x} ${-y})`);
}

export function resize(named: Named, width?: number, height?: number): Args[] {
  const { node, place } = named;
  const { a, b, c, d } = place.matrix;
  const [across, down] = [width && width / Math.hypot(a, b), height && height / Math.hypot(c, d)];
  if (node.localName === 'rect' || node.localName === 'image') return set(node, { width: across, height: down });
  if (node.localName === 'ellipse') return set(node, { rx: across && across / 2, ry: down && down / 2 });
  const side = width ?? height ?? refuse('Say the new width or height.');
  if (node.localName === 'circle' && side === (height ?? side))
    return set(node, { r: side / 2 / scaleOf(place.matrix) });
  const factors = [width && width / place.box.width, height && height / place.box.height];
  return aboutCentre(named, `scale(${factors.map((factor) => (Number.isFinite(factor) ? factor : 1)).join(' ')})`);
}

/** About its centre. A text stays on its baseline. */
export function scale(named: Named, factor: number): Args[] {
  const { node, place } = named;
  if (factor === 1) refuse('That would change nothing: it has that size already.');
  if (node.localName !== 'text' || linesOf(node).length > 1) return aboutCentre(named, `scale(${factor})`);
  const style = { 'font-size': `${rounded((place.fontSize * factor) / scaleOf(place.matrix))}px` };
  return [{ action: 'set_style', xpath: xpathOf(node), style }];
}
