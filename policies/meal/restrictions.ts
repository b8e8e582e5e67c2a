import type { Restrictions } from '../../core/gate/checks/types.ts';
import { amountsIn } from '../../core/text/amounts.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { VERBS } from '../../core/text/grammar.ts';
import {
  coverage,
  findAll,
  isWord,
  memoize,
  type Passage,
  textAfter,
  textBefore,
  wordNear,
} from '../../core/text/passage.ts';
import { list, regex, wordSet } from '../../core/text/patterns.ts';
import { findPhrases, type Hit } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import { isWelcome, keysOf, namesOf } from '../plans/category.ts';
import { denierOf } from './denial.ts';
import { DIETS, FOODS } from './food.ts';
import { isKeptApart, keptApartIn } from './kosher.ts';

const FOOD_NAMES = namesOf(FOODS);

/** "Nuts make me ill", "eggs are out", "Allergies: fish". */
const AILMENT =
  /^(?:(?:,|,? and|,? or) [a-z]+){0,4}[ -](?:sensitive\b|(?:is|are) (?:out|a no|a problem|off)\b|(?:makes?|gives?) (?:me|him|her|us|them|my \w+) (?!happy|feel good|energy)|(?:upsets?|triggers?|bothers?|disagrees? with) (?:me|him|her|us|my)\b)/i;
/** "I react to eggs", "anything but fish", "she refuses to eat peas". */
const SHUNNING = regex('i')`\b(?:
  reacts? (?:badly )?to|reaction to|anaphyla\w+ (?:to|with|from)|(?:gave|given|giving) up|epi-?pen for|(?:stay\w*|keep\w*|am|'m|is|gone) off|
  (?<!(?:not|n't|never) (?:\w+ )?)(?:any|every)thing (?:but|except(?: for)?|apart from|other than)|
  (?:quit|stop(?:ped)?)(?: eating)?|(?:nobody|no one)(?: \w+){0,3} (?:eats|likes|can (?:eat|have))|refuses? to eat|(?:sick|tired) of
  ) (?:[a-z]+(?:,|,? and|,? or) ){0,4}$`;

/** "Keep nuts out", "leave eggs and fish off the menu". */
function isKeptOut(prompt: Passage, span: Span): boolean {
  return (
    /\b(?:keep|leave|cut) (?:the |all |any )?(?:[a-z]+(?:,|,? and|,? or) ){0,4}$/i.test(textBefore(prompt, span)) &&
    /^(?:(?:,|,? and|,? or) [a-z]+){0,4} (?:out|off|away)\b/i.test(textAfter(prompt, span))
  );
}

function isRefused(prompt: Passage, span: Span): boolean {
  if (isKeptApart(prompt)(span)) return false;
  if (isKeptOut(prompt, span) || AILMENT.test(textAfter(prompt, span)) || SHUNNING.test(textBefore(prompt, span)))
    return true;
  const negator = denierOf(prompt, span);
  if (negator === undefined) return false;
  // "No nut allergy" lifts the rule that "nut allergy" would set.
  return !(
    /^(?:allerg|intoler)/.test(prompt.tokens[negator].word) &&
    /\b(?:no|not|n't have an?) $/i.test(textBefore(prompt, span, 14))
  );
}

function isAllowed(prompt: Passage, span: Span): boolean {
  const before = textBefore(prompt, span);
  return (
    !SHUNNING.test(before) && (isWelcome(prompt, span) || /though (?:I|we|he|she) (?:do |does )?eats? $/i.test(before))
  );
}

const refusals = memoize((prompt): Hit<string>[] =>
  findPhrases(prompt, FOOD_NAMES).filter((hit) => isRefused(prompt, hit) && !isAllowed(prompt, hit)),
);

/** "No blue cheese" rules out one kind. A kind that is not listed here rules out the whole food. */
const KINDS: Record<string, string | undefined> = {
  'raw fish':
    'raw fish, raw salmon, raw tuna, sushi, sashimi, nigiri, ceviche, poke, tartare, crudo, carpaccio, gravlax',
  'blue cheese': 'blue cheese, gorgonzola, stilton, roquefort, danish blue, dolcelatte, cambozola, cobb salad',
  'soft cheese':
    "soft cheese, brie, camembert, chevre, goat cheese, goat's cheese, feta, queso fresco, taleggio, burrata, blue cheese, gorgonzola, roquefort",
  'deli meat': 'deli meat, deli turkey, cold cut, ham, salami, pastrami, bologna, mortadella, prosciutto, pepperoni',
  'raw onion': 'raw onion, raw red onion, pico de gallo',
};

function kindOf(prompt: Passage, { first, value }: Hit<string>): string | undefined {
  // In "raw or smoked fish", the last word is not the only kind.
  const isOnly = !/^(?:raw|smoked|soft|hard|blue|cooked)$/.test(wordNear(prompt, first, -3));
  return isOnly ? KINDS[`${wordNear(prompt, first, -1)} ${value}`] : undefined;
}

function refusedFoods(prompt: Passage): Hit<string>[] {
  const allowsPoultry = (hit: Span): boolean =>
    /^,? \(?(?:except|other than|apart from)(?: for)? (?:chicken|poultry)\b/i.test(textAfter(prompt, hit));
  return refusals(prompt)
    .filter((hit) => !kindOf(prompt, hit))
    .map((hit) => (hit.value === 'meat' && allowsPoultry(hit) ? { ...hit, value: 'red_meat' } : hit));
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
    if (!isWord(token)) continue;
    // "Tired of cooking" and "anything but boring" name no food.
    const isShunned = /^(?:react|anaph)|\beat/i.test(SHUNNING.exec(textBefore(prompt, token))?.[0] ?? '');
    const negator = isShunned ? index : denierOf(prompt, token);
    if (negator === undefined || !isRefused(prompt, token)) continue;
    const verbs = [1, 2].map((offset) => (negator + offset < index ? wordNear(prompt, negator, offset) : ''));
    if (!isShunned && !REFUSAL.test(prompt.tokens[negator].word) && !verbs.some((verb) => EATING.test(verb))) continue;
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
  const welcome = keysOf(findPhrases(prompt, FOOD_NAMES).filter((hit) => isAllowed(prompt, hit)));
  const isDenied = (span: Span): boolean =>
    /(?:\b(?:not|non|no longer)|n't)(?: need to be| have to be| an?| strictly)?[ -]$/i.test(
      textBefore(prompt, span, 24),
    );
  return DIETS.filter(([diet]) => findAll(prompt, diet).some((match) => !isDenied(match)))
    .flatMap(([, categories]): string[] => categories)
    .flatMap((key) => (key === 'seafood' && welcome.includes('fish') ? 'shellfish' : key))
    .filter((key) => !welcome.includes(key));
}

export function exclusions(prompt: Passage): Restrictions {
  const coeliac = dietCategories(prompt).filter((key) => key === 'gluten');
  const kinds = refusals(prompt).flatMap((hit) => list(kindOf(prompt, hit) ?? ''));
  return { categories: [...keysOf(refusedFoods(prompt)), ...coeliac], terms: [...refusedTerms(prompt), ...kinds] };
}

export function diet(prompt: Passage): Restrictions {
  const isFree = (hit: Span): boolean => prompt.tokens[denierOf(prompt, hit) ?? 0].word === 'free';
  const apart = keptApartIn(prompt).length > 0 ? ['meat_with_dairy'] : [];
  const categories = [...dietCategories(prompt), ...keysOf(refusedFoods(prompt).filter(isFree)), ...apart];
  return { categories: [...new Set(categories)], terms: [] };
}
