import { clamp } from '../fields.ts';
import type { Entry } from '../store/database.ts';
import { similarity } from '../vectors.ts';
import { COUNTS, type Row, type WordIndex } from './word-index.ts';

const BM25 = { k1: 1.2, b: 0.3 };
/** In BM25 points. They are fixed rather than scaled to the store, so that ten notes rank as sensibly as thousands. */
const POINTS = { cosine: 12, date: 8, speaker: 4.5, brevity: 5 };
/** The share of a word's points that goes to a turn which lacks the word, by where the word stands from it. */
const LENT_WORD = { previous: 0.65, secondPrevious: 0.5, next: 0.5, secondNext: 0.35 };
/** The share of a neighbour's whole score. With a lent word it stays under 1, so a borrower trails its lender. */
const LENT_SCORE = { question: 0.3, secondPrevious: 0.15, next: 0.2 };
/** Notes that are not dialogue have less to do with their neighbours. */
const OUTSIDE_DIALOGUE = 0.5;
/** A turn of dialogue loses points for being shorter than `full` words: most are greetings and assent. */
const TURN_WORDS = { least: 10, full: 40 };
/** The mean cosine starts at a typical value for unrelated texts, which a store of a few notes cannot supply. */
const UNRELATED = { cosine: 0.1, weight: 10 };

export interface Query {
  stems: string[];
  /** The query as each of the candidates' models embeds it, where that model is at hand. */
  vectors: Map<string, Float32Array | undefined>;
  dateFit?: (time: number) => number;
}

export interface Hit {
  entry: Entry;
  score: number;
  cosine?: number;
  parts: Record<'words' | 'meaning' | 'context' | 'date', number>;
}

type WordScores = Record<'own' | 'lent' | 'matches', Float32Array>;

function scoreWords(index: WordIndex, candidates: Row[], stems: string[]): WordScores {
  const [own, lent, matches, isCandidate, best] = Array.from({ length: 5 }, () => new Float32Array(index.rows.length));
  let totalLength = 0;
  for (const row of candidates) {
    isCandidate[row.slot] = 1;
    totalLength += row.length;
  }
  const reached: number[] = [];
  const offer = (row: Row | undefined, points: number): void => {
    if (!row || points <= best[row.slot]) return;
    if (best[row.slot] === 0) reached.push(row.slot);
    best[row.slot] = points;
  };

  for (const stem of stems) {
    const postings = index.postings(stem).filter((posting) => isCandidate[Math.floor(posting / COUNTS)]);
    const rarity = Math.log(1 + (candidates.length - postings.length + 0.5) / (postings.length + 0.5));
    for (const posting of postings) {
      const row = index.rows[Math.floor(posting / COUNTS)] as Row;
      const count = posting % COUNTS;
      const damping = BM25.k1 * (1 - BM25.b + (BM25.b * row.length * candidates.length) / totalLength);
      const points = Math.fround((rarity * count * (BM25.k1 + 1)) / (count + damping));
      own[row.slot] += points;
      matches[row.slot]++;
      // Only what the best offer adds to a row's own points counts as lent.
      lent[row.slot] -= points;
      offer(row, points);
      offer(row.next, LENT_WORD.previous * points);
      offer(row.next?.next, LENT_WORD.secondPrevious * points);
      offer(row.previous, LENT_WORD.next * points);
      offer(row.previous?.previous, LENT_WORD.secondNext * points);
    }
    for (const slot of reached.splice(0)) {
      lent[slot] += best[slot];
      best[slot] = 0;
    }
  }
  return { own, lent, matches };
}

/** Each cosine, NaN where there is none, and how far it stands above the mean of its own model. */
function scoreMeaning(
  size: number,
  candidates: Row[],
  vectors: Query['vectors'],
): Record<'cosines' | 'leads', Float32Array> {
  const cosines = new Float32Array(size).fill(Number.NaN);
  const leads = new Float32Array(size);
  for (const [model, query] of vectors) {
    if (!query) continue;
    const slots: number[] = [];
    let sum = UNRELATED.cosine * UNRELATED.weight;
    for (const { entry, slot } of candidates) {
      const { embedding } = entry;
      if (embedding?.dimensions !== query.length || embedding.model !== model) continue;
      cosines[slot] = similarity(query, embedding.vectors);
      sum += cosines[slot];
      slots.push(slot);
    }
    const mean = sum / (slots.length + UNRELATED.weight);
    for (const slot of slots) leads[slot] = cosines[slot] - mean;
  }
  return { cosines, leads };
}

function isDialogue({ speaker, previous, next }: Row): boolean {
  return (
    speaker !== undefined && ((previous?.speaker ?? speaker) !== speaker || (next?.speaker ?? speaker) !== speaker)
  );
}

function outranks(score: number, entry: Entry, other: Hit): boolean {
  if (score !== other.score) return score > other.score;
  return entry.time === other.entry.time ? entry.syncKey < other.entry.syncKey : entry.time > other.entry.time;
}

/** The best `limit` candidates, leaving out those with no tie to the query at all. */
export function rank(index: WordIndex, candidates: Row[], query: Query, limit: number): Hit[] {
  const { own, lent, matches } = scoreWords(index, candidates, query.stems);
  const { cosines, leads } = scoreMeaning(index.rows.length, candidates, query.vectors);
  const meaningAt = (slot: number): number => POINTS.cosine * leads[slot];
  const lendable = (row: Row | undefined): number => (row ? Math.max(0, own[row.slot] + meaningAt(row.slot)) : 0);
  const stems = new Set(query.stems);

  const hits: Hit[] = [];
  for (const row of candidates) {
    const { entry, slot, previous } = row;
    const borrowed =
      Math.max(0, lent[slot]) +
      (previous?.asks ? LENT_SCORE.question * lendable(previous) : 0) +
      LENT_SCORE.secondPrevious * lendable(previous?.previous) +
      LENT_SCORE.next * lendable(row.next);
    const date = POINTS.date * (query.dateFit?.(entry.time) ?? 0);
    const hasCosine = !Number.isNaN(cosines[slot]);
    if (!hasCosine && own[slot] + borrowed + date === 0) continue;

    let context = OUTSIDE_DIALOGUE * borrowed;
    if (isDialogue(row)) {
      const shortness = Math.log(TURN_WORDS.full / clamp(row.length, TURN_WORDS.least, TURN_WORDS.full));
      const unmatched = 1 - matches[slot] / Math.max(1, stems.size);
      context = borrowed - POINTS.brevity * shortness * unmatched;
    }
    const words = own[slot] + (row.speaker !== undefined && stems.has(row.speaker) ? POINTS.speaker : 0);
    const meaning = meaningAt(slot);
    const score = words + meaning + context + date;

    let place = hits.length;
    while (place > 0 && outranks(score, entry, hits[place - 1])) place--;
    if (place >= limit) continue;
    const cosine = hasCosine ? cosines[slot] : undefined;
    hits.splice(place, 0, { entry, score, cosine, parts: { words, meaning, context, date } });
    if (hits.length > limit) hits.pop();
  }
  return hits;
}
