import type { Passage } from '../../core/text/passage.ts';
import { keyTermsOf } from '../../core/text/terms.ts';
import type { Piece, Pieces } from './pieces.ts';

/** With the three control pieces, these fill the 512 that the network takes. */
const [ANSWER_PIECES, KNOWN_PIECES] = [149, 360];

/** What the network reads at once. `ids` ends with the answer's `sentences`, and a closing piece. */
export type Window = { ids: number[]; sentences: Piece[][] };

type Line = { pieces: Piece[]; terms: Set<string> };

/** A sentence's pieces, in parts if it is longer than a window's answer. */
function linesOf(pieces: Pieces, passage: Passage): Line[] {
  return passage.sentences.flatMap((sentence) => {
    const all = pieces.of(passage, sentence);
    return Array.from({ length: Math.ceil(all.length / ANSWER_PIECES) }, (_, part) => {
      const own = all.slice(part * ANSWER_PIECES, (part + 1) * ANSWER_PIECES);
      return { pieces: own, terms: keyTermsOf(passage.text.slice(own[0].start, own[own.length - 1].end)) };
    });
  });
}

const sizeOf = (lines: Line[]): number => lines.reduce((size, { pieces }) => size + pieces.length, 0);

/** Of a text that is too long, the lines that share most with each of the answer's, and then their neighbours. */
function bearingOn(answer: Line[], known: Line[], holders: Map<string, number[]>): Line[] {
  const scores = new Float32Array(known.length);
  for (const { terms } of answer) {
    const own = new Float32Array(known.length);
    for (const places of [...terms].map((term) => holders.get(term) ?? [])) {
      for (const place of places) own[place] += Math.log(1 + known.length / places.length);
    }
    const best = own.reduce((most, score) => Math.max(most, score), 1);
    own.forEach((score, at) => {
      scores[at] = Math.max(scores[at], score / best, Math.max(own[at - 1] ?? 0, own[at + 1] ?? 0) / best / 2);
    });
  }
  let room = KNOWN_PIECES;
  const kept = [...known.keys()]
    .sort((a, b) => scores[b] - scores[a])
    .filter((at) => {
      const fits = known[at].pieces.length <= room;
      if (fits) room -= known[at].pieces.length;
      return fits;
    });
  return kept.sort((a, b) => a - b).map((at) => known[at]);
}

/** Cuts an answer between sentences, and puts what is known before each part. */
export function* windowsOf(pieces: Pieces, known: Passage, answer: Passage): Generator<Window> {
  const facts = linesOf(pieces, known);
  const isWhole = sizeOf(facts) <= KNOWN_PIECES;
  const holders = new Map<string, number[]>();
  for (const [at, { terms }] of facts.entries()) {
    for (const term of terms) holders.get(term)?.push(at) ?? holders.set(term, [at]);
  }

  const lines = linesOf(pieces, answer);
  // Where the facts must be chosen, fewer claims leave room for all that each needs.
  const most = isWhole ? ANSWER_PIECES : ANSWER_PIECES / 2;
  const idsOf = (some: Line[]): number[] => some.flatMap((line) => line.pieces.map(({ id }) => id));
  for (let first = 0, end = 1; first < lines.length; first = end++) {
    while (end < lines.length && sizeOf(lines.slice(first, end + 1)) <= most) end++;
    const part = lines.slice(first, end);
    const shown = isWhole ? facts : bearingOn(part, facts, holders);
    yield {
      ids: [pieces.opening, ...idsOf(shown), pieces.closing, ...idsOf(part), pieces.closing],
      sentences: part.map((line) => line.pieces),
    };
  }
}
