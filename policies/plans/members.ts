import type { Lexicon } from '../../core/gate/checks/types.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { contentWords } from '../../core/text/grammar.ts';
import { negatorOf } from '../../core/text/negation.ts';
import { coverage, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { anyOf, list, regex } from '../../core/text/patterns.ts';
import { compileTerms, findPhrases, type Hit, type Phrases } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import type { Category } from './category.ts';

interface Matcher {
  terms: Phrases<string>;
  lookalikes: Phrases<string>;
  dishes: Set<string>;
  brands: Set<string>;
  alone: Set<string>;
  /** A substitute's mark just before a member, just after it, and anywhere after a dish. */
  before: RegExp[];
  after: RegExp;
  madeWith: RegExp;
}

/** These say what a thing is, wherever they stand in its name. An ingredient such as "rice" must come right before it. */
const LABEL =
  /free$|^(?:vegan|vegetarian|veggie|plant based|non ?dairy|meatless|(?:egg|flour|crust|bun)less|mock|gf|df|keto)$/;
/** A "bean burger" has no meat, but "vegetable beef soup" does. An animal's name needs a plainer sign of imitation. */
const ANIMAL = /^(?:chicken|turkey|duck|beef|pork|lamb|ham|meat|salmon|fish|shrimp|prawn)$/;
const IMITATION = /"|\b(?:soya?|seitan|quorn|jackfruit|faux|beyond|impossible|plant|turkey)\b/i;
const NEVER = '(?!)';

function compile(
  { names, members = '', brands = '', alone = '', dishes = '', swaps = '', lookalikes = '' }: Category,
  inherited: string,
): Matcher {
  const all = list(`${swaps}, ${inherited}`);
  const group = (words: string[]): string =>
    words.length > 0 ? anyOf(words.join(',').replaceAll(' ', '[ -]')) : NEVER;
  const labels = all.filter((swap) => LABEL.test(swap));
  // "Gluten- and dairy-free" is a label for both.
  const label = group(
    labels.map((swap) => swap.replace(/ free$/, '(?:-?(?:\\x20and\\x20|\\x20&\\x20|/)[a-z]+)? free')),
  );
  const base = group(all.filter((swap) => !LABEL.test(swap)));
  return {
    terms: compileTerms(list(`${names}, ${members}, ${brands}, ${dishes}`)),
    lookalikes: compileTerms(list(lookalikes)),
    dishes: new Set(list(dishes)),
    brands: new Set(list(brands)),
    alone: new Set(list(alone)),
    before: [
      regex('i')`\b${label}(?:,? [a-z]+-free)?(?<between>(?: [\w-]+){0,3}?) "?$`,
      regex(
        'i',
      )`\b${base}s?(?:[ -](?:based|flour|milk|crust|paper|leaf|protein))?(?: (?:sour|whipping|greek|style|ground|minced))?[ -]"?$`,
    ],
    after: regex(
      'i',
    )`^"?(?:[ -]style|(?: \w+)?[ -](?:alternative|substitute|replacement)(?![a-z]| (?:with|for|the)\b)|(?: \w+)?(?: ?\(|, | - )(?:(?:use|all|certified|check it's) )?${label}(?= ?(?:$|[),.;|]|versions?|only))|
      (?: \w+)? (?:is|are|must be|should be|labell?ed|certified) (?:\w+ )?${label}|(?: \w+)? (?:\(?made (?:with|from|of)|\((?:us(?:e|ing)|with)) (?:\w+ )?(?:${label}|${base})\b)`,
    madeWith: regex(
      'i',
    )`^ \(?(?:bound|thickened) with\b|^[^;|]*?(?:\b${label}\b|\b(?:made (?:with|from|of)|using|on|in) (?:an? )?${base}\b|\b${group(all.filter((swap) => swap.includes(' ')))}s?\b|\b${base} (?:flour|noodles|tortillas?|wraps?|crust|base|sheets|cheese|cream|milk|yogh?urt)\b)`,
  };
}

function matchersFor(categories: Record<string, Category>, key: string, inherited = ''): Matcher[] {
  const category = categories[key];
  const labels = [...list(category.swaps ?? '').filter((swap) => LABEL.test(swap)), inherited].join(',');
  return [
    compile(category, inherited),
    ...list(category.includes ?? '').flatMap((part) => matchersFor(categories, part, labels)),
  ];
}

function isSubstitute(passage: Passage, hit: Hit<string>, matcher: Matcher): boolean {
  const before =
    textBefore(passage, hit, 60)
      .split(/ (?:and|or|with) (?![a-z]+-free)/i)
      .at(-1) ?? '';
  const marks = (lead: RegExpExecArray | null): boolean => {
    const between = lead?.groups?.between;
    if (!lead || between?.toLowerCase().split(' ').some(isFunctionWord)) return false;
    return !ANIMAL.test(hit.value) || between !== undefined || IMITATION.test(lead[0]);
  };
  // A dish's main ingredient may stand a word further off: "jackfruit tacos al pastor".
  const leads = matcher.dishes.has(hit.value) ? [before, before.replace(/(?<=\w )\w+ $/, '')] : [before];
  if (matcher.before.some((pattern) => leads.some((lead) => marks(pattern.exec(lead))))) return true;
  const after = textAfter(passage, hit);
  // Quotation marks around one word disown it.
  if (before.endsWith('"') && after.startsWith('"')) return true;
  return matcher.after.test(after) || (matcher.dishes.has(hit.value) && matcher.madeWith.test(after));
}

/** Whether a later word is part of a remark on a dish: "pad thai (no peanuts)", "pesto made without nuts". */
function isRemark(passage: Passage, dish: Span, later: Span): boolean {
  const gap = passage.text.slice(dish.end, Math.min(later.start, dish.end + 80));
  return /^(?: [a-z]+)?(?: \([^()\n]{0,60}|,? (?:made |but )?(?:without|with no|minus|hold the|with (?:\w+ ){1,3}(?:in place|instead) of) (?:\w+ ){0,2})$/i.test(
    gap,
  );
}

/** "Lake Shore Drive" is an address. */
function isStreet(passage: Passage, hit: Hit<string>): boolean {
  return passage.tokens[hit.first].raw === 'Drive' && /\b[A-Z][a-z]+ $/.test(textBefore(passage, hit, 20));
}

/** A capital shows a name only among words that have none. */
function standsAsName(passage: Passage, hit: Hit<string>): boolean {
  const isCapitalised = /^[A-Z][a-z]/.test(passage.tokens[hit.first].raw);
  return (
    isCapitalised && /\b[a-z]+ $/.test(textBefore(passage, hit, 20)) && !/^ [A-Z]/.test(textAfter(passage, hit, 2))
  );
}

function followsNoun({ tokens }: Passage, { first }: Hit<string>): boolean {
  return first > tokens[first].sentence.first && contentWords([tokens[first - 1]]).length > 0;
}

/** Where a text uses a member of a category: not denied, not a substitute, and not a lookalike. */
function usesOf(passage: Passage, matchers: Matcher[], denierOf: typeof negatorOf): Span[] {
  const isDenied = (hit: Span): boolean => denierOf(passage, hit) !== undefined;
  return matchers.flatMap((matcher) => {
    const isLookalike = coverage(passage, findPhrases(passage, matcher.lookalikes));
    const cleared = new Set<string>();
    let clearedUpTo = -1;
    return findPhrases(passage, matcher.terms).filter((hit, index, hits) => {
      if (matcher.brands.has(hit.value) && !standsAsName(passage, hit)) return false;
      if (matcher.alone.has(hit.value) && followsNoun(passage, hit)) return false;
      // "Oat cream cheese" is one thing, and "leftover pasta" is the pasta from before.
      const continues = hit.first === clearedUpTo + 1 && hit.first > passage.tokens[hit.first].sentence.first;
      const isLeftover = cleared.has(hit.value) && /\b(?:leftover|remaining|the) $/i.test(textBefore(passage, hit, 12));
      const next = hits[index + 1];
      const isMadeWithout = matcher.dishes.has(hit.value) && next && isDenied(next) && isRemark(passage, hit, next);
      if (continues || isLeftover || isMadeWithout || isSubstitute(passage, hit, matcher)) {
        cleared.add(hit.value);
        clearedUpTo = hit.last;
        return false;
      }
      return !isLookalike(hit) && !isStreet(passage, hit) && !isDenied(hit);
    });
  });
}

/** A category is compiled when it is first looked for. */
export function findersOf(categories: Record<string, Category>, denierOf = negatorOf): Lexicon['categories'] {
  const finderOf = (key: string): ((passage: Passage) => Span[]) => {
    let matchers: Matcher[] | undefined;
    return (passage) => {
      matchers ??= matchersFor(categories, key);
      return usesOf(passage, matchers, denierOf);
    };
  };
  return Object.fromEntries(Object.keys(categories).map((key) => [key, finderOf(key)]));
}
