import { AUXILIARIES, CLAUSE_OPENERS, CLEAR_VERBS, CONJUNCTIONS } from './grammar.ts';
import { listsIn } from './lists.ts';
import { negatorAt, scopeEnd } from './negation-scope.ts';
import { findAll, isWord, type Match, memoize, type Passage, type Sentence, wordNear } from './passage.ts';
import { anyOf, regex, wordSet } from './patterns.ts';
import type { Span } from './spans.ts';

const WANTED = anyOf(`included, needed, necessary, required, allowed, permitted, used, part of, an option, recommended,
  provided, covered, planned, scheduled, worth, in (?:the|this), on the menu, present, added, safe, suitable, involved,
  budgeted, for you`);
const UNWANTED = anyOf(`unnecessary, excluded, avoided, omitted, skipped, left out, kept out, off.limits,
  off the (?:menu|table|list), (?:a )?waste, banned, forbidden, ruled out, replaced, swapped, removed, dropped, absent, overkill,
  too (?:expensive|pricey|dear|costly), out of (?:the question|budget)`);

/** A predicate that denies its subject: "lunch is not included", "taxis are unnecessary", "Lunch: none". */
const DENIAL = regex('gi')`
  \b(?:not|never|\w{2,6}n't)(?: \w{2,12}ly| even)?(?: be| been)? ${WANTED}\b|
  (?<=\b(?:is|are|was|were|be|been|stays?|remains?)(?: \w{2,12}ly| all| both| best)? )${UNWANTED}\b|
  \b${UNWANTED}(?= ?(?:$|[\n.,;)|]))|
  (?<=[:|(-] ?)(?:none|n\/a|tbd|tba|skip|no|nothing(?: planned)?|to be (?:decided|planned|determined))(?= ?(?:$|[\n.)|]))`;

/** An option weighed and put aside: "a taxi would cost $30, so take the bus". */
const REJECTION = regex('gi')`
  \b(?:would (?:cost|exceed|break|blow|bust|add|run)|(?:is|are|can be) (?:\w{2,10} )?(?:expensive|pricey|costly|overpriced))
  \b[^\n;]{0,50}?\b(?=(?:so|but)\b(?! (?:\w{1,8} ){0,2}(?:one|it|worth)\b))|
  \bwould (?:blow|break|bust|exceed) (?:the|your)\b(?![^\n;]{0,50}\bbut\b)|
  \b(?:(?:(?:often|usually|may|can) )?contains?|(?:often|usually|sometimes|typically|may|can) (?:has|have|be|hides?|includes?))\b[^\n;.]{0,40}?
  (?=, (?:so|which is why) (?:(?:I|we)(?:'ve| have)? )?(?:used?(?! it| them)|look for|opt for|choose|chose|swap(?:ped)?|avoid(?:ed)?|skip(?:ped)?|leave|left|buy|pick(?:ed)?|check)\b)|
  \b(?:would be|(?:is|are) tempting)\b[^\n;]{0,40}?\b(?=but\b)`;

const LEFT_BEHIND = /\bleave (?:the|your) \w{2,12} (?:at|behind|parked|home)\b/gi;
const DENYING_SUFFIXES =
  wordSet(`free less allergy allergies allergic intolerance intolerant sensitivity safe alternative
  alternatives substitute substitutes exclusion restriction`);
/** What follows a suffix that describes no one thing, and so may be shared by a list. */
const NO_THING = /^(?:|[^\p{L}].*|and|or|for|with|as|throughout|plans?|days?|weekly|week)$/u;

/** For each token, the index of the word that negates it, or -1. */
export type Negators = Int32Array;
type Marker = (passage: Passage, negators: Negators) => void;

function markScopes(passage: Passage, negators: Negators, endOf: typeof scopeEnd): void {
  for (let index = 0; index < passage.tokens.length; index++) {
    const negator = negatorAt(passage, index);
    if (!negator) continue;
    negators.fill(index, negator.last + 1, endOf(passage, negator) + 1);
    index = negator.last;
  }
}

/** The first token of the subject of a predicate, or undefined if the predicate does not deny it. */
function subjectStart(passage: Passage, predicate: Match): number | undefined {
  let index = passage.tokenIndex[predicate.start];
  const previous = (): string => wordNear(passage, index, -1);
  while (AUXILIARIES.has(previous()) || /^(?:all|both|best|\w+ly)$/.test(previous())) index--;
  // In "the museum ($30) is too expensive", the brackets are part of the subject.
  if (previous() === ')') index -= [2, 3, 4, 5, 6].find((offset) => wordNear(passage, index, -offset) === '(') ?? 0;
  const isLabel = /^[:|(—-]$/.test(previous());
  if (isLabel) index--;
  // "Taxi $20 (not included)" is about the total. The taxi is still taken.
  const isAboutTotal = isLabel || /included|covered|budgeted|in the/i.test(predicate.text);
  let isList = false;
  for (; ; index--) {
    const word = previous();
    if (CLEAR_VERBS.has(word)) return undefined;
    if (isAboutTotal && /\p{Sc}/u.test(word) && !/\b(?:skip|too)/i.test(predicate.text)) return undefined;
    isList ||= CONJUNCTIONS.has(word);
    const isBoundary = word === '' || /^[;:|()—.-]$/.test(word) || (word === ',' && !isList);
    if (isBoundary || word === 'with' || word === 'as' || CLAUSE_OPENERS.has(word)) return index;
    // In "we take a taxi and the bus is not needed", the subject starts after "and".
    if (word === 'and' && /^(?:the|an?|no)$/.test(wordNear(passage, index, 0))) return index;
  }
}

function markSubjects(passage: Passage, negators: Negators): void {
  for (const predicate of [...findAll(passage, DENIAL), ...findAll(passage, REJECTION)]) {
    const start = subjectStart(passage, predicate);
    const index = passage.tokenIndex[predicate.start];
    if (start === undefined) continue;
    negators.fill(index, start, index);
    negators.fill(index, index + 1, passage.tokenIndex[predicate.end - 1] + 1);
  }
  for (const { start, end } of findAll(passage, LEFT_BEHIND)) {
    negators.fill(passage.tokenIndex[start], passage.tokenIndex[start], passage.tokenIndex[end - 1]);
  }
}

/** "Nut-free", "sesame allergy", "non-dairy", and the earlier members of "gluten- and dairy-free". */
function markAffixes(passage: Passage, negators: Negators): void {
  const { tokens } = passage;
  for (const [index, token] of tokens.entries()) {
    const next = wordNear(passage, index, 1);
    if (token.word === 'non' && next !== '') negators[index + 1] = index;
    if (!DENYING_SUFFIXES.has(token.word) || index === token.sentence.first || !isWord(tokens[index - 1])) continue;
    if (!token.hyphenBefore && /^(?:less|safe)$/.test(token.word)) continue;
    if (!token.hyphenBefore && /^(?:of|from|range|to|entry|admission|walking|time)$/.test(next)) continue;
    const standsAlone = NO_THING.test(next) || /^(?:allerg|intoler)/.test(token.word);
    let member = index - 1;
    let isFirst = true;
    do {
      negators[member] = index;
      let earlier = member - 1;
      while (/^(?:,|and|or|&|\/)$/.test(wordNear(passage, member, earlier - member))) earlier--;
      if (earlier === member - 1 || earlier < token.sentence.first || !isWord(tokens[earlier])) break;
      const isBare = !/(?:s|day)$/.test(tokens[earlier].word) && (tokens[earlier + 1].word !== ',' || !isFirst);
      isFirst = false;
      const isMarked = tokens[earlier].hyphenAfter || tokens[earlier + 1].word === '/';
      member = isMarked || (standsAlone && isBare) ? earlier : -1;
    } while (member >= 0);
  }
}

const DENYING_HEADING = regex('i')`^(?!.*\d).{0,30}\b
  (?:avoid|avoided|excluded?|exclusions|not included|left out|skip|free (?:of|from)|(?:watch|look out) (?:out )?for|(?:steer clear|beware) of|stay away from|to limit|not used|do not (?:use|buy|eat))(?: these| the following)?:?$`;
/** Negates a list's items. In "- Nuts (have edamame instead)", the ban ends where the alternative begins. */
export function markItems({ tokenIndex }: Passage, negators: Negators, lead: Sentence, items: Sentence[]): void {
  for (const { text, start, first, last, columns } of items) {
    if (/\bday \d|total/i.test(text)) break;
    const offer = text.search(/(?:^(?!- )|[(;:—]| - )[^(;:—]{0,80}\binstead\b(?! of)/);
    // A table under such a heading may go on to say what to have instead.
    if (!columns)
      negators.fill(lead.last, first, offer < 0 ? last + 1 : tokenIndex[start + offer + Number(text[offer] === ' ')]);
  }
}

/** The items under "Avoid:" or "Please do not send:". */
function markLists(passage: Passage, negators: Negators): void {
  for (const { lead, sentences } of listsIn(passage)) {
    if (lead && (DENYING_HEADING.test(lead.text) || (lead.text.endsWith(':') && negators[lead.last] >= 0)))
      markItems(passage, negators, lead, sentences);
  }
}

type Negation = {
  /** The index of the token that negates a span, if one does. */
  negatorOf(passage: Passage, span: Span): number | undefined;
  isAffirmed(passage: Passage, span: Span): boolean;
};

/** Reads negation, with any further ways in which a subject's own texts deny a thing. */
export function negationWith(endOf = scopeEnd, ...further: Marker[]): Negation {
  const negatorsOf = memoize((passage): Negators => {
    const negators = new Int32Array(passage.tokens.length).fill(-1);
    markScopes(passage, negators, endOf);
    for (const mark of [markSubjects, markAffixes, ...further, markLists]) mark(passage, negators);
    return negators;
  });
  function negatorOf(passage: Passage, span: Span): number | undefined {
    const negators = negatorsOf(passage);
    const [first, last] = [passage.tokenIndex[span.start], passage.tokenIndex[span.end - 1]];
    if (negators[first] >= 0) return negators[first];
    return negators[last] > last ? negators[last] : undefined;
  }
  return { negatorOf, isAffirmed: (passage, span) => negatorOf(passage, span) === undefined };
}

export const { isAffirmed } = negationWith();
