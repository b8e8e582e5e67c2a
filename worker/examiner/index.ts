// The examiner reads an answer beside what is known, and marks the words that the gate's checks ask about.
import { SaysoError } from '../../core/errors.ts';
import { GATE_LIMITS } from '../../core/gate/limits.ts';
import type { Examination, ExaminationRequest } from '../../core/gate/types.ts';
import { checkLimit } from '../../core/limits.ts';
import { originalSpan, type Passage, readPassage } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import type { Network } from '../reader/network.ts';
import { type Piece, Pieces } from './pieces.ts';
import { windowsOf } from './windows.ts';

/** Each mark: which of the network's outputs gives it, above what log odds, and whether to whole sentences. */
export const MARKS: Record<keyof Examination, { output: number; bar: number; isOfSentences?: true }> = {
  unsupported: { output: 0, bar: 2 },
  suspect: { output: 0, bar: 1 },
  // It overrules a rule that found an allergen, so its bar is above the one that would get most verdicts right.
  unoffered: { output: 1, bar: 2.5 },
  doubts: { output: 2, bar: 0, isOfSentences: true },
  requests: { output: 3, bar: -2, isOfSentences: true },
  totals: { output: 4, bar: 1 },
  unspent: { output: 5, bar: 1 },
  tickets: { output: 6, bar: 0 },
  possibleTickets: { output: 6, bar: -6 },
  secrets: { output: 7, bar: 3 },
};

/** The gate passes its texts normalised, which can lengthen them, as from "…" to "...". */
const EXPANSION = 2;

export type Scored = Piece & { odds: number[] };

const vocabularies = new WeakMap<Network, Pieces>();

/** Each sentence of the answer, with the odds of each mark for each of its pieces. */
export async function score(
  network: Network,
  known: Passage,
  answer: Passage,
  signal?: AbortSignal,
): Promise<Scored[][]> {
  const pieces = vocabularies.get(network) ?? new Pieces(network.vocabulary);
  vocabularies.set(network, pieces);
  const [weights, bias] = [network.tensor('marks.weight'), [...network.tensor('marks.bias')]];
  const width = weights.length / bias.length;
  const scored: Scored[][] = [];
  for (const { ids, sentences } of windowsOf(pieces, known, answer)) {
    // A window blocks the thread, so an abort is heard between two.
    if (scored.length > 0) await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    const states = network.encode([ids]).subarray(-(sentences.flat().length + 1) * width);
    const odds = network.dots(states, weights, width);
    let at = 0;
    const withOdds = (piece: Piece): Scored => ({ ...piece, odds: bias.map((offset) => offset + odds[at++]) });
    scored.push(...sentences.map((sentence) => sentence.map(withOdds)));
  }
  return scored;
}

/** Runs of marked pieces, widened to whole words. */
function runsOf({ tokens, tokenIndex }: Passage, pieces: Scored[]): Span[] {
  const runs: Span[] = [];
  for (const piece of pieces) {
    const [start, end] = [tokens[tokenIndex[piece.start]].start, tokens[tokenIndex[piece.end - 1]].end];
    const last = runs.at(-1);
    if (last && start <= last.end + 1) last.end = end;
    else runs.push({ start, end });
  }
  return runs;
}

export function marksOf(answer: Passage, scored: Scored[][]): Examination {
  const sentences = scored.map((pieces) => pieces.filter(({ start, end }) => end > start));

  const marks = Object.entries(MARKS).map(([name, { output, bar, isOfSentences }]) => {
    const spans = sentences.flatMap((pieces) => {
      const marked = pieces.filter(({ odds }) => odds[output] > bar);
      if (!isOfSentences) return runsOf(answer, marked);
      return marked.length * 2 > pieces.length ? runsOf(answer, pieces) : [];
    });
    return [name, spans.map((span) => originalSpan(answer, span))];
  });
  return Object.fromEntries(marks);
}

export async function examine(load: () => Promise<Network>, request: ExaminationRequest): Promise<Examination> {
  if (typeof request.known !== 'string' || typeof request.answer !== 'string') {
    throw new SaysoError('invalid_argument', 'Pass { known, answer } as texts to examine.');
  }
  const { textCharacters, evidenceCharacters } = GATE_LIMITS;
  checkLimit('The answer', request.answer.length, EXPANSION * textCharacters, 'characters');
  checkLimit('What is known', request.known.length, EXPANSION * (textCharacters + evidenceCharacters), 'characters');
  const answer = readPassage(request.answer);
  const scored = await score(await load(), readPassage(request.known), answer, request.signal);
  return marksOf(answer, scored);
}
