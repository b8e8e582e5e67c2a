import type { Lexicon } from '../../core/gate/checks/types.ts';
import { findersOf } from '../plans/members.ts';
import { denierOf } from './denial.ts';
import { FOODS } from './food.ts';
import { diet, exclusions } from './restrictions.ts';

export default {
  categories: findersOf(FOODS, denierOf),
  restrictions: { exclusions, diet },
} satisfies Partial<Lexicon>;
