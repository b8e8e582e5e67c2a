import type { Rendering } from '../adapter.ts';
import type { Observation } from '../protocol.ts';
import { paint } from './paint.ts';
import { succeeds } from './refuse.ts';
import { clip } from './words.ts';

export interface Drawing {
  svg: string;
  width: number;
  height: number;
  /** False when it leaves something out. */
  complete: boolean;
  /** Whether it holds only shapes and text that `paint` knows. */
  isPlain: boolean;
}

export type Box = { x: number; y: number; width: number; height: number };

const LONGEST_SIDE = 1600;
const LISTED_LINES = 60;

function escapeXml(value: string | number): string {
  return String(value)
    .toWellFormed()
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** An SVG element. Attributes and text are escaped. */
export function tag(name: string, attributes: Record<string, string | number>, text = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(value)}"`);
  return `<${name}${pairs.join('')}>${escapeXml(text)}</${name}>`;
}

export function drawing({ x, y, width, height }: Box, parts: string[], complete: boolean): Drawing {
  const root = `xmlns="http://www.w3.org/2000/svg" viewBox="${x} ${y} ${width} ${height}" xml:space="preserve"`;
  const svg = `<svg ${root} width="${width}" height="${height}" font-family="sans-serif" font-size="13">${parts.join('')}</svg>`;
  return { svg, width, height, complete, isPlain: true };
}

export type Line = { text: string; kind?: 'heading' | 'code' };

export function drawLines(lines: Line[]): Drawing {
  const shown = lines.slice(0, LISTED_LINES);
  const width = 28 + 8 * Math.min(Math.max(36, ...shown.map(({ text }) => text.length)), 68);
  const parts = shown.flatMap(({ text, kind }, index) => {
    const y = 10 + index * 20;
    const font = kind === 'heading' ? { 'font-weight': 'bold' } : { 'font-family': 'monospace' };
    return [
      kind === 'code' ? tag('rect', { x: 8, y, width: width - 16, height: 20, fill: '#f1f5f9' }) : '',
      tag('text', { x: 14, y: y + 15, fill: '#0f172a', ...(font as object) }, clip(text, 68)),
    ];
  });
  const complete = shown.length === lines.length && shown.every(({ text }) => text.length <= 68);
  return drawing({ x: 0, y: 0, width, height: Math.max(shown.length, 8) * 20 + 20 }, parts, complete);
}

export function drawElements({ meta, interactive_elements }: Observation): Drawing {
  const lines = interactive_elements.map(({ id, label }) => ({ text: id.endsWith(label) ? id : `${id}  ${label}` }));
  return drawLines([{ text: meta.app_name, kind: 'heading' }, ...lines]);
}

/** An SVG that is loaded as an image runs no script and fetches nothing. A policy without `img-src data:` refuses it. */
async function asImage(svg: string): Promise<HTMLImageElement | undefined> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return (await succeeds(() => image.decode())) ? image : undefined;
}

function paintSource(pen: OffscreenCanvasRenderingContext2D, source: Drawing): void {
  const root = new DOMParser().parseFromString(source.svg, 'image/svg+xml').documentElement;
  const view = root
    .getAttribute('viewBox')
    ?.trim()
    .split(/[\s,]+/)
    .map(Number);
  const [x, y, width, height] = view ?? [0, 0, source.width, source.height];
  const scale = Math.min(pen.canvas.width / width, pen.canvas.height / height);
  pen.scale(scale, scale);
  pen.translate(-x, -y);
  paint(pen, root);
}

export async function renderDrawing(source: Drawing, name: string, description: string): Promise<Rendering> {
  const picture = source.isPlain ? undefined : await asImage(source.svg);
  const scale = LONGEST_SIDE / Math.max(source.width, source.height);
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, width, height);
  if (picture) pen.drawImage(picture, 0, 0, width, height);
  else paintSource(pen, source);
  return {
    image: await canvas.convertToBlob({ type: 'image/png' }),
    filename: `${name.replace(/\.\w+$/, '')}.png`,
    kind: 'state_render',
    backend: 'canvas',
    actual_page: false,
    description,
    capture_complete: source.complete && (source.isPlain || picture !== undefined),
  };
}
