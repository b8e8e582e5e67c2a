/** A change of size that is said by its direction: "bigger", "30 wider", "20% smaller". */
import type { JsonSchema } from '../../../core/schema/types.ts';
import { text } from '../shared/parameters.ts';
import { refuse } from '../shared/refuse.ts';
import { quote } from '../shared/words.ts';

const CHANGES = {
  bigger: { sign: 1, sides: ['width', 'height'] },
  smaller: { sign: -1, sides: ['width', 'height'] },
  wider: { sign: 1, sides: ['width'] },
  narrower: { sign: -1, sides: ['width'] },
  taller: { sign: 1, sides: ['height'] },
  shorter: { sign: -1, sides: ['height'] },
};
/** The share by which a size changes when no amount is said. */
const USUAL_STEP = 0.25;

export type Growth = { change?: keyof typeof CHANGES; by?: string };
export type Scaling = Growth & { factor?: number };
export type Sides = { width?: number; height?: number };

export const rounded = (length: number): number => Math.round(length * 1000) / 1000;

const by = text('The amount or percentage');
export const GROWTH: Record<string, JsonSchema> = { change: { enum: ['bigger', 'smaller'] }, by };
export const GROWTH_OF_SIDES: Record<string, JsonSchema> = {
  change: {
    enum: Object.keys(CHANGES),
    description:
      'wider to increase the width, narrower to reduce the width, taller to increase the height, shorter to reduce the height',
  },
  by,
};

export const SCALING: Record<string, JsonSchema> = {
  factor: { type: 'number', exclusiveMinimum: 0, description: 'How many times its present size, as a decimal' },
  ...GROWTH,
};

/** The new length: the one that is `stated`, unless that lies the other way, and so is the amount of the change. */
export function grown(present: number, { change, by }: Growth, stated?: number): number {
  if (!change) return stated ?? refuse('Say the new size, or whether it should be bigger or smaller.');
  const { sign } = CHANGES[change];
  if (stated !== undefined && by === undefined && Math.sign(stated - present) === sign) return stated;
  const [, amount = stated, percent] =
    /^(\d*\.?\d+) ?(?:(%|percent)|px|pt|pixels?|points?|units?)?$/i.exec(by ?? '') ?? [];
  if (amount === undefined && /\d/.test(by ?? '')) refuse(`${quote(by ?? '')} is not a length or a percentage.`);
  const step = amount === undefined ? present * USUAL_STEP : Number(amount) * (percent ? present / 100 : 1);
  const length = rounded(present + sign * step);
  return length > 0 ? length : refuse(`It cannot be that much ${change}, as it measures only ${present}.`);
}

/** The sides that change, at their new lengths. A thing that grows both ways keeps its proportions. */
export function grownSides(present: Required<Sides>, { width, height, ...growth }: Sides & Growth): Sides {
  if (!growth.change || (width !== undefined && height !== undefined)) return { width, height };
  const { sides } = CHANGES[growth.change];
  const side = width !== undefined ? 'width' : height !== undefined ? 'height' : (sides[0] as keyof Sides);
  const length = grown(present[side], growth, width ?? height);
  if (sides.length === 1 || (width ?? height) !== undefined) return { [side]: length };
  return { width: length, height: rounded((present.height * length) / present.width) };
}

/** "3 times smaller" is a third. */
export function factorOf({ width, height }: Required<Sides>, { factor, ...growth }: Scaling): number {
  const length = width || height;
  if (factor === undefined || growth.by?.endsWith('%')) return rounded(grown(length, growth) / length);
  return growth.change === 'smaller' && factor > 1 ? rounded(1 / factor) : factor;
}
