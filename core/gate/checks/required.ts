import { callsForDoubt, lacksFacts, offersVerification, statesDoubt } from '../claims/gaps.ts';
import { about, listOf, oneOf, TEXTS } from '../policy/shape.ts';
import { isAffirmed } from '../text/negation.ts';
import { findAll, type Passage, textAfter, textBefore } from '../text/passage.ts';
import { compileTerms, findPhrases } from '../text/phrases.ts';
import { quoteSome, regex } from '../text/words.ts';
import type { Checker, Setting } from './types.ts';

const LUNCH = regex('gi')`\b(?:lunch(?:es|eon|time|ing)?|brunch|(?:midday|noon|noontime) (?:meal|picnic|bite|snack)|
  (?:eat|meal|picnic)\b[^\n.]{0,30}\b(?:noon|midday)|(?:noon|midday|1[23][:.]\d\d)\b[^\n.]{0,12}\b(?:eat|meal|picnic))\b`;

function includesLunch(passage: Passage): boolean {
  return findAll(passage, LUNCH).some((lunch) => {
    const [before, after] = [textBefore(passage, lunch, 20), textAfter(passage, lunch, 40)];
    // "Back before lunch" tells the time.
    const tellsTime =
      /\b(?:before|after|by|until|through) $/i.test(before) && !/^(?: (?:at|in|near|of|from)\b| ?[(:])/.test(after);
    const isLeftOut = /^(?: is|:)? \(?(?:optional|extra\b|separate|up to you|on your own|at your own)/i.test(after);
    return !tellsTime && !isLeftOut && isAffirmed(passage, lunch);
  });
}

/** Things that can be said in too many ways to list as terms. */
const CATEGORIES = {
  lunch: { isIn: includesLunch, fault: 'It includes no lunch.', rule: 'Include lunch.' },
  verification: {
    isIn: offersVerification,
    fault: 'Some facts are missing. Could you give the details, or verify the account?',
    rule: 'Ask the customer to send the missing details, such as the order number.',
  },
  uncertainty: {
    isIn: statesDoubt,
    fault: 'It does not say what is uncertain.',
    rule: 'End with a sentence that says what is uncertain.',
  },
};

type Params = {
  terms?: string[];
  categories?: (keyof typeof CATEGORIES)[];
  when?: keyof typeof CONDITIONS;
  required?: boolean;
};

function isUsed(passage: Passage, { terms = [], categories = [] }: Params): boolean {
  const hits = findPhrases(passage, compileTerms(terms));
  return hits.some((hit) => isAffirmed(passage, hit)) || categories.some((name) => CATEGORIES[name].isIn(passage));
}

const CONDITIONS: Record<
  'always' | 'requested' | 'facts_missing' | 'evidence_incomplete',
  (setting: Setting, params: Params) => boolean
> = {
  always: () => true,
  requested: ({ prompt }, params) => isUsed(prompt, params),
  facts_missing: ({ prompt }) => lacksFacts(prompt),
  evidence_incomplete: ({ known }) => callsForDoubt(known),
};

export const requiredTerms: Checker<Params> = {
  description: 'Fails when none of the listed terms or categories is used affirmatively.',
  parameters: {
    terms: about('Any one of these will do.', TEXTS),
    categories: listOf(oneOf(Object.keys(CATEGORIES))),
    when: about('When the rule applies. Default: always.', oneOf(Object.keys(CONDITIONS))),
    required: about('Decides whether the rule applies, when "when" is absent or the caller sets it.', {
      type: 'boolean',
    }),
  },
  objection: ({ terms, categories }) => (terms || categories ? undefined : 'Needs terms or categories.'),
  read: (setting, params) => params.when && { required: CONDITIONS[params.when](setting, params) },

  check({ answer }, params) {
    const { required = true, terms = [], categories: [category] = [] } = params;
    if (!required || isUsed(answer, params)) return [];
    const message = category
      ? CATEGORIES[category].fault
      : `It must mention ${terms.length > 1 ? 'one of ' : ''}${quoteSome(terms)}.`;
    return [{ code: `missing_${category ?? 'term'}`, message, lacks: 'part' }];
  },

  instruct({ required = true, terms = [], categories: [category] = [] }) {
    if (!required) return undefined;
    return category ? CATEGORIES[category].rule : `Mention ${terms.join(' or ')}.`;
  },
};
