import { isRecord, sameJson } from '../../../core/json.ts';
import type { Json } from '../../../core/types.ts';

/** A JSON value whose text stops part of the way through. */
export type Open =
  | { kind: 'nothing' }
  | { kind: 'string'; text: string }
  /** A number, `true`, `false` or `null`. */
  | { kind: 'word'; text: string }
  /** `next` is the item being written. There is none after `[` or after a finished item. */
  | { kind: 'array'; items: Json[]; next?: Open }
  /** `key` is set while a key is being written, and `next` once it has closed. */
  | { kind: 'object'; entries: [string, Json][]; key?: Open; next?: { key: string; colon: boolean; value: Open } };

export type Closed = { kind: 'closed'; value: Json; end: number };

export const NOTHING: Open = { kind: 'nothing' };

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in strings
const STRING = /"((?:[^"\\\u0000-\u001f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*)("|$)/y;
const WORD = /[\w.+-]+/y;
const WHOLE_WORD = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]\d+)?)$/;

/**
 * Reads the start of a JSON text that is written on one line, with at most one space before a key or a value.
 * Gives nothing for any other text.
 */
export function parsePartial(text: string): Open | Closed | undefined {
  let position = 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = position;
    const match = token.exec(text);
    if (match) position = token.lastIndex;
    return match;
  }

  function skip(character: string): boolean {
    if (text[position] !== character) return false;
    position++;
    return true;
  }

  function closed(value: Json): Closed {
    return { kind: 'closed', value, end: position };
  }

  function value(): Open | Closed | undefined {
    skip(' ');
    if (position === text.length) return NOTHING;
    if (skip('[')) return array();
    if (skip('{')) return object();
    const string = take(STRING);
    if (string) {
      const content: string = JSON.parse(`"${string[1]}"`);
      return string[2] ? closed(content) : { kind: 'string', text: content };
    }
    const word = take(WORD)?.[0];
    if (word === undefined) return undefined;
    if (position === text.length) return { kind: 'word', text: word };
    return WHOLE_WORD.test(word) ? closed(JSON.parse(word)) : undefined;
  }

  function array(): Open | Closed | undefined {
    const items: Json[] = [];
    while (position < text.length) {
      if (skip(']')) return closed(items);
      if (items.length > 0 && !skip(',')) return undefined;
      const next = value();
      if (next?.kind !== 'closed') return next && { kind: 'array', items, next };
      items.push(next.value);
    }
    return { kind: 'array', items };
  }

  function object(): Open | Closed | undefined {
    const entries: [string, Json][] = [];
    while (position < text.length) {
      if (skip('}')) return closed(Object.fromEntries(entries));
      if (entries.length > 0 && !skip(',')) return undefined;
      const name = value();
      if (name?.kind === 'nothing' || name?.kind === 'string') return { kind: 'object', entries, key: name };
      const key = name?.kind === 'closed' ? name.value : undefined;
      if (typeof key !== 'string' || entries.some(([earlier]) => earlier === key)) return undefined;
      const colon = skip(':');
      if (!colon && position < text.length) return undefined;
      const next = value();
      if (next?.kind !== 'closed') return next && { kind: 'object', entries, next: { key, colon, value: next } };
      entries.push([key, next.value]);
    }
    return { kind: 'object', entries };
  }

  return value();
}

export function spell(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`;
  return isRecord(value) ? `{${Object.entries(value).map(spellEntry).join(', ')}}` : JSON.stringify(value);
}

function spellEntry([key, value]: [string, Json]): string {
  return `${JSON.stringify(key)}: ${spell(value)}`;
}

/** The text that turns `open` into `value`, if there is one. */
export function tailOf(open: Open, value: Json): string | undefined {
  switch (open.kind) {
    case 'nothing':
      return spell(value);
    case 'string':
      if (typeof value !== 'string' || !value.startsWith(open.text)) return undefined;
      return JSON.stringify(value.slice(open.text.length)).slice(1);
    case 'word': {
      if (spell(value).startsWith(open.text)) return spell(value).slice(open.text.length);
      // "12.50" and "12." are on the way to 12.5 and 12, though neither is spelled so.
      return ['', '0'].find((tail) => WHOLE_WORD.test(open.text + tail) && JSON.parse(open.text + tail) === value);
    }
    case 'array':
      return Array.isArray(value) ? arrayTail(open, value) : undefined;
    case 'object':
      return isRecord(value) ? objectTail(open, value) : undefined;
  }
}

function listTail(current: string | undefined, rest: string[], isStarted: boolean, closer: string): string {
  const parts = current !== undefined || isStarted ? [current ?? '', ...rest] : rest;
  return parts.join(', ') + closer;
}

function arrayTail({ items, next }: Open & { kind: 'array' }, value: Json[]): string | undefined {
  if (!sameJson(items, value.slice(0, items.length))) return undefined;
  const rest = value.slice(items.length);
  if (!next) return listTail(undefined, rest.map(spell), items.length > 0, ']');
  const current = rest.length > 0 ? tailOf(next, rest[0]) : undefined;
  return current === undefined ? undefined : listTail(current, rest.slice(1).map(spell), true, ']');
}

function objectTail(
  { entries, key, next }: Open & { kind: 'object' },
  value: Record<string, Json>,
): string | undefined {
  const written = new Map(entries);
  if (!entries.every(([name, member]) => Object.hasOwn(value, name) && sameJson(member, value[name]))) return undefined;
  const rest = Object.entries(value).filter(([name]) => !written.has(name));
  if (!key && !next) return listTail(undefined, rest.map(spellEntry), entries.length > 0, '}');

  const entry = rest.find(([name]) => (key ? tailOf(key, name) !== undefined : name === next?.key));
  if (!entry) return undefined;
  const current = tailOf(next?.value ?? NOTHING, entry[1]);
  if (current === undefined) return undefined;
  const lead = (key ? tailOf(key, entry[0]) : '') + (next?.colon ? '' : ': ');
  return listTail(lead + current, rest.filter((other) => other !== entry).map(spellEntry), true, '}');
}
