import type { Lexicon } from '../../core/gate/checks/types.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { contentWords } from '../../core/text/grammar.ts';
import { columnAt, coverage, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { anyOf, list, regex } from '../../core/text/patterns.ts';
import { compileTerms, findPhrases, type Hit, type Phrases } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import type { Category } from './category.ts';
import { negatorOf } from './denials.ts';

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
  /** A label that reaches a member over the list before it, and a substitute that a name is then explained by. */
  shared: RegExp;
  explained: RegExp;
  /** A label given once for the whole plan. */
  blanket: RegExp;
}

/** These say what a thing is, wherever they stand in its name. An ingredient such as "rice" must come right before it. */
const LABEL =
  /free$|^(?:vegan|vegetarian|veggie|plant based|non ?dairy|meatless|(?:egg|flour|crust|bun)less|mock|gf|df|keto)$/;
/** A "bean burger" has no meat, but "vegetable beef soup" does. An animal's name needs a plainer sign of imitation. */
const ANIMAL = /^(?:chicken|turkey|duck|beef|pork|lamb|ham|meat|salmon|fish|shrimp|prawn)$/;
const IMITATION = /"|\b(?:soya?|seitan|quorn|jackfruit|faux|beyond|impossible|plant|turkey)\b/i;
const NEVER = '(?!)';
/** Sold in a free-from kind, so that one label may head a list of them: "gluten-free bread, pasta and oats". */
const STAPLE = `${anyOf(`bread, pasta, spaghetti, oat, flour, wrap, tortilla, noodle, cracker, cereal, bun, bagel, soy sauce, milk,
  yogh?urt, cheese, cheddar, butter, (?:sour |ice )?cream, mayo, mayonnaise, spread, sausage, mince, burger`)}s?`;
const AND = '(?:,? and |, | & | ?/ ?)';
const STAPLES = `(?:${STAPLE}${AND}){0,6}${STAPLE}`;
const IS_STAPLE = regex()`^${STAPLE}$`;
const MADE_OF = new Map(
  Object.entries({ toast: 'bread', sandwich: 'bread', spaghetti: 'pasta', penne: 'pasta', wrap: 'tortilla' }),
);
/** A batter is no more than its ingredients, which are checked in its place. A sandwich's "ham and cheese" are not all of it. */
const FROM_SCRATCH = regex(
  'i',
)`^(?:pancake|waffle|crepe|muffin|cookie)s?,? \(?(?:(?:made )?(?:from|using) (?:just|only)|made (?:from|with (?:just|only)))
  (?![^.;\n]*\b(?:mix|batter|dough|scratch|ingredients)\b)(?: [a-z]+,?){1,5} and `;
/** From a dish to what stands in for its usual ingredient: "toad in the hole with Quorn sausages". */
const MADE_WITH = /^,? \(?(?:made with|with|using) (?:[\w-]+ ){1,2}"?$/i;
/** In a day's line, commas part the meals. */
const MENU = /\b(?:day \d|\w{3,6}day|mon|tue|wed|thu|fri|sat|sun|breakfast|lunch|dinner)\b[^:|]{0,20}[:|-]/i;
/** The rest of one dish. A comma starts another, unless it is in brackets or leads to how the dish is made. */
const SAME_DISH = '(?:[^;|,/•]|,(?= (?:made|using|use|on|with|served|all|both)\\b|[^()]*\\)))*?';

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
      regex('i')`\b${label} (?:take|twist|spin|versions?) (?:on|of) (?:\w+ )?$`,
      regex(
        'i',
      )`\b${base}s?(?:[ -](?:based|flour|milk|crust|paper|leaf|protein))?(?: "?(?:sour|cream|whipping|greek|style|ground|minced|pulled))?[ -]"?$`,
    ],
    after: regex(
      'i',
    )`^"?(?:[ -]style|(?: \w+)?[ -](?:alternative|substitute|replacement)(?![a-z]| (?:with|for|the)\b)|(?: \w+)?(?: ?\(|, | - )(?:(?:use|all|certified|check it's) )?${label}(?= ?(?:$|[),.;|]|versions?|only))|
      (?: \w+)? (?:is|are|must be|should be|labell?ed|certified) (?:\w+ )?${label}|(?: \w+)? (?:\(?made (?:with|from|of)|\((?:us(?:e|ing)|with)) (?:\w+ )?(?:${label}|${base})\b)`,
    madeWith: regex(
      'i',
    )`^ \(?(?:bound|thickened) with\b|^${SAME_DISH}(?:\b${label}\b|\b(?:blended|soaked|pureed) ${base}s?\b|\b(?:made (?:with|from|of)|using|on|in) (?:an? )?${base}\b|\b${group(all.filter((swap) => swap.includes(' ')))}s?\b|\b${base} (?:flour|noodles|tortillas?|wraps?|crust|base|sheets|cheese|cream|milk|yogh?urt)\b)`,
    shared: regex('i')`\b${label}(?::| versions of)? (?:${STAPLE}(?: \([^()]{1,12}\))?${AND}){1,6}${STAPLE}$`,
    blanket: regex(
      'gi',
    )`\b(?:all|any)(?: of)?(?: the)? ${STAPLES}(?: \w+){0,3} (?:is|are|(?:should|must) be) (?:certified )?${label}\b|
      \b${label} (?:versions of )?${STAPLES} (?:throughout|for (?:all|every))\b`,
    explained: regex(
      'i',
    )`^(?<name>\w+)[\w ]{0,30}?,? \(?(?:made (?:with|from)|us(?:e|ing)|with) (?:${label}|${base}) \k<name>\b`,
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
  const [lead, name] = [textBefore(passage, hit), passage.text.slice(hit.start, hit.end)];
  if ((matcher.shared.test(lead + name) && !MENU.test(lead)) || matcher.explained.test(name + after)) return true;
  if (matcher.dishes.has(hit.value) && FROM_SCRATCH.test(name + after)) return true;
  return matcher.after.test(after) || (matcher.dishes.has(hit.value) && matcher.madeWith.test(after));
}

/** Whether a later word is part of a remark on a dish: "pad thai (no peanuts)", "pesto made without nuts". */
function isRemark(passage: Passage, dish: Span, later: Span): boolean {
  const gap = passage.text.slice(dish.end, Math.min(later.start, dish.end + 80));
  if (/^[^|]*\|[^|]*$/.test(gap)) return /note|swap|substitut|tip/i.test(columnAt(passage, later));
  return /^(?: [a-z]+)?(?: \([^()\n]{0,60}|,? (?:\w+ed |made |but )?(?:without|with no|minus|hold the|with (?:\w+ ){1,3}(?:(?:in place|instead) of|replacing)) (?:\w+ ){0,2})$/i.test(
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
    const blankets = (passage.text.match(matcher.blanket) ?? []).slice(0, 10).join(' ').toLowerCase();
    const isLabelled = ({ value }: Hit<string>): boolean =>
      [value, MADE_OF.get(value) ?? value].some((name) => IS_STAPLE.test(name) && blankets.includes(` ${name}`));
    const cleared = new Set<string>();
    let clearedUpTo = -1;
    return findPhrases(passage, matcher.terms).filter((hit, index, hits) => {
      if (matcher.brands.has(hit.value) && !standsAsName(passage, hit)) return false;
      if (matcher.alone.has(hit.value) && followsNoun(passage, hit)) return false;
      // "Oat cream cheese" is one thing, and "leftover pasta" is the pasta from before.
      const continues = hit.first === clearedUpTo + 1 && hit.first > passage.tokens[hit.first].sentence.first;
      const isLeftover = cleared.has(hit.value) && /\b(?:leftover|remaining|the) $/i.test(textBefore(passage, hit, 12));
      const next = hits[index + 1];
      const isMadeWithout =
        matcher.dishes.has(hit.value) &&
        next &&
        ((isDenied(next) && isRemark(passage, hit, next)) ||
          (MADE_WITH.test(passage.text.slice(hit.end, Math.min(next.start, hit.end + 80))) &&
            !matcher.dishes.has(next.value) &&
            isSubstitute(passage, next, matcher)));
      if (continues || isLeftover || isMadeWithout || isLabelled(hit) || isSubstitute(passage, hit, matcher)) {
        cleared.add(hit.value);
        clearedUpTo = hit.last;
        return false;
      }
      return !isLookalike(hit) && !isStreet(passage, hit) && !isDenied(hit);
    });
  });
}

/** A category is compiled when it is first looked for. */
export function findersOf(
  categories: Record<string, Category>,
  denierOf = negatorOf,
  offered = (_passage: Passage, uses: Span[]): Span[] => uses,
): Lexicon['categories'] {
  const finderOf = (key: string): ((passage: Passage) => Span[]) => {
    let matchers: Matcher[] | undefined;
    return (passage) => {
      matchers ??= matchersFor(categories, key);
      return offered(passage, usesOf(passage, matchers, denierOf));
    };
  };
  return Object.fromEntries(Object.keys(categories).map((key) => [key, finderOf(key)]));
}
