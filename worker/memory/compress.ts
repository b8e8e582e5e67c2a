import type { CompressResponse, Lexicon } from '../../core/memory/index.ts';
import { tokenize } from '../../core/text/search-words.ts';
import { Fields } from './fields.ts';
import { ENGLISH } from './lexicon.ts';
import { sortedBy } from './order.ts';

const PROFILES = ['basic', 'extended', 'domain'] as const;
const LISTS = ['stopwords', 'fillers', 'negations'] as const;
const MAX_PHRASES = 5;
const NEGATED = 'neg_';

type WordLists = Record<(typeof LISTS)[number], Set<string>>;
type Sentence = { text: string; terms: string[] };
type Anchor = CompressResponse['anchorTerms'][number];

function readWordLists(request: Fields): WordLists {
  const lexicon = request.object('lexicon', Object.keys(ENGLISH));
  const firstTokens = (entries?: string[]): string[] | undefined =>
    entries?.flatMap((entry) => tokenize(entry).slice(0, 1));
  const base = (name: keyof Lexicon): string[] => firstTokens(lexicon.strings(name)) ?? ENGLISH[name];
  const overridden = (name: keyof WordLists, words: string[]): Set<string> => {
    const list = new Set([...words, ...(firstTokens(request.strings(`${name}Add`)) ?? [])]);
    for (const word of firstTokens(request.strings(`${name}Remove`)) ?? []) list.delete(word);
    return list;
  };
  const profiles = PROFILES.slice(0, PROFILES.indexOf(request.choice('stopwordProfile', PROFILES) ?? 'domain') + 1);
  return {
    stopwords: overridden('stopwords', profiles.flatMap(base)),
    fillers: overridden('fillers', base('fillers')),
    negations: overridden('negations', base('negations')),
  };
}

function sift(
  text: string,
  lists: WordLists,
  minTokenLength: number,
): { sentences: Sentence[]; diagnostics: CompressResponse['diagnostics'] } {
  const parts = text.split(/[.!?](?=\s|$)|[。！？]/).flatMap((part) => part.trim() || []);
  const counts = { tokensTotal: 0, tokensKept: 0, stopwordsRemoved: 0, fillerRemoved: 0 };
  const sentences = parts.map((part) => {
    const terms: string[] = [];
    let negated = false;
    for (const token of tokenize(part)) {
      counts.tokensTotal++;
      if (lists.negations.has(token)) negated = !negated;
      else if (lists.fillers.has(token)) counts.fillerRemoved++;
      else if (lists.stopwords.has(token)) counts.stopwordsRemoved++;
      else if ([...token].length >= minTokenLength) {
        terms.push(negated ? NEGATED + token : token);
        negated = false;
      }
    }
    counts.tokensKept += terms.length;
    return { text: part, terms };
  });
  return { sentences, diagnostics: { ...counts, sentencesTotal: sentences.length } };
}

function rankTerms(sentences: Sentence[]): Anchor[] {
  const stats = new Map<string, { count: number; first: number; company: number }>();
  const most = { count: 0, first: 0, company: 0 };
  let position = 0;
  for (const { terms } of sentences) {
    const uncounted = new Set(terms);
    const others = uncounted.size - 1;
    for (const term of terms) {
      const own = stats.get(term) ?? { count: 0, first: position, company: 0 };
      stats.set(term, own);
      own.count++;
      if (uncounted.delete(term)) own.company += others;
      for (const key of ['count', 'first', 'company'] as const) most[key] = Math.max(most[key], own[key]);
      position++;
    }
  }
  const scored = Array.from(stats, ([term, { count, first, company }]): Anchor => {
    const centrality = most.company > 0 ? company / most.company : 0;
    const score = (0.45 * count) / most.count + 0.2 * (1 - first / (most.first + 1)) + 0.2 / count + 0.15 * centrality;
    return { term, score: Number(score.toFixed(10)), evidenceCount: count, firstPosition: first };
  });
  return sortedBy(scored, ({ score, evidenceCount, term }) => [-score, -evidenceCount, term]);
}

function display(terms: string[]): string {
  return terms.map((term) => (term.startsWith(NEGATED) ? `not ${term.slice(NEGATED.length)}` : term)).join(' ');
}

function rankPhrases(sentences: Sentence[], hitsIn: (terms: string[]) => number): string[][] {
  const phrases = new Map<string, string[]>();
  for (const { terms } of sentences) {
    for (const length of [2, 3]) {
      for (let start = 0; start + length <= terms.length; start++) {
        const window = terms.slice(start, start + length);
        if (hitsIn(window) > 0) phrases.set(display(window), window);
      }
    }
  }
  // In hundredths, so that equal scores are exactly equal.
  const score = (terms: string[]): number =>
    100 * hitsIn(terms) + 10 * terms.length + 15 * terms.filter((term) => term.startsWith(NEGATED)).length;
  return sortedBy(phrases, ([text, terms]) => [-score(terms), text])
    .slice(0, MAX_PHRASES)
    .map(([, terms]) => terms);
}

/** Picks keywords and sentences without a model. Equal input gives equal output. */
export function compress(request: unknown): CompressResponse {
  const fields = new Fields(request, 'compress', [
    ...['text', 'maxAnchors', 'maxPoints', 'minTokenLength', 'stopwordProfile', 'phraseMode', 'lexicon'],
    ...LISTS.flatMap((name) => [`${name}Add`, `${name}Remove`]),
  ]);
  const { sentences, diagnostics } = sift(
    fields.text('text'),
    readWordLists(fields),
    fields.count('minTokenLength', 3),
  );

  const anchorTerms = rankTerms(sentences).slice(0, fields.count('maxAnchors', 5));
  const anchors = new Set(anchorTerms.map(({ term }) => term));
  const hitsIn = (terms: string[]): number => terms.filter((term) => anchors.has(term)).length;
  const phrases = fields.choice('phraseMode', ['rake_lite', 'none']) === 'none' ? [] : rankPhrases(sentences, hitsIn);
  const [top] = anchors;
  const anchorTopic = top === undefined ? '' : display(phrases.find((terms) => terms.includes(top)) ?? [top]);
  const salientPhrases = phrases.map(display);
  const keyPoints = sortedBy(sentences.entries(), ([index, { terms }]) => [-2 * hitsIn(terms), index])
    .slice(0, fields.count('maxPoints', 5))
    .map(([, { text }]) => text);

  const inputTokens = Math.max(1, diagnostics.tokensTotal);
  const outputTokens = anchors.size + [anchorTopic, ...salientPhrases, ...keyPoints].flatMap(tokenize).length;
  return {
    anchorTopic,
    anchorTerms,
    keyPoints,
    salientPhrases,
    compressionRatio: Math.min(10, outputTokens / inputTokens),
    discardedNoiseRatio: (diagnostics.stopwordsRemoved + diagnostics.fillerRemoved) / inputTokens,
    diagnostics,
  };
}
