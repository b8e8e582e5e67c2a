import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { colorWord, readColor } from '../../shared/colors.ts';
import {
  color,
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
import { distinct, given, listed, quote, spelledOut, unusedName } from '../../shared/words.ts';
import { edit, perState } from '../format.ts';
import {
  factorOf,
  GROWTH_OF_SIDES,
  type Growth,
  grownSides,
  rounded,
  SCALING,
  type Scaling,
  type Sides,
} from '../growth.ts';
import { cellsOf, originsOf, placedShapes, readModel, type Shape, withMembers } from './cells.ts';
import { type Diagram, pageNames } from './pages.ts';

export const TARGET = 'diagram';

type Colors = { fill?: string; stroke?: string };
type NewShape = Colors &
  Partial<Pick<Shape, 'x' | 'y' | 'width' | 'height'>> & { label: string; kind?: string; beside?: string };

const KIND = { enum: ['rectangle', 'box', 'rounded', 'ellipse', 'diamond', 'cylinder'], description: 'Kind of shape' };
const COLORS = { fill: color('Fill'), stroke: color('Stroke') };
const SIZE = { width: size('Width'), height: size('Height') };
const PLACE = { x: number('X position'), y: number('Y position') };
const GAP = 80;
const COPY_OFFSET = 20;

const kindOf = (kind: string): string => (kind === 'box' ? 'rectangle' : kind);
const colorsOf = ({ fill, stroke }: Colors): Args =>
  given({ fill: fill && readColor(fill), stroke: stroke && readColor(stroke) });

const thingsOf = perState(
  (diagram: Diagram): Record<'shapes' | 'connectors', Choice[]> => ({
    shapes: placedShapes(diagram).map(({ id, label, shape_kind, fill, x, y, width, height }) => ({
      value: id,
      label: label.replace(/\s+/g, ' ').trim() || `${shape_kind} ${id}`,
      aliases: distinct([isReadable(id) && id, `${colorWord(fill) ?? ''} ${shape_kind}`.trim()]),
      fields: { kind: shape_kind, color: colorWord(fill) ?? null, x, y, width, height, size: width * height },
    })),
    connectors: readModel(diagram).connectors.map(({ id, label, source_label, target_label }) => ({
      value: id,
      label: `connector from ${source_label} to ${target_label}`,
      aliases: distinct([isReadable(id) && id, label, label && `${label} arrow`]),
    })),
  }),
);

/** To the right of a shape, or of all, and as far below as it takes to be clear of the others. */
function roomBy(diagram: Diagram, id?: string): { x: number; y: number } {
  const shapes = placedShapes(diagram).toSorted((a, b) => a.x + a.width - b.x - b.width);
  const by = shapes.find((shape) => shape.id === id) ?? shapes.at(-1);
  const place = by ? { x: by.x + by.width + GAP, y: by.y } : { x: GAP, y: GAP };
  for (const { x, y, width, height } of shapes.sort((a, b) => a.y - b.y)) {
    const isInTheWay = x < place.x + 2 * GAP && x + width > place.x && y < place.y + GAP && y + height > place.y;
    if (isInTheWay) place.y = y + height + GAP / 2;
  }
  return place;
}

export function diagramTools(current: () => Diagram): Operation[] {
  const shapes = (): Choice[] => thingsOf(current()).shapes;
  const connectors = (): Choice[] => thingsOf(current()).connectors;
  const named = (id: string): string =>
    quote(
      [...shapes(), ...connectors()].find(({ value }) => value === id)?.label ?? refuse(`The diagram has no "${id}".`),
    );
  const modelOf = (shape: string): Shape =>
    readModel(current()).shapes.find(({ id }) => id === shape) ?? refuse(`The diagram has no shape "${shape}".`);
  const freshId = (words: string): string =>
    unusedName(
      words
        .toLowerCase()
        .replace(/[^a-z\d]+/g, '_')
        .replace(/^_|_$/g, '')
        .slice(0, 40) || 'shape',
      (id) => cellsOf(current()).some((cell) => cell.id === id),
    );

  function update(id: string, changes: Args, summary: string): Prepared {
    if (Object.keys(changes).length === 0) refuse(`Say what to change about ${named(id)}.`);
    return edit(TARGET, summary, { action: 'update_shape', id, changes });
  }

  const shape = text('The existing shape');
  const connector = text('The existing connector');
  return [
    operation<NewShape>({
      name: 'add_shape',
      title: 'Add a shape',
      description: 'Add a new labelled shape: a rectangle, an ellipse or a diamond.',
      parameters: parameters(
        { label: text('Name of the new shape') },
        { kind: KIND, ...PLACE, ...SIZE, ...COLORS, beside: text('The existing shape to put it after or next to') },
      ),
      examples: ['Add a box called Payment', 'Draw a green ellipse End at 400, 60'],
      choices: { beside: shapes },
      prepare({ label, kind = 'rectangle', x, y, width, height, beside, ...colors }) {
        const place = { ...roomBy(current(), beside), ...given({ x, y }) };
        const added = {
          id: freshId(label),
          label,
          shape_kind: kindOf(kind),
          ...place,
          ...given({ width, height }),
          ...colorsOf(colors),
        };
        return edit(TARGET, `Add the ${kind} ${quote(label)} at (${place.x}, ${place.y}).`, {
          action: 'add_shape',
          ...added,
        });
      },
    }),
    operation<{ from: string; to: string; label?: string }>({
      name: 'connect',
      title: 'Connect two shapes',
      description: 'Connect one shape to another with a new connector (arrow).',
      parameters: parameters(
        { from: text('The shape it starts at'), to: text('The shape it points to') },
        { label: text('Label of the connector') },
      ),
      examples: ['Draw an arrow from Cart to Payment', 'Link Payment to End, labelled paid'],
      choices: { from: shapes, to: shapes },
      prepare: ({ from, to, label = '' }) =>
        edit(TARGET, `Connect ${named(from)} to ${named(to)}${label && ` with the label ${quote(label)}`}.`, {
          action: 'add_connector',
          source: from,
          target: to,
          label,
        }),
    }),
    operation<{ shape: string; label: string }>({
      name: 'rename_shape',
      title: 'Rename a shape',
      description: 'Change the label of an existing shape.',
      parameters: parameters({ shape, label: text('The new label') }),
      examples: ['Rename Cart to Basket', 'Payment should read Checkout'],
      choices: { shape: shapes },
      prepare: ({ shape, label }) => update(shape, { label }, `Rename ${named(shape)} to ${quote(label)}.`),
    }),
    operation<{ shape: string } & Colors>({
      name: 'color_shape',
      title: 'Colour a shape',
      description: 'Change the fill or stroke colour of an existing shape.',
      parameters: parameters({ shape }, COLORS),
      examples: ['Make Payment green'],
      choices: { shape: shapes },
      prepare: ({ shape, ...colors }) => update(shape, colorsOf(colors), `Change the colour of ${named(shape)}.`),
    }),
    operation<{ shape: string; x?: number; y?: number }>({
      name: 'move_shape',
      title: 'Move a shape',
      description: 'Move an existing shape to a position.',
      parameters: parameters({ shape }, PLACE),
      choices: { shape: shapes },
      prepare({ shape, x, y }) {
        const origin = originsOf(current())(shape);
        const place = given({ x: x === undefined ? x : x - origin.x, y: y === undefined ? y : y - origin.y });
        return update(shape, place, `Move ${named(shape)} to ${spelledOut({ x, y })} on the page.`);
      },
    }),
    operation<{ shape: string } & Shift>({
      name: 'shift_shape',
      title: 'Shift a shape',
      description: 'Move an existing shape left, right, up or down by a distance.',
      parameters: parameters({ shape, ...SHIFT }),
      choices: { shape: shapes },
      prepare({ shape, ...by }) {
        const { x, y } = modelOf(shape);
        const [right, down] = offsetOf(by);
        return update(shape, { x: x + right, y: y + down }, `Move ${named(shape)} ${by.direction} by ${by.distance}.`);
      },
    }),
    operation<{ shape: string } & Sides & Growth>({
      name: 'resize_shape',
      title: 'Resize a shape',
      description: 'Change the width or height of an existing shape.',
      parameters: parameters({ shape }, { ...SIZE, ...GROWTH_OF_SIDES }),
      choices: { shape: shapes },
      prepare({ shape, ...asked }) {
        const sides = grownSides(modelOf(shape), asked);
        return update(shape, given(sides), `Resize ${named(shape)} to ${spelledOut(sides)}.`);
      },
    }),
    operation<{ shape: string } & Scaling>({
      name: 'scale_shape',
      title: 'Scale a shape',
      description: 'Make an existing shape bigger or smaller by a factor.',
      parameters: parameters({ shape }, SCALING),
      examples: ['Make Payment 3 times as big'],
      choices: { shape: shapes },
      prepare({ shape, ...asked }) {
        const { width, height } = modelOf(shape);
        const factor = factorOf({ width, height }, asked);
        const sides = { width: rounded(width * factor), height: rounded(height * factor) };
        return update(shape, sides, `Make ${named(shape)} ${factor} times its size.`);
      },
    }),
    operation<{ shape: string }>({
      name: 'duplicate_shape',
      title: 'Duplicate a shape',
      description: 'Make a copy of an existing shape.',
      parameters: parameters({ shape }),
      choices: { shape: shapes },
      prepare({ shape }) {
        const { label, x, y } = modelOf(shape);
        const copying = {
          action: 'duplicate_shape',
          id: shape,
          copy: freshId(label),
          x: x + COPY_OFFSET,
          y: y + COPY_OFFSET,
        };
        return edit(TARGET, `Put a copy of ${named(shape)} beside it, without connectors or members.`, copying);
      },
    }),
    operation<{ shape: string; kind: string }>({
      name: 'convert_shape',
      title: 'Convert a shape',
      description: 'Turn an existing shape into another kind.',
      parameters: parameters({ shape, kind: KIND }),
      choices: { shape: shapes },
      prepare: ({ shape, kind }) => update(shape, { shape_kind: kindOf(kind) }, `Redraw ${named(shape)} as: ${kind}.`),
    }),
    operation<{ connector: string; label?: string; color?: string }>({
      name: 'change_connector',
      title: 'Change a connector',
      description: 'Change the label or colour of an existing connector (arrow).',
      parameters: parameters({ connector }, { label: text('The new label'), color: color('New colour') }),
      choices: { connector: connectors },
      prepare({ connector, label, color }) {
        if (label === undefined && !color) refuse(`Say the new label or colour of the ${named(connector)}.`);
        const changes = { ...given({ label }), ...colorsOf({ stroke: color }) };
        return edit(TARGET, `Change the ${named(connector)}.`, { action: 'update_connector', id: connector, changes });
      },
    }),
    operation<{ shape: string }>({
      name: 'delete_shape',
      title: 'Delete a shape',
      description: 'Delete a shape from the diagram.',
      parameters: parameters({ shape }),
      examples: ['Remove the Payment box'],
      choices: { shape: shapes },
      prepare({ shape }) {
        const gone = new Set(
          withMembers(
            current(),
            cellsOf(current()).filter(({ id }) => id === shape),
          ).map(({ id }) => id),
        );
        const inside = shapes().filter(({ value }) => value !== shape && gone.has(value as string));
        const also =
          inside.length > 0 ? ` That includes what is inside it: ${listed(inside, ({ label }) => quote(label))}.` : '';
        return edit(TARGET, `Delete ${named(shape)} and its connectors.${also}`, {
          action: 'delete_element',
          id: shape,
        });
      },
    }),
    operation<{ connector: string }>({
      name: 'delete_connector',
      title: 'Delete a connector',
      description: 'Delete a connector (arrow) between two shapes.',
      parameters: parameters({ connector }),
      choices: { connector: connectors },
      prepare: ({ connector }) =>
        edit(TARGET, `Delete the ${named(connector)}.`, { action: 'delete_element', id: connector }),
    }),
    operation<{ from: string; to: string }>({
      name: 'disconnect',
      title: 'Disconnect two shapes',
      description: 'Remove the arrow between two shapes.',
      parameters: parameters({ from: text('One shape'), to: text('The other shape') }),
      choices: { from: shapes, to: shapes },
      prepare({ from, to }) {
        const between = (a: string, b: string): string[] =>
          readModel(current()).connectors.flatMap(({ id, source, target }) => (source === a && target === b ? id : []));
        const ids = [between(from, to), between(to, from)].find(({ length }) => length > 0);
        if (!ids) refuse(`Nothing connects ${named(from)} and ${named(to)}.`);
        return edit(
          TARGET,
          `Delete the ${listed(ids, named)}.`,
          ids.map((id) => ({ action: 'delete_element', id })),
        );
      },
    }),
    operation<{ width: number; height: number }>({
      name: 'resize_canvas',
      title: 'Resize the canvas',
      description: 'Change the size of the whole canvas.',
      parameters: parameters(SIZE),
      prepare: ({ width, height }) =>
        edit(TARGET, `Make the canvas ${width} × ${height}.`, { action: 'resize_canvas', width, height }),
    }),
    operation<{ page: string }>({
      name: 'open_page',
      title: 'Go to a page',
      description: 'Switch to another page.',
      parameters: parameters({ page: text('The existing page') }),
      choices: { page: () => pageNames(current()).map((name) => ({ value: name, label: name })) },
      prepare: ({ page }) => ({ action: { action_type: 'navigate', target: page }, summary: `Go to ${quote(page)}.` }),
    }),
  ];
}

/** draw.io's own ids are long and random, and their pieces would match stray numbers in a request. */
function isReadable(id: string): boolean {
  return id.length < 20 && /^[a-z]/i.test(id);
}
