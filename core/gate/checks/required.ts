import { isAffirmed } from '../../text/negation.ts';
import type { Passage } from '../../text/passage.ts';
import { compileTerms, findPhrases } from '../../text/phrases.ts';
import { about, listOf, oneOf, TEXT, TEXTS } from '../policy/shape.ts';
import { quoteSome } from '../quotes.ts';
import type { Checker, Kind, Lexicon } from './types.ts';

type Params = { terms?: string[]; categories?: string[]; when?: string; required?: boolean };

function isUsed(
  passage: Passage,
  { topics }: Lexicon,
  { terms = [], categories = [] }: Params,
  prompt?: Passage,
): boolean {
  const hits = findPhrases(passage, compileTerms(terms));
  return hits.some((hit) => isAffirmed(passage, hit)) || categories.some((name) => topics[name].isIn(passage, prompt));
}

export const requiredTerms: Kind<Params> & Checker<Params> = {
  description: 'Fails when none of the listed terms or categories is used affirmatively.',
  parameters: {
    terms: about('Any one of these will do.', TEXTS),
    categories: listOf(TEXT),
    when: about('When the rule applies. Default: always.', oneOf(['always', 'requested'])),
    required: about('Decides whether the rule applies, when "when" is absent or the caller sets it.', {
      type: 'boolean',
    }),
  },
  named: { categories: 'topics', when: 'conditions' },
  objection: ({ terms, categories }) => (terms || categories ? undefined : 'Needs terms or categories.'),

  read(setting, params) {
    const { prompt, lexicon } = setting;
    if (params.when === undefined) return undefined;
    if (params.when === 'requested') return { required: isUsed(prompt, lexicon, params) };
    return { required: params.when === 'always' || lexicon.conditions[params.when](setting) };
  },

  examinesBeside: ({ known, lexicon }, { required = true, categories = [] }) =>
    required && categories.some((name) => lexicon.topics[name].mark) ? known.text : undefined,

  check({ answer, prompt, lexicon, examination }, params) {
    const { required = true, terms = [], categories = [] } = params;
    const isMarked = categories.some((name) => {
      const { mark } = lexicon.topics[name];
      return mark && examination?.[mark].length;
    });
    if (!required || isMarked || isUsed(answer, lexicon, params, prompt)) return [];
    const [category] = categories;
    const message = category
      ? lexicon.topics[category].fault
      : `It must mention ${terms.length > 1 ? 'one of ' : ''}${quoteSome(terms)}.`;
    return [{ code: `missing_${category ?? 'term'}`, message, lacks: 'part' }];
  },

  instruct({ required = true, terms = [], categories: [category] = [] }, { lexicon }) {
    if (!required) return undefined;
    return category ? lexicon.topics[category].rule : `Mention ${terms.join(' or ')}.`;
  },
};
