import type { Lexicon } from '../../core/gate/checks/types.ts';
import { moneyTotal } from './budget.ts';
import { dayCoverage } from './coverage.ts';

export default { checks: { money_total: moneyTotal, day_coverage: dayCoverage } } satisfies Partial<Lexicon>;
