import type { Lexicon } from '../../core/gate/checks/types.ts';
import type { Passage } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { findersOf } from '../plans/members.ts';
import { denierOf } from './denial.ts';
import { FOODS } from './food.ts';
import { meatWithDairy } from './kosher.ts';
import { served } from './remarks.ts';
import { diet, exclusions } from './restrictions.ts';

const foods = findersOf(FOODS, denierOf, served);
const offered = (answer: Passage, mentions: Span[]): Span[] =>
  served(
    answer,
    mentions.filter((food) => denierOf(answer, food) === undefined),
  );

export default {
  categories: { ...foods, meat_with_dairy: (answer) => meatWithDairy(answer, foods.meat(answer), foods.dairy(answer)) },
  restrictions: { exclusions: { in: exclusions, offered }, diet: { in: diet, offered } },
} satisfies Partial<Lexicon>;
