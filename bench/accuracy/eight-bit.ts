// Usage: npm run bench:8-bit -- CASES
// The planner on the shipped weights, then on 8-bit ones, which pages are not offered.
import { readCases } from '../../cli/eval/cases.ts';
import { scoresOn } from '../../scripts/fit/scores.ts';
import { openRealModels } from '../../test/support/models.ts';
import { createPlanner } from '../../worker/planner/index.ts';

const cases = await readCases(process.argv[2]);
for (const precision of [undefined, 'full'] as const) {
  const models = await openRealModels({ precision });
  console.log(`${precision ? '8-bit' : 'as shipped'}\n${await scoresOn(createPlanner(models), cases)}\n`);
  await models.close();
}
