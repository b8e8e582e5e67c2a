import type { Lexicon } from '../../core/gate/checks/types.ts';
import { findersOf } from '../plans/members.ts';
import { denierOf } from './denial.ts';
import { FOODS } from './food.ts';
import { served } from './remarks.ts';
import { diet, exclusions } from './restrictions.ts';

export default {
  categories: findersOf(FOODS, denierOf, served),
  restrictions: { exclusions, diet },
} satisfies Partial<Lexicon>;
