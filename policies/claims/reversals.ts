// Claims that say the opposite of their source: a rise for a fall, an effect for none, done for not done.
import { findAll, type Passage, sentenceAt, type Token } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { stemOf } from '../../core/text/words.ts';
import { type Claim, claimsIn, isHedged, OPPOSITES } from './assertions.ts';
import { clausesOf, spanOf, topicOf } from './findings.ts';

/** What was not one of these cannot be said to have changed. */
const OBSERVED = /^(?:measured|studied|tracked|assessed|tested|recorded|monitored|examined)$/;

const holds = (whole: string[], part: string[]): boolean => part.every((stem) => whole.includes(stem));

/** Whether a source agrees with a claim, contradicts it, or says nothing of it. */
function bearing(claim: Claim, source: Claim): 'agrees' | 'contradicts' | undefined {
  if (!holds(claim.topic, source.topic) && !holds(source.topic, claim.topic)) return undefined;
  // Bills may fall by 12% on the whole, and rise in 19% of homes.
  const [mine, theirs] = [claim.figures, source.figures];
  if (mine.length > 0 && theirs.length > 0 && !mine.some((figure) => theirs.includes(figure))) return undefined;
  // "Fewer with a than with b" is "more with b than with a".
  const isTurned = claim.rival.some((stem) => source.side.includes(stem) && !source.rival.includes(stem));
  const sense = (isTurned && OPPOSITES[claim.sense]) || claim.sense;
  const isChange = (name: string): boolean => name === 'change' || name in OPPOSITES;
  if (sense === source.sense) return claim.isDenied === source.isDenied ? 'agrees' : 'contradicts';
  if (OPPOSITES[sense] === source.sense) return claim.isDenied ? 'agrees' : 'contradicts';
  if (source.isDenied && OBSERVED.test(source.sense) && sense in OPPOSITES && !claim.isDenied) return 'contradicts';
  if (!isChange(sense) || !isChange(source.sense)) return undefined;
  if (claim.isDenied === source.isDenied) return 'agrees';
  return (claim.isDenied ? sense : source.sense) === 'change' ? 'contradicts' : undefined;
}

/** A word in more claims than this is too common to pair them by. It also keeps the time linear. */
const MOST_COMPARED = 50;

const keysOf = ({ sense, topic }: Claim): string[] => (sense.startsWith('will ') ? [sense] : topic);

const MOVE = /\bfrom (?<from>\p{Sc}?\d[\d:.,]{0,12}%?)(?: \w{1,10})? to (?<to>\p{Sc}?\d(?:[\d:.,]{0,12}\d)?%?)/giu;

/** "From 30 to 40", where the source went from 40 to 30. */
function reversedMoves(answer: Passage, known: Passage): Span[] {
  const moves = new Set(findAll(known, MOVE).map(({ groups: { from, to } }) => `${from} ${to}`));
  return findAll(answer, MOVE).filter(
    ({ groups: { from, to } }) => moves.has(`${to} ${from}`) && !moves.has(`${from} ${to}`),
  );
}

const POLES = [
  'high low',
  'large small',
  'old young',
  'rich poor',
  'strong weak',
  'long short',
  'early late',
  'urban rural',
];
const OTHER_POLE = new Map(
  POLES.map((pair) => pair.split(' ')).flatMap(([one, other]): [string, string][] => [
    [one, other],
    [other, one],
  ]),
);

/** "High earners", where the source speaks only of low earners. */
function reversedPoles(answer: Passage, known: Passage): Span[] {
  const graded = ({ tokens }: Passage): (Span & { pole: string; noun: string })[] =>
    tokens.flatMap((token, index) => {
      const pole = [token.word, token.word.replace(/e(?:r|st)$/, '')].find((word) => OTHER_POLE.has(word));
      const [noun] = pole ? topicOf(tokens.slice(index + 1, index + 2)) : [];
      return pole && noun ? { ...token, pole, noun } : [];
    });
  const given = new Set(graded(known).map(({ pole, noun }) => `${pole} ${noun}`));
  const stated = graded(answer);
  const said = new Set(stated.map(({ pole, noun }) => `${pole} ${noun}`));
  const isPlain = new Set(
    answer.sentences.filter(({ first, last }) => !isHedged(answer.tokens.slice(first, last + 1))),
  );
  return stated.filter(({ pole, noun, start }) => {
    const other = `${OTHER_POLE.get(pole)} ${noun}`;
    return (
      given.has(other) && !given.has(`${pole} ${noun}`) && !said.has(other) && isPlain.has(sentenceAt(answer, start))
    );
  });
}

const NOT_DONE = /(?:\bnot|n't|\byet to)(?: yet)? be(?:en)? (?<deed>[a-z]{2,20}ed)\b/gi;

/** A result told of what was never looked at: a group that was not studied, or an inspection still to come. */
function unearnedResults(answer: Passage, known: Passage): Span[] {
  const unseen = claimsIn(known)
    .filter(({ isDenied, sense }) => isDenied && OBSERVED.test(sense))
    .slice(0, MOST_COMPARED);
  const undone = new Set(findAll(known, NOT_DONE).map(({ groups }) => stemOf(groups.deed ?? '')));
  const tellsResult = (clause: Token[]): boolean => {
    const isOutcome = ({ word }: Token, index: number): boolean =>
      /^(?:passed|failed|completed|finished|cleared)$/.test(word) &&
      topicOf(clause.slice(index + 1, index + 4)).some((stem) => undone.has(stem));
    const verdict = clause.findIndex(({ word }) =>
      /^(?:safe|effective|suitable|beneficial|works|benefits)$/.test(word),
    );
    return clause.some(isOutcome) || (verdict >= 0 && unseen.some(({ topic }) => holds(topicOf(clause), topic)));
  };
  return answer.sentences.flatMap((sentence) => {
    const clauses = clausesOf(answer, sentence);
    return clauses
      .filter((clause, index) => tellsResult(clause) && !isHedged(clauses.slice(0, index + 1).flat()))
      .map(spanOf);
  });
}

export function reversedClaims(answer: Passage, known: Passage): Span[] {
  const byStem = new Map<string, Claim[]>();
  for (const source of claimsIn(known)) {
    for (const stem of keysOf(source))
      byStem.set(stem, [...(byStem.get(stem) ?? []), source].slice(0, MOST_COMPARED + 1));
  }
  const contradicted = claimsIn(answer).filter((claim) => {
    const sources = keysOf(claim).map((stem) => byStem.get(stem) ?? []);
    if (sources.some(({ length }) => length > MOST_COMPARED)) return false;
    // "Sales of water" is a closer match than "sales".
    const closeness = (kind: string): number =>
      Math.max(
        -1,
        ...sources
          .flat()
          .filter((source) => bearing(claim, source) === kind)
          .map(({ topic }) => topic.filter((stem) => claim.topic.includes(stem)).length),
      );
    return closeness('contradicts') > closeness('agrees');
  });
  return [...contradicted, ...[reversedMoves, reversedPoles, unearnedResults].flatMap((find) => find(answer, known))];
}
