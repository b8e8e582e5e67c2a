import type { Restrictions } from '../../core/gate/checks/types.ts';
import { amountsIn } from '../../core/text/amounts.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { VERBS } from '../../core/text/grammar.ts';
import { coverage, findAll, isWord, type Passage, textAfter, textBefore, wordNear } from '../../core/text/passage.ts';
import { wordSet } from '../../core/text/patterns.ts';
import { findPhrases, type Hit } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import { isWelcome, keysOf, namesOf } from '../plans/category.ts';
import { denierOf } from './denial.ts';
import { DIETS, FOODS } from './food.ts';

const FOOD_NAMES = namesOf(FOODS);

/** "Nuts make me ill", "eggs are out", "Allergies: fish". */
const AILMENT =
  /^(?:(?:,|,? and|,? or) [a-z]+){0,4} (?:(?:is|are) (?:out|a no|a problem|off)\b|(?:makes?|gives?) (?:me|him|her|us|them|my \w+) (?!happy|feel good|energy)|(?:upsets?|triggers?|bothers?|disagrees? with) (?:me|him|her|us|my)\b)/i;
const AILING =
  /\b(?:reacts? (?:badly )?to|reaction to|anaphyla\w+ (?:to|with|from)|(?:gave|given|giving) up|epi-?pen for|(?:stay\w*|keep\w*|am|'m|is|gone) off) (?:[a-z]+(?:,|,? and|,? or) ){0,4}$/i;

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
  const negator = denierOf(prompt, span);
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
    const negator = denierOf(prompt, token);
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

export function exclusions(prompt: Passage): Restrictions {
  const coeliac = dietCategories(prompt).filter((key) => key === 'gluten');
  return { categories: [...keysOf(refusedFoods(prompt)), ...coeliac], terms: refusedTerms(prompt) };
}

export function diet(prompt: Passage): Restrictions {
  const isFree = (hit: Span): boolean => prompt.tokens[denierOf(prompt, hit) ?? 0].word === 'free';
  return { categories: [...dietCategories(prompt), ...keysOf(refusedFoods(prompt).filter(isFree))], terms: [] };
}
