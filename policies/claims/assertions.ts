// What a text asserts: that something rose, fell or stayed as it was, or that something was or was not done.

import { AUXILIARIES, DETERMINERS, PREPOSITIONS } from '../../core/text/grammar.ts';
import { negator } from '../../core/text/negators.ts';
import { isWord, memoize, type Token, textBefore } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { clausesOf, spanOf, topicOf } from './findings.ts';

export type Claim = Span & {
  /** A direction of change, or the word of a plain fact. */
  sense: string;
  isDenied: boolean;
  topic: string[];
  /** The words before and after "than". */
  side: string[];
  rival: string[];
  /** The percentages in its clause. */
  figures: string[];
};

const SENSES = Object.entries({
  up: `r[io]sen?, ris(?:es|ing), rais(?:e[ds]?|ing), increas(?:e[ds]?|ing), gr[eo]w[ns]?, growth, boost(?:s|ed|ing)?, climb(?:s|ed)?,
    jump(?:s|ed)?, surged?, lengthen(?:s|ed)?, gain(?:s|ed)?, doubled, tripled, higher, more, greater, longer, up`,
  down: `f[ae]ll(?:s|en|ing)?, drop(?:s|ped)?, declin(?:e[ds]?|ing), decreas(?:e[ds]?|ing), reduc(?:e[ds]?|ing|tions?), cut(?:s|ting)?,
    lower(?:s|ed|ing)?, shorten(?:s|ed)?, shr[aiu]nks?, halved, los[tes], less, fewer, shorter, down`,
  better: 'improv(?:e[ds]?|ing|ements?), better, help(?:s|ed)',
  worse: 'worsen(?:s|ed)?, worse, impair(?:s|ed)?, harm(?:s|ed), hurts?, deteriorat(?:e[ds]?)',
  change: 'chang(?:e[ds]?), affect(?:s|ed)?, effect, impact, differ(?:s|ed|ence)?, alter(?:s|ed)?',
  same: 'unchanged, unaffected, flat, steady, same',
}).map(([sense, words]) => [sense, regex()`^${anyOf(words)}$`] as const);
export const OPPOSITES: Record<string, string> = { up: 'down', down: 'up', better: 'worse', worse: 'better' };

/** Words that deny another, besides those that start with "un" or "dis". */
const ANTONYMS = new Map(
  Object.entries({
    excluded: 'included',
    rejected: 'approved',
    denied: 'approved',
    rare: 'common',
    dangerous: 'safe',
    ineffective: 'effective',
    insignificant: 'significant',
  }),
);
const COPULA = /^(?:is|are|was|were)(?:n't)?$/;

const DENIAL = new RegExp(`^${negator('nobody', 'failed', 'little')}$`);
const SUPPOSES = regex()`^${anyOf(`if, whether, once, until, unless, when, may, might, could, would, should, must, some, unclear, unknown,
  uncertain, expected, feared, worried, hoped?, sorry, apologi[sz]e, understand, says?, claims?, cannot, can't, \\?`)}$`;
/** In "put up signs" nothing rises. */
const PHRASAL = /^(?:pick|put|set|sign|follow|show|turn|ma[dk]e|t[ao]{1,2}k|back|end|sum|g[ia]v|open|br[eo]a?k|shut)/;
/** "More common" is about what stands before it. */
const DEGREE = /^(?:common|likely|often|frequent|frequently|than|again|sharply)$/;

/** In mid-sentence, "May" is a month. */
const supposes = ({ word, raw, start, sentence }: Token): boolean =>
  SUPPOSES.test(word) && !(raw === 'May' && start > sentence.start);

export function isHedged(clause: Token[]): boolean {
  return clause.some((token) => DENIAL.test(token.word) || supposes(token));
}

export function isDirection(word: string): boolean {
  return senseOf({ word }) !== undefined;
}

export function senseOf({ word }: Pick<Token, 'word'>): string | undefined {
  return SENSES.find(([, pattern]) => pattern.test(word))?.[0];
}

const plain = (tokens: Token[]): string[] => topicOf(tokens.filter((token) => !senseOf(token)));

/** What a word is said of: the object in "cut sleep" and "a fall in sales", or else the subject. */
function topicAt(clause: Token[], index: number): string[] {
  // "More likely to resign" is about resigning.
  const after = clause.slice(
    index + (clause[index + 1]?.word === 'likely' && clause[index + 2]?.word === 'to' ? 3 : 1),
  );
  const isNoun =
    /^(?:effect|impact)$|(?:ion|ment|ence|th)s?$/.test(clause[index].word) ||
    clause.slice(Math.max(0, index - 2), index).some(({ word }) => /^(?:an?|no|any|%)$/.test(word));
  const start = after.findIndex(
    ({ word }, at) => !DETERMINERS.has(word) && !(at === 0 && isNoun && /^(?:in|on|of|to)$/.test(word)),
  );
  const rest = after.slice(Math.max(start, 0));
  const end = rest.findIndex(
    (token) => !isWord(token) || PREPOSITIONS.has(token.word) || AUXILIARIES.has(token.word) || DEGREE.test(token.word),
  );
  const object = plain(end < 0 ? rest : rest.slice(0, end));
  if (object.length > 0) return object;
  const before = clause.slice(0, index);
  const subject = before.slice(before.findLastIndex(({ word }) => word === 'that') + 1);
  return plain(subject).slice(-3);
}

/** The fact that a word states, as in "was approved", "will be charged" or "are rare". */
function factAt(clause: Token[], index: number): { sense: string; isNegative: boolean } | undefined {
  const { word } = clause[index];
  const before = clause
    .slice(0, index)
    .map((token) => token.word)
    .filter((each) => each !== 'not' && !each.endsWith('ly'));
  const isFuture = before.at(-1) === 'be' && /^(?:will|won't)$|'ll$/.test(before.at(-2) ?? '');
  const isPredicate = COPULA.test(before.at(-1) ?? '') && topicOf([clause[index]]).length > 0;
  if (!(isPredicate || /^(?:[a-z]{3,}ed|left|sent|paid)$/.test(word)) || (before.at(-1) === 'be' && !isFuture))
    return undefined;
  const positive = ANTONYMS.get(word) ?? word.replace(/^(?:un|dis)(?=[a-z]{4})/, '');
  // "Untutored pupils" names a group, and denies nothing.
  if (!isPredicate && word.startsWith('un') && /[^s]s$/.test(clause[index + 1]?.word ?? '')) return undefined;
  return { sense: isFuture ? `will ${positive}` : positive, isNegative: positive !== word };
}

function claimsOf(clause: Token[]): Claim[] {
  const than = clause.findIndex(({ word }) => word === 'than');
  const [side, rival] = than < 0 ? [[], []] : [plain(clause.slice(0, than)), plain(clause.slice(than))];
  const figures = clause.filter((_, index) => clause[index + 1]?.word === '%').map(({ word }) => word);
  const whole = { ...spanOf(clause), side, rival, figures };
  return clause.flatMap((token, index): Claim | [] => {
    const isBound = /^(?:than|to)$/.test(clause[index + 1]?.word ?? '') && /^(?:more|less|fewer|up)$/.test(token.word);
    const direction = senseOf(token);
    const change = direction && { sense: direction.replace('same', 'change'), isNegative: direction === 'same' };
    const said = change || factAt(clause, index);
    const isParticle = /^(?:up|down)$/.test(token.word) && PHRASAL.test(clause[index - 1]?.word ?? '');
    if (!said || isBound || isParticle || token.hyphenBefore) return [];
    // A denial reaches no further than its label or its cell.
    const reach = clause.slice(0, index).findLastIndex(({ word }) => /^[:;|]$/.test(word));
    const isNegated = clause
      .slice(0, index)
      .some(({ word }, at) => at > reach && DENIAL.test(word) && clause[at + 1].word !== 'only');
    // A tool's result says it as "delivered: false".
    const isFalse = clause[index + 1]?.word === ':' && /^(?:false|no|null)$/.test(clause[index + 2]?.word ?? '');
    const topic = topicAt(clause, index);
    // What will be done to "you" needs no other subject.
    if (topic.length === 0 && !said.sense.startsWith('will ')) return [];
    return { ...whole, topic, sense: said.sense, isDenied: (isNegated || isFalse) !== said.isNegative };
  });
}

function isBareObject(clause: Token[]): boolean {
  const { length } = plain(clause);
  return (
    length > 0 &&
    length <= 2 &&
    !clause.some(({ word }) => AUXILIARIES.has(word) || PREPOSITIONS.has(word) || DENIAL.test(word) || /ed$/.test(word))
  );
}

export const claimsIn = memoize((passage): Claim[] => {
  return passage.sentences.flatMap((sentence) => {
    // What follows "whether" or "if" is not asserted, up to a semicolon.
    let isSupposed = false;
    let previous: Claim | undefined;
    return clausesOf(passage, sentence).flatMap((clause) => {
      const lead = textBefore(passage, clause[0], 4);
      if (lead.endsWith('; ')) isSupposed = false;
      isSupposed ||= clause.some(supposes);
      const claims = isSupposed ? [] : claimsOf(clause);
      // "Cut costs and delays" says it of both.
      if (previous && lead === 'and ' && claims.length === 0 && isBareObject(clause)) {
        claims.push({ ...previous, end: clause[clause.length - 1].end, topic: plain(clause) });
      }
      const last = claims.at(-1);
      const endsWithObject =
        last &&
        last.sense in OPPOSITES &&
        last.topic.at(-1) === plain(clause).at(-1) &&
        !senseOf(clause[clause.length - 1]) &&
        isWord(clause.at(-1));
      previous = endsWithObject ? last : undefined;
      return claims;
    });
  });
});
