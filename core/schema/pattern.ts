import { Memo } from '../memo.ts';
import { type PatternNode, parsePattern } from './pattern-syntax.ts';

type Node =
  | { kind: 'character'; accepts: RegExp; next: number[] }
  | { kind: 'start' | 'end' | 'split' | 'match'; next: number[] };

/** The nodes that the text so far may have led to. */
export type PatternState = readonly number[];

const MOST_NODES = 20_000;
const ANYTHING: PatternNode = { kind: 'repeat', body: { kind: 'character', source: '[^]' }, min: 0, max: Infinity };

/**
 * A JSON Schema `pattern` as an automaton, which matches in linear time and can also judge a text that is still
 * being written. The platform's own engine decides each single character, so classes mean what ECMAScript says.
 */
export class Pattern {
  readonly nodes: Node[] = [{ kind: 'match', next: [] }];
  readonly start: PatternState;
  /** False with lookarounds, backreferences or huge repeats: the automaton then accepts too much. */
  #exact = true;
  readonly #native: RegExp;
  readonly #classes = new Map<string, RegExp>();

  /** Throws a `SyntaxError` for what is not a regular expression. */
  constructor(source: string) {
    try {
      this.#native = new RegExp(source, 'u');
    } catch {
      // Escapes such as `\-` and `\_` are common in real schemas, and legal only without the flag.
      this.#native = new RegExp(source);
    }
    const parts = [ANYTHING, parsePattern(source, this.#native.unicode), ANYTHING];
    this.start = this.#reach([this.#build({ kind: 'sequence', parts }, 0)], 'start');
  }

  test(text: string): boolean {
    if (text === '') return this.#native.test(text);
    let state = this.start;
    for (const character of this.#native.unicode ? text : text.split('')) {
      state = this.step(state, character);
      if (state.length === 0) return false;
    }
    return this.canEnd(state) && (this.#exact || this.#native.test(text));
  }

  step(state: PatternState, character: string): PatternState {
    const next: number[] = [];
    for (const index of state) {
      const node = this.nodes[index];
      if (node.kind === 'character' && node.accepts.test(character)) next.push(node.next[0]);
    }
    return this.#reach(next);
  }

  canEnd(state: PatternState): boolean {
    return this.#reach([...state], 'end').includes(0);
  }

  /** Follows the edges that read no character. */
  #reach(waiting: number[], anchor?: 'start' | 'end'): PatternState {
    const seen = new Set<number>();
    const reached: number[] = [];
    for (let index = waiting.pop(); index !== undefined; index = waiting.pop()) {
      if (seen.has(index)) continue;
      seen.add(index);
      const { kind, next } = this.nodes[index];
      if (kind === 'split' || kind === anchor) waiting.push(...next);
      else if (kind !== 'start') reached.push(index);
    }
    return reached;
  }

  #add(node: Node): number {
    return this.nodes.push(node) - 1;
  }

  /** Adds the nodes for `part`, followed by the node `next`, and returns the first. */
  #build(part: PatternNode, next: number): number {
    switch (part.kind) {
      case 'character': {
        const accepts = this.#classes.get(part.source) ?? new RegExp(`^(?:${part.source})$`, this.#native.flags);
        this.#classes.set(part.source, accepts);
        return this.#add({ kind: 'character', accepts, next: [next] });
      }
      case 'start':
      case 'end':
        return this.#add({ kind: part.kind, next: [next] });
      case 'assertion':
        this.#exact = false;
        return next;
      case 'opaque':
        this.#exact = false;
        return this.#build(ANYTHING, next);
      case 'sequence':
        return part.parts.reduceRight((after, each) => this.#build(each, after), next);
      case 'choice':
        return this.#add({ kind: 'split', next: part.parts.map((each) => this.#build(each, next)) });
      case 'repeat':
        return this.#repeat(part.body, part.min, part.max, next);
    }
  }

  #repeat(body: PatternNode, min: number, max: number, next: number): number {
    let first = max === Infinity ? this.#loop(body, next) : next;
    for (let copy = max === Infinity ? min : max; copy > 0; copy--) {
      if (this.nodes.length > MOST_NODES) {
        this.#exact = false;
        return this.#loop(body, next);
      }
      const rest = this.#build(body, first);
      first = this.#add({ kind: 'split', next: copy > min ? [rest, next] : [rest] });
    }
    return first;
  }

  #loop(body: PatternNode, next: number): number {
    const loop = this.#add({ kind: 'split', next: [next] });
    this.nodes[loop].next.push(this.#build(body, loop));
    return loop;
  }
}

const patterns = /* @__PURE__ */ new Memo<Pattern>(250);

export function compilePattern(source: string): Pattern {
  return patterns.obtain(source, () => new Pattern(source));
}
