import type { Json } from '../../core/types.ts';
import { cutText } from './shorten.ts';
import { capitalise, humanise, type Phrases } from './strings.ts';

const MOST_CHARACTERS = 2_000;
const MOST_ITEMS = 20;
const MOST_DEPTH = 8;

const isContainer = (value: Json): boolean => typeof value === 'object' && value !== null;

/** A result as lines of text, with nothing added. Empty for a result that holds nothing. */
export function plainly(result: Json, phrases: Phrases): string {
  function partsOf(container: Json, render: (member: Json, key: string) => string): string[] {
    const entries = Object.entries(container as object);
    const parts = entries.slice(0, MOST_ITEMS).map(([key, member]) => render(member, key));
    if (entries.length > MOST_ITEMS) parts.push(phrases.say('more', { count: entries.length - MOST_ITEMS }));
    return parts;
  }

  function inline(value: Json, depth: number): string {
    if (typeof value === 'boolean') return phrases.say(value ? 'yes' : 'no');
    if (!isContainer(value)) return String(value ?? '').trim() || phrases.say('none');
    if (depth > MOST_DEPTH) return '…';
    const isList = Array.isArray(value);
    const parts = partsOf(value, (member, key) => (isList ? '' : `${humanise(key)}: `) + inline(member, depth + 1));
    return parts.join(isList && value.some(isContainer) ? '; ' : ', ') || phrases.say('none');
  }

  const bullets = (list: Json[]): string[] => partsOf(list, (item) => `• ${inline(item, 1)}`);

  function field(value: Json, key: string): string {
    const label = `${capitalise(humanise(key))}:`;
    return Array.isArray(value) && value.some(isContainer)
      ? [label, ...bullets(value)].join('\n')
      : `${label} ${inline(value, 1)}`;
  }

  if (result === null || result === '') return '';
  const lines = Array.isArray(result)
    ? bullets(result)
    : isContainer(result)
      ? partsOf(result, field)
      : [inline(result, 0)];
  return cutText(lines.join('\n'), MOST_CHARACTERS);
}
