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
export function indexAfterMove(from: number, total: number, { where, target, position }: Destination): number {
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
  return to === from ? refuse('That would change nothing: it is there already.') : to;
}

/** The moves, each from one index to another, that make two items change places. */
export function swapMoves(a: number, b: number): [from: number, to: number][] {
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
