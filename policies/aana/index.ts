import type { Policy } from '../../core/gate/policy/types.ts';
import meal from './meal_planning_adapter.json' with { type: 'json' };
import research from './research_summary_adapter.json' with { type: 'json' };
import support from './support_reply_adapter.json' with { type: 'json' };
import travel from './travel_adapter.json' with { type: 'json' };

/** The AANA project's files, unchanged (MIT, see LICENSE beside them). Their checks are bound by `adapter_name`. */
export const policies = { travel, meal, support, research } as Record<
  'travel' | 'meal' | 'support' | 'research',
  Policy
>;
