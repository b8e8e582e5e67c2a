/** Paints plain SVG shapes and text on a canvas. It loads no image, so a content security policy has no say in it. */
type Pen = OffscreenCanvasRenderingContext2D;
type Style = Record<string, string>;

const DEFAULTS: Style = {
  fill: 'black',
  stroke: 'none',
  'stroke-width': '1',
  'font-size': '16',
  'font-family': 'sans-serif',
  'font-weight': 'normal',
  'text-anchor': 'start',
};
const ALIGNMENTS: Record<string, CanvasTextAlign> = { middle: 'center', end: 'right' };

const numberAt = (node: Element, name: string): number => Number.parseFloat(node.getAttribute(name) ?? '') || 0;

function declared(node: Element, name: string): string | null {
  const inStyle = new RegExp(`(?:^|;)\\s*${name}\\s*:([^;]*)`).exec(node.getAttribute('style') ?? '')?.[1];
  return inStyle?.trim() ?? node.getAttribute(name);
}

function outlineOf(node: Element): Path2D {
  const [x, y, width, height, cx, cy, r, rx, ry] = ['x', 'y', 'width', 'height', 'cx', 'cy', 'r', 'rx', 'ry'].map(
    (name) => numberAt(node, name),
  );
  const path = new Path2D();
  switch (node.localName) {
    case 'rect':
      path.roundRect(x, y, width, height, Math.abs(rx || ry));
      return path;
    case 'circle':
    case 'ellipse':
      path.ellipse(cx, cy, Math.abs(r || rx), Math.abs(r || ry), 0, 0, 2 * Math.PI);
      return path;
    case 'line':
      return new Path2D(`M${['x1', 'y1', 'x2', 'y2'].map((name) => numberAt(node, name))}`);
    case 'polygon':
    case 'polyline':
      return new Path2D(`M${node.getAttribute('points')}${node.localName === 'polygon' ? 'Z' : ''}`);
    default:
      return new Path2D(node.getAttribute('d') ?? '');
  }
}

export function paint(pen: Pen, node: Element, inherited: Style = DEFAULTS): void {
  if (declared(node, 'display') === 'none') return;
  const style = Object.fromEntries(
    Object.entries(inherited).map(([name, value]) => [name, declared(node, name) ?? value]),
  );
  pen.save();
  for (const { matrix } of (node as SVGGraphicsElement).transform?.baseVal ?? []) {
    pen.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
  }
  pen.globalAlpha *= Number(declared(node, 'opacity') ?? 1);
  // A canvas ignores a colour that it cannot read, such as a gradient's, which then shows as grey.
  for (const color of ['silver', style.fill]) pen.fillStyle = color === 'none' ? 'transparent' : color;
  for (const color of ['silver', style.stroke]) pen.strokeStyle = color === 'none' ? 'transparent' : color;
  pen.lineWidth = Number.parseFloat(style['stroke-width']);

  const isText = node.localName === 'text' || node.localName === 'tspan';
  if (/^(svg|g|a)$/.test(node.localName) || (isText && node.querySelector('[x][y]'))) {
    for (const child of node.children) paint(pen, child, style);
  } else if (isText) {
    pen.font = `${style['font-weight']} ${Number.parseFloat(style['font-size'])}px ${style['font-family']}`;
    pen.textAlign = ALIGNMENTS[style['text-anchor']] ?? 'left';
    pen.fillText(node.textContent, numberAt(node, 'x'), numberAt(node, 'y'));
  } else {
    const outline = outlineOf(node);
    pen.fill(outline);
    pen.stroke(outline);
  }
  pen.restore();
}
