import { isAffirmed } from '../../text/negation.ts';
import { coverage, quote } from '../../text/passage.ts';
import { compileTerms, findPhrases } from '../../text/phrases.ts';
import { about, listOf, TEXT, TEXTS } from '../policy/shape.ts';
import type { Checker, Fault, Kind } from './types.ts';
import { keepsWarnedThing, onlyCuts } from './warnings.ts';

type Params = { terms?: string[]; categories?: string[]; allow?: string[]; read?: string };

const union = (a: string[] = [], b: string[] = []): string[] => [...new Set([...a, ...b])];

export const forbiddenTerms: Kind<Params> & Checker<Params> = {
  description: 'Fails when a listed term, or a member of a listed category, is used affirmatively.',
  parameters: {
    terms: about('Whole words or phrases. Plurals match, and case does not matter.', TEXTS),
    categories: listOf(TEXT),
    allow: about('Phrases that are fine although they hold a term.', TEXTS),
    read: about('Adds what the prompt rules out.', TEXT),
  },
  named: { categories: 'categories', read: 'restrictions' },
  objection: ({ terms, categories, read }) =>
    terms || categories || read ? undefined : 'Needs terms, categories or read.',

  read({ prompt, lexicon }, { read, terms, categories }) {
    if (!read) return undefined;
    const found = lexicon.restrictions[read](prompt);
    return { terms: union(terms, found.terms), categories: union(categories, found.categories) };
  },

  check({ answer, lexicon }, { terms = [], categories = [], allow = [], read }): Fault[] {
    const isAllowed = coverage(answer, findPhrases(answer, compileTerms(allow)));
    const uses = [
      ...findPhrases(answer, compileTerms(terms)).filter((hit) => isAffirmed(answer, hit)),
      ...categories.flatMap((category) => lexicon.categories[category](answer)),
    ]
      .filter((use) => !isAllowed(use))
      .sort((a, b) => a.start - b.start);
    if (uses.length === 0) return [];
    // A bare term may be a word that must not be said. An ingredient or a taxi is there whether it is named or not.
    const isThing = categories.length > 0 || read !== undefined;
    return [
      {
        code: 'forbidden_term',
        message: 'It uses something that is ruled out.',
        quotes: uses.map((use) => quote(answer, use)),
        isHiddenBy: (rewrite) => (isThing && onlyCuts(answer, rewrite)) || keepsWarnedThing(answer, uses, rewrite),
      },
    ];
  },

  instruct({ terms = [], categories = [] }) {
    const names = [...categories.map((category) => category.replace('_', ' ')), ...terms];
    return names.length > 0 ? `Use no ${names.join(', no ')}.` : undefined;
  },
};
