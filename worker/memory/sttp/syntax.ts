import type { SttpLayer } from '../../../core/memory/index.ts';

/** In the order that a node must have them. */
export const MARKERS: Record<SttpLayer, string> = { provenance: '⊕', envelope: '⦿', content: '◈', metrics: '⍉' };
export const LAYERS = Object.keys(MARKERS) as SttpLayer[];
export const IDENTIFIER = /^[A-Za-z_]\w*$/;
export const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
export const MAX_BRACE_DEPTH = 5;
/** Of objects and arrays together. It keeps the reader off the end of the stack. */
export const MAX_NESTING = 64;

export type Range = { start: number; end: number };
export type Scalar = Range & { kind: 'string' | 'bare'; text: string };
export type ObjectValue = Range & { kind: 'object'; pairs: Pair[] };
export type Value = Scalar | ObjectValue | (Range & { kind: 'array'; items: Value[] });
/**
 * `name` is the key without its confidence, in lower case. `value` is absent when there is no colon, and empty bare
 * text when nothing follows the colon.
 */
export type Pair = Range & { key: Scalar; name: string; value?: Value };
export type Fault = Range & { message: string };
/** With a fault, `body` holds what was read before it. */
export type Layer = Range & { name: SttpLayer; body?: ObjectValue; fault?: Fault };

class SyntaxFault extends Error {}

const SPACE = /\s*/y;
const OPENER = /([⊕⦿◈⍉])\s*⟨/;
const OPENER_HERE = new RegExp(OPENER, 'y');
/** An aside such as "(red, green)" keeps its commas. A parenthesis that never closes is an ordinary character. */
const ASIDE = /\([^(){}[\]"⟨⟩]*\)/y;
/** Characters that can neither end nor nest bare text. */
const ORDINARY = /[\w .-]*/y;
const VERSION = /(⏣\s*\d*)?/y;
const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '"': '"', '/': '/', '\\': '\\' };

/** An unknown escape, as in a Windows path, stays as it was written. */
function decodeString(source: string): string {
  return source.replace(/\\u([\da-fA-F]{4})|\\(.)|\r\n/g, (whole, hex?: string, letter?: string) => {
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    return letter ? (ESCAPES[letter] ?? whole) : '\n';
  });
}

class Reader {
  readonly #text: string;
  at: number;
  /** A missing quote swallows the next layer's opener, so recovery starts from the last string. */
  lastString: number;

  constructor(text: string, at: number) {
    this.#text = text;
    this.at = at;
    this.lastString = at;
  }

  skip(pattern: RegExp): void {
    pattern.lastIndex = this.at;
    if (pattern.test(this.#text)) this.at = pattern.lastIndex;
  }

  peek(): string | undefined {
    this.skip(SPACE);
    return this.#text[this.at];
  }

  take(mark: string): boolean {
    if (this.peek() !== mark) return false;
    this.at++;
    return true;
  }

  fail(expected: string): never {
    const found = this.peek();
    throw new SyntaxFault(`expected ${expected} but found ${found ? `"${found}"` : 'the end of the text'}`);
  }

  #string(): Scalar {
    const start = this.at;
    this.lastString = start;
    let end = start + 1;
    while (end < this.#text.length && this.#text[end] !== '"') end += this.#text[end] === '\\' ? 2 : 1;
    if (end >= this.#text.length) throw new SyntaxFault('a string has no closing quote');
    this.at = end + 1;
    return { kind: 'string', text: decodeString(this.#text.slice(start + 1, end)), start, end: this.at };
  }

  #bare(isKey: boolean): Scalar {
    const start = this.at;
    let brackets = 0;
    for (; this.at < this.#text.length; this.at++) {
      this.skip(ORDINARY);
      const mark = this.#text[this.at];
      if (mark === undefined || mark === '⟩' || this.#atOpener() || (isKey && mark === ':')) break;
      if (mark === ',' && brackets === 0) break;
      if ((mark === '}' || mark === ']') && brackets-- === 0) break;
      if (mark === '{' || mark === '[') brackets++;
      ASIDE.lastIndex = this.at;
      if (mark === '(' && ASIDE.test(this.#text)) this.at = ASIDE.lastIndex - 1;
      // A quote that follows a letter or digit is an inch mark.
      if (mark === '"' && /[\s([{]/.test(this.#text[this.at - 1])) this.at = this.#string().end - 1;
    }
    const source = this.#text.slice(start, this.at).trimEnd();
    return { kind: 'bare', text: source.replaceAll('\r\n', '\n'), start, end: start + source.length };
  }

  #atOpener(): boolean {
    OPENER_HERE.lastIndex = this.at;
    return '⊕⦿◈⍉'.includes(this.#text[this.at]) && OPENER_HERE.test(this.#text);
  }

  #sequence(close: string, depth: number, readItem: () => void): void {
    if (depth > MAX_NESTING) throw new SyntaxFault(`brackets nest more than ${MAX_NESTING} deep`);
    this.at++;
    while (!this.take(close)) {
      readItem();
      if (!this.take(',') && this.peek() !== close) this.fail(`"," or "${close}"`);
    }
  }

  /** Fills the object as it goes, so that a fault leaves the pairs before it. */
  fill(object: ObjectValue, depth: number): ObjectValue {
    this.#sequence('}', depth, () => {
      const key = this.peek() === '"' ? this.#string() : this.#bare(true);
      const value = this.take(':') ? this.value(depth + 1) : undefined;
      object.pairs.push({ key, name: nameOf(key), value, start: key.start, end: (value ?? key).end });
      object.end = this.at;
    });
    object.end = this.at;
    return object;
  }

  value(depth: number): Value {
    const mark = this.peek();
    const start = this.at;
    if (mark === '"') return this.#string();
    if (mark === '{') return this.fill({ kind: 'object', pairs: [], start, end: start }, depth);
    if (mark !== '[') return this.#bare(false);
    const items: Value[] = [];
    this.#sequence(']', depth, () => items.push(this.value(depth + 1)));
    return { kind: 'array', items, start, end: this.at };
  }
}

function readLayer(text: string, name: SttpLayer, opener: Range): Layer {
  const reader = new Reader(text, opener.end);
  const layer: Layer = { name, ...opener };
  try {
    reader.peek();
    reader.skip(VERSION);
    if (reader.peek() !== '{') reader.fail('"{"');
    layer.body = { kind: 'object', pairs: [], start: reader.at, end: reader.at };
    reader.fill(layer.body, 1);
    if (!reader.take('⟩')) reader.fail('"⟩"');
    layer.end = reader.at;
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    layer.fault = { message: error.message, start: reader.at, end: Math.min(text.length, reader.at + 1) };
    layer.end = reader.lastString;
  }
  return layer;
}

/** Every layer in the text, in time proportional to its length. */
export function* readLayers(text: string): Generator<Layer> {
  const opener = new RegExp(OPENER, 'g');
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const name = LAYERS[Object.values(MARKERS).indexOf(match[1])];
    const layer = readLayer(text, name, { start: match.index, end: opener.lastIndex });
    opener.lastIndex = layer.end;
    yield layer;
  }
}

/** The value that starts at `at`, if it is well formed. */
export function readValueAt(text: string, at: number): Value | undefined {
  try {
    return new Reader(text, at).value(1);
  } catch (error) {
    if (error instanceof SyntaxFault) return undefined;
    throw error;
  }
}

function nameOf({ text }: Scalar): string {
  const confidence = text.indexOf('(');
  return (confidence < 0 ? text : text.slice(0, confidence)).trim().toLowerCase();
}

export function lookUp(object: Value | undefined, name: string): Value | undefined {
  return object?.kind === 'object' ? object.pairs.find((pair) => pair.name === name)?.value : undefined;
}

export function childrenOf(value: Value): Value[] {
  if (value.kind === 'array') return value.items;
  return value.kind === 'object' ? value.pairs.map((pair) => pair.value).filter((child) => child !== undefined) : [];
}

/** Undefined for objects, arrays, `null` and a missing value. */
export function textOf(value: Value | undefined): string | undefined {
  if (value?.kind === 'string') return value.text;
  return value?.kind === 'bare' && !/^(null)?$/i.test(value.text) ? value.text : undefined;
}
