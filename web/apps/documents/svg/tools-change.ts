import type { JsonSchema } from '../../../../core/schema/types.ts';
import type { Args } from '../../../../core/types.ts';
import type { Operation } from '../../adapter.ts';
import { readColor } from '../../shared/colors.ts';
import { color, number, operation, parameters, size, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import { findShape, namedShapes } from './choices.ts';
import { numberAt, styleValue, styleWith, TARGET, typeOf, xpathOf } from './nodes.ts';

interface Change<A> extends Pick<Operation, 'name' | 'title' | 'description' | 'examples'> {
  /** The types of element that it can change. All, if left out. */
  types?: string[];
  required?: Record<string, JsonSchema>;
  optional?: Record<string, JsonSchema>;
  apply(node: Element, args: A): Args[];
  summary(label: string, args: A): string;
}

function set(node: Element, attributes: Record<string, string | number | undefined>): Args[] {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  if (given.length === 0) refuse(`Say the new ${Object.keys(attributes).join(' or ')}.`);
  return given.map(([attribute, value]) => ({ xpath: xpathOf(node), attribute, value: String(value) }));
}

/** A span or a member of a group that has its own value would hide the change, so it takes the new one too. */
function restyle(node: Element, changes: Record<string, string>): Args[] {
  const overrides = (inner: Element): boolean =>
    Object.keys(changes).some((property) => (styleValue(inner, property) ?? 'none') !== 'none');
  const nodes = [node, ...Array.from(node.querySelectorAll('*')).filter(overrides)];
  return nodes.flatMap((each) => set(each, { style: styleWith(each, changes) }));
}

function transform(node: Element, first: string, last = ''): Args[] {
  return set(node, { transform: `${first} ${node.getAttribute('transform') ?? ''} ${last}`.trim() });
}

function moveTo(node: Element, x: number, y: number): Args[] {
  if (node.localName === 'circle' || node.localName === 'ellipse') return set(node, { cx: x, cy: y });
  const [right, down] = [x - numberAt(node, 'x'), y - numberAt(node, 'y')];
  const shifted = (span: Element, name: string, by: number): number | undefined =>
    span.hasAttribute(name) ? numberAt(span, name) + by : undefined;
  const spans = Array.from(node.querySelectorAll('tspan[x], tspan[y]'));
  return [
    ...set(node, { x, y }),
    ...spans.flatMap((span) => set(span, { x: shifted(span, 'x', right), y: shifted(span, 'y', down) })),
  ];
}

function rotate(node: Element, degrees: number): Args[] {
  const [x, y] = node.hasAttribute('cx')
    ? [numberAt(node, 'cx'), numberAt(node, 'cy')]
    : [numberAt(node, 'x') + numberAt(node, 'width') / 2, numberAt(node, 'y') + numberAt(node, 'height') / 2];
  return transform(node, '', `rotate(${degrees} ${x} ${y})`);
}

const half = (length?: number): number | undefined => (length === undefined ? undefined : length / 2);
const PLACED = ['rect', 'circle', 'ellipse', 'text', 'image'];

export function changingTools(current: () => XMLDocument): Operation[] {
  function change<A>({ types, required, optional, apply, summary, ...described }: Change<A>): Operation {
    const fits = (node: Element): boolean => types?.includes(typeOf(node)) ?? true;
    return operation<A & { element: string }>({
      ...described,
      parameters: parameters({ element: text('The existing element'), ...required }, optional),
      choices: { element: () => namedShapes(current()).flatMap(({ node, choice }) => (fits(node) ? [choice] : [])) },
      prepare(args) {
        const { node, choice } = findShape(current(), args.element);
        if (!fits(node)) refuse(`That cannot be done to the ${choice.label}, only to: ${types?.join(', ')}.`);
        return edit(TARGET, summary(`the ${choice.label}`, args), ...apply(node, args));
      },
    });
  }

  return [
    change<{ color: string }>({
      name: 'set_fill',
      title: 'Change a colour',
      description: 'Change the colour that an existing shape or text is filled with.',
      examples: ['Make the heading purple', 'Colour the circle orange', 'Change its fill to #336699'],
      required: { color: color('New fill') },
      apply: (node, { color }) => restyle(node, { [node.localName === 'line' ? 'stroke' : 'fill']: readColor(color) }),
      summary: (label, { color }) => `Make ${label} ${color}.`,
    }),
    change<{ color?: string; width?: number }>({
      name: 'set_stroke',
      title: 'Change an outline',
      description: 'Set the outline (stroke, border) of an existing shape.',
      examples: ['Give the box a black border'],
      optional: { color: color('Outline'), width: size('Thickness of the outline') },
      apply(node, { color, width }) {
        const present = styleValue(node, 'stroke') ?? 'none';
        const stroke = color === undefined && present !== 'none' ? present : readColor(color ?? 'black');
        return restyle(node, { stroke, ...(width !== undefined && { 'stroke-width': String(width) }) });
      },
      summary: (label) => `Change the outline of ${label}.`,
    }),
    change<{ text: string }>({
      name: 'set_text',
      title: 'Change text',
      description: 'Change the words of an existing text.',
      examples: ['Change the heading to Welcome', 'Make the caption say "Figure 2"'],
      types: ['text'],
      required: { text: text('The new words') },
      apply: (node, { text }) => set(node, { text_content: text }),
      summary: (label, { text }) => `Change ${label} to ${quote(text)}.`,
    }),
    change<{ size: number }>({
      name: 'set_font_size',
      title: 'Change the font size',
      description: 'Change the font size of an existing text.',
      types: ['text'],
      required: { size: size('Font size in pixels') },
      apply: (node, { size }) => restyle(node, { 'font-size': `${size}px` }),
      summary: (label, { size }) => `Set ${label} in ${size} px type.`,
    }),
    change<{ x: number; y: number }>({
      name: 'move',
      title: 'Move an element',
      description: 'Move an existing shape or text to a position.',
      types: PLACED,
      required: { x: number('New x'), y: number('New y') },
      apply: (node, { x, y }) => moveTo(node, x, y),
      summary: (label, { x, y }) => `Move ${label} to (${x}, ${y}).`,
    }),
    change<{ direction: 'left' | 'right' | 'up' | 'down'; distance: number }>({
      name: 'shift',
      title: 'Shift an element',
      description: 'Move an existing element left, right, up or down by a distance.',
      required: { direction: { enum: ['left', 'right', 'up', 'down'] }, distance: size('How far') },
      apply(node, { direction, distance }) {
        const [right, down] = { left: [-distance, 0], right: [distance, 0], up: [0, -distance], down: [0, distance] }[
          direction
        ];
        return transform(node, `translate(${right} ${down})`);
      },
      summary: (label, { direction, distance }) => `Move ${label} ${direction} by ${distance}.`,
    }),
    change<{ width?: number; height?: number }>({
      name: 'resize',
      title: 'Resize an element',
      description: 'Change the width or height of an existing shape.',
      types: ['rect', 'image', 'ellipse'],
      optional: { width: size('New width'), height: size('New height') },
      apply: (node, { width, height }) =>
        set(node, node.localName === 'ellipse' ? { rx: half(width), ry: half(height) } : { width, height }),
      summary: (label) => `Resize ${label}.`,
    }),
    change<{ radius: number }>({
      name: 'set_radius',
      title: 'Change a radius',
      description: 'Set the radius of an existing circle, or round the corners of a rectangle.',
      examples: ['Round the corners of the box by 6'],
      types: ['circle', 'rect'],
      required: { radius: size('New radius') },
      apply: (node, { radius }) => set(node, node.localName === 'circle' ? { r: radius } : { rx: radius, ry: radius }),
      summary: (label, { radius }) => `Give ${label} a radius of ${radius}.`,
    }),
    change<{ degrees: number }>({
      name: 'rotate',
      title: 'Rotate an element',
      description: 'Rotate an existing shape or text.',
      types: PLACED,
      required: { degrees: number('Angle, clockwise') },
      apply: (node, { degrees }) => rotate(node, degrees),
      summary: (label, { degrees }) => `Rotate ${label} by ${degrees}°.`,
    }),
    change<{ opacity: number }>({
      name: 'set_opacity',
      title: 'Change the opacity',
      description: 'Set how opaque or transparent an existing element is.',
      required: { opacity: { type: 'number', minimum: 0, maximum: 1, description: 'Opacity, as a fraction' } },
      apply: (node, { opacity }) => set(node, { style: styleWith(node, { opacity: String(opacity) }) }),
      summary: (label, { opacity }) => `Make ${label} ${Math.round(opacity * 100)}% opaque.`,
    }),
    change({
      name: 'delete',
      title: 'Delete an element',
      description: 'Delete an element from the drawing.',
      examples: ['Remove the green triangle'],
      apply: (node) => [{ action: 'delete', xpath: xpathOf(node) }],
      summary: (label) => `Delete ${label}.`,
    }),
  ];
}
