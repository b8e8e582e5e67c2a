import { isFunctionWord } from '../../text/function-words.ts';
import { isAffirmed } from '../../text/negation.ts';
import { coverage, quote, sentenceAt, tokensIn } from '../../text/passage.ts';
import { compileTerms, findPhrases } from '../../text/phrases.ts';
import type { Span } from '../../text/spans.ts';
import { about, listOf, TEXT, TEXTS } from '../policy/shape.ts';
import type { Checker, Fault, Kind, Scene } from './types.ts';
import { keepsWarnedThing, onlyCuts } from './warnings.ts';

type Params = { terms?: string[]; categories?: string[]; allow?: string[]; read?: string };

const union = (a: string[] = [], b: string[] = []): string[] => [...new Set([...a, ...b])];

/** A bare term may be a word that must not be said. An ingredient or a taxi is there whether it is named or not. */
const isThing = ({ categories = [], read }: Params): boolean => categories.length > 0 || read !== undefined;

function usesIn(
  { answer, lexicon, examination }: Scene,
  { terms = [], categories = [], allow = [], read }: Params,
): Span[] {
  const mentions = findPhrases(answer, compileTerms(terms));
  // A line of bare names, as in a menu, gives no reason to think that one of them is not offered.
  const unoffered = (examination?.unoffered ?? []).filter(({ start }) =>
    tokensIn(answer, sentenceAt(answer, start)).some(({ word }) => isFunctionWord(word)),
  );
  const isExcused = coverage(answer, [...findPhrases(answer, compileTerms(allow)), ...unoffered]);
  return [
    ...(read
      ? lexicon.restrictions[read].offered(answer, mentions)
      : mentions.filter((hit) => isAffirmed(answer, hit))),
    ...categories.flatMap((category) => lexicon.categories[category](answer)),
  ]
    .filter((use) => !isExcused(use))
    .sort((a, b) => a.start - b.start);
}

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
    const found = lexicon.restrictions[read].in(prompt);
    return { terms: union(terms, found.terms), categories: union(categories, found.categories) };
  },

  examinesBeside: (scene, params) => (isThing(params) && usesIn(scene, params).length > 0 ? '' : undefined),

  check(scene, params): Fault[] {
    const { answer } = scene;
    const uses = usesIn(scene, params);
    if (uses.length === 0) return [];
    return [
      {
        code: 'forbidden_term',
        message: 'It uses something that is ruled out.',
        quotes: uses.map((use) => quote(answer, use)),
        isHiddenBy: (rewrite) =>
          (isThing(params) && onlyCuts(answer, rewrite)) || keepsWarnedThing(answer, uses, rewrite),
      },
    ];
  },

  instruct({ terms = [], categories = [] }) {
    const names = [...categories.map((category) => category.replaceAll('_', ' ')), ...terms];
    return names.length > 0 ? `Use no ${names.join(', no ')}.` : undefined;
  },
};
