// The heads of train/model.py, and the scores of train/losses.py.
import type { Span } from '../../core/text/spans.ts';
import type { Network } from './network.ts';
import { LIKENESSES, PAIR_FEATURES, pairsOf } from './pairs.ts';
import type { ItemRow, TermRow } from './rows.ts';
import { type States, scaled, WIDTH } from './states.ts';
import { type Field, ROLES, type Role, SENSES } from './types.ts';

const MEETING_WIDTH = 256;
const FLAGS = 32;
export const SCORES = 32;
const [OWN, FIRST_SENSE, FIRST_ROLE] = [0, 1, 10];
const [START, END, INSIDE, MATCH, EDGES] = [0, 1, 2, 3, 4];
const [INSIDE_SHARE, ABSENT_LEAD] = [0.3, 4];

/** Terms `first` to `last`, and the log-odds that they give a field's value, against its having none. */
export type Pointing = Span & { first: number; last: number; odds: number };
/** The chance of each sense, and of each option. */
export type Meaning = { senses: number[]; options: number[] };
type Guest = { terms: TermRow[]; items: ItemRow[] };

/** A message, read beside one tool. */
export class Meeting {
  readonly terms: TermRow[];
  readonly #network: Network;
  readonly #items: ItemRow[];
  /** As [item][term][likeness]. */
  readonly #likenesses: Float32Array;
  readonly #knownEdges = new Map<number, number[]>();
  readonly #states: Float32Array;
  /** The meeting's own share of the log-odds that the message asks for the tool. */
  readonly fit: number;
  #heads?: { scores: Float32Array; queries: Float32Array; keys: Float32Array };

  constructor(network: Network, { terms, items }: Guest, pairs: Float32Array, states: Float32Array) {
    [this.#network, this.terms, this.#items, this.#states] = [network, terms, items, states];
    this.#likenesses = likenessesIn(pairs, terms.length, items.length);
    const wholes = new Float32Array(2 * MEETING_WIDTH);
    wholes.set(states.subarray(0, MEETING_WIDTH));
    wholes.set(states.subarray(terms.length * MEETING_WIDTH, (terms.length + 1) * MEETING_WIDTH), MEETING_WIDTH);
    const scores = scoresOf(network, wholes);
    this.fit = scores[OWN] + scores[SCORES + OWN];
  }

  /** Every run of terms whose odds reach `floor`, best first. */
  pointings(field: Field, floor: number): Pointing[] {
    const row = this.#rowOf(field);
    const [starts, ends, insides] = [START, END, INSIDE].map((edge) => this.#edges(row, edge));
    const absent = this.#score(row, OWN) + ABSENT_LEAD;
    const found: Pointing[] = [];
    for (let first = 1; first < this.terms.length; first++) {
      let inside = 0;
      for (let last = first; last < this.terms.length; last++) {
        inside += INSIDE_SHARE * insides[last];
        const odds = starts[first] + ends[last] + inside - absent;
        if (odds >= floor) found.push({ first, last, odds, ...this.#spanOf(first, last) });
      }
    }
    return found.sort((a, b) => b.odds - a.odds);
  }

  meaning(field: Field, { first, last }: Pointing): Meaning {
    const row = this.#rowOf(field);
    function mean(of: (term: number) => number): number {
      let sum = 0;
      for (let term = first; term <= last; term++) sum += of(term);
      return sum / (last - first + 1);
    }
    const match = (item: number): number => {
      const edges = this.#edges(item, MATCH);
      return mean((term) => edges[term]);
    };
    const senses = SENSES.map((sense, i) => {
      const own = this.#score(row, FIRST_SENSE + i) + mean((term) => this.#score(term, FIRST_SENSE + i));
      return sense === 'turned' ? own + match(row) : own;
    });
    const options = field.options.map((_, i) => this.#score(row + 1 + i, OWN) + match(row + 1 + i));
    const chances = softmax([...senses, ...options]);
    return { senses: chances.slice(0, senses.length), options: chances.slice(senses.length) };
  }

  /** The runs of terms that change the meaning. */
  roles(): (Span & { role: Role })[] {
    const runs: (Span & { role: Role })[] = [];
    for (let term = 1; term < this.terms.length; term++) {
      const scores = ROLES.map((_, i) => this.#score(term, FIRST_ROLE + i));
      const [role, span, last] = [ROLES[scores.indexOf(Math.max(...scores))], this.#spanOf(term, term), runs.at(-1)];
      if (last?.role === role) last.end = span.end;
      else runs.push({ ...span, role });
    }
    return runs.filter(({ role }) => role !== 'none');
  }

  #spanOf(first: number, last: number): Span {
    return { start: this.terms[first].term?.start ?? 0, end: this.terms[last].term?.end ?? 0 };
  }

  #rowOf(field: Field): number {
    return this.terms.length + this.#items.findIndex((item) => item.field === field);
  }

  /** Only the chosen tool needs these. */
  #outputs(): { scores: Float32Array; queries: Float32Array; keys: Float32Array } {
    this.#heads ??= {
      scores: scoresOf(this.#network, this.#states),
      queries: this.#network.linear('query', this.#states),
      keys: this.#network.linear('key', this.#states.subarray(0, this.terms.length * MEETING_WIDTH)),
    };
    return this.#heads;
  }

  #score(row: number, which: number): number {
    return this.#outputs().scores[row * SCORES + which];
  }

  /** From an item's row to each term. */
  #edges(row: number, edge: number): number[] {
    const known = this.#knownEdges.get(row * EDGES + edge);
    if (known) return known;
    const { queries, keys } = this.#outputs();
    const lexical = this.#network.tensor('lexical');
    const [width, count] = [MEETING_WIDTH / EDGES, this.terms.length];
    const query = row * MEETING_WIDTH + edge * width;
    const edges = this.terms.map((_, term) => {
      const key = term * MEETING_WIDTH + edge * width;
      let sum = 0;
      for (let i = 0; i < width; i++) sum += queries[query + i] * keys[key + i];
      sum /= Math.sqrt(width);
      const pair = ((row - count) * count + term) * LIKENESSES;
      for (let i = 0; i < LIKENESSES; i++) sum += lexical[i * EDGES + edge] * this.#likenesses[pair + i];
      return sum;
    });
    this.#knownEdges.set(row * EDGES + edge, edges);
    return edges;
  }
}

/** All that the heads need of the pairs, which take megabytes for each window of a long message. */
function likenessesIn(pairs: Float32Array, terms: number, items: number): Float32Array {
  const likenesses = new Float32Array(items * terms * LIKENESSES);
  for (let item = 0, at = 0; item < items; item++) {
    for (let term = 0; term < terms; term++) {
      const pair = ((terms + item) * (terms + items) + term) * PAIR_FEATURES;
      for (let i = 0; i < LIKENESSES; i++) likenesses[at++] = pairs[pair + i];
    }
  }
  return likenesses;
}

export function softmax(scores: number[]): number[] {
  const greatest = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - greatest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function scoresOf(network: Network, states: Float32Array): Float32Array {
  const hidden = network.linear('hidden', states);
  // GELU, as the logistic curve that follows it to 0.0004.
  for (let i = 0; i < hidden.length; i++) {
    const x = hidden[i];
    hidden[i] = x / (1 + Math.exp(-1.5957691 * (x + 0.044715 * x * x * x)));
  }
  return network.linear('own', hidden);
}

/** Made afresh for each window of a long message, pairs would pile up faster than they are collected. */
let spare: WeakRef<Float32Array> | undefined;

/** Zeros for the pairs of groups of these sizes, which the next call takes back. */
function roomForPairs(sizes: number[]): Float32Array[] {
  const lengths = sizes.map((size) => size * size * PAIR_FEATURES);
  const total = lengths.reduce((sum, length) => sum + length);
  const old = spare?.deref();
  const room = old && old.length >= total ? old.fill(0, 0, total) : new Float32Array(total);
  spare = new WeakRef(room);
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return room.subarray(end - length, end);
  });
}

/** Reads a message beside each tool, in one pass. */
export function meet(network: Network, states: States, terms: TermRow[], tools: ItemRow[][]): Meeting[] {
  if (tools.length === 0) return [];
  const sizes = tools.map((items) => terms.length + items.length);
  const inputs = new Float32Array(sizes.reduce((sum, size) => sum + size, 0) * MEETING_WIDTH);
  const firsts = sizes.map((_, i) => sizes.slice(0, i).reduce((sum, size) => sum + size, 0) * MEETING_WIDTH);
  const partOf = (all: Float32Array, i: number): Float32Array =>
    all.subarray(firsts[i], firsts[i] + sizes[i] * MEETING_WIDTH);
  const table = network.tensor('features');
  const termInputs = network.linear('term_in', scaled(states.of(terms), Math.sqrt(WIDTH)));
  const room = roomForPairs(sizes);
  const groups = tools.map((items, i) => {
    const units = states.of([...terms, ...items]);
    const pairs = pairsOf(terms, items, network.dots(units, units, WIDTH), room[i]);
    const rows = partOf(inputs, i);
    rows.set(termInputs);
    rows.set(
      network.linear('item_in', scaled(units.subarray(terms.length * WIDTH), Math.sqrt(WIDTH))),
      termInputs.length,
    );
    addFeatures(rows, { terms, items }, pairs, table);
    return { length: sizes[i], pairs };
  });
  const outputs = network.meet(inputs, groups);
  return tools.map((items, i) => new Meeting(network, { terms, items }, groups[i].pairs, partOf(outputs, i)));
}

/** Adds each row's flags, and its greatest likenesses to the other side. */
function addFeatures(inputs: Float32Array, { terms, items }: Guest, pairs: Float32Array, table: Float32Array): void {
  const rows = [...terms, ...items];
  for (const [row, { flags }] of rows.entries()) {
    const isItem = row >= terms.length;
    const [from, to] = isItem ? [0, terms.length] : [terms.length, rows.length];
    for (let feature = 0; feature < FLAGS + LIKENESSES; feature++) {
      let value = feature < FLAGS ? (flags >>> feature) & 1 : 0;
      for (let other = from; feature >= FLAGS && other < to; other++)
        value = Math.max(value, pairs[(row * rows.length + other) * PAIR_FEATURES + feature - FLAGS]);
      if (value === 0) continue;
      const at = (feature + (isItem ? FLAGS + LIKENESSES : 0)) * MEETING_WIDTH;
      for (let i = 0; i < MEETING_WIDTH; i++) inputs[row * MEETING_WIDTH + i] += value * table[at + i];
    }
  }
}
