// Values as a person would write them.
import { toPointer } from '../json.ts';
import type { Call, Json } from '../types.ts';
import { shorten, spellOut } from './words.ts';

const SHOWN_CHARACTERS = 160;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?(\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;

/** An ISO date or time, with its weekday. The clock reading stays as written, and its offset is named unless it is `timeZone`'s. */
export function momentInWords(value: Json | undefined, locale?: string, timeZone?: string): string | undefined {
  const [, day, time, seconds = ':00', , offset] = (typeof value === 'string' && MOMENT.exec(value)) || [];
  const wall = new Date(`${day}T${time ?? '00:00'}${seconds}Z`);
  if (Number.isNaN(wall.getTime()) || !wall.toISOString().startsWith(day)) return undefined;
  const timeStyle = time ? (seconds === ':00' ? 'short' : 'medium') : undefined;
  const format = (date: Date, zone: string | undefined): string =>
    date.toLocaleString(locale, { dateStyle: 'full', timeStyle, timeZone: zone });
  const words = format(wall, 'UTC');
  const instant = new Date(value as string);
  if (!offset || (!Number.isNaN(instant.getTime()) && format(instant, timeZone) === words)) return words;
  return `${words} UTC${offset === 'Z' ? '' : offset}`;
}

/** `in_progress` and `inProgress` read "in progress". A code such as `en-GB`, `1.5x` or `USD` stays as it is. */
export function optionInWords(value: string): string {
  return /^\p{L}+(?:_\p{L}[\p{L}\p{N}]*)+$|^\p{Ll}{2,}(?:\p{Lu}\p{Ll}+)+$|^\p{Ll}{2,}(?:-\p{Ll}{3,})+$/u.test(value)
    ? spellOut(value)
    : value;
}

const counted = (amount: number, name: string): string =>
  name.endsWith('s') && amount !== 1 ? `${amount} ${name}` : `${name}: ${amount}`;

/** A glimpse of a call's values, enough to tell it from another of its kind. */
export function valuesInWords(
  { arguments: args, labels, sources }: Pick<Call, 'arguments' | 'labels' | 'sources'>,
  locale?: string,
  timeZone?: string,
): string {
  const values = Object.entries(args).flatMap(([name, given]) => {
    const pointer = toPointer([name]);
    const from = sources[pointer]?.from;
    if (from === 'default') return [];
    const words = [given].flat().flatMap((value) => {
      if (typeof value !== 'string') return typeof value === 'number' ? counted(value, spellOut(name)) : [];
      return momentInWords(value, locale, timeZone) ?? (from === 'request' ? value : optionInWords(value));
    });
    return labels[pointer] ?? (words.join(', ') || []);
  });
  const text = values.join('; ');
  return text.length > SHOWN_CHARACTERS ? `${shorten(text, SHOWN_CHARACTERS)}…` : text;
}
