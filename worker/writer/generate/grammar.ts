import { canonicalJson } from '../../../core/json.ts';
import { type JsonSchema, type Schema, validate } from '../../../core/schema/index.ts';
import type { Json } from '../../../core/types.ts';
import { numbersFrom } from './numbers.ts';
import { NOTHING, type Open, parsePartial, spell, tailOf } from './partial.ts';
import { type Shape, shapesOf } from './shapes.ts';
import { stringsFrom } from './strings.ts';

/** How many values one search may try, so that a schema that nothing satisfies is given up on. */
const EFFORT = 3_000;
/** How many different fillings of a container's missing members are tried. */
const VARIANTS = 4;
const OPEN_ESCAPE = /(?<!\\)(?:\\\\)*(\\(?:u[\da-fA-F]{0,3})?)$/;
/** What may follow a value that sits inside a larger one. */
const AFTER_VALUE = /^(?:[,}\]\s]|$)/;

/** `tail` finishes the value. With `end`, the text has finished it already, at that index. */
export type Ending = { tail: string; end?: number };

/**
 * Judges JSON text that is still being written, by finding a way to finish it that the validator accepts. A writer
 * that only takes steps with an ending can therefore stop at any time, and its value passes the whole schema.
 */
export class Grammar {
  readonly #schema: Schema;
  readonly #root: Schema;
  #effort = 0;

  constructor(schema: Schema, root: Schema = schema) {
    this.#schema = schema;
    this.#root = root;
  }

  endingOf(text: string): Ending | undefined {
    const started = OPEN_ESCAPE.exec(text)?.[1];
    const leads = started === undefined ? [''] : started === '\\' ? [...'n"\\t'] : ['u0020'.slice(started.length - 1)];
    for (const lead of leads) {
      const parsed = parsePartial(text + lead);
      if (parsed?.kind === 'closed') {
        const fits = AFTER_VALUE.test(text.slice(parsed.end)) && this.#passes([this.#schema], parsed.value);
        return fits ? { tail: '', end: parsed.end } : undefined;
      }
      if (!parsed) return undefined;
      this.#effort = EFFORT;
      for (const value of this.#values([this.#schema], parsed, [])) return { tail: lead + tailOf(parsed, value) };
    }
    return undefined;
  }

  /** The text that must come next, where there is no choice: most keys, and the rest of an enum's value. */
  forcedAfter(text: string): string {
    const parsed = parsePartial(text);
    if (!parsed || parsed.kind === 'closed') return '';
    const options = this.#options([this.#schema], parsed);
    if (!options?.length) return '';
    const forced = options.reduce(commonStart);
    // A lone quote or bracket is left to the model, which usually has one token for it and what follows.
    const useful = forced.replace(/[ "{[\ud800-\udbff]+$/, '');
    const startsPart = /^["{]/.test(useful) && /[,:]$/.test(text);
    return startsPart ? ` ${useful}` : useful;
  }

  /** Every way in which the innermost open part may go on, or nothing if they cannot be listed. */
  #options(schemas: Schema[], open: Open): string[] | undefined {
    const lists = shapesOf(schemas, this.#root).map((shape) => {
      if (shape.literals) return shape.literals.flatMap((value) => tailOf(open, value) ?? []);
      if (open.kind === 'array') return open.next && this.#options(shape.item(open.items.length), open.next);
      if (open.kind === 'nothing') {
        const isRecord = shape.types.join() === 'object' && shape.required([]).length > 0;
        return isRecord
          ? this.#options(shape.parts, { kind: 'object', entries: [], key: NOTHING })?.map((key) => `{${key}`)
          : undefined;
      }
      if (open.kind !== 'object') return undefined;
      if (open.next) return open.next.colon ? this.#options(shape.property(open.next.key), open.next.value) : undefined;
      const { key } = open;
      if (!key || shape.takesOtherKeys) return undefined;
      return nextKeys(shape, open.entries).flatMap((name) => tailOf(key, name)?.concat(':') ?? []);
    });
    return lists.includes(undefined) ? undefined : (lists.flat() as string[]);
  }

  #passes(schemas: Schema[], value: Json): boolean {
    return schemas.every((schema) => validate(schema, value, this.#root).length === 0);
  }

  /** Valid values that `open` can become. `above` holds the shapes being made up from nothing, to end recursion. */
  *#values(schemas: Schema[], open: Open, above: JsonSchema[][]): Generator<Json> {
    for (const shape of shapesOf(schemas, this.#root)) {
      const isRepeat = above.some(
        (parts) => parts.length === shape.parts.length && parts.every((part, index) => part === shape.parts[index]),
      );
      if (isRepeat && shape.parts.length > 0) continue;
      const seen = new Set<string>();
      for (const value of this.#candidates(shape, open, open.kind === 'nothing' ? [...above, shape.parts] : above)) {
        if (tailOf(open, value) === undefined || seen.has(spell(value))) continue;
        if (this.#effort-- <= 0) return;
        seen.add(spell(value));
        if (this.#passes(schemas, value)) yield value;
      }
    }
  }

  *#candidates(shape: Shape, open: Open, above: JsonSchema[][]): Generator<Json> {
    if (shape.literals) return yield* shape.literals;
    const { types } = shape;
    const isFree = open.kind === 'nothing';
    const isWord = isFree || open.kind === 'word';
    const text = 'text' in open ? open.text : '';
    if (isWord && types.includes('null') && types.length <= 2) yield null;
    if ((isFree || open.kind === 'string') && types.includes('string')) yield* stringsFrom(text, shape);
    if (isWord && types.includes('integer')) yield* numbersFrom(text, shape);
    if (isWord) yield* [false, true, null];
    if ((isFree || open.kind === 'array') && types.includes('array')) {
      yield* this.#arrays(shape, open.kind === 'array' ? open : { kind: 'array', items: [] }, above);
    }
    if ((isFree || open.kind === 'object') && types.includes('object')) {
      yield* this.#objects(shape, open.kind === 'object' ? open : { kind: 'object', entries: [] }, above);
    }
  }

  /** The `variant`th value that is not `taken`, or the last if there are fewer. */
  #sample(schemas: Schema[], variant: number, above: JsonSchema[][], taken?: Set<string>): Json | undefined {
    let found: Json | undefined;
    let count = 0;
    for (const value of this.#values(schemas, NOTHING, above)) {
      if (taken?.has(canonicalJson(value))) continue;
      found = value;
      if (count++ === variant) break;
    }
    return found;
  }

  *#arrays(shape: Shape, { items, next }: Open & { kind: 'array' }, above: JsonSchema[][]): Generator<Json> {
    if (shape.all<number>('maxItems').some((most) => items.length + (next ? 1 : 0) > most)) return;
    if (!next) return yield* this.#padded(shape, items, above);
    const own = shape.item(items.length);
    const contained = shape.all<Schema>('contains');
    for (const schemas of contained.length > 0 ? [[...own, ...contained], own] : [own]) {
      for (const item of this.#values(schemas, next, above)) yield* this.#padded(shape, [...items, item], above);
    }
  }

  *#padded(shape: Shape, start: Json[], above: JsonSchema[][]): Generator<Json> {
    const isUnique = shape.all('uniqueItems').includes(true);
    const contained = shape.all<Schema>('contains');
    const matches = contained.length > 0 ? start.filter((item) => this.#passes(contained, item)).length : Infinity;
    const lacking = Math.max(0, shape.atLeast('minContains', 1) - matches);
    const length = Math.max(shape.atLeast('minItems'), start.length + lacking);
    for (let variant = 0; variant < (length > start.length ? VARIANTS : 1); variant++) {
      const items = [...start];
      while (items.length < length) {
        const schemas = [...shape.item(items.length), ...(items.length >= length - lacking ? contained : [])];
        const item = this.#sample(schemas, variant, above, isUnique ? new Set(items.map(canonicalJson)) : undefined);
        if (item === undefined) return;
        items.push(item);
      }
      yield items;
    }
  }

  *#objects(shape: Shape, { entries, key, next }: Open & { kind: 'object' }, above: JsonSchema[][]): Generator<Json> {
    if (!key && !next) return yield* this.#filled(shape, entries, above);
    const listed = nextKeys(shape, entries);
    const names = next
      ? [next.key].filter((name) => shape.takesOtherKeys || listed.includes(name))
      : this.#names(shape, entries, key ?? NOTHING);
    for (const name of names) {
      for (const value of this.#values(shape.property(name), next?.value ?? NOTHING, above)) {
        yield* this.#filled(shape, [...entries, [name, value]], above);
      }
    }
  }

  *#names(shape: Shape, entries: [string, Json][], key: Open): Generator<string> {
    yield* nextKeys(shape, entries).filter((name) => tailOf(key, name) !== undefined);
    if (!shape.takesOtherKeys) return;
    const patterns = shape.all<object>('patternProperties').flatMap(Object.keys);
    for (const rule of [...patterns.map((pattern) => ({ pattern })), {}]) {
      for (const name of this.#values([{ type: 'string', ...rule }, ...shape.all<Schema>('propertyNames')], key, [])) {
        if (!entries.some(([used]) => used === name)) yield name as string;
      }
    }
  }

  *#filled(shape: Shape, start: [string, Json][], above: JsonSchema[][]): Generator<Json> {
    const present = start.map(([name]) => name);
    const names = shape.required(present);
    const fewest = shape.atLeast('minProperties');
    for (const name of present.length + names.length < fewest ? this.#names(shape, start, NOTHING) : []) {
      if (!names.includes(name)) names.push(name);
      if (present.length + names.length >= fewest) break;
    }
    for (let variant = 0; variant < (names.length > 0 ? VARIANTS : 1); variant++) {
      const entries = [...start];
      for (const name of names) {
        const value = this.#sample(shape.property(name), variant, above);
        if (value === undefined) return;
        entries.push([name, value]);
      }
      yield Object.fromEntries(entries);
    }
  }
}

/** Required keys come in their declared order, which lets most of them be forced. Optional ones come at any point. */
function nextKeys(shape: Shape, entries: [string, Json][]): string[] {
  const present = entries.map(([name]) => name);
  const required = shape.required(present);
  return [...required.slice(0, 1), ...shape.keys.filter((name) => !present.includes(name) && !required.includes(name))];
}

function commonStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}
