/** Where an item goes in a list, for cells, paragraphs and slides alike. */
import type { JsonSchema } from '../../../core/schema/types.ts';
import { refuse } from '../shared/refuse.ts';

export type Destination = { where?: string; target?: number; position?: number };

export const destination = (noun: string): Record<string, JsonSchema> => ({
  where: { enum: ['before', 'after', 'above', 'below', 'up', 'down', 'top', 'end'] },
  target: { type: 'integer', description: `The other ${noun}, to put it before or after` },
  position: { type: 'integer', minimum: 1, description: 'The position it should take, from 1' },
});

/** The index that the item at `from` has afterwards. `target` is an index too. */
function indexAfterMove(from: number, total: number, { where, target, position }: Destination): number {
  const fixed: Record<string, number> = { up: from - 1, down: from + 1, top: 0, end: total - 1 };
  const beside = (other: number): number =>
    other - Number(other > from) + Number(where === 'after' || where === 'below');
  let to: number | undefined = fixed[where ?? ''];
  if (target !== undefined && target !== from && to === undefined) to = where ? beside(target) : target;
  else if (position !== undefined && where !== 'up' && where !== 'down')
    to = where && to === undefined ? beside(position - 1) : position - 1;
  else if (position !== undefined) to = from + (where === 'up' ? -position : position);
  if (to === undefined) refuse('Say where it should go.');
  if (to < 0 || to >= total) refuse(`There is no place ${to + 1}: they run from 1 to ${total}.`);
  return to;
}

type Move = [from: number, to: number];

/** The moves that bring some items together at a destination, in the order given, and where that is, in words. */
export function movesOf(indexes: number[], total: number, to: Destination): { places: string; moves: Move[] } {
  // Nothing goes to the top beside an item that is not there, so that item is one more to move.
  const edge = { top: 0, end: total - 1 }[to.where ?? ''];
  const moved = [
    ...new Set([...indexes, ...(edge === undefined || edge === (to.target ?? edge) ? [] : [to.target as number])]),
  ];
  const order = Array.from({ length: total }, (_, index) => index);
  // They go as one item would, from the place of the first that is named.
  const others = order.filter((index) => index === moved[0] || !moved.includes(index));
  const target = to.target === undefined || moved.includes(to.target) ? undefined : others.indexOf(to.target);
  const first = indexAfterMove(others.indexOf(moved[0]), others.length, {
    ...to,
    target,
    ...(target !== undefined && { where: { up: 'before', down: 'after' }[to.where ?? ''] ?? to.where }),
  });
  const wanted = others.filter((index) => index !== moved[0]).toSpliced(first, 0, ...moved);
  const moves = moved.flatMap((index): Move[] => {
    const from = order.indexOf(index);
    order.splice(from, 1);
    const place = order.indexOf(wanted[wanted.indexOf(index) - 1]) + 1;
    order.splice(place, 0, index);
    return place === from ? [] : [[from, place]];
  });
  const places = moved.length > 1 ? `places ${first + 1} to ${first + moved.length}` : `place ${first + 1}`;
  return moves.length > 0 ? { places, moves } : refuse('That would change nothing: it is there already.');
}

/** The moves, each from one index to another, that make two items change places. */
export function swapMoves(a: number, b: number): Move[] {
  const [first, last] = [Math.min(a, b), Math.max(a, b)];
  if (first === last) refuse('Name two different ones to swap.');
  return last - first > 1
    ? [
        [last, first],
        [first + 1, last],
      ]
    : [[last, first]];
}

/** Each once, and the last first, so that deleting one does not renumber those that are still to go. */
export const lastFirst = (places: number[]): number[] => [...new Set(places)].sort((a, b) => b - a);

export const insertion = (noun: string): Record<string, JsonSchema> => ({
  where: { enum: ['before', 'after', 'above', 'below', 'top', 'end'] },
  target: { type: 'integer', description: `The existing ${noun} to put it before or after` },
});

/** How many items come before a new one, or undefined for all. `target` is an index. */
export function indexOfNew({ where, target }: Destination): number | undefined {
  if (target !== undefined) return target + Number(where !== 'before' && where !== 'above');
  if (where && where !== 'top' && where !== 'end') refuse(`Say what it should come ${where}.`);
  return where === 'top' ? 0 : undefined;
}
