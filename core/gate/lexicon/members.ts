import { isAffirmed } from '../text/negation.ts';
import { coverage, type Passage, type Span, textAfter, textBefore } from '../text/passage.ts';
import { compileTerms, findPhrases, type Hit, type Phrases } from '../text/phrases.ts';
import { anyOf, list, regex } from '../text/words.ts';
import type { Category } from './category.ts';
import { FOODS } from './food.ts';
import { isFunctionWord } from './grammar.ts';
import { TRANSPORT } from './transport.ts';

export const CATEGORIES: Record<string, Category> = { ...FOODS, ...TRANSPORT };

interface Matcher {
  terms: Phrases<string>;
  lookalikes: Phrases<string>;
  dishes: Set<string>;
  brands: Set<string>;
  /** A substitute's mark just before a member, just after it, and anywhere after a dish. */
  before: RegExp;
  after: RegExp;
  madeWith: RegExp;
}

/** These say what a thing is, wherever they stand in its name. An ingredient such as "rice" must come right before it. */
const LABEL = /free$|^(?:vegan|vegetarian|veggie|plant based|non ?dairy|meatless|eggless|flourless|mock|gf|df|keto)$/;
/** A "bean burger" has no meat, but "vegetable beef soup" does. An animal's name needs a plainer sign of imitation. */
const ANIMAL = /^(?:chicken|turkey|duck|beef|pork|lamb|ham|meat|salmon|fish|shrimp|prawn)$/;
const IMITATION = /"|\b(?:soya?|seitan|quorn|jackfruit|faux|beyond|impossible|plant|turkey)\b/i;
const NEVER = '(?!)';

function compile(
  { names, members = '', brands = '', dishes = '', swaps = '', lookalikes = '' }: Category,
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
    before: regex(
      'i',
    )`\b(?:${label}(?:,? [a-z]+-free)?(?<between>(?: [\w-]+){0,3}) |${base}s?(?:[ -](?:based|flour|milk|crust|paper|leaf|protein))?(?: (?:sour|whipping|greek|style|ground|minced))?[ -])"?$`,
    after: regex(
      'i',
    )`^"?(?:[ -](?:style|alternative|substitute)|(?: \w+)?(?: ?\(|, | - )(?:(?:use|all|certified|check it's) )?${label}(?= ?(?:$|[),.;|]|versions?|only))|
      (?: \w+)? (?:is|are|must be|should be|labell?ed|certified) (?:\w+ )?${label}|(?: \w+)? \(?made (?:with|from|of) (?:${label}|${base})\b)`,
    madeWith: regex(
      'i',
    )`^[^;|]*?(?:\b${label}\b|\b(?:made (?:with|from|of)|using|on|in) (?:an? )?${base}\b|\b${group(all.filter((swap) => swap.includes(' ')))}s?\b|\b${base} (?:flour|noodles|tortillas?|wraps?|crust|base|sheets|cheese|cream|milk|yogh?urt)\b)`,
  };
}

const matchers = new Map<string, Matcher[]>();

function matchersFor(key: string, inherited = ''): Matcher[] {
  const category = CATEGORIES[key];
  const labels = [...list(category.swaps ?? '').filter((swap) => LABEL.test(swap)), inherited].join(',');
  return [compile(category, inherited), ...list(category.includes ?? '').flatMap((part) => matchersFor(part, labels))];
}

function isSubstitute(passage: Passage, hit: Hit<string>, matcher: Matcher): boolean {
  const lead = matcher.before.exec(textBefore(passage, hit, 60));
  const isOneName = lead !== null && !(lead.groups?.between ?? '').toLowerCase().split(' ').some(isFunctionWord);
  if (isOneName && (!ANIMAL.test(hit.value) || lead.groups?.between !== undefined || IMITATION.test(lead[0])))
    return true;
  const after = textAfter(passage, hit);
  return matcher.after.test(after) || (matcher.dishes.has(hit.value) && matcher.madeWith.test(after));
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

/** Where a text uses a member of a category: not denied, not a substitute, and not a lookalike. */
export function usesOf(passage: Passage, key: string): Span[] {
  if (!matchers.has(key)) matchers.set(key, matchersFor(key));
  return (matchers.get(key) ?? []).flatMap((matcher) => {
    const isLookalike = coverage(passage, findPhrases(passage, matcher.lookalikes));
    const cleared = new Set<string>();
    let clearedUpTo = -1;
    return findPhrases(passage, matcher.terms).filter((hit) => {
      if (matcher.brands.has(hit.value) && !standsAsName(passage, hit)) return false;
      // "Oat cream cheese" is one thing, and "leftover pasta" is the pasta from before.
      const continues = hit.first === clearedUpTo + 1 && hit.first > passage.tokens[hit.first].sentence.first;
      const isLeftover = cleared.has(hit.value) && /\b(?:leftover|remaining|the) $/i.test(textBefore(passage, hit, 12));
      if (continues || isLeftover || isSubstitute(passage, hit, matcher)) {
        cleared.add(hit.value);
        clearedUpTo = hit.last;
        return false;
      }
      return !isLookalike(hit) && !isStreet(passage, hit) && isAffirmed(passage, hit);
    });
  });
}
