/** What people would call an element. Editors save most shapes as paths, so those go by their corners. */
import { NAMESPACES, numberAt, typeOf } from './nodes.ts';

const NOUNS: Record<string, string> = { rect: 'rectangle', polyline: 'line', image: 'picture' };
const NUMBER = /-?(?:\d*\.\d+|\d+)(?:e-?\d+)?/g;
/** A longer outline is none of the simple shapes. */
const MOST_CHARACTERS = 600;

const numbersIn = (text: string): number[] => (text.match(NUMBER) ?? []).map(Number);

/** Nothing if the outline has curves, or several pieces. */
function cornersOf(outline: string): number[][] {
  if (outline.length > MOST_CHARACTERS || !/^\s*m[\d\s,.elhv-]*z?\s*$/i.test(outline)) return [];
  const corners = new Map<string, number[]>();
  let at = [0, 0];
  for (const [, command, rest] of outline.matchAll(/([mlhv])([^mlhv]*)/gi)) {
    const axes = /h/i.test(command) ? [0] : /v/i.test(command) ? [1] : [0, 1];
    for (const [i, length] of numbersIn(rest).entries()) {
      const axis = axes[i % axes.length];
      at = at.with(axis, Math.round((length + (command >= 'a' ? at[axis] : 0)) * 100) / 100);
      if (axis === axes.at(-1)) corners.set(String(at), at);
    }
  }
  return [...corners.values()];
}

/** Its corners turn left and right in turn. */
function isStar(corners: number[][]): boolean {
  const turns = corners.map(([x, y], i) => {
    const [before, after] = [corners.at(i - 1) as number[], corners[(i + 1) % corners.length]];
    return Math.sign((x - before[0]) * (after[1] - y) - (y - before[1]) * (after[0] - x));
  });
  return corners.length >= 8 && turns.every((turn, i) => turn !== 0 && turn === -(turns.at(i - 1) as number));
}

export function nounOf(node: Element): string {
  const { localName } = node;
  if (localName === 'ellipse' && Math.abs(numberAt(node, 'rx') / numberAt(node, 'ry') - 1) < 0.02) return 'circle';
  if (localName !== 'polygon' && localName !== 'path') return NOUNS[typeOf(node)] ?? typeOf(node);
  const corners = cornersOf(node.getAttribute('d') ?? `M${node.getAttribute('points')}`);
  const different = (axis: number): number => new Set(corners.map((corner) => corner[axis])).size;
  const isClosed = localName === 'polygon' || /z\s*$/i.test(node.getAttribute('d') ?? '');
  if (corners.length === 2) return 'line';
  if (isClosed && corners.length === 3) return 'triangle';
  if (corners.length === 4 && different(0) === 2 && different(1) === 2) return 'rectangle';
  const isMadeAsStar =
    node.getAttributeNS(NAMESPACES.get('sodipodi') as string, 'type') === 'star' &&
    node.getAttributeNS(NAMESPACES.get('inkscape') as string, 'flatsided') !== 'true';
  return isMadeAsStar || isStar(corners) ? 'star' : localName;
}
