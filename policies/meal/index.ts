import type { Lexicon } from '../../core/gate/checks/types.ts';
import { findersOf } from '../plans/members.ts';
import { FOODS } from './food.ts';
import { diet, exclusions } from './restrictions.ts';

export default { categories: findersOf(FOODS), restrictions: { exclusions, diet } } satisfies Partial<Lexicon>;
