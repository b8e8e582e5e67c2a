import { isRecord } from '../../core/json.ts';
import type { Json } from '../../core/types.ts';
import { cutText } from '../shorten.ts';
import { capitalise, humanise, type Phrases } from './strings.ts';

const MOST_CHARACTERS = 2_000;
/** How many items of each list and object are shown: the first of these at which the whole fits. */
const MOST_ITEMS = [20, 12, 6, 3, 1];
const MOST_DEPTH = { indented: 3, inline: 8 };
const ROW_TEXT_CHARACTERS = 200;
const INDENT = '  ';
/** The fields by which a record is known, in order of preference. */
const HEADINGS = ['title', 'name', 'label', 'subject'];

type Container = Json[] | { [key: string]: Json };
type Layout = { phrases: Phrases; mostItems: number };

const isContainer = (value: Json): value is Container => typeof value === 'object' && value !== null;
const isBlank = (value: Json): boolean =>
  isContainer(value) ? Object.keys(value).length === 0 : String(value ?? '').trim() === '';
const labelOf = (key: string): string => `${capitalise(humanise(key))}:`;

/** A result as lines of text, with nothing added. Empty for a result that holds nothing. */
export function plainly(result: Json, title: string, phrases: Phrases): string {
  if (isBlank(result)) return '';
  if (typeof result === 'string') return cutText(result.trim(), MOST_CHARACTERS);
  // A bare "yes" might answer the opposite of what was asked.
  if (!isContainer(result)) return `${title}: ${scalar(result, phrases)}`;
  let text = '';
  for (const mostItems of MOST_ITEMS) {
    text = block(result, { phrases, mostItems }, 0).join('\n');
    if (text.length <= MOST_CHARACTERS) break;
  }
  return cutText(text, MOST_CHARACTERS);
}

function scalar(value: Json, phrases: Phrases): string {
  if (typeof value === 'boolean') return phrases.say(value ? 'yes' : 'no');
  // A sum such as 0.1 + 0.2 ends in noise.
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(15)));
  return isBlank(value) ? phrases.say('none') : String(value).trim();
}

function firstOf<T>(items: T[], { phrases, mostItems }: Layout, render: (item: T) => string | string[]): string[] {
  const shown = items.slice(0, mostItems).flatMap(render);
  return items.length > mostItems ? [...shown, phrases.say('more', { count: items.length - mostItems })] : shown;
}

/** A line for each item of a list, or each field of an object. What is nested in a field goes beneath it. */
function block(container: Container, layout: Layout, depth: number): string[] {
  if (Array.isArray(container)) return firstOf(container, layout, (item) => `• ${inline(item, layout, depth)}`);
  return firstOf(Object.entries(container), layout, ([key, value]) => {
    if (!isContainer(value) || isBlank(value)) return `${labelOf(key)} ${scalar(value, layout.phrases)}`;
    const isFlatList = Array.isArray(value) && !value.some((item) => isContainer(item) || String(item).includes(','));
    if (isFlatList || depth >= MOST_DEPTH.indented) return `${labelOf(key)} ${inline(value, layout, depth)}`;
    return [labelOf(key), ...block(value, layout, depth + 1).map((line) => INDENT + line)];
  });
}

function inline(value: Json, layout: Layout, depth: number): string {
  if (!isContainer(value) || isBlank(value)) {
    return cutText(scalar(value, layout.phrases).replace(/\s+/g, ' '), ROW_TEXT_CHARACTERS);
  }
  if (depth > MOST_DEPTH.inline) return '…';
  const member = (item: Json): string => {
    const text = inline(item, layout, depth + 1);
    const needsBrackets = isRecord(item) || (Array.isArray(item) && Array.isArray(value));
    return needsBrackets && !isBlank(item) ? `(${text})` : text;
  };
  if (Array.isArray(value)) return firstOf(value, layout, member).join(', ');

  const fields = Object.entries(value).filter(([, item]) => !isBlank(item));
  const heading = HEADINGS.find((key) => typeof value[key] === 'string' && !isBlank(value[key]));
  const others = fields.filter(([key]) => key !== heading);
  const parts = firstOf(others, layout, ([key, item]) => `${labelOf(key)} ${member(item)}`);
  return [...(heading ? [member(value[heading])] : []), ...parts].join(' · ') || layout.phrases.say('none');
}
