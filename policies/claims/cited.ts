// A finding that cites a source must be traceable to it. These rules ask for support, where others look for a conflict.
import { AUXILIARIES } from '../../core/text/grammar.ts';
import { coverage, type Passage, type Sentence, sentenceAt, type Token, tokensIn } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { claimsIn, isDirection, isHedged, OPPOSITES } from './assertions.ts';
import { type Citation, citationsIn } from './citations.ts';
import { clausesOf, rootsOf, sourcesOf, spanOf, topicOf } from './findings.ts';

/** Fewer new words than this may be a link between findings, or a short paraphrase. */
const NEW_WORDS = 3;
/** Each clause is compared with every change, so this keeps the time linear. */
const MOST_CHANGES = 200;
const NO_EFFECT = /^(?:un\w+|same|similar|flat|steady|stable|nothing|zero|null|left|remained|stayed|held)$/;

type Cited = Map<Sentence, Citation[]>;

/** The citations of given sources in each sentence of the answer. */
function citedBy(answer: Passage, known: Passage): Cited {
  const keys = new Set(sourcesOf(known).values());
  const cited: Cited = new Map();
  for (const citation of citationsIn(answer).filter(({ key }) => keys.has(key))) {
    const sentence = sentenceAt(answer, citation.start);
    cited.set(sentence, [...(cited.get(sentence) ?? []), citation]);
  }
  return cited;
}

/** A rise credited to sources that tell only of falls or of no change, whatever it is said to be a rise in. */
function wrongWay(answer: Passage, known: Passage, cited: Cited): Span[] {
  const sources = sourcesOf(known);
  const told = new Set(
    claimsIn(known).map(
      ({ start, sense, isDenied }) => `${sources.get(sentenceAt(known, start))} ${isDenied ? 'no ' : ''}${sense}`,
    ),
  );
  return claimsIn(answer).filter(({ start, end, sense, isDenied, rival, figures }) => {
    // A comparison may be turned round, and a figure is checked as a figure.
    if (!/^(?:up|down)$/.test(sense) || isDenied || rival.length > 0 || figures.length > 0) return false;
    if (isHedged(tokensIn(answer, { start, end }))) return false;
    const citations = cited.get(sentenceAt(answer, start)) ?? [];
    const following = citations.filter((citation) => citation.start >= start);
    const tells = (what: string): boolean =>
      (following.length > 0 ? following : citations).some(({ key }) => told.has(`${key} ${what}`));
    return !tells(sense) && [OPPOSITES[sense], `no ${sense}`, 'no change'].some(tells);
  });
}

function isStatement(clause: Token[]): boolean {
  return (
    !isHedged(clause) && clause.some(({ word }) => AUXILIARIES.has(word) || word.endsWith('ed') || isDirection(word))
  );
}

/** Something said to have happened to an outcome that the cited source found unchanged, whatever the verb. */
function deniedEffects(answer: Passage, known: Passage, cited: Cited): Span[] {
  const sources = sourcesOf(known);
  const changes = claimsIn(known)
    .filter(({ sense }) => sense === 'change' || sense in OPPOSITES)
    .slice(0, MOST_CHANGES)
    .map((claim) => ({ ...claim, key: sources.get(sentenceAt(known, claim.start)) }));
  return [...cited].flatMap(([sentence, citations]) =>
    clausesOf(answer, sentence).flatMap((clause) => {
      const span = spanOf(clause);
      const [topic, key] = [topicOf(clause), citations.find(({ start }) => start >= span.start)?.key];
      const told = changes.filter(
        (claim) => key && claim.key === key && claim.topic.some((stem) => topic.includes(stem)),
      );
      const isDenied = told.length > 0 && told.every((claim) => claim.isDenied);
      const admits =
        isHedged(tokensIn(answer, { start: sentence.start, end: span.end })) ||
        clause.some(({ word }) => NO_EFFECT.test(word));
      return isDenied && !admits && clause.some(({ word }) => word.endsWith('ed') || isDirection(word)) ? span : [];
    }),
  );
}

/** A name that only other sources have, in a sentence that names nothing from the one it cites. */
function wrongNames(answer: Passage, known: Passage, cited: Cited): Span[] {
  const sources = sourcesOf(known);
  const lowered = new Set([...known.tokens, ...answer.tokens].map(({ raw }) => raw));
  const isName = ({ raw, word }: Token): boolean => /^\p{Lu}\p{Ll}{2}/u.test(raw) && !lowered.has(word);
  const holders = new Map<string, Set<string | undefined>>();
  for (const { word, sentence } of known.tokens.filter(isName))
    holders.set(word, (holders.get(word) ?? new Set<string | undefined>()).add(sources.get(sentence)));
  const isCitation = coverage(answer, citationsIn(answer));
  const named = new Set([...holders.values()].filter(({ size }) => size === 1).flatMap((keys) => [...keys]));
  return [...cited].flatMap(([sentence, citations]) => {
    const names = tokensIn(answer, sentence)
      .slice(1)
      .filter((token) => isName(token) && !isCitation(token) && holders.get(token.word)?.has(undefined) === false);
    const isOwn = names.some(({ word }) => citations.some(({ key }) => holders.get(word)?.has(key)));
    const hasOwn = citations.some(({ key }) => named.has(key));
    return hasOwn && !isOwn && !isHedged(tokensIn(answer, sentence)) ? names : [];
  });
}

/** A plain statement, credited to a source, that has no word in common with any. */
function untraceable(answer: Passage, known: Passage, cited: Cited): Span[] {
  const given = new Set(rootsOf(known.tokens));
  const isCitation = coverage(answer, citationsIn(answer));
  const isNew = (clause: Token[]): boolean => {
    const words = clause.filter((token) => !isCitation(token));
    const topic = rootsOf(words);
    return (
      words.length < clause.length &&
      topic.length >= NEW_WORDS &&
      !topic.some((stem) => given.has(stem)) &&
      isStatement(words) &&
      !words.some(({ word }) => /\d/.test(word))
    );
  };
  return [...cited.keys()].flatMap((sentence) => clausesOf(answer, sentence).filter(isNew).map(spanOf));
}

export function unsupportedFindings(answer: Passage, known: Passage): Span[] {
  const cited = citedBy(answer, known);
  return [wrongWay, deniedEffects, wrongNames, untraceable].flatMap((find) => find(answer, known, cited));
}
