import type { State, Tokenizer } from '../../models/types.ts';
import type { Span, Utterance } from '../language/utterance.ts';
import { chanceOf, type Probe, readAfter, together } from '../prompt/probe.ts';
import { bestBy } from '../scoring.ts';

/** How likely the model is to write a run of the person's words as a string, in unnormalised log-probabilities. */
export interface Pointing extends Span {
  /** Of beginning with the first word. */
  opens: number;
  /** Of going on through the others. */
  continues: number;
  /** Of closing the string there. */
  closes: number;
  /** Of not going on to the next word, as when it would rather add words of its own. */
  stops: number;
}

const MAX_STARTS = 3;
/** A start is followed when it is this likely, and this near the best. */
const START = { floor: -9, beam: 4.5 };
const ABANDON_BELOW = -6;
/** Most values are short, so the first pass is. */
const WORDS_PER_PASS = [3, 5, 12, 24];
const CLOSERS = [
  '"',
  '",',
  '"}',
  '"}}',
  '"}}\n',
  '"}\n',
  '"},',
  '"]',
  '"],',
  '"]}',
  '."',
  '.",',
  '."}',
  '?"',
  '?",',
  '!"',
  '!",',
];

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The model respells what it copies, so every usual casing counts. */
function casingsOf(word: string): string[] {
  const lower = word.toLowerCase();
  return [...new Set([word, lower, lower.replace(/\p{L}/u, (letter) => letter.toUpperCase()), word.toUpperCase()])];
}

/** Takes in the marks that belong to a value: "#fff", "@ana", "./src", "-4", "C++", "50%", "f(x)". */
export function withMarks({ text }: Utterance, { start, end }: Span): Span {
  const before =
    /(?<![^\s"'`(=])(?:[#@$€£~+-]|[.~]{0,2}\/|\.)$/.exec(text.slice(Math.max(0, start - 4), start))?.[0] ?? '';
  let last = end + (/^(?:\+\+?|[%#°]|\/)(?![\p{L}\p{N}])/u.exec(text.slice(end, end + 3))?.[0].length ?? 0);
  const count = (marks: RegExp): number => text.slice(start, last).match(marks)?.length ?? 0;
  while (/[)\]}]/.test(text[last] ?? '') && count(/[([{]/g) > count(/[)\]}]/g)) last++;
  return { start: start - before.length, end: last };
}

export class Pointer {
  readonly #tokenizer: Tokenizer;
  readonly #utterance: Utterance;
  readonly #closers: number[];
  readonly #encoded = new Map<string, number[]>();

  constructor(tokenizer: Tokenizer, utterance: Utterance) {
    this.#tokenizer = tokenizer;
    this.#utterance = utterance;
    this.#closers = CLOSERS.map((closer) => tokenizer.encode(closer)).flatMap((tokens) =>
      tokens.length === 1 ? tokens : [],
    );
  }

  /** Appends `lead`, which opens a string, and gives the chance that the string begins with each word. */
  *starts(state: State, lead: string): Probe<{ state: State; chances: number[]; next: Map<number, number> }> {
    const firsts = this.#utterance.words.map((_, i) => this.#openings(i).map((tokens) => tokens[0]));
    const read = yield* readAfter(state, this.#tokenizer.encode(lead), firsts.flat());
    return { ...read, chances: firsts.map((tokens) => chanceOf(read.next, tokens)) };
  }

  /** The runs of words that the model would write after `lead`. `among` limits the words that may begin one. */
  *point(state: State, lead: string, among?: number[]): Probe<{ pointings: Pointing[]; chances: number[] }> {
    const { words } = this.#utterance;
    const opened = yield* this.starts(state, lead);
    const { chances } = opened;
    const allowed = among ?? words.flatMap((word, i) => (word.lower === "'s" ? [] : [i]));
    // Among equals, such as a word said twice, the later is more often the value.
    const likely = bestBy(allowed.toReversed(), MAX_STARTS, (i) => chances[i]);
    const starts = likely.filter((i) => chances[i] > Math.max(START.floor, chances[likely[0]] - START.beam));
    const wholeNames = among ? [] : starts.map((i) => this.#startOfName(i));
    const followed = [...new Set([...starts, ...wholeNames])].map((i) => {
      const [opening] = bestBy(this.#openings(i), 1, (tokens) => chanceOf(opened.next, [tokens[0]]));
      return this.#follow(opened.state, i, opening, chances[i]);
    });
    return { pointings: (yield* together(followed)).flat(), chances };
  }

  #startOfName(index: number): number {
    const { words } = this.#utterance;
    let first = index;
    while (words[first].isName && words[first].gap === ' ' && words[first - 1]?.isName) first--;
    return first;
  }

  /** Feeds the words from `first` on, reading after each whether the model would close or go on. */
  *#follow(from: State, first: number, opening: number[], firstChance: number): Probe<Pointing[]> {
    const { words } = this.#utterance;
    const pointings: Pointing[] = [];
    let [state, opens, continues, index] = [from, firstChance, 0, first];
    for (let pass = 0; index < words.length && continues > ABANDON_BELOW; pass++) {
      const count = Math.min(WORDS_PER_PASS[pass] ?? (WORDS_PER_PASS.at(-1) as number), words.length - index);
      const indexes = Array.from({ length: count }, (_, i) => index + i);
      const pieces = indexes.map((i) => (i === first ? opening : this.#continuations(i)[0]));
      const nexts = indexes.map((i) => this.#continuations(i + 1).map((tokens) => tokens[0]));
      const wanted = pieces.flatMap((piece, i) => [
        // Only the first word is read within: after it the model is copying.
        ...piece.slice(1).map((token, at) => (indexes[i] === first && at === 0 ? [token] : undefined)),
        [...this.#closers, ...nexts[i]],
      ]);
      const [answer] = yield [{ state, tokens: pieces.flat(), wanted }];
      // The model escapes or garbles other scripts, so only plain letters are held against it.
      if (pass === 0 && opening.length > 1 && /^[ -~]+$/.test(words[first].text)) {
        opens += Math.max(chanceOf(answer.logprobs[0], [opening[1]]), -4);
      }
      let position = -1;
      for (const [i, piece] of pieces.entries()) {
        position += piece.length;
        const bare = { start: words[first].start, end: words[indexes[i]].end };
        const span = withMarks(this.#utterance, bare);
        const [closes, goesOn] = [this.#closers, nexts[i]].map((tokens) => chanceOf(answer.logprobs[position], tokens));
        // A trailing mark, or a word of the model's own, comes before the closing, which was then not read.
        const stops = Math.log(Math.max(1 - Math.exp(goesOn), 1e-4));
        pointings.push({
          ...span,
          opens,
          continues,
          stops,
          closes: Math.max(closes, stops - (span.end > bare.end ? 0.7 : 3)),
        });
        // When the model wants neither, it is misspelling the word, which says little about the end.
        continues += Math.max(goesOn, closes < -2 ? -2 : -8);
      }
      [state, index] = [answer.state, index + count];
    }
    return pointings;
  }

  #openings(index: number): number[][] {
    const word = this.#utterance.words[index];
    const quotation = this.#utterance.quotations.find((span) => this.#utterance.within(span)[0] === word);
    const marks = this.#utterance.copy({
      start: (quotation ?? withMarks(this.#utterance, word)).start,
      end: word.start,
    });
    const casings = casingsOf(this.#utterance.show(word));
    return [...casings.map((casing) => marks + casing), ...(marks ? casings : [])].map((text) => this.#encode(text));
  }

  #continuations(index: number): number[][] {
    const word = this.#utterance.words[index];
    if (!word) return [];
    const gap = word.gap.replace(/^ ,/, ',');
    return casingsOf(this.#utterance.show(word)).map((casing) => this.#encode(gap + casing));
  }

  #encode(text: string): number[] {
    const tokens = this.#encoded.get(text) ?? this.#tokenizer.encode(inJson(text));
    this.#encoded.set(text, tokens);
    return tokens;
  }
}
