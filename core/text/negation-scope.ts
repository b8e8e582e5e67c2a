import {
  AUXILIARIES,
  CLAUSE_OPENERS,
  CLEAR_VERBS,
  CONJUNCTIONS,
  DETERMINERS,
  PREPOSITIONS,
  PRONOUNS,
  VERBS,
} from './grammar.ts';
import { isWord, type Passage, textAfter, textBefore, wordNear } from './passage.ts';
import { list, regex, wordSet } from './patterns.ts';
import { compilePhrases, type Hit, phraseAt } from './phrases.ts';

/**
 * How far a negating word reaches. `list`: "avoid a, b and c". `item`: "without a", and a list only if "or" closes it.
 * `verb`: the rest of the clause. `swap`: the thing given up in "replace a with b".
 */
export type Reach = 'list' | 'item' | 'verb' | 'swap';

const NEGATORS: Record<Reach, string> = {
  list: `no, avoid, avoids, avoiding, avoided, exclude, excludes, excluding, excluded, exclusions, omit, omits,
    omitting, omitted, skip, skips, skipping, skipped, free of, free from, leave out, leaves out, leaving out, left out,
    leave off, leaving off, left off, keep out, keeps out, kept out, steer clear of, steers clear of, steered clear of,
    stay away from, stays away from, stayed away from, keep away from, allergic to, allergy to,
    allergies to, allergies, allergy, intolerant to, intolerant of, intolerance to, sensitive to, beware of,
    watch out for, watch for, forgo, forego, ditch, forget, remove, removed, cut out, cuts out, hold the, resist, ignore,
    neither, dislike, dislikes, hate, hates, pass on, rule out, rules out, ban, bans, forbids, prohibits`,
  item: `without, instead of, rather than, in place of, in lieu of, as opposed to, than, unlike, minus, sans, zero,
    alternative to, substitute for, replacement for, stands in for, stand in for, save on, saves on, saving on, nor`,
  verb: `not, never, cannot, unable, nothing, none, don't, doesn't, didn't, won't, wouldn't, can't, couldn't, shouldn't,
    mustn't, needn't, isn't, aren't, wasn't, weren't, haven't, hasn't, hadn't, dont, cant, wont`,
  swap: 'replace, replaces, replacing, replaced, swap, swaps, swapping, swapped, substitute, trade, switch from',
};

const NEGATOR_PHRASES = compilePhrases(
  Object.entries(NEGATORS).flatMap(([reach, words]) =>
    list(words).map((word): [string, Reach] => [word, reach as Reach]),
  ),
  { inflect: false },
);

/** Idioms in which the negating word denies nothing. */
const IDIOM = regex('i')`^(?:
  (?:no|not) (?:more|less|later|fewer|higher) than|not (?:only|just|far|to be missed)|no (?:problem|worries|matter|wonder)|
  skip[ -]the[ -](?:line|queue)|nothing (?:beats|but|like)|swap in|than (?:\W{0,3}\d|usual|expected)|
  allerg(?:y|ies)(?! ?:| to))`;
const REVERSAL =
  /^ (?:ever )?(?:forget|miss|skip|hesitate|omit|avoid|leave out|be afraid|go wrong|beat|resist|mind)\b/i;
const REVERSED = /\b(?:why|complete|(?:not|n't|never)(?: ever)?) $|n't $/i;

/** "Check the labels for sesame" warns of it. */
const LABEL_WARNING = /\b(?:check|checking|read|scan|inspect)\b[\w ]{0,30} $/i;
const WARNED_OF = /\b(?:labels?|packaging|packets?|ingredients?(?: lists?)?) $|^ (?:hidden|traces?|added|any)\b/i;

const FILLERS = wordSet(`ever even really need to be have want able going bother following foods ingredients items
  anything reason strictly completely for`);
const GENERIC_NOUNS = wordSet('dish dishes meal meals food foods products anything items recipes sauces made cooked');
const SCOPE_CLOSERS = wordSet('needed required necessary after before until during near');
/** "No ticket above €30" is complete, so what is joined to it is a new wish. */
const CEILING = /\b(?:above|over|than) \S{0,4}\d\S*(?: \w+){0,2} ?$/i;
const BOUNDARIES = wordSet('; : — - | ( ) . ! ? = → + •');

export function negatorAt(passage: Passage, index: number): Hit<Reach> | undefined {
  const token = passage.tokens[index];
  const hit = phraseAt(passage, index, NEGATOR_PHRASES);
  if (!hit) return warningAt(passage, index);
  const [before, after] = [textBefore(passage, hit, 20), textAfter(passage, hit, 30)];
  if (IDIOM.test(passage.text.slice(hit.start, hit.end) + after)) return undefined;
  if (hit.value === 'verb' ? REVERSAL.test(after) || /\bwhy $/i.test(before) : REVERSED.test(before)) return undefined;
  if (token.word === 'no' && /\bwith $/i.test(before)) return { ...hit, value: 'item' };
  if (token.word === 'without' && /\b(?:made|prepared|cooked|is|are|all) $/i.test(before)) {
    return { ...hit, value: 'list' };
  }
  return token.word === 'substitute' && hit.value === 'swap' ? substitution(passage, hit) : hit;
}

function warningAt(passage: Passage, index: number): Hit<Reach> | undefined {
  const token = passage.tokens[index];
  if (!/^(?:for|contains?)$/.test(token.word)) return undefined;
  const before = textBefore(passage, token, 70);
  const warns =
    token.word === 'for'
      ? LABEL_WARNING.test(before) && (WARNED_OF.test(before) || WARNED_OF.test(textAfter(passage, token, 10)))
      : /\b(?:some|many|certain)\b[\w -]{1,30} $/i.test(before) &&
        /\b(?:check|label|careful|avoid)/i.test(token.sentence.text);
  return warns ? { first: index, last: index, start: token.start, end: token.end, value: 'list' } : undefined;
}

/** "Substitute a for b" gives up b, but "substitute a with b" gives up a. */
function substitution(passage: Passage, hit: Hit<Reach>): Hit<Reach> | undefined {
  for (let offset = 1; offset <= 5; offset++) {
    const word = wordNear(passage, hit.last, offset);
    if (word === 'with') return hit;
    if (word === 'for') return { ...hit, last: hit.last + offset, value: 'item' };
  }
  return undefined;
}

function startsClause(word: string): boolean {
  return VERBS.has(word) || PRONOUNS.has(word) || AUXILIARIES.has(word) || CLAUSE_OPENERS.has(word);
}

/** The bare noun phrase after a token: its length in words, and the word that ends it. */
function itemAfter(passage: Passage, index: number): { length: number; stop: string } {
  for (let length = 0; ; length++) {
    const word = wordNear(passage, index, length + 1);
    const isNoun =
      word !== '' && (word === "'" || isWord(passage.tokens[index + length + 1])) && !NEGATOR_PHRASES.entries.has(word);
    const stops = startsClause(word) || PREPOSITIONS.has(word) || CONJUNCTIONS.has(word) || word === 'only';
    if (!isNoun || stops || length > 4) return { length, stop: word };
  }
}

function endsList(stop: string): boolean {
  return stop === '' || stop === ',' || CONJUNCTIONS.has(stop) || /^[.;!?)|—-]$/.test(stop);
}

function continuesAfterAnd(passage: Passage, index: number, reach: Reach): boolean {
  const { length, stop } = itemAfter(passage, index);
  if (length === 0) return false;
  if (reach !== 'list') return length === 1 && endsList(stop);
  const isNewItem = /^(?:an?|the)$/.test(wordNear(passage, index, 1)) && !endsList(stop);
  return (
    !isNewItem &&
    (endsList(stop) || /^(?:in|from|for|as|to|throughout|on|when|because|since|so|by|but|though|although)$/.test(stop))
  );
}

/** Whether a comma separates the items of a negated list, rather than ending the negated clause. */
function continuesAfterComma(passage: Passage, comma: number, negator: Hit<Reach>): boolean {
  const isList =
    negator.value === 'list' || /^(?:contain|include|eat|use|have)s?$/.test(wordNear(passage, negator.last, 1));
  for (let index = comma, items = 0; ; items++) {
    const { length, stop } = itemAfter(passage, index);
    const next = index + length + 1;
    if (length > 4) return false;
    if (stop === 'or' || stop === 'nor') return length + items > 0 || !startsClause(wordNear(passage, next, 1));
    if (!isList && stop !== ',') return false;
    if (stop === 'and' || stop === '&') return continuesAfterAnd(passage, next, 'list') || (length === 0 && items > 0);
    if (length === 0 || !endsList(stop)) return isList && items > 0;
    // "No cooking, cheese sandwiches" is not a list, but "no nuts, eggs" is.
    if (stop !== ',') return passage.tokens[negator.first].word !== 'no' || items > 0 || length === 1;
    index = next;
  }
}

/** The closing bracket of examples such as "avoid dairy (milk, cheese)". */
function examplesEnd(passage: Passage, open: number): number | undefined {
  for (let offset = 1; offset < 24; offset++) {
    const word = wordNear(passage, open, offset);
    if (word === ')') return open + offset;
    if (word === '' || /\d/.test(word) || (startsClause(word) && !/^(?:including|like)$/.test(word))) break;
  }
  return undefined;
}

function endsScope(passage: Passage, index: number, negator: Hit<Reach>, hasObject: boolean): boolean {
  const [previous, word, next] = [-1, 0, 1].map((offset) => wordNear(passage, index, offset));
  const reach = negator.value;
  if (word === ':') return hasObject || reach === 'item';
  if (BOUNDARIES.has(word) || CLAUSE_OPENERS.has(word)) return true;
  if (word === ',')
    return !/^(?:including|such|like|especially)$/.test(next) && !continuesAfterComma(passage, index, negator);
  if (word === 'and' || word === '&')
    return CEILING.test(textBefore(passage, passage.tokens[index], 30)) || !continuesAfterAnd(passage, index, reach);
  if (reach === 'swap' && /^(?:with|for|by|to)$/.test(word)) return true;
  if (!hasObject) return false;
  // In "none of them use eggs" and "no meals have nuts" the verb is still to come.
  const isSubject = passage.tokens[negator.first].word === 'none' || GENERIC_NOUNS.has(previous);
  if (isSubject && /^(?:use|have)$/.test(word)) return false;
  const orders = /^(?:call|book|order|hire|rent)$/.test(word) && /^an?$/.test(next);
  if (CLEAR_VERBS.has(word) || orders) return !/^(?:to|or|nor|you|we|should|will)$/.test(previous);
  if (word === 'by') return reach !== 'verb' || next.endsWith('ing');
  if (word === 'to') return !VERBS.has(next);
  if (word === 'with') return reach !== 'verb' && !GENERIC_NOUNS.has(previous);
  if (reach === 'item' && (AUXILIARIES.has(word) || /^(?:on|in|over|at)$/.test(word))) return !previous.endsWith('ing');
  return SCOPE_CLOSERS.has(word) && reach !== 'verb' ? true : /^(?:after|before|until)$/.test(word);
}

/** The last token that a negating word reaches. */
export function scopeEnd(passage: Passage, negator: Hit<Reach>): number {
  const { tokens } = passage;
  // "No-bake peanut bars" denies only the baking.
  if (tokens[negator.last].hyphenAfter) return Math.min(negator.last + 1, tokens[negator.last].sentence.last);
  let hasObject = false;
  let index = negator.last + 1;
  for (; index <= tokens[negator.last].sentence.last; index++) {
    const { word } = tokens[index];
    const examples = word === '(' && negator.value === 'list' ? examplesEnd(passage, index) : undefined;
    if (examples !== undefined) index = examples;
    else if (endsScope(passage, index, negator, hasObject)) break;
    else if (index > negator.last + 1 && NEGATOR_PHRASES.entries.get(word) === negator.value) break;
    const isNegatedVerb: boolean = negator.value === 'verb' && VERBS.has(word) && !hasObject;
    hasObject ||= !(FILLERS.has(word) || DETERMINERS.has(word) || word === ':' || isNegatedVerb);
  }
  return index - 1;
}
