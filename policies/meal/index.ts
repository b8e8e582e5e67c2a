import type { Lexicon } from '../../core/gate/checks/types.ts';
import { findersOf } from '../plans/members.ts';
import { denierOf } from './denial.ts';
import { FOODS } from './food.ts';
import { meatWithDairy } from './kosher.ts';
import { served } from './remarks.ts';
import { diet, exclusions } from './restrictions.ts';

const foods = findersOf(FOODS, denierOf, served);

export default {
  categories: { ...foods, meat_with_dairy: (answer) => meatWithDairy(answer, foods.meat(answer), foods.dairy(answer)) },
  restrictions: { exclusions, diet },
} satisfies Partial<Lexicon>;
