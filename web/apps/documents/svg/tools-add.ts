import type { Args } from '../../../../core/types.ts';
import type { Operation } from '../../adapter.ts';
import { readColor } from '../../shared/colors.ts';
import { color, number, operation, parameters, size, text } from '../../shared/parameters.ts';
import { numberedName, quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import { childElements } from '../xml.ts';
import { TARGET, typeOf, xpathOf } from './nodes.ts';

type Placed = { x?: number; y?: number; color?: string };
type Sized = Placed & { width?: number; height?: number };

const CORNER = { x: number('X position'), y: number('Y position') };
const CENTRE = { x: number('X of the centre'), y: number('Y of the centre') };
const SIZE = { width: size('Width'), height: size('Height') };
const FILL = { color: color('Fill') };

const fillOf = (name = 'grey'): string => `fill:${readColor(name)}`;

export function addingTools(current: () => XMLDocument): Operation[] {
  /** New objects go into the top layer, as they do in Inkscape. */
  function add(tag: string, attributes: Args, what: string): ReturnType<typeof edit> {
    const svg = current();
    const isLayer = tag === 'g';
    const root = svg.documentElement;
    const parent = isLayer ? root : (childElements(root).findLast((node) => typeOf(node) === 'layer') ?? root);
    const id = numberedName(isLayer ? 'layer' : tag, (name) => svg.getElementById(name) !== null);
    const adding = { action: 'add_element', parent_xpath: xpathOf(parent), tag, attributes: { id, ...attributes } };
    return edit(TARGET, `Add ${what}.`, adding);
  }

  return [
    operation<Sized>({
      name: 'add_rectangle',
      title: 'Add a rectangle',
      description: 'Draw a new rectangle or square.',
      parameters: parameters({}, { ...FILL, ...SIZE, ...CORNER }),
      examples: ['Draw a green box', 'Add a 40 by 40 square at 5, 5'],
      prepare: ({ x = 0, y = 0, width = 100, height = width, color }) =>
        add('rect', { x, y, width, height, style: fillOf(color) }, `a ${width} × ${height} rectangle at (${x}, ${y})`),
    }),
    operation<Placed & { radius?: number }>({
      name: 'add_circle',
      title: 'Add a circle',
      description: 'Draw a new circle.',
      parameters: parameters({}, { ...FILL, radius: size('Radius'), ...CENTRE }),
      examples: ['Draw a yellow circle', 'Add a dot of radius 4'],
      prepare: ({ radius = 50, x = radius, y = radius, color }) =>
        add(
          'circle',
          { cx: x, cy: y, r: radius, style: fillOf(color) },
          `a circle of radius ${radius} at (${x}, ${y})`,
        ),
    }),
    operation<Placed & { rx?: number; ry?: number }>({
      name: 'add_ellipse',
      title: 'Add an ellipse',
      description: 'Draw a new ellipse or oval.',
      parameters: parameters({}, { ...FILL, rx: size('Horizontal radius'), ry: size('Vertical radius'), ...CENTRE }),
      prepare: ({ rx = 60, ry = 40, x = rx, y = ry, color }) =>
        add('ellipse', { cx: x, cy: y, rx, ry, style: fillOf(color) }, `an ellipse at (${x}, ${y})`),
    }),
    operation<Sized>({
      name: 'add_triangle',
      title: 'Add a triangle',
      description: 'Draw a new triangle.',
      parameters: parameters({}, { ...FILL, ...SIZE, ...CORNER }),
      prepare({ x = 0, y = 0, width = 100, height = width, color }) {
        const d = `M ${x},${y + height} L ${x + width},${y + height} L ${x + width / 2},${y} Z`;
        return add('path', { d, style: fillOf(color) }, `a triangle at (${x}, ${y})`);
      },
    }),
    operation<{ x1: number; y1: number; x2: number; y2: number; color?: string }>({
      name: 'add_line',
      title: 'Add a line',
      description: 'Draw a new straight line between two points.',
      parameters: parameters(
        { x1: number('Start x'), y1: number('Start y'), x2: number('End x'), y2: number('End y') },
        { color: color('Line colour') },
      ),
      prepare: ({ x1, y1, x2, y2, color = 'black' }) =>
        add(
          'line',
          { x1, y1, x2, y2, style: `stroke:${readColor(color)}` },
          `a line from (${x1}, ${y1}) to (${x2}, ${y2})`,
        ),
    }),
    operation<Placed & { text: string; font_size?: number }>({
      name: 'add_text',
      title: 'Add text',
      description: 'Add a new piece of text to the drawing.',
      parameters: parameters({ text: text('The words to show') }, { ...CORNER, font_size: size('Font size'), ...FILL }),
      examples: ['Write "Sale" at 20, 40', 'Add a caption saying Figure 1'],
      prepare({ text, font_size = 24, x = 10, y = font_size + 10, color }) {
        const style = `font-size:${font_size}px${color ? `;${fillOf(color)}` : ''}`;
        return add('text', { x, y, style, text_content: text }, `the text ${quote(text)} at (${x}, ${y})`);
      },
    }),
    operation<{ name: string }>({
      name: 'add_layer',
      title: 'Add a layer',
      description: 'Create a new layer.',
      parameters: parameters({ name: text('Name of the layer') }),
      prepare: ({ name }) =>
        add('g', { 'inkscape:groupmode': 'layer', 'inkscape:label': name }, `a layer named ${quote(name)}`),
    }),
  ];
}
