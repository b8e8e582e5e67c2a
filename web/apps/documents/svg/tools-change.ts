import type { JsonSchema } from '../../../../core/schema/types.ts';
import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation } from '../../adapter.ts';
import { readColor, toHex } from '../../shared/colors.ts';
import {
  color,
  list,
  number,
  offsetOf,
  operation,
  parameters,
  SHIFT,
  type Shift,
  size,
  text,
} from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { listed, quote, spelledOut } from '../../shared/words.ts';
import { edit, perState } from '../format.ts';
import {
  factorOf,
  GROWTH,
  GROWTH_OF_SIDES,
  type Growth,
  grown,
  grownSides,
  rounded,
  SCALING,
  type Scaling,
  type Sides,
} from '../growth.ts';
import { replaceTools } from '../runs.ts';
import { cascadeOf, type Named, namedShapes } from './choices.ts';
import { aboutCentre, resize, scale, set, shift } from './geometry.ts';
import { scaleOf } from './layout.ts';
import { linesOf, search } from './lines.ts';
import { TARGET, xpathOf } from './nodes.ts';
import { nounOf } from './nouns.ts';

interface Change<A> extends Pick<Operation, 'name' | 'title' | 'description' | 'examples'> {
  /** What it can change. By default, every whole element. */
  fits?(named: Named): boolean;
  required?: Record<string, JsonSchema>;
  optional?: Record<string, JsonSchema>;
  apply(named: Named, args: A): Args[];
  summary(label: string, args: A, named: Named): string;
}

const COPY_OFFSET = 10;

const isWhole = ({ line, isPart }: Named): boolean => !line && !isPart;
const isText = ({ node, line }: Named): boolean => node.localName === 'text' && !line;
const restyle = (node: Element, style: Record<string, string>): Args[] => [
  { action: 'set_style', xpath: xpathOf(node), style },
];

const byId = perState((svg: XMLDocument) => new Map(namedShapes(svg).map((named) => [named.choice.value, named])));

function recolor({ painted, choice }: Named, color: string): Args[] {
  const isOutline =
    painted.localName === 'line' ||
    (/^(polyline|path)$/.test(painted.localName) &&
      cascadeOf(painted.ownerDocument).inherited(painted, 'fill') === 'none');
  const isSame = !painted.querySelector('tspan') && choice.fields?.fill === toHex(color);
  if (isSame) refuse(`That would change nothing: the ${choice.label} is that colour already.`);
  return restyle(painted, { [isOutline ? 'stroke' : 'fill']: readColor(color) });
}

export function changingTools(current: () => XMLDocument): Operation[] {
  const listers = new Map<unknown, () => Choice[]>();
  function listerOf(fits: (named: Named) => boolean): () => Choice[] {
    const fitting = perState((svg: XMLDocument) => namedShapes(svg).flatMap((each) => (fits(each) ? each.choice : [])));
    if (!listers.has(fits)) listers.set(fits, () => fitting(current()));
    return listers.get(fits) as () => Choice[];
  }

  function find(element: string, isAllowed: (named: Named) => boolean): Named {
    const named = byId(current()).get(element);
    if (!named) refuse(`The drawing has no element "${element}".`);
    return isAllowed(named) ? named : refuse(`That cannot be done to the ${named.choice.label}.`);
  }

  function change<A>({ fits = isWhole, required, optional, apply, summary, ...described }: Change<A>): Operation {
    return operation<A & { element: string }>({
      ...described,
      parameters: parameters({ element: text('The existing element'), ...required }, optional),
      choices: { element: listerOf(fits) },
      prepare(args) {
        const named = find(
          args.element,
          (one) => fits(one) || (described.name === 'set_text' ? isText(one) : fits === isWhole && !one.line),
        );
        return edit(TARGET, summary(`the ${named.choice.label}`, args, named), apply(named, args));
      },
    });
  }

  return [
    ...replaceTools(TARGET, (old) => search(current(), old)),
    change<{ color: string }>({
      name: 'set_fill',
      title: 'Change a colour',
      description: 'Change the colour that an existing shape or text is filled with.',
      examples: ['Make the heading purple', 'Make the green square orange', 'Change its fill to #336699'],
      required: { color: color('New fill') },
      apply: (named, { color }) => recolor(named, color),
      summary: (label, { color }) => `Make ${label} ${color}.`,
    }),
    change<{ color?: string; width?: number }>({
      name: 'set_stroke',
      title: 'Change an outline',
      description: 'Set the outline (stroke, border) of an existing shape.',
      examples: ['Give the box a black border'],
      optional: { color: color('Outline'), width: size('Thickness of the outline') },
      apply({ painted: node, place }, { color, width }) {
        const present = cascadeOf(current()).inherited(node, 'stroke') ?? 'none';
        const stroke = color === undefined && present !== 'none' ? present : readColor(color ?? 'black');
        return restyle(node, {
          stroke,
          ...(width !== undefined && { 'stroke-width': String(rounded(width / scaleOf(place.matrix))) }),
        });
      },
      summary: (label) => `Change the outline of ${label}.`,
    }),
    change<{ text: string }>({
      name: 'set_text',
      title: 'Change text',
      description: 'Change the words of an existing text.',
      examples: ['Change the heading to Welcome', 'Make the caption say "Figure 2"'],
      // A text of several lines is offered line by line, unless it is the title.
      fits: ({ node, line, choice }) =>
        node.localName === 'text' &&
        (line !== undefined || linesOf(node).length < 2 || choice.aliases?.includes('title') === true),
      required: { text: text('The new words') },
      apply: ({ node, line }, { text }) =>
        line ? [{ action: 'set_line', xpath: xpathOf(node), line, text }] : set(node, { text_content: text }),
      summary: (label, { text }) => `Change ${label} to ${quote(text)}.`,
    }),
    change<{ size?: number } & Growth>({
      name: 'set_font_size',
      title: 'Change the font size',
      description: 'Change the font size of an existing text.',
      fits: isText,
      optional: { size: size('Font size in pixels'), ...GROWTH },
      apply: ({ node, place }, args) =>
        restyle(node, { 'font-size': `${rounded(grown(place.fontSize, args, args.size) / scaleOf(place.matrix))}px` }),
      summary: (label, args, { place }) => `Set ${label} in ${grown(place.fontSize, args, args.size)} px type.`,
    }),
    change<{ x?: number; y?: number }>({
      name: 'move',
      title: 'Move an element',
      description: 'Move an existing shape or text to a position.',
      optional: { x: number('New x'), y: number('New y') },
      apply(named, { x, y }) {
        if (x === undefined && y === undefined) refuse('Say the new x or y.');
        const { anchor } = named.place;
        return shift(named, (x ?? anchor.x) - anchor.x, (y ?? anchor.y) - anchor.y);
      },
      summary: (label, { x, y }, { place: { anchor } }) =>
        `Move ${label} to (${x ?? rounded(anchor.x)}, ${y ?? rounded(anchor.y)}).`,
    }),
    change<Shift>({
      name: 'shift',
      title: 'Shift an element',
      description: 'Move an existing element left, right, up or down by a distance.',
      required: SHIFT,
      apply(named, by) {
        const [right, down] = offsetOf(by);
        return shift(named, right, down);
      },
      summary: (label, { direction, distance }) => `Move ${label} ${direction} by ${distance}.`,
    }),
    change<Sides & Growth>({
      name: 'resize',
      title: 'Resize an element',
      description: 'Change the width or height of an existing shape.',
      optional: { width: size('New width'), height: size('New height'), ...GROWTH_OF_SIDES },
      apply(named, args) {
        const { width, height } = grownSides(named.place.box, args);
        return resize(named, width, height);
      },
      summary: (label, args, { place }) => `Resize ${label} to ${spelledOut(grownSides(place.box, args))}.`,
    }),
    change<Scaling>({
      name: 'scale',
      title: 'Scale an element',
      description: 'Make an existing element bigger or smaller by a factor.',
      examples: ['Make the logo 3 times as big'],
      optional: SCALING,
      apply: (named, args) => scale(named, factorOf(named.place.box, args)),
      summary: (label, args, named) => `Make ${label} ${factorOf(named.place.box, args)} times its size.`,
    }),
    change<{ radius: number }>({
      name: 'set_radius',
      title: 'Change a radius',
      description: 'Set the radius of an existing circle, or round the corners of a rectangle.',
      examples: ['Round the corners of the box by 6'],
      fits: ({ node }) => nounOf(node) === 'circle' || node.localName === 'rect',
      required: { radius: size('New radius') },
      apply({ node, place }, { radius }) {
        const r = radius / scaleOf(place.matrix);
        return set(node, node.localName === 'circle' ? { r } : { rx: r, ry: r });
      },
      summary: (label, { radius }) => `Give ${label} a radius of ${radius}.`,
    }),
    change<{ degrees: number }>({
      name: 'rotate',
      title: 'Rotate an element',
      description: 'Rotate an existing shape or text.',
      required: { degrees: number('Angle, clockwise') },
      apply: (named, { degrees }) => aboutCentre(named, `rotate(${degrees})`),
      summary: (label, { degrees }) => `Rotate ${label} by ${degrees}°.`,
    }),
    change<{ opacity: number }>({
      name: 'set_opacity',
      title: 'Change the opacity',
      description: 'Set how opaque or transparent an existing element is.',
      required: { opacity: { type: 'number', minimum: 0, maximum: 1, description: 'Opacity, as a fraction' } },
      apply: ({ node }, { opacity }) => restyle(node, { opacity: String(opacity) }),
      summary: (label, { opacity }) => `Make ${label} ${Math.round(opacity * 100)}% opaque.`,
    }),
    change({
      name: 'duplicate',
      title: 'Duplicate an element',
      description: 'Make a copy of an existing element.',
      apply(named) {
        const [own, copy] = [xpathOf(named.node), `${xpathOf(named.node)}/following-sibling::*[1]`];
        const shifts = shift(named, COPY_OFFSET, COPY_OFFSET).map((step) => ({
          ...step,
          xpath: copy + String(step.xpath).slice(own.length),
        }));
        return [{ action: 'duplicate', xpath: own }, ...shifts];
      },
      summary: (label) => `Put a copy of ${label} beside it.`,
    }),
    operation<{ elements: string[] }>({
      name: 'delete',
      title: 'Delete an element',
      description: 'Delete an element from the drawing.',
      parameters: parameters({ elements: list('The existing elements') }),
      examples: ['Remove the green triangle', 'Remove the line about fees', 'Get rid of the text about parking'],
      choices: { elements: listerOf(({ isPart }) => !isPart) },
      prepare({ elements }) {
        const gone = elements.map((element) => find(element, () => true));
        const asked = new Set(gone);
        // The last goes first, so that the paths of the others hold.
        const deletions = namedShapes(current())
          .filter((named) => asked.has(named))
          .map(
            ({ node, line }): Args => ({
              xpath: xpathOf(node),
              ...(line ? { action: 'set_line', line, text: '' } : { action: 'delete' }),
            }),
          )
          .reverse();
        return edit(TARGET, `Delete ${listed(gone, ({ choice }) => `the ${choice.label}`)}.`, deletions);
      },
    }),
  ];
}
