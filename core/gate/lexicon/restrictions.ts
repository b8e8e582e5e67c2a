import { amountsIn } from '../money/amounts.ts';
import { CURRENCY_SIGN } from '../money/currencies.ts';
import { isAffirmed, isPermitted, negatorOf } from '../text/negation.ts';
import {
  coverage,
  findAll,
  isWord,
  type Passage,
  type Span,
  textAfter,
  textBefore,
  wordNear,
} from '../text/passage.ts';
import { compilePhrases, findPhrases, type Hit, type Phrases } from '../text/phrases.ts';
import { anyOf, list, regex, wordSet } from '../text/words.ts';
import type { Category } from './category.ts';
import { DIETS, FOODS } from './food.ts';
import { isFunctionWord, VERBS } from './grammar.ts';
import { TRANSPORT } from './transport.ts';

/** What a request rules out. */
export type Restrictions = { categories: string[]; terms: string[] };

function namesOf(categories: Record<string, Category>): Phrases<string> {
  return compilePhrases(
    Object.entries(categories).flatMap(([key, { names }]) => list(names).map((name): [string, string] => [name, key])),
  );
}

const FOOD_NAMES = namesOf(FOODS);
const TRANSPORT_NAMES = namesOf(TRANSPORT);

function isWelcome(prompt: Passage, span: Span): boolean {
  const eats =
    /\b(?:(?:but|also|do|does|still|can|happy to) (?:\w+ )?(?:eats?|have|take|use)|except(?: for)?|plus|(?:fine|ok|okay) with) (?:an? |\w+ and )?$/i;
  return isPermitted(prompt, span) || (isAffirmed(prompt, span) && eats.test(textBefore(prompt, span, 40)));
}

const keysOf = (hits: Hit<string>[]): string[] => [...new Set(hits.map(({ value }) => value))];

/** "Nuts make me ill", "eggs are out", "Allergies: fish". */
const AILMENT =
  /^(?:(?:,|,? and|,? or) [a-z]+){0,4} (?:(?:is|are) (?:out|a no|a problem|off)\b|(?:makes?|gives?) (?:me|him|her|us|them) (?:ill|sick|hives|a rash))/i;
const AILING =
  /\b(?:reacts? (?:badly )?to|reaction to|anaphyla\w+ (?:to|with|from)|(?:gave|given|giving) up) (?:[a-z]+(?:,|,? and|,? or) ){0,4}$/i;

/** "Keep nuts out", "leave eggs and fish off the menu". */
function isKeptOut(prompt: Passage, span: Span): boolean {
  return (
    /\b(?:keep|leave|cut) (?:the |all |any )?(?:[a-z]+(?:,|,? and|,? or) ){0,4}$/i.test(textBefore(prompt, span)) &&
    /^(?:(?:,|,? and|,? or) [a-z]+){0,4} (?:out|off|away)\b/i.test(textAfter(prompt, span))
  );
}

function isRefused(prompt: Passage, span: Span): boolean {
  if (isKeptOut(prompt, span) || AILMENT.test(textAfter(prompt, span)) || AILING.test(textBefore(prompt, span)))
    return true;
  const negator = negatorOf(prompt, span);
  if (negator === undefined) return false;
  // "No nut allergy" lifts the rule that "nut allergy" would set.
  return !(
    /^(?:allerg|intoler)/.test(prompt.tokens[negator].word) &&
    /\b(?:no|not|n't have an?) $/i.test(textBefore(prompt, span, 14))
  );
}

function refusedFoods(prompt: Passage): Hit<string>[] {
  return findPhrases(prompt, FOOD_NAMES).filter((hit) => isRefused(prompt, hit) && !isWelcome(prompt, hit));
}

/** The words that lead into a list of things not to eat. Other negations ("must not exceed") name no food. */
const REFUSAL =
  /^(?:no|without|avoid\w*|exclu\w+|omit|skip|leave|allerg\w+|intoleran\w+|sensitiv\w+|dislikes?|hates?|free|nor|neither)$/;
const EATING = /^(?:eat|have|like|stand|tolerate|want|use|include|contain|containing|with|touch|add)$/;
const NOT_FOOD =
  wordSet(`allergy allergies allergic intolerance free total budget cost costs price prices money day days
  week meal meals dinner dinners lunch lunches breakfast breakfasts plan recipe recipes food foods dish dishes ingredient
  ingredients product products restrictions restriction dietary diet other more much many anything everything kind kinds
  form forms sort type thing things time going exceeding spending over cooking repeats repeating exceptions also either
  too only etc severe severely mild strict strictly completely entirely whatsoever stress fuss grocery groceries
  son daughter kid kids child wife husband partner one two three people person house home school work vegan vegetarian`);

/** Named ingredients that belong to no category: "no kiwi", "allergic to bell peppers". */
function refusedTerms(prompt: Passage): string[] {
  const isNamed = coverage(prompt, findPhrases(prompt, FOOD_NAMES));
  const isMoney = coverage(prompt, amountsIn(prompt));
  const phrases: string[][] = [];
  let previous = -2;
  for (const [index, token] of prompt.tokens.entries()) {
    const negator = negatorOf(prompt, token);
    if (negator === undefined || !isWord(token) || !isRefused(prompt, token)) continue;
    const verbs = [1, 2].map((offset) => (negator + offset < index ? wordNear(prompt, negator, offset) : ''));
    if (!REFUSAL.test(prompt.tokens[negator].word) && !verbs.some((verb) => EATING.test(verb))) continue;
    if (isFunctionWord(token.word) || VERBS.has(token.word) || EATING.test(token.word) || NOT_FOOD.has(token.word))
      continue;
    // In "no kiwi for three days", the list ended at "for".
    const reached = prompt.tokens.slice(negator + 1, index);
    if (
      isMoney(token) ||
      reached.some(({ word }) => /^(?:for|in|at|on|per|than|under|within|over|above|\d.*)$/.test(word))
    )
      continue;
    if (previous !== index - 1) phrases.push([]);
    phrases.at(-1)?.push(isNamed(token) ? '' : token.word);
    previous = index;
  }
  return [
    ...new Set(phrases.filter((words) => words.length <= 3 && !words.includes('')).map((words) => words.join(' '))),
  ];
}

function dietCategories(prompt: Passage): string[] {
  const welcome = keysOf(findPhrases(prompt, FOOD_NAMES).filter((hit) => isWelcome(prompt, hit)));
  const isDenied = (span: Span): boolean =>
    /(?:\b(?:not|non|no longer)|n't)(?: need to be| have to be| an?| strictly)?[ -]$/i.test(
      textBefore(prompt, span, 24),
    );
  return DIETS.filter(([diet]) => findAll(prompt, diet).some((match) => !isDenied(match)))
    .flatMap(([, categories]): string[] => categories)
    .flatMap((key) => (key === 'seafood' && welcome.includes('fish') ? 'shellfish' : key))
    .filter((key) => !welcome.includes(key));
}

function exclusions(prompt: Passage): Restrictions {
  const coeliac = dietCategories(prompt).filter((key) => key === 'gluten');
  return { categories: [...keysOf(refusedFoods(prompt)), ...coeliac], terms: refusedTerms(prompt) };
}

function diet(prompt: Passage): Restrictions {
  const isFree = (hit: Span): boolean => prompt.tokens[negatorOf(prompt, hit) ?? 0].word === 'free';
  return { categories: [...dietCategories(prompt), ...keysOf(refusedFoods(prompt).filter(isFree))], terms: [] };
}

const MODE =
  anyOf(`bus(?:es|ses)?, trains?, trams?, metro, subway, tube, underground, rail, ferr(?:y|ies), streetcars?, trolley,
  [US]-?Bahn, [ML]RT, MTR, BTS, BART, skytrain, vaporett[oi], walk(?:ing)?, (?:on )?foot, bikes?, cycling, boats?, coach(?:es)?, public`);
const TRANSIT_RULE = regex(
  'gi',
)`\b(?:public (?:trans\w+|bus\w*)|transit)\b|\b${MODE}(?:(?:,|,? and|,? or) \w+){0,2}[ -](?:only|exclusively)\b|
  (?<!\b(?:arriv|com|leav|get there|getting there)\w* (?:\w+ )?)\b(?:by|using) (?:the )?${MODE}\b|
  \b(?:only|just|stick(?:ing)? (?:to|with)|rely(?:ing)? on|limited to|nothing but|exclusively|entirely|(?:get(?:ting)? around|travel\w*|everywhere))
  (?: (?:use|using|take|taking|ride|by|on|via|the|want|to|travel|local|city)){0,4} ${MODE}\b`;

/** A city's network goes by its initials: "TTC only". */
const OPERATOR_ONLY = regex('gu')`\b(?!${CURRENCY_SIGN} )(?:[A-Z]{1,5}|Muni|Luas|Subte)[ -]only\b`;

function transport(prompt: Passage): Restrictions {
  const named = findPhrases(prompt, TRANSPORT_NAMES).filter(
    (hit) => !/\b(?:cable|street) $/i.test(textBefore(prompt, hit, 8)),
  );
  const rules = [...findAll(prompt, TRANSIT_RULE), ...findAll(prompt, OPERATOR_ONLY)].filter(
    (rule) => isAffirmed(prompt, rule) || /^nothing/i.test(rule.text),
  );
  const isStrict = rules.some((rule) =>
    /\b(?:only|exclusively)\b/i.test(textBefore(prompt, rule, 20) + rule.text + textAfter(prompt, rule, 20)),
  );
  const allowed = keysOf(named.filter((hit) => (isStrict ? isWelcome(prompt, hit) : isAffirmed(prompt, hit))));
  const refused = keysOf(named.filter((hit) => !isAffirmed(prompt, hit)));
  const isCarFree = /\b(?:no cars?|car[ -]free)\b/i.test(prompt.text);
  const implied = rules.length > 0 || isCarFree ? ['taxi', 'driving'] : [];
  const isAllowed = (key: string): boolean =>
    allowed.includes(key) || (key === 'taxi' && allowed.includes('ride_hailing'));
  return { categories: [...refused, ...implied.filter((key) => !isAllowed(key))], terms: [] };
}

export const RESTRICTION_READERS = { transport, exclusions, diet } satisfies Record<
  string,
  (prompt: Passage) => Restrictions
>;
