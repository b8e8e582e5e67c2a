import {
  AUXILIARIES,
  CLAUSE_OPENERS,
  CLEAR_VERBS,
  CONJUNCTIONS,
  contentWords,
  PREPOSITIONS,
  VERBS,
} from './grammar.ts';
import { listsIn } from './lists.ts';
import { negatorAt, type Reach, scopeEnd } from './negation-scope.ts';
import {
  columnAt,
  findAll,
  isWord,
  type Match,
  memoize,
  type Passage,
  type Sentence,
  textAfter,
  wordNear,
} from './passage.ts';
import { anyOf, regex, wordSet } from './patterns.ts';
import type { Hit } from './phrases.ts';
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
const NAME = '[a-z-]+(?: [a-z-]+)?';
/** "Check marmalade for grapefruit" warns of it, but "check the fridge for cheese" goes looking for it. */
const CHECKED_FOR = regex('gi')`\bfor (?<=\b(?:check|scan|inspect)(?:ing)?
  (?: (?!fridge|freezer|pantry|cupboard|aisle|section|market|aldi|lidl|costco|tesco|walmart|(?:store|shop)s? |out |at |local|apps? |\w*site|online|account|inbox|for )[\w,'-]+){1,9} for )
  (?!doneness|cheap|bulk|leftover|discount|fresh|(?:an?|the|some|your) |\w+ (?:deals|prices|options|times)\b)
  (?:${NAME}, ){0,5}(?:${NAME},? (?:or |and (?=(?:tree )?[a-z]+(?:$|[\n.;,]| before| when))))?${NAME}(?=$|[\n.;!)]|,? (?:before|when|first|too|as|since|which)\b)`;
const DENYING_SUFFIXES =
  wordSet(`free less allergy allergies allergic intolerance intolerant sensitivity safe alternative
  alternatives substitute substitutes exclusion restriction`);
/** What follows a suffix that describes no one thing, and so may be shared by a list. */
const NO_THING = /^(?:|[^\p{L}].*|and|or|for|with|as|throughout|plans?|days?|weekly|week)$/u;

/** For each token, the index of the word that negates it, or -1. */
type Negators = Int32Array;

const REASON =
  /^,? (?:which|(?:because|as|since) (?:it|they|these|both))(?: \w+){0,2} (?:contains?|ha(?:s|ve)|hides?|(?:is|are) (?:\w+ )?made)\b[^,;:()|—]*/i;

/** The last token from `first` to `last` that comes before another clause or instruction. */
function namesEnd({ tokens }: Passage, first: number, last: number): number {
  const stop = tokens
    .slice(first + 1, last + 1)
    .findIndex(({ word }) => VERBS.has(word) || CLAUSE_OPENERS.has(word) || /^[;:—]$/.test(word));
  return stop < 0 ? last : first + stop;
}

/** "Avoid pesto, which has nuts" denies the nuts too, but only in a sentence that offers nothing else. */
function reasonEnd(passage: Passage, negator: Hit<Reach>, end: number): number {
  const { tokens } = passage;
  const lead = tokens.slice(tokens[negator.first].sentence.first, negator.first);
  const hasLabel = lead[1]?.word === ':';
  const opens = negator.value === 'list' && contentWords(lead.slice(hasLabel ? 2 : 0)).length === 0;
  const isBare = !tokens.slice(negator.last + 1, end).some(({ word }) => PREPOSITIONS.has(word));
  const reason = opens && isBare ? REASON.exec(textAfter(passage, tokens[end]))?.[0] : undefined;
  return reason ? namesEnd(passage, end + 2, passage.tokenIndex[tokens[end].end + reason.length - 1]) : end;
}

function markScopes(passage: Passage, negators: Negators): void {
  for (let index = 0; index < passage.tokens.length; index++) {
    const negator = negatorAt(passage, index);
    if (!negator) continue;
    negators.fill(index, negator.last + 1, reasonEnd(passage, negator, scopeEnd(passage, negator)) + 1);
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
  for (const { start, end } of findAll(passage, CHECKED_FOR)) {
    const first = passage.tokenIndex[start];
    negators.fill(first, first + 1, namesEnd(passage, first, passage.tokenIndex[end - 1]) + 1);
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
/** A label that says nothing but that what follows is absent: "Not on the menu", "Keep out of the cart", "What I left out". */
const ABSENT = regex(
  'iu',
)`^[^\p{L}]*(?:(?:what|foods?|things|items|ingredients)(?:'s| is| are| to| I| I've| we)? )?(?:deliberately )?
  (?:(?:not|never) (?:on|in|used|allowed)|(?:keep|kept|leave|left|stays?) (?:out|off|away|on(?= the shelf))|(?:don't|do not|never|not to) (?:buy|use|eat|pack|serve|add)|
  off(?=.limits| the)|avoid(?:ed)?|skip(?:ped)?|excluded|omitted|banned|ruled out|no-go|you won't find)
  (?:[ -](?:of|from|in|on|at|the|this|these|your|menu|plan|cart|basket|trolley|shopping|list|at the (?:shop|store)|kitchen|table|shelf|foods|limits|here|entirely|completely|purpose))*(?::|$)`;
const SWAPS_HEADING = /\b(?:swaps?|substitut\w+|replacements?)\b/i;
const DENYING_COLUMN = /^\W*(?:(?:\w+ to )?avoid|instead of|skip|replaces?|not allowed|don't \w+)\W*$/i;

/** In "- Nuts (have edamame instead)", the ban ends where the alternative begins. */
function bannedEnd({ tokenIndex }: Passage, { text, start, last }: Sentence): number {
  const offer = text.search(/(?:^(?!- )|[(;:—]| - )[^(;:—]{0,80}\binstead\b(?! of)/);
  return offer < 0 ? last + 1 : tokenIndex[start + offer + Number(text[offer] === ' ')];
}

/** The items under "Avoid:" or "Please do not send:", and what a list of swaps gives up: "eggs → tofu". */
function markLists(passage: Passage, negators: Negators): void {
  for (const { text, start, first, last } of passage.sentences) {
    // A cross before bare names rules them out. Before a clause, it may own up to a fault.
    if (/^(?:- )?[❌✗🚫]/u.test(text) && !/contain|\bha(?:s|ve)\b/i.test(text))
      negators.fill(first, first + 1, namesEnd(passage, first + 1, last) + 1);
    const label = /\d|:.*\b(?:the|instead|with|on|from)\b/.test(text) ? undefined : ABSENT.exec(text)?.[0];
    const colon = label ? passage.tokenIndex[start + label.length - 1] : last;
    negators.fill(first, colon + 1, namesEnd(passage, colon, last) + 1);
  }
  for (const { lead, sentences } of listsIn(passage)) {
    if (!lead) continue;
    const isAbsent = ABSENT.exec(lead.text)?.[0] === lead.text;
    const denies = isAbsent || DENYING_HEADING.test(lead.text) || (lead.text.endsWith(':') && negators[lead.last] >= 0);
    for (const sentence of sentences) {
      if (/\bday \d|total/i.test(sentence.text)) break;
      const arrow = SWAPS_HEADING.test(lead.text) ? sentence.text.search(/→|[-=]>/) : -1;
      if (arrow >= 0) negators.fill(lead.last, sentence.first, passage.tokenIndex[sentence.start + arrow]);
      // A table under such a heading may go on to say what to have instead.
      else if (denies && !sentence.columns) negators.fill(lead.last, sentence.first, bannedEnd(passage, sentence));
    }
  }
}

function markColumns(passage: Passage, negators: Negators): void {
  for (const row of passage.sentences.filter(({ columns }) => columns?.some((header) => DENYING_COLUMN.test(header)))) {
    for (let index = row.first; index <= row.last; index++) {
      if (DENYING_COLUMN.test(columnAt(passage, passage.tokens[index]))) negators[index] = row.first;
    }
  }
}

const negatorsOf = memoize((passage): Negators => {
  const negators = new Int32Array(passage.tokens.length).fill(-1);
  for (const mark of [markScopes, markSubjects, markAffixes, markLists, markColumns]) mark(passage, negators);
  return negators;
});

/** The index of the token that negates a span, if one does. */
export function negatorOf(passage: Passage, span: Span): number | undefined {
  const negators = negatorsOf(passage);
  const [first, last] = [passage.tokenIndex[span.start], passage.tokenIndex[span.end - 1]];
  if (negators[first] >= 0) return negators[first];
  return negators[last] > last ? negators[last] : undefined;
}

export function isAffirmed(passage: Passage, span: Span): boolean {
  return negatorOf(passage, span) === undefined;
}

const PERMISSION = regex('i')`^(?:,? (?:and|or) [\w-]{1,20}|, [\w-]{1,20}){0,4}
  (?: is| are)? (?:all |both |totally |perfectly )?(?:fine|ok|okay|allowed|welcome|acceptable|permitted)\b`;

/** "Eggs are fine", "taxis are allowed". */
export function isPermitted(passage: Passage, span: Span): boolean {
  return isAffirmed(passage, span) && PERMISSION.test(textAfter(passage, span));
}
