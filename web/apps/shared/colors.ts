import names from 'color-name';
import { refuse } from './refuse.ts';

const hexOf = (channels: readonly number[]): string =>
  `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;

/** `#rrggbb` for a CSS colour name ("light blue"), a hex code or `rgb()`. */
export function toHex(color: string): string | undefined {
  const text = color.toLowerCase().replace(/[\s-]+/g, '');
  if (Object.hasOwn(names, text)) return hexOf(names[text as keyof typeof names]);
  if (/^#?[\da-f]{6}$/.test(text)) return `#${text.slice(-6)}`;
  if (/^#[\da-f]{3}$/.test(text)) return text.replace(/\w/g, '$&$&');
  const channels = /^rgb\((\d+),(\d+),(\d+)\)$/.exec(text)?.slice(1).map(Number);
  return channels?.every((channel) => channel < 256) ? hexOf(channels) : undefined;
}

/** What people say, as a value that is safe inside a style. */
export function readColor(color: string): string {
  if (/^(none|transparent)$/i.test(color.trim())) return 'none';
  return toHex(color) ?? refuse(`"${color}" is not a colour. Give a name such as red, or a code such as #ff0000.`);
}

const HUES: [name: string, below: number][] = [
  ['red', 15],
  ['orange', 42],
  ['yellow', 70],
  ['green', 170],
  ['blue', 255],
  ['purple', 310],
  ['pink', 345],
  ['red', 361],
];

/** The everyday word for a colour, so that "the blue box" finds one filled `#dbeafe`. */
export function colorWord(color: string): string | undefined {
  const hex = toHex(color);
  if (!hex) return undefined;
  const [red, green, blue] = [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
  const brightest = Math.max(red, green, blue);
  if (brightest < 48) return 'black';
  if (brightest - Math.min(red, green, blue) < 16) return brightest > 232 ? 'white' : 'grey';
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((angle * 180) / Math.PI + 360) % 360;
  const word = HUES.find(([, below]) => hue < below)?.[0];
  if (word === 'red' && Math.min(red, green, blue) > 160) return 'pink';
  return word === 'orange' && brightest < 170 ? 'brown' : word;
}
