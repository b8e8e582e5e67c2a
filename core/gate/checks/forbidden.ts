import { CATEGORIES, usesOf } from '../lexicon/members.ts';
import { RESTRICTION_READERS } from '../lexicon/restrictions.ts';
import { amountsIn } from '../money/amounts.ts';
import { about, listOf, oneOf, TEXTS } from '../policy/shape.ts';
import { dayLabels } from '../text/days.ts';
import { isAffirmed } from '../text/negation.ts';
import { coverage, type Passage, quote, type Span, sentenceAt } from '../text/passage.ts';
import { compileTerms, findPhrases } from '../text/phrases.ts';
import type { Checker } from './types.ts';

type Params = { terms?: string[]; categories?: string[]; allow?: string[]; read?: keyof typeof RESTRICTION_READERS };

/** A sentence with a price or a day in it holds the plan together, so it cannot simply go. */
function canDrop(answer: Passage, uses: Span[]): boolean {
  const needed = new Set([...amountsIn(answer), ...dayLabels(answer)].map(({ start }) => sentenceAt(answer, start)));
  return uses.every(({ start }) => !needed.has(sentenceAt(answer, start)) && !sentenceAt(answer, start).columns);
}

export const forbiddenTerms: Checker<Params> = {
  description: 'Fails when a listed term, or a member of a listed category, is used affirmatively.',
  parameters: {
    terms: about('Whole words or phrases. Plurals match, and case does not matter.', TEXTS),
    categories: listOf(oneOf(Object.keys(CATEGORIES))),
    allow: about('Phrases that are fine although they hold a term.', TEXTS),
    read: about('Adds what the prompt rules out.', oneOf(Object.keys(RESTRICTION_READERS))),
  },
  objection: ({ terms, categories, read }) =>
    terms || categories || read ? undefined : 'Needs terms, categories or read.',

  read({ prompt }, { read, terms = [], categories = [] }) {
    if (!read) return undefined;
    const found = RESTRICTION_READERS[read](prompt);
    return {
      terms: [...new Set([...terms, ...found.terms])],
      categories: [...new Set([...categories, ...found.categories])],
    };
  },

  check({ answer }, params) {
    const { terms = [], categories = [], allow = [] } = params;
    // People who dislike olives still cook with the oil.
    const harmless = params.read && terms.some((term) => /^olives?$/.test(term)) ? ['olive oil'] : [];
    const isAllowed = coverage(answer, findPhrases(answer, compileTerms([...allow, ...harmless])));
    const uses = [
      ...findPhrases(answer, compileTerms(terms)).filter((hit) => isAffirmed(answer, hit)),
      ...categories.flatMap((category) => usesOf(answer, category)),
    ]
      .filter((use) => !isAllowed(use))
      .sort((a, b) => a.start - b.start);
    if (uses.length === 0) return [];
    const quotes = uses.map((use) => quote(answer, use));
    const edits = canDrop(answer, uses) ? uses.map(({ start, end }) => ({ start, end })) : [];
    return [{ code: 'forbidden_term', message: 'It uses something that is ruled out.', quotes, edits }];
  },

  instruct({ terms = [], categories = [] }) {
    const names = [...categories.map((category) => category.replace('_', ' ')), ...terms];
    return names.length > 0 ? `Use no ${names.join(', no ')}.` : undefined;
  },
};
