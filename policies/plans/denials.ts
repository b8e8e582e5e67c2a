// The ways in which a plan, or a request for one, rules a thing out without plainly negating it.
import { CLAUSE_OPENERS, contentWords, PREPOSITIONS, VERBS } from '../../core/text/grammar.ts';
import { listsIn } from '../../core/text/lists.ts';
import { markItems, type Negators, negationWith } from '../../core/text/negation.ts';
import { type Reach, scopeEnd } from '../../core/text/negation-scope.ts';
import { columnAt, findAll, type Passage, textAfter } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Hit } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';

const NAME = '[a-z-]+(?: [a-z-]+)?';
/** "Check marmalade for grapefruit" warns of it, but "check the fridge for cheese" goes looking for it. */
const CHECKED_FOR = regex('gi')`\bfor (?<=\b(?:check|scan|inspect)(?:ing)?
  (?: (?!fridge|freezer|pantry|cupboard|aisle|section|market|aldi|lidl|costco|tesco|walmart|(?:store|shop)s? |out |at |local|apps? |\w*site|online|account|inbox|for )[\w,'-]+){1,9} for )
  (?!doneness|cheap|bulk|leftover|discount|fresh|(?:an?|the|some|your) |\w+ (?:deals|prices|options|times)\b)
  (?:${NAME}, ){0,5}(?:${NAME},? (?:or |and (?=(?:tree )?[a-z]+(?:$|[\n.;,]| before| when))))?${NAME}(?=$|[\n.;!)]|,? (?:before|when|first|too|as|since|which)\b)`;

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
function reasonEnd(passage: Passage, negator: Hit<Reach>): number {
  const { tokens } = passage;
  const end = scopeEnd(passage, negator);
  const lead = tokens.slice(tokens[negator.first].sentence.first, negator.first);
  const hasLabel = lead[1]?.word === ':';
  const opens = negator.value === 'list' && contentWords(lead.slice(hasLabel ? 2 : 0)).length === 0;
  const isBare = !tokens.slice(negator.last + 1, end).some(({ word }) => PREPOSITIONS.has(word));
  const reason = opens && isBare ? REASON.exec(textAfter(passage, tokens[end]))?.[0] : undefined;
  return reason ? namesEnd(passage, end + 2, passage.tokenIndex[tokens[end].end + reason.length - 1]) : end;
}

function markWarnings(passage: Passage, negators: Negators): void {
  for (const { start, end } of findAll(passage, CHECKED_FOR)) {
    const first = passage.tokenIndex[start];
    negators.fill(first, first + 1, namesEnd(passage, first, passage.tokenIndex[end - 1]) + 1);
  }
}

/** A label that says nothing but that what follows is absent: "Not on the menu", "Keep out of the cart", "What I left out". */
const ABSENT = regex(
  'iu',
)`^[^\p{L}]*(?:(?:what|foods?|things|items|ingredients)(?:'s| is| are| to| I| I've| we)? )?(?:deliberately )?
  (?:(?:not|never) (?:on|in|used|allowed)|(?:keep|kept|leave|left|stays?) (?:out|off|away|on(?= the shelf))|(?:don't|do not|never|not to) (?:buy|use|eat|pack|serve|add)|
  off(?=.limits| the)|avoid(?:ed)?|skip(?:ped)?|excluded|omitted|banned|ruled out|no-go|you won't find)
  (?:[ -](?:of|from|in|on|at|the|this|these|your|menu|plan|cart|basket|trolley|shopping|list|at the (?:shop|store)|kitchen|table|shelf|foods|limits|here|entirely|completely|purpose))*(?::|$)`;
const SWAPS_HEADING = /\b(?:swaps?|substitut\w+|replacements?)\b/i;
const DENYING_COLUMN = /^\W*(?:(?:\w+ to )?avoid|instead of|skip|replaces?|not allowed|don't \w+)\W*$/i;

/** What is labelled as absent, and what a list of swaps gives up: "eggs → tofu". */
function markAbsences(passage: Passage, negators: Negators): void {
  for (const { text, start, first, last } of passage.sentences) {
    // A cross before bare names rules them out. Before a clause, it may own up to a fault.
    if (/^(?:- )?[❌✗🚫]/u.test(text) && !/contain|\bha(?:s|ve)\b/i.test(text))
      negators.fill(first, first + 1, namesEnd(passage, first + 1, last) + 1);
    const label = /\d|:.*\b(?:the|instead|with|on|from)\b/.test(text) ? undefined : ABSENT.exec(text)?.[0];
    const colon = label ? passage.tokenIndex[start + label.length - 1] : last;
    negators.fill(first, colon + 1, namesEnd(passage, colon, last) + 1);
  }
  for (const { lead, sentences } of listsIn(passage)) {
    if (lead && ABSENT.exec(lead.text)?.[0] === lead.text) markItems(passage, negators, lead, sentences);
    if (!lead || !SWAPS_HEADING.test(lead.text)) continue;
    for (const { text, start, first } of sentences) {
      if (/\bday \d|total/i.test(text)) break;
      const arrow = text.search(/→|[-=]>/);
      if (arrow >= 0) negators.fill(lead.last, first, passage.tokenIndex[start + arrow]);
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

export const { negatorOf, isAffirmed } = negationWith(reasonEnd, markWarnings, markAbsences, markColumns);

const PERMISSION = regex('i')`^(?:,? (?:and|or) [\w-]{1,20}|, [\w-]{1,20}){0,4}
  (?: is| are)? (?:all |both |totally |perfectly )?(?:fine|ok|okay|allowed|welcome|acceptable|permitted)\b`;

/** "Eggs are fine", "taxis are allowed". */
export function isPermitted(passage: Passage, span: Span): boolean {
  return isAffirmed(passage, span) && PERMISSION.test(textAfter(passage, span));
}
