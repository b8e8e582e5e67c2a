import type { Json } from '../core/types.ts';

const MOST_DEPTH = 12;

/** `value` itself if its JSON fits in `characters`. Otherwise its lists, objects and texts are cut until it does. */
export function shorten(value: Json, characters: number): Json {
  let shortened = value;
  for (let room = characters; room >= 1 && JSON.stringify(shortened).length > characters; room *= 0.7) {
    shortened = cut(value, room, 0);
  }
  return JSON.stringify(shortened).length > characters ? null : shortened;
}

function cut(value: Json, room: number, depth: number): Json {
  if (typeof value === 'string') return cutText(value, Math.max(40, Math.floor(room)));
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MOST_DEPTH) return '…';
  if (Array.isArray(value)) return value.slice(0, Math.ceil(room / 20)).map((item) => cut(item, room, depth + 1));
  // A record's fields are worth more than a list's later items, so they go last.
  const fields = Object.entries(value).slice(0, Math.ceil(room / 2));
  return Object.fromEntries(fields.map(([key, field]) => [cutText(key, 80), cut(field, room, depth + 1)]));
}

export function cutText(text: string, characters: number): string {
  if (text.length <= characters) return text;
  // Half of a word or a figure would be a different one.
  const kept = text.slice(0, characters).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, '');
  return `${kept}…`;
}
