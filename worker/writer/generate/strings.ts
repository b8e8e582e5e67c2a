import { compilePattern, type Pattern, type PatternState } from '../../../core/schema/pattern.ts';
import type { Shape } from './shapes.ts';

const DATE = String.raw`\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const HOUR_MINUTE = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const TIME = String.raw`${HOUR_MINUTE}:[0-5]\d(?:\.\d{1,3})?(?:Z|[+-]${HOUR_MINUTE})`;
const DAYS = String.raw`(?:\d+Y(?:\d+M)?(?:\d+D)?|\d+M(?:\d+D)?|\d+D)`;
const HOURS = String.raw`T(?:\d+H(?:\d+M)?(?:\d+S)?|\d+M(?:\d+S)?|\d+S)`;
const HOST = String.raw`[a-zA-Z\d]+(?:[.-][a-zA-Z\d]+)*`;
const URI = String.raw`(?:https?://${HOST}|(?:mailto|urn|tel|ftp|file|wss?):[\w/])(?:[\w~:/?#@!$&'()*+,;=.-]|%[\dA-F]{2})*`;
const BYTE = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;

/** The usual spelling of each format. These steer the writing, and the validator still has the last word. */
const FORMATS: Record<string, string> = {
  date: DATE,
  time: TIME,
  'date-time': `${DATE}T${TIME}`,
  duration: String.raw`P(?:\d+W|${DAYS}(?:${HOURS})?|${HOURS})`,
  email: String.raw`[\w+-]+(?:\.[\w+-]+)*@${HOST}\.[a-zA-Z]{2,}`,
  hostname: HOST,
  uri: URI,
  url: URI,
  ipv4: String.raw`${BYTE}(?:\.${BYTE}){3}`,
  ipv6: String.raw`(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?:[\da-f]{1,4}(?::[\da-f]{1,4})*)?::(?:[\da-f]{1,4}(?::[\da-f]{1,4})*)?`,
  uuid: String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  'relative-json-pointer': String.raw`(?:0|[1-9]\d*)(?:#|(?:/\w*)*)`,
  'json-pointer-uri-fragment': String.raw`#(?:/\w*)*`,
};

const PLAIN_CHARACTERS = [...'a0A1bB2!cC3@xyz9-_. '];
const LAST_CODE_POINT = 0x1ffff;
const ATTEMPTS = 30;
/** How far a walk may stray from the shortest way to the end. */
const MOST_DETOUR = 64;

const samples = new WeakMap<RegExp, string[]>();
const distances = new WeakMap<Pattern, number[]>();

/** Strings worth trying that start with `prefix`: first a shortest one, then some variety. The caller validates them. */
export function* stringsFrom(prefix: string, shape: Shape): Generator<string> {
  const guides = shape
    .all<string>('format')
    .flatMap((name) => (Object.hasOwn(FORMATS, name) ? `^(?:${FORMATS[name]})$` : []));
  const patterns = [...shape.all<string>('pattern'), ...guides].map(compilePattern);
  const characters = [...prefix];
  if (shape.all<number>('maxLength').some((most) => characters.length > most)) return;
  const states = patterns.map((pattern) =>
    characters.reduce((state, character) => pattern.step(state, character), pattern.start),
  );
  if (remainingIn(patterns, states) === Infinity) return;

  const needed = Math.max(0, shape.atLeast('minLength') - characters.length);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const random = attempt === 0 ? (): number => 0 : seeded(attempt);
    const length = Math.max(needed, Math.ceil(attempt / 5));
    const ending =
      patterns.length > 0
        ? walk(patterns, states, length, needed, random)
        : Array.from({ length }, () => pick(PLAIN_CHARACTERS, random)).join('');
    if (ending !== undefined) yield prefix + ending;
  }
}

/** Heads for the end of every pattern at once, aiming for `wanted` characters and taking no fewer than `needed`. */
function walk(
  patterns: Pattern[],
  start: PatternState[],
  wanted: number,
  needed: number,
  random: () => number,
): string | undefined {
  let states = start;
  let text = '';
  const longest = needed + remainingIn(patterns, start) + MOST_DETOUR;
  for (let length = 0; length < longest; length++) {
    const unfinished = patterns.findIndex((pattern, index) => !pattern.canEnd(states[index]));
    const mayStop = unfinished < 0 && length >= needed;
    if (mayStop && length >= wanted) return text;

    const guide = Math.max(unfinished, 0);
    let next: { character: string; states: PatternState[] } | undefined;
    for (const character of charactersTowards(patterns[guide], states[guide], wanted - length, random)) {
      const stepped = patterns.map((pattern, index) => pattern.step(states[index], character));
      if (remainingIn(patterns, stepped) === Infinity) continue;
      next = { character, states: stepped };
      break;
    }
    if (!next) return mayStop ? text : undefined;
    text += next.character;
    states = next.states;
  }
  return undefined;
}

/** The fewest characters after which every pattern might match. Infinite once one of them cannot. */
function remainingIn(patterns: Pattern[], states: PatternState[]): number {
  const fewest = patterns.map((pattern, index) => {
    const distance = distancesIn(pattern);
    return Math.min(...states[index].map((node) => distance[node]));
  });
  return Math.max(0, ...fewest);
}

/** First those after which the pattern can end in about `remaining` characters. */
function* charactersTowards(
  pattern: Pattern,
  state: PatternState,
  remaining: number,
  random: () => number,
): Generator<string> {
  const distance = distancesIn(pattern);
  const ranked = state
    .map((index) => ({
      node: pattern.nodes[index],
      cost: Math.abs(distance[index] - Math.max(remaining, 1)) + random() * (remaining > 0 ? 3 : 0.5),
    }))
    .sort((a, b) => a.cost - b.cost);
  for (const { node } of ranked) {
    if (node.kind !== 'character') continue;
    const characters = samplesOf(node.accepts);
    if (characters.length > 0) yield* [pick(characters, random), ...characters];
  }
}

/** For each node, the fewest characters that lead from it to a match. */
function distancesIn(pattern: Pattern): number[] {
  const known = distances.get(pattern);
  if (known) return known;
  const distance = pattern.nodes.map(({ kind }) => (kind === 'match' ? 0 : Infinity));
  for (let changed = true; changed; ) {
    changed = false;
    for (const [index, { kind, next }] of pattern.nodes.entries()) {
      // `^` cannot be passed once a character has been read.
      const through =
        kind === 'start' ? Infinity : Math.min(...next.map((each) => distance[each])) + Number(kind === 'character');
      if (through >= distance[index]) continue;
      distance[index] = through;
      changed = true;
    }
  }
  distances.set(pattern, distance);
  return distance;
}

function samplesOf(accepts: RegExp): string[] {
  const known = samples.get(accepts);
  if (known) return known;
  const found = PLAIN_CHARACTERS.filter((character) => accepts.test(character));
  for (let code = 0; code <= LAST_CODE_POINT && found.length === 0; code++) {
    if (accepts.test(String.fromCodePoint(code))) found.push(String.fromCodePoint(code));
  }
  samples.set(accepts, found);
  return found;
}

function pick<T>(items: T[], random: () => number): T {
  return items[Math.floor(random() * items.length)];
}

/** The same schema and text must always close the same way. */
function seeded(seed: number): () => number {
  let state = (seed * 2_654_435_761) % 2_147_483_647;
  return (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
